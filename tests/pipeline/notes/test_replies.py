import pytest

from pipeline.notes import read_reply
from pipeline.request import Attachment
from tests.pipeline.plain import MIRA, people, read, texts

CHAIRS, DISCOUNT = "40 chairs at $900", "10% discount if paid early"
NOTES = f"email Ana <ana@example.com>, cc bo@example.com\n- {CHAIRS}\n- {DISCOUNT}"


def replied(*replies, request=None):
    request = request or read(NOTES)
    for reply in replies:
        request = read_reply(request, reply, MIRA).request
    return request


@pytest.mark.parametrize(
    ("reply", "notes"),
    [
        ("change 40 to 14", ["14 chairs at $900", DISCOUNT]),
        ("change the price to $950", ["40 chairs at $950", DISCOUNT]),
        ("make it 950", ["40 chairs at $950", DISCOUNT]),
        ("tell her it's $40 instead", ["40 chairs at $40", DISCOUNT]),
        ("remove the discount", [CHAIRS]),
        ("add that parking is $5", [CHAIRS, DISCOUNT, "parking is $5"]),
        ("parking is $5", [CHAIRS, DISCOUNT, "parking is $5"]),
        ("also ask her to sign (between us she is slow)", [CHAIRS, DISCOUNT, "ask her to sign"]),
    ],
)
def test_a_reply_changes_the_notes(reply, notes):
    revision = read_reply(read(NOTES), reply, MIRA)
    assert (texts(revision.request), revision.instruction) == (notes, "")


@pytest.mark.parametrize(
    ("reply", "recipients"),
    [
        ("remove bo", [("to", "ana@example.com")]),
        ("move bo@example.com to bcc", [("to", "ana@example.com"), ("bcc", "bo@example.com")]),
        ("send it to cy@example.com instead", [("cc", "bo@example.com"), ("to", "cy@example.com")]),
    ],
)
def test_a_reply_changes_the_recipients(reply, recipients):
    assert people(replied(reply)) == recipients


@pytest.mark.parametrize(
    "reply", ["shorter", "remove the second paragraph", "put the $900 first", "the opening is weak"]
)
def test_what_code_cannot_do_is_left_for_a_model(reply):
    request = read(NOTES)
    assert read_reply(request, reply, MIRA) == (request, reply)


def test_removing_an_attachment():
    file = Attachment(name="quote.pdf", media_type="application/pdf", size=1, sha256="0")
    assert (
        replied("remove the attachment", request=read(NOTES, attachments=(file,))).attachments == ()
    )


def test_editing_the_first_message_keeps_what_was_said_since():
    earlier = replied("change 40 to 14", "cc cy@example.com", "add that parking is free")
    request = read(NOTES.replace("$900", "$950"), earlier=earlier)
    assert texts(request) == ["14 chairs at $950", DISCOUNT, "parking is free"]
    assert people(request) == people(earlier)
    assert request.notes[1].id == earlier.notes[1].id
