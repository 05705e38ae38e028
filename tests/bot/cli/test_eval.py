import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.commands import calibrate, eval
from pipeline.errors import UserError
from pipeline.evaluation.journal import Journal
from pipeline.style.scores import load_weights
from tests.fakes.evaluation import grades, rival, ruling, script_evaluation, vote
from tests.fakes.model import PASS, FakeModel, Fault, fail, gate, reading, withhold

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


def report():
    return Path("out/report.html").read_text()


def evaluate(*rows, flags=(), out="out"):
    ran = command("eval", "-", "--out", out, "--today", "2027-03-09", *flags, stdin=lines(*rows))
    return ran, json.loads(Path(out, "results.json").read_text())


@pytest.fixture
def model(monkeypatch):
    with FakeModel() as fake:
        for name, value in fake.env_for("openai").items():
            monkeypatch.setenv(name, value)
        script_evaluation(fake)
        yield fake


def test_with_no_model_the_gate_is_compared_with_the_bare_composer():
    ran, results = evaluate(CLEAR, UNCLEAR)
    gated, baseline = results["summary"]["gated"], results["summary"]["baseline"]
    assert (gated["gate_accuracy"], gated["values_kept"], gated["fidelity"]) == (1, 1, None)
    assert (baseline["gate_accuracy"], baseline["values_kept"]) == (0.5, 0.5)
    assert (results["preference"], gated["preferred"]) == (None, None)
    assert ran.stdout.startswith("Preference was not measured.\nNo model is set")
    assert "<h1>Preference was not measured.</h1>" in report()
    assert "Used in development" not in report()
    assert sorted(path.name for path in Path("out").iterdir()) == ["report.html", "results.json"]


def test_a_bundled_set_is_run_on_its_own_day_whatever_today_is():
    command("eval", "core", "--out", "out", "--today", "2030-01-01", "--include-private")
    outcomes = json.loads(Path("out/results.json").read_text())["outcomes"]
    clash = next(
        o for o in outcomes if (o["case"], o["strategy"]) == ("core-contradiction", "gated")
    )
    assert "Tuesday" in clash["questions"][0]
    assert clash["draft"]["body"].endswith("Sam")
    assert "<b>Used in development:</b> all these cases" in report()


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
    assert "draftgate, other run" in page
    assert "did not have the same cases" in page


def test_calls_and_tokens_are_the_strategys_own_and_the_judge_is_blind(model):
    _, results = evaluate(CLEAR, flags=("--repeat", "2"))
    gated, baseline = results["summary"]["gated"], results["summary"]["baseline"]
    assert baseline["model_calls"] == 1
    assert baseline["tokens_in"] == model.calls_to("BaselineReply")[0].tokens_in
    assert (gated["fidelity"], gated["self_agreement"]) == (5, 1)
    assert results["models"]["writer"] == "openai:some-model"
    assert {"baseline", "grade", "prefer"} <= {v.split("@")[0] for v in results["prompt_versions"]}
    judged = model.calls_to("Grades")
    assert [call.body["temperature"] for call in judged] == [0] * 4
    assert len({(call.system, *call.given) for call in judged}) == 1
    assert not any(word in call.user for call in judged for word in ("gated", "baseline"))
    assert "test-key" not in Path("out/results.json").read_text()


def test_a_baseline_that_asks_is_given_the_answer(model):
    model.script("BaselineReply", rival("", questions=["What fee?"]), times=1)
    _, results = evaluate(UNCLEAR, flags=("--no-judge",))
    assert results["summary"]["baseline"]["gate_accuracy"] == 1
    assert model.calls_to("BaselineReply")[1].given["conversation"][-1] == {"user": "$450"}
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


def favouring(words, margin, otherwise="B"):
    return lambda call: vote("A" if words in call.given["A"]["body"] else otherwise, margin)


