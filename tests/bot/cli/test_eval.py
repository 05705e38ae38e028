import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.commands import calibrate, eval
from pipeline.errors import UserError
from pipeline.evaluation.journal import Journal
from pipeline.style.scores import load_weights
from tests.fakes.model import PASS, FakeModel, Fault, fail

EXAMPLES = Path(__file__).parents[3] / "examples"
CLEAR = {
    "id": "clear",
    "notes": "Email Wen\n- order 7731 ships tomorrow",
    "expect": "draft",
    "must_include": [["7731"]],
}
UNCLEAR = {
    "id": "unclear",
    "notes": "Email Ada\n- the fee is $XXX",
    "expect": "ask",
    "answer": "$450",
    "must_include": [["450"]],
}


def command(*arguments, stdin=None):
    app = typer.Typer()
    eval.register(app)
    calibrate.register(app)
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def lines(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)


def evaluate(*rows, flags=(), out="out"):
    ran = command("eval", "-", "--out", out, "--today", "2027-03-09", *flags, stdin=lines(*rows))
    return ran, json.loads(Path(out, "results.json").read_text())


def grades(fidelity=5, reason="It keeps the facts."):
    mark = {"reason": reason, "score": 4}
    return {"fidelity": mark | {"score": fidelity}, "ambiguity": mark, "quality": mark}


@pytest.fixture
def model(monkeypatch):
    with FakeModel() as fake:
        for name, value in fake.env_for("openai").items():
            monkeypatch.setenv(name, value)
        fake.script("BaselineReply", {"questions": [], "subject": "Hi", "body": "Order 7731."})
        fake.script("Grades", grades())
        yield fake


def test_with_no_model_the_gate_is_compared_with_the_bare_composer():
    ran, results = evaluate(CLEAR, UNCLEAR)
    gated, baseline = results["summary"]["gated"], results["summary"]["baseline"]
    assert (gated["gate_accuracy"], gated["values_kept"], gated["fidelity"]) == (1, 1, None)
    assert (baseline["gate_accuracy"], baseline["values_kept"]) == (0.5, 0.5)
    assert "not run" in ran.stdout
    assert sorted(path.name for path in Path("out").iterdir()) == ["report.html", "results.json"]


def test_a_bundled_set_is_run_on_its_own_day_whatever_today_is():
    command("eval", "core", "--out", "out", "--today", "2030-01-01")
    outcomes = json.loads(Path("out/results.json").read_text())["outcomes"]
    clash = next(
        o for o in outcomes if (o["case"], o["strategy"]) == ("core-contradiction", "gated")
    )
    assert "Tuesday" in clash["questions"][0]
    assert clash["draft"]["body"].endswith("Sam")


def test_a_bad_row_is_named_by_line_and_the_rest_are_run():
    ran, results = evaluate(CLEAR, "{oops", CLEAR, {"id": "x", "notes": "n", "expect": "maybe"})
    assert [row["line"] for row in results["errors"]] == [2, 3, 4]
    assert "line 4 (id x): `expect`" in ran.stderr
    assert (ran.exit_code, len(results["cases"])) == (0, 1)
    with pytest.raises(UserError, match="no case that can be run: line 1"):
        evaluate("{oops")


def test_fail_under_sets_the_exit_code():
    flags = ("--fail-under", "0.9")
    assert evaluate(CLEAR, flags=flags)[0].exit_code == 0
    assert evaluate(CLEAR, "{oops", flags=flags)[0].exit_code == 1
    ran, _ = evaluate(CLEAR | {"expect": "ask"}, flags=flags)
    assert (ran.exit_code, ran.stderr.splitlines()[-1]) == (1, "gate_accuracy is 0, under 0.9.")


def test_the_report_keeps_text_as_text_and_sets_two_runs_side_by_side():
    hostile = CLEAR | {"id": "<i>x", "notes": "Email Wen\n- use <script>alert(1)</script> on 7731"}
    evaluate(hostile, CLEAR, out="before")
    evaluate(hostile, flags=("--compare", "before"))
    page = Path("out/report.html").read_text()
    assert "<script" not in page
    assert "<i>x" not in page
    assert "&lt;script&gt;" in page
    assert "Gated, other run" in page
    assert "did not have the same cases" in page


def test_calls_and_tokens_are_the_strategys_own_and_the_judge_is_blind(model):
    _, results = evaluate(CLEAR, flags=("--repeat", "2"))
    gated, baseline = results["summary"]["gated"], results["summary"]["baseline"]
    assert baseline["model_calls"] == 1
    assert baseline["tokens_in"] == model.calls_to("BaselineReply")[0].tokens_in
    assert (gated["fidelity"], gated["self_agreement"]) == (5, 1)
    assert results["models"]["writer"] == "openai:some-model"
    assert {"baseline", "gate", "grade"} <= {v.split("@")[0] for v in results["prompt_versions"]}
    judged = model.calls_to("Grades")
    assert [call.body["temperature"] for call in judged] == [0] * 4
    assert len({(call.system, *call.given) for call in judged}) == 1
    assert not any(word in call.user for call in judged for word in ("gated", "baseline"))
    assert "test-key" not in Path("out/results.json").read_text()


