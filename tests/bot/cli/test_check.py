import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.commands import check
from tests.fakes.model import FakeModel

NOTES = "email Priya\n- 40 seats cost $4.2k\n- quote good thru fri"
DRAFT = "Hi Priya,\n\nForty seats cost $4,200. The quote is good through March 12.\n\nSam"


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    check.register(app)
    (tmp_path / "notes.txt").write_text(NOTES)

    def invoke(*arguments, given=""):
        return CliRunner().invoke(app, ["check", *arguments, "--today", "2027-03-09"], input=given)

    return invoke


def test_a_faithful_draft_exits_with_0(run):
    result = run("notes.txt", "-", given=DRAFT)
    assert result.exit_code == 0
    assert "✓ 3 values match" in result.stdout


def test_a_fault_is_shown_beside_its_note_and_exits_with_1(run):
    result = run("notes.txt", "-", given=DRAFT.replace("$4,200", "[red]$4,800"))
    assert result.exit_code == 1
    assert "Forty seats cost [red][$4,800]." in result.stdout
    assert "40 seats cost $4.2k" in result.stdout


def test_a_check_that_could_not_run_is_no_pass(run, monkeypatch, tmp_path):
    def unreachable():
        raise OSError("no route")

    monkeypatch.setattr("pipeline.checks.local.files.download", unreachable)
    monkeypatch.setenv("DRAFTGATE_LOCAL_MODELS", "on")
    monkeypatch.setenv("DRAFTGATE_MODELS_DIR", str(tmp_path))
    text = DRAFT.replace("is good", "stays good")
    result = run("notes.txt", "-", given=text)
    assert (result.exit_code, "Meaning not checked" in result.stdout) == (3, True)
    result = run("--jsonl", "-", given=json.dumps({"id": 1, "source": NOTES, "text": text}))
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (3, False)


def test_a_language_that_cannot_be_read_is_no_pass(run):
    text = "Las 40 plazas cuestan $4,200 y la oferta es válida hasta el viernes."
    assert run("notes.txt", "-", given=text).exit_code == 3


@pytest.mark.parametrize("jobs", [1, 3])
def test_jobs_sets_how_many_rows_wait_on_the_model_at_once(run, monkeypatch, jobs):
    rows = "\n".join(json.dumps({"id": n, "source": NOTES, "text": DRAFT}) for n in range(4))
    with FakeModel(latency=lambda call: 0.4) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        result = run("--jsonl", "-", "--jobs", str(jobs), given=rows)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [0, 1, 2, 3]
    calls = model.calls
    assert max(sum(c.started <= one.started < c.finished for c in calls) for one in calls) == jobs


def test_no_coverage_lets_a_text_use_some_of_the_notes(run):
    assert run("notes.txt", "-", given="Forty seats cost $4,200.").exit_code == 1
    assert run("notes.txt", "-", "--no-coverage", given="Forty seats cost $4,200.").exit_code == 0


def test_a_batch_goes_on_after_bad_rows(run):
    rows = [
        {"id": 1, "source": NOTES},
        {"id": "empty", "source": NOTES, "text": ""},
        {"id": "wrong", "source": NOTES, "text": DRAFT.replace("Forty", "Fifty")},
        {"id": "right", "source": NOTES, "text": DRAFT, "more": True},
    ]
    result = run("--jsonl", "-", given="{oops\n" + "\n".join(map(json.dumps, rows)))
    out = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["id"], row["ok"], "error" in row) for row in out] == [
        (None, False, True),
        (1, False, True),
        ("empty", False, True),
        ("wrong", False, False),
        ("right", True, False),
    ]
    assert out[3]["findings"][0].items() >= {"kind": "changed_value", "span": "Fifty"}.items()
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["notes.txt"], "Give a file"), (["-", "-"], "Only one"), (["no.txt", "-"], "no.txt")],
)
def test_wrong_arguments_are_named(run, arguments, message):
    assert message in str(run(*arguments).exception)
