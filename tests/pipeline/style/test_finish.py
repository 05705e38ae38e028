import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.request import QuotedMail
from pipeline.style.chatter import without_chatter
from pipeline.style.finish import signed, signed_again, with_footer, with_subject
from pipeline.style.signoff import with_name
from pipeline.text.sentences import parse_draft
from tests.pipeline.style.making import MIRA, draft, request, style

NOTES = request("samples ship Friday")
LETTER = "Hi Tomas,\n\nThe samples ship Friday."
CLOSED = f"{LETTER}\n\nBest,"
SIGNED = f"{CLOSED}\nMira Voss"
CHATTY = ["Sure, here is your email:", "**Subject: Delivery**", *SIGNED.split("\n\n")]


def body(text, sign=None, author=MIRA, asked=NOTES):
    return signed(parse_draft(text), asked, author, sign).body


def test_the_senders_name_is_filled_in_unless_the_notes_quote_the_blank():
    assert with_name("This is [Your Name].", MIRA, "") == "This is Mira Voss."
    assert with_name("It says [Your Name].", MIRA, "it says [Your Name]") == "It says [Your Name]."


@pytest.mark.parametrize(
    "written",
    [
        "\n\n".join([*CHATTY, "Want it more formal?"]),
        f"Certainly! Here's a short draft:\n\n---\nSubject: Delivery\n\n{SIGNED}\n---",
        f"```\n**Subject:** Delivery\n{SIGNED}\n```",
        f"Subject: Delivery\n{SIGNED}\n\nuser: approved",
    ],
)
def test_only_the_letter_is_kept_and_the_subject_goes_in_its_header(written):
    assert without_chatter(written, "samples ship Friday") == (SIGNED, "Delivery")


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        ("new quote", "Here is the revised quote."),
        ("new quote", "Here is the revised quote:"),
        ("agenda", "Here is the draft agenda:"),
        ("sending her the draft", "Here is the draft:"),
        ("say yes", "Sure, I can cover Friday."),
        ("quote", "Let me know if you'd like any changes."),
        ("ask if she wants the speech more formal", "Do you want the speech more formal?"),
        ("thank her", "Thanks, Priya!"),
        ("thank her", "Thank you."),
        ("login jdoe", "User: jdoe"),
        ("best option is B", "Best of all, option B is ready."),
        ("# of seats: 4", "# of seats: 4"),
    ],
)
def test_a_real_sentence_survives(note, sentence):
    assert body(without_chatter(sentence, note)[0]) == f"{sentence}\n\nMira Voss"


@pytest.mark.parametrize(
    ("ending", "sign", "expected"),
    [
        ("With love and sympathy,", "Mira", "With love and sympathy,\nMira"),
        ("Mit freundlichen Grüßen", None, "Mit freundlichen Grüßen\nMira Voss"),
        ("Terveisin,\nMira", "Mira", "Terveisin,\nMira"),
        ("Regards, Mira", None, "Regards,\nMira Voss"),
        ("Regards,", "John Smith", "Regards,\nMira Voss"),
        ("Regards,", "", "Regards"),
        (
            "With warm wishes to you and Biscuit,",
            None,
            "With warm wishes to you and Biscuit,\nMira Voss",
        ),
        ("See you then. Thanks, Mira", "Mira", "See you then. Thanks, Mira"),
        ("Best,\n\nP.S. Bring the key.", "Mira", "Best,\nMira\n\nP.S. Bring the key."),
    ],
)
def test_the_writers_closing_stands_and_is_signed_once(ending, sign, expected):
    assert body(f"{LETTER}\n\n{ending}", sign) == f"{LETTER}\n\n{expected}"


@pytest.mark.parametrize(
    "signoff", ["Kind regards,\nMira", "Regards, Mira Voss", "Thanks,\n[Your Name]", "Warm regards"]
)
def test_a_signature_with_its_own_closing_is_the_only_closing(signoff):
    author = MIRA.but(signature="Best, Mira Voss")
    assert body(f"{LETTER}\n\n{signoff}", "Mira", author) == f"{LETTER}\n\nBest, Mira Voss"


@pytest.mark.parametrize("ending", ["Best,\nWe waive all fees", "Come early.\nRoom Larch"])
def test_a_last_line_that_only_looks_like_a_signature_is_checked_as_part_of_the_message(ending):
    result = signed(parse_draft(f"{LETTER}\n\n{ending}"), NOTES, MIRA)
    assert [s.role for s in result.sentences if s.text == ending.partition("\n")[2]] == ["body"]


def test_a_changed_signature_replaces_the_usual_one_but_not_one_that_was_asked_for():
    asked, author = request("sign it The Support Team"), MIRA.but(signature="M. Voss\nAcme Ltd.")
    usual, team = (
        signed(parse_draft(CLOSED), asked, MIRA, s) for s in ("Mira", "The Support Team")
    )
    assert signed_again(usual, asked, author).body == f"{CLOSED}\nM. Voss\nAcme Ltd."
    assert signed_again(team, asked, author).body == f"{CLOSED}\nThe Support Team"


def test_a_chat_message_gets_no_signature():
    author = MIRA.but(signature="Mira Voss\nAcme Ltd.")
    assert body("It ships.", None, author, request("x", format="slack")) == "It ships."


def test_the_footer_is_added_once_and_only_where_it_belongs():
    house = style(footer="Acme Ltd,\nLeeds", by_type={"apology": {"footer": "No admission."}})
    once = with_footer(draft(LETTER), NOTES, house, "general")
    assert (
        once.body
        == with_footer(once, NOTES, house, "general").body
        == f"{LETTER}\n\nAcme Ltd,\nLeeds"
    )
    assert with_footer(once, NOTES, house, "apology").body == f"{LETTER}\n\nNo admission."
    assert with_footer(once, request("x", format="slack"), house, "general").body == LETTER
    typed = parse_draft("ok\n\nAcme Ltd, Leeds")
    assert with_footer(typed, NOTES, house, "general") == typed


@pytest.mark.parametrize(
    ("asked", "subject"),
    [
        (NOTES.but(quoted=QuotedMail(subject="Order 7")), "Re: Order 7"),
        (NOTES.but(quoted=QuotedMail(subject="RE: x")), "RE: x"),
        (NOTES.but(subject="Mine"), "Mine"),
        (request("x", subject=False), ""),
    ],
)
def test_the_subject_is_given_kept_or_turned_off(asked, subject):
    assert with_subject(draft(LETTER), asked, MIRA).subject == subject


PIECES = [*CHATTY, "Want it more formal?", "Thanks!", "Mira", "Regards, Mira", "## A", "- b", "---"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=4), st.lists(st.sampled_from(PIECES), max_size=4))
def test_whatever_surrounds_it_a_fact_survives(before, after):
    text, _ = without_chatter("\n\n".join([*before, "It costs $40.", *after]), "$40")
    assert "It costs $40." in body(text)
