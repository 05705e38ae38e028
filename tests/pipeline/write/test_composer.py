from datetime import timedelta

import pytest

from tests.pipeline.plain import MIRA, converse, draft, read


@pytest.mark.parametrize(
    ("notes", "body"),
    [
        ("ask Ana to update her address", "Please update your address."),
        ("ask Ana if she can sign by friday", "Can you sign by Friday?"),
        ("tell Ana she needs a badge", "You need a badge."),
        ("remind Ana that rent is due, keep it friendly", "A reminder that rent is due."),
        ("apologise to Ana for the delay", "I'm sorry for the delay."),
        (
            "tell Ana that Kwame is away and Lucia covers his tickets",
            "Kwame is away and Lucia covers his tickets.",
        ),
        ("tell Ana the samples left, they arrive soon", "The samples left. They arrive soon."),
        ("tell Ana\n- ask for Wren at the desk", "Ask for Wren at the desk."),
        ("tell Ana 18 people are coming", "18 people are coming."),
        ("say sorry to Ana for the noise", "I'm sorry for the noise."),
        ("send Ana the March figures", "Here are the March figures."),
        (
            "ask Ana when she's free, any day works",
            "Could you let me know when you're free? Any day works.",
        ),
    ],
)
def test_instructions_are_turned_toward_the_reader(notes, body):
    assert draft(read(notes)).body == f"Hi Ana,\n\n{body}"


@pytest.mark.parametrize(
    ("notes", "answer", "ending"),
    [
        (
            "email Ana, thank her, tell her when my last day is",
            "April 9",
            "My last day is April 9.",
        ),
        ("tell Ana the call is at ??:?? CET", "14:30", "The call is at 14:30 CET."),
        ("tell Ana where to park", "Lot C", "Where to park: Lot C."),
        ("tell Ana I'm going to be away", "until March 26", "until March 26."),
        ("tell Ana the total is $1,2xx", "$1,240", "The total is $1,240."),
        ("tell Ana her contact is NAME HERE", "Bo Lind", "Your contact is Bo Lind."),
    ],
)
def test_an_answer_goes_where_it_belongs(notes, answer, ending):
    request, still_open = converse(notes, answer)
    assert not still_open
    assert draft(request).body.endswith(ending)


def test_a_title_does_not_end_a_sentence():
    assert draft(read("apologize to Ms. Roy for the delay")).body.endswith("sorry for the delay.")


def test_a_payment_reminder():
    written = draft(
        read("Email ana@example.com a payment reminder\n• invoice 1042 for $900 is still open")
    )
    assert written.subject == "Payment reminder"
    assert written.body == "Hello,\n\nInvoice 1042 for $900 is still open."


def test_headings_nesting_and_code_are_kept():
    notes = (
        "### Fixed\n\n* `TBD` flag no longer\n  hangs\n    * see #12\n\n### Added\n\n* iOS support"
    )
    written = draft(read(f"Email our customers about this release\n{notes}"))
    assert written.body.endswith(
        "Fixed\n- `TBD` flag no longer hangs\n  - See #12\n\nAdded\n- iOS support"
    )


def test_tomorrow_stays_true():
    request = read("tell Ana call tomorrow at 9am")
    assert "tomorrow (Wednesday, March 10) at 9am" in draft(request).body
    later = MIRA.but(now=MIRA.now + timedelta(1))
    assert "Call on Wednesday, March 10 at 9am" in draft(request, later).body


def test_notes_in_another_language_stay_as_they_are():
    written = draft(read("E-Mail an Frau Keller\n- die Rechnung ist bezahlt und wir danken Ihnen"))
    assert written.body == "Hallo Frau Keller,\n\nDie Rechnung ist bezahlt und wir danken Ihnen."
