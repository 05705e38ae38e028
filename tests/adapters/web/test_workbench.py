from hypothesis import given
from hypothesis import strategies as st

from adapters.cards import plain_text
from adapters.diff import word_diff
from adapters.web.trace import outline, runs_of
from adapters.web.workbench import underline
from pipeline.draft import Draft, Sentence
from pipeline.findings import Finding
from pipeline.steps import Reply
from pipeline.trace import Span, step_span

TEXT = st.text("ab 1.,!\n\t’é", max_size=40)


def finding(span):
    return Finding(kind="changed_value", about="fact", span=span, reason="No.", sentence=0)


def draft(text):
    return Draft(sentences=(Sentence(text=text, before=""),)).model_dump(mode="json")


@given(TEXT, TEXT)
def test_a_diff_holds_both_texts_whole(old, new):
    parts = word_diff(old, new).parts
    assert "".join(text for change, text in parts if change != "added") == old
    assert "".join(text for change, text in parts if change != "removed") == new


def test_a_diff_marks_whole_words_and_numbers():
    diff = word_diff("Hi. It is $4,200.50 a year.", "Hi. It is $4,800.50 a year.")
    assert plain_text(diff) == "Hi. It is [-$4,200.50-][+$4,800.50+] a year."
    assert plain_text(word_diff("By Friday Best, Sam", "By Friday")) == "By Friday[- Best, Sam-]"


@given(TEXT, st.lists(TEXT, max_size=3))
def test_underlining_never_changes_the_text(text, spans):
    assert "".join(piece.text for piece in underline(text, list(map(finding, spans)))) == text


def test_a_finding_is_underlined_on_its_own_words():
    pieces = underline("Of 140 chairs, 40 are red.", [finding("40")])
    assert [piece.text for piece in pieces] == ["Of 140 chairs, ", "40", " are red."]
    assert [bool(piece.findings) for piece in pieces] == [False, True, False]


def test_a_change_is_credited_to_the_step_that_made_it():
    spans = [
        Span(stage="write"),
        Span(stage="verify", input=draft("A rival.")),
        Span(stage="choose", output={"draft": draft("It is amazing.")}),
        Span(stage="revise"),
        Span(stage="verify", input=draft("It is ready.")),
    ]
    [run] = runs_of([spans, ()])
    assert ["".join(map(plain_text, step.changes)) for step in run.steps] == [
        *("", "", "[+First version of the draft+]", "It is [-amazing-][+ready+].", "")
    ]


def test_json_reads_as_an_outline_without_its_empty_parts():
    value = {"left_out": [], "notes": [{"id": 1, "text": "a"}], "ids": [1, 2], "score": 0}
    assert list(outline(value)) == ["notes: [1] a", "ids: 1, 2", "score: 0"]


def test_a_turn_says_what_the_author_did_and_no_two_steps_read_alike():
    spans = [
        step_span(Reply(text="shorter", mail=b"not kept")),
        *(Span(stage="write", prompt_version="write@1") for _ in range(2)),
        Span(stage="review", prompt_version="fact_review@1"),
        Span(stage="review"),
    ]
    [run] = runs_of([spans])
    assert (run.action, run.words) == ("Replied", "shorter")
    assert [step.label for step in run.steps] == [
        "Write 1",
        "Write 2",
        "Review: fact review",
        "Review",
    ]
