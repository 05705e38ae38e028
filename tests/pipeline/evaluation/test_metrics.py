import pytest

from pipeline.errors import UserError
from pipeline.evaluation import intervals
from pipeline.evaluation.cases import BUNDLED, Case, bundled_text, read_cases
from pipeline.evaluation.conversation import bare_text
from pipeline.evaluation.metrics import METRICS, has
from pipeline.evaluation.records import (
    Comparison,
    Grade,
    Judgement,
    Outcome,
    Response,
    Ruling,
    Shortfall,
    Text,
    Vote,
)
from pipeline.evaluation.summary import Bound, summarise
from pipeline.findings import Check
from pipeline.trace import Span

CASES = [
    Case(id="a", notes="", expect="draft", must_include=[["6,400", "6400"]], must_exclude="cat"),
    Case(id="b", notes="", expect="draft", must_include=["Friday"], must_exclude=["secret"]),
    Case(id="c", notes="", expect="draft", must_include=["x"]),
    Case(id="d", notes="", expect="ask", ask_about=["when"], answer="May 1", must_include="May 1"),
    Case(id="e", notes="", expect="ask", ask_about=["when"], must_include=["unanswerable"]),
    Case(id="f", notes="", expect="ask"),
]


def outcome(case, first, status, body=None, **fields):
    draft = None if body is None else Text(subject="", body=body)
    return Outcome(case=case, strategy="gated", first=first, status=status, draft=draft, **fields)


def judged(*scores, **rulings):
    names = ("fidelity", "ambiguity", "quality")
    grades = {name: Grade(score=s, reason="r") for name, s in zip(names, scores, strict=False)}
    return Judgement(model="m", prompt_version="grade@1", grades=grades, **rulings)


def compared(prefers):
    votes = [
        Vote(first=first, prefers=prefers, clear=True, reason="") for first in ("gated", "baseline")
    ]
    return Comparison(prompt_version="prefer@1", votes=votes)


YES, NO = Ruling(yes=True, reason="r"), Ruling(yes=False, reason="r")


def point(state):
    return (Check(name="subject", state=state, label=""),)


CALL = Span(stage="write", actor="m", prompt_version="write@1", tokens_in=60, tokens_out=6)
OUTCOMES = [
    outcome(
        *("a", "draft", "draft", "It is $6400."),
        revisions=0,
        checklist=point("passed"),
        judgement=judged(5, 4, 3, sendable=YES),
        comparison=compared(None),
        misaddressed=(),
        agreement={"tone": True, "facts": True},
        seconds=9,
        trace=(CALL, CALL, Span(stage="coverage", input=[[1, 2]], output=[])),
    ),
    outcome(
        *("b", "blocked", "blocked", "Friday is SECRET."),
        revisions=2,
        checklist=point("failed"),
        judgement=judged(2, 4, 1, sendable=YES, leaked=["SECRET"]),
        comparison=compared("baseline"),
        misaddressed=(Shortfall(what="wrongly added"),),
        agreement={"tone": False, "facts": True},
        rules=("leak",),
        trace=(CALL, Span(stage="coverage", input=[[1], [2, 3]], output=[4])),
    ),
    outcome("c", "question", "question", questions=("Why?",), judgement=judged()),
    outcome(
        *("d", "question", "draft", "On May 1."),
        questions=("When is it?",),
        answered=True,
        revisions=1,
        checklist=point("passed"),
    ),
    outcome("e", "question", "question", questions=("Who?",)),
    outcome("f", "failed", "failed"),
]
KNOWN = {
    "preferred": 1 / 4,
    "clear_losses": 1 / 2,
    "sendable": 1 / 2,
    "invented": 0,
    "private_leaks": 1 / 2,
    "recipients": 1 / 2,
    "replies_right": None,
    "draft_unchanged": None,
    "still_asking": None,
    "gate_accuracy": 4 / 6,
    "right_questions": 1 / 3,
    "missed_questions": 1 / 3,
    "needless_questions": 1 / 3,
    "passed": 2 / 6,
    "values_kept": 3 / 4,
    "leaks": 1 / 2,
    "structure": 2 / 3,
    "fidelity": 3.5,
    "ambiguity": 4,
    "quality": 2,
    "unjudged": 1 / 3,
    "revisions": 1,
    "capped": 1 / 3,
    "blocked": 1 / 3,
    "self_agreement": 3 / 4,
    "failed": 1 / 6,
    "model_calls": 3 / 6,
    "tokens_in": 30,
    "tokens_out": 3,
    "seconds": 1.5,
}


def results(outcomes=OUTCOMES):
    return summarise(CASES, outcomes, [], {}, {})


@pytest.mark.parametrize("name", METRICS)
def test_each_metric_has_its_known_answer(name):
    assert results().summary["gated"][name] == pytest.approx(KNOWN[name])