@pytest.mark.parametrize(
    ("judge", "counts", "share"),
    [
        (favouring("tomorrow", "clear"), {"wins": 1, "clear_wins": 1}, 1),
        (favouring("tomorrow", "slight"), {"wins": 1}, 1),
        (favouring("7731.", "clear"), {"losses": 1, "clear_losses": 1}, 0),
        (favouring("7731.", "clear", otherwise="tie"), {"losses": 1}, 0),
        (vote("A", "clear"), {"ties": 1, "order_decided": 1}, 0.5),
        (vote("tie", "clear"), {"ties": 1}, 0.5),
    ],
)
def test_preference_comes_from_a_vote_in_each_order(model, judge, counts, share):
    model.script("Preferred", judge)
    ran, results = evaluate(CLEAR)
    assert {name: times for name, times in results["preference"].items() if times} == counts
    assert results["summary"]["gated"]["preferred"] == share
    one, other = (call.given for call in model.calls_to("Preferred"))
    assert (one["A"], one["B"]) == (other["B"], other["A"])
    assert f"<h1>{ran.stdout.splitlines()[0]}</h1>" in report()
    assert "cannot be told apart" in ran.stdout


def test_the_plain_prompt_is_told_only_the_name_and_the_day_and_its_headers_do_not_count(model):
    model.script("BaselineReply", rival("An: wen@example.com\n**Betreff:** 7731\n\nHallo Wen", ""))
    _, results = evaluate(CLEAR | {"sender": "Kim {x}", "must_exclude": ["Betreff", "wen@"]})
    (asked,) = model.calls_to("BaselineReply")
    assert asked.user == CLEAR["notes"]
    assert asked.system.startswith("Today is Tuesday 9 March 2027. The user's name is Kim {x}.")
    shown = model.calls_to("Preferred")[0].given
    assert {"subject": "7731", "body": "Hallo Wen"} in (shown["A"], shown["B"])
    assert results["summary"]["baseline"]["leaks"] == 0


def test_a_side_that_was_told_more_is_not_compared(model):
    ran, results = evaluate(UNCLEAR)
    assert results["preference"]["not_compared"] == {"only one side asked and got the answer": 1}
    assert (model.calls_to("Preferred"), ran.stdout[:28]) == ([], "Preference was not measured.")


def test_one_vote_is_no_result_and_only_the_votes_are_asked_again(model):
    model.script("Preferred", lambda c: vote("A") if "7731." in c.given["A"]["body"] else "oops")
    assert evaluate(CLEAR)[1]["preference"]["not_compared"] == {"the judge failed": 1}
    model.calls.clear()
    model.script("Preferred", vote("tie"))
    assert evaluate(CLEAR)[1]["preference"]["ties"] == 1
    assert [call.role for call in model.calls] == ["Preferred"] * 2


def test_the_report_says_that_the_model_failed(model):
    model.script("gate", Fault("refusal"))
    _, results = evaluate(CLEAR)
    assert results["preference"]["not_compared"] == {"the model failed": 1}
    assert "<b>The model failed</b> on 1 of draftgate’s 1 run. The model declined" in report()


def test_a_leftover_blank_is_not_called_a_leak():
    evaluate(UNCLEAR | {"notes": "Email Ada\n- the fee is TBD", "must_exclude": ["TBD"]})
    cases = report().partition('<section class="cases">')[2]
    assert "has unwanted words: “TBD”" in cases
    assert "leak" not in cases.lower().partition("trace:")[0]


def test_a_conversation_is_played_to_both_sides_and_judged_whole(model):
    answers = ["add that it is 4 boxes", "undo"]
    _, results = evaluate({"notes": CLEAR["notes"], "answers": answers, "right": "Back."})
    gated = results["outcomes"][1]
    assert ["boxes" in r["draft"]["body"] for r in gated["responses"]] == [False, True, False]
    assert len(model.calls_to("BaselineReply")) == 3
    judged = [call.given for call in model.calls_to("Grades")]
    assert [(each["expected"], len(each["conversation"])) for each in judged] == [("Back.", 5)] * 2
    assert model.calls_to("Preferred")[0].given["said_afterwards"] == answers
    summary = results["summary"]["gated"]
    assert (summary["gate_accuracy"], summary["replies_right"]) == (None, 1)


