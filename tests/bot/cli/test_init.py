import stat
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from pipeline.models.settings import ModelSettings
from tests.fakes.model import FakeModel

KEY = "sk-ant-made-up"


@pytest.fixture
def server(monkeypatch):
    with FakeModel(key=KEY) as fake:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
        monkeypatch.setenv("OPENROUTER_BASE_URL", f"{fake.url}/v1")
        yield fake


def init(*lines):
    return CliRunner().invoke(app, ["init"], input="".join(f"{line}\n" for line in lines))


def test_with_no_key_it_plays_a_recording_and_saves_nothing(server):
    said = init("").stdout
    assert "A recording." in said and "/approve" in said and "Worked out" in said
    assert "Left out" in said and "nothing was sent" in said
    assert not server.calls and not Path(".env").exists()


def test_a_key_is_tried_and_saved_for_the_owner_beside_the_other_lines(server):
    env = Path(".env")
    env.write_text("# mail\nMAIL_FROM='a@example.com'\nANTHROPIC_API_KEY=old\nPORT=3001")
    env.chmod(0o644)

    assert init(f"  {KEY} ").exit_code == 0

    assert env.read_text().splitlines() == [
        *("# mail", "MAIL_FROM='a@example.com'", f"ANTHROPIC_API_KEY={KEY}", "PORT=3001"),
        "DRAFTGATE_MODEL=anthropic:claude-sonnet-5-6",
    ]
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert server.calls_to("probe")


def test_a_key_of_no_known_form_goes_nowhere_until_its_provider_is_named(server):
    server.key = "sk-12345"
    assert "Which provider" in init(server.key).output
    assert server.calls == []

    init(server.key, "openrouter", "2")
    assert ModelSettings.load().model_for("writer") == "openrouter:small:1b"


def test_a_workspace_is_asked_for_where_the_key_needs_one(server):
    server.workspace = "wrkspc_1"
    init(KEY, "wrkspc_1")
    assert ModelSettings.load().anthropic_workspace_id == "wrkspc_1"


def test_ollama_offers_its_models(server):
    server.key = "unused"

    shown = init(server.url.removeprefix("http://"), "large:70b").output

    assert "small:1b" in shown
    settings = ModelSettings.load()
    assert settings.model_for("writer") == "ollama:large:70b"
    assert settings.ollama_base_url == f"{server.url}/v1"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("sk-ant-wrong", "did not accept the API key"),
        ("sk-ant-${HOME} x", "unusual character"),
        ("http://", "in the form"),
        ("{url}", "ollama pull"),
    ],
)
def test_what_does_not_work_is_explained_and_not_saved(server, typed, said):
    server.listed = ()
    assert said in str(init(typed.replace("{url}", server.url)).exception)
    assert not Path(".env").exists()


def test_a_setting_that_would_override_the_file_is_named(server, monkeypatch):
    monkeypatch.setenv("DRAFTGATE_MODEL", "none")
    assert "DRAFTGATE_MODEL is set in the environment" in str(init(KEY).exception)
