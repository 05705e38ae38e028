import pytest

from pipeline.request import Attachment
from pipeline.style.readiness import POINTS, check_readiness
from pipeline.text.sentences import parse_draft
from tests.pipeline.style.making import MIRA, request, style

STYLE = style()
NOTES = request("samples ship Friday", "ask for the gate code", tone="formal")
BODY = "The samples ship on Friday. Could you send the gate code?"


def letter(body=BODY, subject="Samples", greeting="Hi Tomas,\n\n", end="\n\nBest,\nMira Voss"):
    return parse_draft(greeting + body + end, subject)


def check(written, asked=NOTES):
    return check_readiness(written, asked, MIRA, STYLE, "general")


FAULTY = {
    "subject": letter(subject=""),
    "greeting": letter(greeting=""),
    "purpose": letter(f"I hope you are well. I trust you had a good week. {BODY}"),
    "next_step": letter("The samples ship on Friday."),
    "closing": letter(f"{BODY}\n\nRegards,\n\nIt is sunny here today."),
    "signature": letter(end="\n\nBest,\nMira\nMira Voss"),
    "length": letter(BODY + "".join(f" There is also point {n}." for n in range(30))),
    "tone": letter(f"{BODY} Yeah, that is all."),
    "placeholder": letter(f"{BODY} It costs $XX,XXX."),
    "chatter": letter(f"As an AI language model, I cannot ship. {BODY}"),
    "markup": letter(f"{BODY} It is <b>red</b>."),
    "direction": letter(f"{BODY} Pay \u202e009$ now."),
    "cut_off": letter(f"{BODY} We will then bring the"),
    "attachment": letter(f"{BODY} The list is attached."),
    "repetition": letter(f"{BODY} The samples ship on Friday."),
    "readable": letter(f"{BODY} It is {'very ' * 60}good."),
    "language": letter("Die Muster kommen am Freitag und wir bitten Sie um den Code."),
}


def test_a_good_letter_passes_every_point():
    checklist, findings = check(letter())
    assert [(c.name, c.state) for c in checklist] == [(name, "passed") for name in POINTS]
    assert findings == []


@pytest.mark.parametrize("point", POINTS)
def test_each_point_can_fail_alone_and_only_three_block(point):
    english = NOTES.but(options=NOTES.options.but(language="English"))
    checklist, findings = check(FAULTY[point], english)
    assert [c.name for c in checklist if c.state == "failed"] == [point]
    assert any(each.blocks for each in findings) == (point in ("placeholder", "chatter", "cut_off"))


def test_a_chat_message_needs_no_letter_parts():
    checklist, findings = check(parse_draft("samples ship friday"), request("x", format="slack"))
    assert findings == []
    assert len(checklist) >= 13


def test_points_that_need_english_are_not_shown_as_passed_in_german():
    checklist, _ = check(FAULTY["language"])
    assert {c.name for c in checklist if c.state == "not_run"} == {"next_step", "tone"}


@pytest.mark.parametrize(
    "note",
    [
        "[BUGFIX] Fix `Dict[str, <T>]` and {name} in {{ templates }} [#12]",
        "Here is the draft:",
        "Tell us what to look for",
        "Date is TBD, size XXL",
        "Handles <br> and &amp; and \\n",
    ],
)
def test_the_authors_own_words_raise_nothing(note):
    assert check(letter(note), request(note))[1] == []


@pytest.mark.parametrize("text", ["[date]", "[Client]", "{first_name}", "<NAME>", "TBD", "????"])
def test_a_stand_in_blocks_even_where_the_notes_use_its_word(text):
    _, findings = check(letter(f"It is {text} now."), request("tell the client the date"))
    assert [(finding.span, finding.blocks) for finding in findings] == [(text, True)]


def test_a_tag_or_a_reference_from_the_notes_is_no_stand_in():
    written = letter("It is fixed.", subject="[Action required] [OPS-12] fix")
    assert check(written, request("OPS-12 fixed"))[1] == []


def test_a_stand_in_that_the_author_typed_is_pointed_out_and_not_overruled():
    written = letter(f"{BODY} See [link].")
    typed = written.but(sentences=tuple(s.but(own=True) for s in written.sentences))
    assert [(f.kind, f.blocks) for f in check(typed)[1]] == [("placeholder", False)]


def test_an_attachment_that_is_there_may_be_mentioned():
    file = Attachment(name="a.pdf", media_type="application/pdf", size=1, sha256="0")
    assert check(FAULTY["attachment"], NOTES.but(attachments=(file,)))[1] == []


def test_a_short_draft_is_not_asked_to_pad():
    assert check(letter(), NOTES.but(options=NOTES.options.but(size="large")))[1] == []