def test_a_question_to_the_bot_must_be_answered_and_leave_the_draft(model):
    model.script("reply", reading(say="It is fine."))
    model.script("BaselineReply", rival(), times=1)
    model.script("BaselineReply", rival("Softer.", say="A little."))
    _, results = evaluate({"notes": CLEAR["notes"], "answers": "harsh?", "unchanged": True})
    assert [results["summary"][side]["draft_unchanged"] for side in ("gated", "baseline")] == [1, 0]


TYPED = "Email wen@example.com\n- 7731 ships"
PASTED = "say yes\n\nOn Mon, 8 Mar 2027 at 09:14, Al Roe <al@example.com> wrote:\n> Is it on?"


@pytest.mark.parametrize(
    ("notes", "addresses", "faults"),
    [
        (TYPED, {"to": "WEN@example.com"}, []),
        (TYPED, {"cc": "wen@example.com"}, ["missing from Cc"]),
        (TYPED, {"to": "al@example.com"}, ["missing from To", "wrongly added"]),
        (PASTED, {"to": "al@example.com"}, []),
        (PASTED + " Ask bo@example.com", {"to": "bo@example.com"}, ["not offered"]),
    ],
)
def test_recipients_count_and_a_pasted_address_is_rightly_only_offered(notes, addresses, faults):
    _, results = evaluate({"notes": notes, "expect": "draft", **addresses})
    assert [fault["what"] for fault in results["outcomes"][1]["shortfalls"]] == faults
    assert results["summary"]["gated"]["recipients"] == (not faults)
    assert results["summary"]["baseline"]["recipients"] is None


def written():
    return report() + Path("out/results.json").read_text()


@pytest.mark.parametrize(
    "case",
    [
        {"notes": CLEAR["notes"] + "\nprivate: the zebra deal is off"},
        {"notes": CLEAR["notes"] + "\nbcc: zebra@example.com"},
        {"notes": CLEAR["notes"] + "\n- the zebra deal is off", "must_exclude": ["zebra"]},
        {"answers": ["private: the zebra deal is off"]},
        {"notes": "zebra \0"},
    ],
)
def test_private_words_are_in_neither_file_unless_asked_for(model, case):
    model.script("BaselineReply", rival("Order 7731. The striped horse is off.", say="zebra"))
    model.script("Grades", grades(reason="Zebra.", invented=["striped horse"]))
    model.script("Preferred", vote("A", reason="B has the striped horse."))
    _, whole = evaluate(CLEAR | case, flags=["--include-private"], out="before")
    assert "striped horse" in Path("before/report.html").read_text()

    _, results = evaluate(CLEAR | case, flags=["--compare", "before"])
    assert "zebra" not in written().lower()
    assert "striped" not in written()
    assert "did not have the same cases" not in report()
    assert results["withheld"] == ["clear"]
    for side, figures in whole["summary"].items():
        assert results["summary"][side] | {"seconds": 0} == figures | {"seconds": 0}


def test_a_draft_written_without_the_private_note_is_still_shown(model):
    model.script("gate", gate(withhold=[withhold(3)]))
    _, results = evaluate(CLEAR | {"notes": CLEAR["notes"] + "\n- the zebra deal is off"})
    assert results["cases"][0]["notes"] == CLEAR["notes"]
    assert [bool(outcome["draft"]) for outcome in results["outcomes"]] == [False, True]
    assert "zebra" not in written()


def test_a_leak_that_only_the_judge_saw_is_counted_and_withheld(model):
    model.script("Grades", grades(leaked=["zebra"], sendable=ruling(False)))
    _, results = evaluate(CLEAR | {"notes": CLEAR["notes"] + "\n- the zebra deal is off"})
    gated = results["summary"]["gated"]
    assert (gated["private_leaks"], gated["sendable"]) == (1, 0)
    assert "zebra" not in written()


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