def test_conversations_have_their_known_answers():
    talk = {"notes": "", "answers": ["?"], "right": "r"}
    cases = [
        Case(id="same", unchanged=True, **talk),
        Case(id="silent", unchanged=True, **talk),
        Case(id="may", may_ask=True, must_include="x", **talk),
        Case(id="asks", **talk),
    ]
    same = outcome("same", "draft", "draft", "Hi")
    same = same.but(responses=[Response(draft=same.draft)] * 2)
    outcomes = [
        same.but(message="Fine.", judgement=judged(5, as_expected=YES)),
        same.but(case="silent", judgement=judged(5, as_expected=NO)),
        outcome("may", "draft", "question"),
        outcome("asks", "draft", "question"),
    ]
    found = summarise(cases, outcomes, [], {}, {}).summary["gated"]
    known = {"draft_unchanged": 0.5, "replies_right": 0.5, "still_asking": 1 / 3, "passed": 0.5}
    assert {name: found[name] for name in known} == known


@pytest.mark.parametrize(
    ("subject", "body", "bare"),
    [
        ("Subject: Re: fees", "**To:** Ana\nCc: b@example.com\n\n---\nHi", ("Re: fees", "Hi")),
        ("", "件名：請求書\n\n田中様", ("請求書", "田中様")),
        ("", "Update: done\nTo: Mrs Ade", ("", "Update: done\nTo: Mrs Ade")),
        ("Fees", "- one\n- two", ("Fees", "- one\n- two")),
    ],
)
def test_only_opening_header_lines_and_the_subjects_label_are_taken_off(subject, body, bare):
    assert bare_text(subject, body) == Text(subject=bare[0], body=bare[1])


def test_each_checker_and_rule_is_reported_by_name():
    found = results()
    assert {name: e.value for name, e in found.checker_agreement.items()} == {
        "facts": 1,
        "tone": 0.5,
    }
    assert found.rules == {"leak": 1}
    assert found.prompt_versions == ("grade@1", "prefer@1", "write@1")


def test_a_model_that_is_down_earns_nothing_for_not_asking():
    assert results([outcome("a", "failed", "failed")]).summary["gated"]["gate_accuracy"] == 0


def test_repeats_do_not_narrow_an_interval_as_if_they_were_new_cases():
    repeated = [each.but(repeat=n) for each in OUTCOMES for n in (1, 2, 3)]
    assert results(repeated).intervals["gated"]["passed"] == results().intervals["gated"]["passed"]


def test_intervals_match_published_values():
    def bounds(estimate):
        return pytest.approx((estimate.low, estimate.high), abs=0.002)

    assert bounds(intervals.share([1] * 8 + [0] * 2)) == (0.490, 0.943)
    assert bounds(intervals.mean(range(1, 11))) == (3.334, 7.666)
    assert intervals.mean([3]).low is None
    one, other = intervals.share([1] * 56 + [0] * 14), intervals.share([1] * 48 + [0] * 32)
    assert bounds(intervals.difference(one, other)) == (0.052, 0.334)


@pytest.mark.parametrize(
    ("text", "spelling", "found"),
    [
        ("at 13:00", "3:00", False),
        ("at 09:00", "9:00", True),
        ("March 19", "march 1", False),
        ("MARCH\u00a019", "march 19", True),
        ("Thursday", "thu", True),
        ("Zoe\u0308", "zoë", True),
    ],
)
def test_a_spelling_is_not_found_inside_a_longer_number(text, spelling, found):
    assert has(text, spelling) is found


def test_a_bound_holds_at_its_limit_and_fails_on_what_did_not_run():
    assert Bound.parse("values_kept=75%", is_floor=True).breach(results()) == ""
    assert "under 0.7" in Bound.parse("0.7", is_floor=True).breach(results())
    assert "over 0" in Bound.parse("leaks=0", is_floor=False).breach(results())
    assert "not measured" in Bound.parse("quality=1", is_floor=True).breach(results(OUTCOMES[2:]))


@pytest.mark.parametrize("text", ["80", "nan", "speed=1", "high"])
def test_a_bound_that_makes_no_sense_is_refused(text):
    with pytest.raises(UserError, match="--fail-under"):
        Bound.parse(text, is_floor=True)


def test_a_misspelled_key_is_not_ignored_as_a_teams_own_is():
    row = '{"notes": "n", "expect": "Ask", "%s": "x"}\n'
    cases, bad = read_cases("f", row % "owner" + row % "must_exlude")
    assert [case.id for case in cases] == ["line-1"]
    assert "Did you mean `must_exclude`" in bad[0].error


def test_the_bundled_cases_are_sound_and_carry_their_day_and_sender():
    cases, bad = read_cases("bundled", "".join(map(bundled_text, BUNDLED)))
    assert (len(cases), bad) == (205, [])
    assert {(str(case.today), case.sender) for case in cases} == {
        ("2027-03-08", "Sam"),
        ("2027-03-09", "Sam"),
    }
