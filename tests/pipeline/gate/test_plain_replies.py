import pytest

from pipeline.request import Attachment
from pipeline.steps import SetNotes
from tests.pipeline.plain import converse, facts, left_out, mail, people

CHAIRS, DISCOUNT = "40 chairs at $900", "10% discount if paid early"
NOTES = f"email Ana <ana@example.com>, cc bo@example.com\n- {CHAIRS}\n- {DISCOUNT}"


@pytest.mark.parametrize(
    ("reply", "notes"),
    [
        ("change 40 to 14", ["14 chairs at $900", DISCOUNT]),
        ("change 900 to 950", ["40 chairs at $950", DISCOUNT]),
        ("change chairs to stools", ["40 stools at $900", DISCOUNT]),
        ("change the price to $950", ["40 chairs at $950", DISCOUNT]),
        ("950 EUR, not 900", ["40 chairs at 950 EUR", DISCOUNT]),
        ("14 chairs, not 40", ["14 chairs at $900", DISCOUNT]),
        ("tell her it's $40 instead", ["40 chairs at $40", DISCOUNT]),
        ("remove the discount", [CHAIRS]),
        ("please remove the discount and change 40 to 14", ["14 chairs at $900"]),
        ("add that parking is $5", [CHAIRS, DISCOUNT, "parking is $5"]),
        ("also ask her to sign", [CHAIRS, DISCOUNT, "ask her to sign"]),
        ("tell Ana parking is free", [CHAIRS, DISCOUNT, "tell Ana parking is free"]),
        ("add that it is late (between us)", [CHAIRS, DISCOUNT]),
    ],
)
def test_a_reply_changes_the_notes(reply, notes):
    turn = converse(NOTES, reply)
    assert (facts(turn), turn.status) == (notes, "draft")


@pytest.mark.parametrize(
    ("reply", "recipients"),
    [
        ("remove Bo", [("to", "ana@example.com")]),
        ("move Bo to bcc", [("to", "ana@example.com"), ("bcc", "bo@example.com")]),
        ("cc Ines", [("to", "ana@example.com"), ("cc", "bo@example.com"), ("cc", "Ines")]),
        ("send it to cy@example.com instead", [("cc", "bo@example.com"), ("to", "cy@example.com")]),
    ],
)
def test_a_reply_changes_the_recipients(reply, recipients):
    assert people(converse(NOTES, reply)) == recipients


def test_a_new_reader_is_greeted_in_place_of_the_old():
    assert "Hi Cy," in mail(converse(NOTES, "send it to Cy instead"))


@pytest.mark.parametrize(
    "reply",
    [
        "shorter",
        "make it 3 sentences",
        "make it 14",
        "is this too harsh?",
        "give me 3 subject lines",
        "sound like me",
        "keep it friendly",
        "add a joke",
        "remove the second paragraph",
        "put the $900 first",
        "the opening is weak",
        "change 55 to 60",
    ],
)
def test_what_code_cannot_do_changes_nothing_and_says_so(reply):
    turn = converse(NOTES, reply)
    assert turn.work.request == converse(NOTES).work.request
    assert turn.status == "answered"
    assert turn.message


def test_a_figure_with_two_meanings_is_not_guessed_at():
    turn = converse("tell Ana 40 chairs cost $40 each", "change 40 to 14")
    assert facts(turn) == ["40 chairs cost $40 each"]
    assert "more than one" in turn.message


def test_a_changed_value_changes_in_the_subject_too():
    turn = converse("Email Ana about order 5521\n- it ships", "change 5521 to 5512")
    assert mail(turn).startswith("Order 5512\n")


def test_the_send_time():
    assert converse(NOTES, "send tomorrow 9am").work.request.send_at.day == 10
    assert converse(NOTES, "send tomorrow 9am", "cancel the schedule").work.request.send_at is None


def test_the_greeting_and_sign_off():
    turn = converse(NOTES, "change the sign-off to Cheers", "change the greeting to Dear Ana")
    assert "\n\nDear Ana,\n\n" in mail(turn)
    assert mail(turn).endswith("\n\nCheers,\nMira Voss")


def test_removing_an_attachment():
    file = Attachment(name="quote.pdf", media_type="application/pdf", size=1, sha256="0")
    turn = converse(SetNotes(text=NOTES, attachments=(file,)), "remove the attachment")
    assert turn.work.request.attachments == ()


def test_what_was_removed_is_listed_and_can_be_put_back():
    assert left_out(converse(NOTES, "remove the discount")) == [(DISCOUNT, "removed")]
    assert mail(converse(NOTES, "remove the discount", "put back the discount")) == mail(
        converse(NOTES)
    )


def test_a_request_for_someone_else_stays_out_of_this_mail():
    turn = converse(NOTES, "tell Bob his raise is approved")
    assert (turn.command.name, turn.command.argument) == ("new", "tell Bob his raise is approved")
    assert facts(turn) == [CHAIRS, DISCOUNT]


def test_editing_the_first_message_keeps_what_was_said_since():
    edited = SetNotes(text=NOTES.replace("$900", "$950"))
    turn = converse(NOTES, "change 40 to 14", "cc Cy", "add that parking is free", edited)
    assert facts(turn) == ["14 chairs at $950", DISCOUNT, "parking is free"]
    assert ("cc", "Cy") in people(turn)
