import pytest

from pipeline.author import Voice
from tests.pipeline.plain import MIRA, converse, letter, mail


@pytest.mark.parametrize(
    ("notes", "said"),
    [
        ("ask Ana to sign", "Please sign."),
        ("ask ana@example.com to sign", "Please sign."),
        ("thank Ana <ana@example.com>", "Thank you."),
        ("Email ana@example.com the price list", "I'm sending the price list."),
        ("tell Ana\n- ask her to sign", "Please sign."),
        ("ask Ana if she can sign by friday", "Can you sign by friday?"),
        ("tell Ana she needs a badge", "You need a badge."),
        ("remind Ana that rent is due, keep it friendly", "A reminder: rent is due."),
        ("apologize to Ms. Roy for the delay", "I'm sorry for the delay."),
        ("thank Ana for the flowers", "Thank you for the flowers."),
        ("send Ana the March figures", "I'm sending the March figures."),
        ("tell Ana that Kwame is away and he left his keys", "Kwame is away and he left his keys."),
        ("tell Ana\n- ask for Wren at the desk", "Ask for Wren at the desk."),
        ("tell Ana\n- ask Bob to sign", "Ask Bob to sign."),
        ("tell Ana 18 people are coming", "18 people are coming."),
        ("tell Ana iOS is at https://example.com/a", "iOS is at https://example.com/a"),
    ],
)
def test_only_the_opening_is_turned(notes, said):
    assert letter(converse(notes)) == said


@pytest.mark.parametrize(
    ("notes", "words"),
    [("ask Ana to update her address", "her address"), ("tell Ana 3pm, actually 4pm", "4pm")],
)
def test_words_that_may_need_the_authors_eye_are_pointed_out(notes, words):
    turn = converse(notes)
    assert words in letter(turn)
    assert words in turn.work.checked.remarks[0]


@pytest.mark.parametrize(
    ("notes", "subject"),
    [
        ("Email Ana about the Northgate quote\n- 40 seats", "Northgate quote"),
        ("Email Ana a payment reminder\n• invoice 1042 is open", "Payment reminder"),
        ("tell Ana the samples ship Friday", "Samples ship Friday"),
        ("tell Ana we ship Friday, unless it snows", "Update"),
        ("Email Ana. This one is awkward.\n- the samples are late", "Samples are late"),
    ],
)
def test_the_subject(notes, subject):
    assert mail(converse(notes)).startswith(f"{subject}\n")


@pytest.mark.parametrize(
    ("reader", "greeting"),
    [
        ("Jan Novak <jan@example.com>", "Hi Jan,"),
        ("Harbour Lettings <info@harbour.example>", "Hello,"),
        ("Kestrel Logistics", "Hello Kestrel Logistics,"),
        ("Dr. Berg", "Dear Dr. Berg,"),
        ("the design team", "Hi all,"),
        ("ana@example.com", "Hello,"),
    ],
)
def test_the_greeting(reader, greeting):
    assert f"\n\n{greeting}\n\n" in mail(converse(f"Email {reader}\n- it ships"))


def test_a_typed_greeting_and_sign_off_are_not_doubled():
    typed = "Hi Ana,\n\nThe samples ship on 12 March.\n\nThanks,\nMira Voss\nAccount Manager"
    assert mail(converse(f"Email ana@example.com\n{typed}")).partition("\n\n")[2] == typed


def test_the_profiles_voice_and_none_in_chat():
    author = MIRA.but(voice=Voice(greeting="Hey", closing="Cheers,"))
    assert "Hey Ana,\n\nIt ships.\n\nCheers,\n" in mail(
        converse("tell Ana it ships", author=author)
    )
    assert mail(converse("post to #ops: it ships", author=author)).strip() == "It ships."


def test_headings_nesting_code_and_tables_are_kept():
    code, table = "```\npip install acme\nacme run\n```", "| a | b |\n|---|---|\n| x | 2 |"
    notes = f"### Fixed\n\n* `TBD` no longer\n  hangs\n    * see #12\n\n{code}\n\n{table}"
    said = letter(converse(f"Email our customers about this release\n{notes}"))
    assert "* `TBD` no longer hangs\n    * See #12" in said
    assert code in said
    assert table in said


def test_notes_in_another_language_stay_as_they_are():
    turn = converse("E-Mail an Frau Keller\n- die Rechnung ist bezahlt und wir danken Ihnen")
    assert "Hallo Frau Keller,\n\nDie Rechnung ist bezahlt und wir danken Ihnen." in mail(turn)


@pytest.mark.parametrize(
    ("notes", "kept"),
    [
        ("tell Ana the split is 60 / 40 from March", "60 / 40 from March"),
        ("tell Ana\n# of seats: 40", "# of seats: 40"),
    ],
)
def test_a_sign_that_is_part_of_a_note_stays(notes, kept):
    assert kept in mail(converse(notes))
