import gc
import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fakes.databases"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

OUR_SETTINGS = (
    *("DRAFTGATE_", "SLACK_", "MICROSOFT_", "SMTP_", "MAIL_", "GRAPH_", "GMAIL_", "DATABASE_URL"),
    *("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "OLLAMA_", "GEMINI_", "NVIDIA_", "GOOGLE_"),
)


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path):
    """Keeps a developer's keys, `.env` and database away from the tests."""
    for name in list(os.environ):
        if name.startswith(OUR_SETTINGS) and not name.startswith("DRAFTGATE_TEST_"):
            monkeypatch.delenv(name)
    for name in ("HOST", "PORT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    if not request.node.get_closest_marker("local_models"):
        monkeypatch.setenv("DRAFTGATE_LOCAL_MODELS", "off")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def uncollected():
    """For a test of CPU time: a full collection would bill it for every other test's objects."""
    gc.disable()
    yield
    gc.enable()
