from pipeline.draft import Draft
from pipeline.evaluation.tally import rules_fired
from pipeline.findings import Finding
from pipeline.trace import Span
from pipeline.work import Checked, Turn, Work
from tests.pipeline.style.making import request


def turn(status, trace=(), **checked):
    work = Work(request=request("x"), checked=Checked(draft=Draft(), **checked))
    return Turn(status=status, work=work, trace=trace)


def test_a_rule_fired_if_its_finding_is_open_or_was_repaired():
    leak = Finding(kind="leak", about="fact", span="", reason="")
    repaired = Span(
        stage="verify", output={"findings": [{"kind": "banned_word"}, {"kind": "leak"}]}
    )
    turns = [
        turn("draft", (repaired, repaired), revisions=1),
        turn("blocked", findings=(leak, leak), revisions=2),
        turn("question", findings=(leak,), revisions=2),
    ]
    assert list(map(rules_fired, turns)) == [{"leak", "banned_word"}, {"leak"}, set()]