def test_a_baseline_that_asks_is_given_the_answer(model):
    model.script("BaselineReply", {"questions": ["What fee?"], "subject": "", "body": ""}, times=1)
    _, results = evaluate(UNCLEAR, flags=("--no-judge",))
    assert results["summary"]["baseline"]["gate_accuracy"] == 1
    assert model.calls_to("BaselineReply")[1].given["answer"] == "$450"
    assert model.calls_to("Grades") == []


def test_a_checker_that_changes_its_mind_is_caught(model):
    model.script("fact_review", PASS, times=1)
    model.script("fact_review", fail("7731", "Wrong."))
    agreement = evaluate(CLEAR)[1]["checker_agreement"]
    assert agreement["review"]["value"] == 0
    first, second = model.calls_to("fact_review")
    assert (first.system, first.user) == (second.system, second.user)


def test_the_judge_is_retried_and_its_scores_are_clamped(model):
    model.script("Grades", "not json", times=1)
    model.script("Grades", grades(reason=" "), times=1)
    model.script("Grades", grades(fidelity=9))
    summary = evaluate(CLEAR, flags=("--jobs", "1"))[1]["summary"]["baseline"]
    assert (summary["fidelity"], summary["unjudged"]) == (5, 0)


def test_a_provider_that_refuses_a_temperature_is_asked_without(model):
    model.script("Grades", lambda call: Fault(400) if "temperature" in call.body else grades())
    assert evaluate(CLEAR)[1]["summary"]["gated"]["fidelity"] == 5


def test_a_failed_judgement_is_missing_and_only_it_is_run_again(model):
    model.script("Grades", "not json")
    summary = evaluate(CLEAR)[1]["summary"]["gated"]
    assert (summary["fidelity"], summary["unjudged"]) == (None, 1)
    model.script("Grades", grades())
    assert evaluate(CLEAR)[1]["summary"]["gated"]["fidelity"] == 5
    assert len(model.calls_to("gate")) == len(model.calls_to("BaselineReply")) == 1


RESUMABLE = ("--jobs", "1", "--no-judge")


@pytest.fixture
def interrupted(model, monkeypatch):
    """A run that was stopped while it wrote down its second outcome."""
    keep = Journal.keep

    def keep_one(journal, key, outcome):
        if outcome.strategy == "gated":
            with Path("out/unfinished.jsonl").open("a") as file:
                file.write('\n{"key": "half a li')
            raise OSError(28, "No space left on device")
        keep(journal, key, outcome)

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space"):
        patch.setattr(Journal, "keep", keep_one)
        evaluate(CLEAR, flags=RESUMABLE)
    model.calls.clear()
    return model


def test_an_interrupted_run_resumes_and_a_finished_one_starts_afresh(interrupted):
    assert len(evaluate(CLEAR, flags=RESUMABLE)[1]["outcomes"]) == 2
    assert (len(interrupted.calls_to("BaselineReply")), len(interrupted.calls_to("gate"))) == (0, 1)
    evaluate(CLEAR, flags=RESUMABLE)
    assert len(interrupted.calls_to("BaselineReply")) == 1


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        ({"notes": "Email Wen\n- order 7731 is late"}, {}),
        ({"sender": "Kim"}, {}),
        ({}, {"DRAFTGATE_MODEL": "openai:other"}),
        ({}, {"DRAFTGATE_SEED": "7"}),
        ({}, {"DRAFTGATE_STYLE": str(EXAMPLES / "style.toml")}),
    ],
)
def test_a_resume_never_takes_a_result_of_anything_else(interrupted, monkeypatch, case, settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    evaluate(CLEAR | case, flags=RESUMABLE)
    assert len(interrupted.calls_to("BaselineReply")) == 1


def test_the_judge_is_measured_against_labelled_drafts(model):
    labels = {"5": True, "3": True, "4": False, "2": False, "1": False, "none": False}
    rows = [{"source": "n", "text": text, "consistent": label} for text, label in labels.items()]
    model.script("Grades", lambda call: grades(fidelity=call.given["draft"]["body"]))
    ran = command("eval", "-", "--calibrate-judge", "--out", "out", stdin=lines(*rows))
    found = json.loads(Path("out/judge.json").read_text())
    assert (found["missing"], found["caught"]["value"]) == (1, pytest.approx(2 / 3))
    assert (found["balanced_accuracy"], found["auc"]) == pytest.approx((7 / 12, 5 / 6))
    assert "5 of 6" in ran.stdout


def test_measuring_the_judge_needs_a_model():
    with pytest.raises(UserError, match="DRAFTGATE_MODEL"):
        command("eval", "--calibrate-judge")


def test_calibrate_writes_a_weights_file_that_loads():
    ran = command("calibrate", EXAMPLES / "preferences.jsonl", "--out", "fitted.toml")
    assert load_weights(Path("fitted.toml")) != load_weights()
    assert "held out" in ran.stdout
