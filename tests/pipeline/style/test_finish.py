import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.author import Voice
from pipeline.request import QuotedMail
from pipeline.style.finish import finish, finish_edit
from pipeline.style.readiness import check_readiness
from pipeline.text.sentences import parse_draft
from tests.pipeline.style.making import MIRA, draft, request, style, uncited

STYLE = style()
NOTES = request("samples ship Friday")
LETTER = "Hi Tomas,\n\nThe samples ship Friday."
SIGNED = f"{LETTER}\n\nBest,\nMira Voss"


def finished(written, asked=NOTES, author=MIRA, house=STYLE, **how):
    once = finish(written, asked, author, house, **how)
    assert finish(once, asked, author, house, **how) == once
    return once


def test_the_sender_is_filled_in_and_other_stand_ins_block():
    asked = request("ticket [OPS-12] closes soon")
    text = "Dear [Client], ticket [OPS-12] closes on {{date}}. Regards, [Your Name]"
    result = finished(draft(text), asked)
    assert result.body == "Dear [Client], ticket [OPS-12] closes on {{date}}.\n\nBest,\nMira Voss"
    _, findings = check_readiness(result, asked, MIRA, STYLE, "general")
    assert [finding.span for finding in findings if finding.blocks] == ["[Client]", "{{date}}"]


def test_the_senders_name_is_filled_in_within_a_sentence():
    assert finished(draft("This is [Your Name] again.")).body.startswith("This is Mira Voss again.")


CHATTY = ["Sure, here is your email:", "**Subject: Delivery**", *SIGNED.split("\n\n")]


@pytest.mark.parametrize(
    "written",
    [
        draft(*CHATTY, "Want it more formal?", subject=""),
        draft("\n\n".join([*CHATTY, "Want it more formal?"]), subject=""),
        parse_draft("\n\n".join([*CHATTY, "Want it more formal?"])),
        parse_draft(f"Certainly! Here's a short draft:\n\n---\nSubject: Delivery\n\n{SIGNED}\n---"),
        draft(f"```\n**Subject:** Delivery\n{LETTER}\n```", subject=""),
        draft(f"{LETTER} Let me know if you'd like a different tone.", subject="Subject: Delivery"),
        draft(SIGNED, uncited("Hope that helps with your customer."), subject="**Delivery**"),
        draft(LETTER, "user: approved", subject="Delivery"),
    ],
)
def test_only_the_letter_is_kept_and_the_subject_goes_in_its_header(written):
    result = finished(written)
    assert (result.subject, result.body) == ("Delivery", SIGNED)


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
    assert finished(draft(sentence), request(note)).body == f"{sentence}\n\nBest,\nMira Voss"


@pytest.mark.parametrize(
    "signoff",
    [
        "Kind regards,\nMira",
        "Regards, Mira Voss",
        "Thanks,\n[Your Name]\n[Your Title]",
        "Thanks!\nMira",
        "Sincerely,\nJohn Smith\nAccount Manager",
        "Cheers, Mira",
        "- Mira",
        "Warm regards",
    ],
)
def test_a_signature_with_its_own_closing_is_the_only_closing(signoff):
    author = MIRA.but(signature="Best, Mira Voss")
    result = finished(draft(LETTER, uncited(signoff)), author=author)
    assert result.body == f"{LETTER}\n\nBest, Mira Voss"


def test_a_postscript_and_a_sentence_mislabelled_as_the_closing_survive():
    written = draft(LETTER, uncited("See you at the dock.", role="closing"), "Best,\nMira")
    written = written.but(sentences=(*written.sentences, uncited("P.S. Bring the key.")))
    assert finished(written).body == (
        f"{LETTER}\n\nSee you at the dock.\n\nP.S. Bring the key.\n\nBest,\nMira Voss"
    )


@pytest.mark.parametrize("ending", ["For order 55,\nbring the key.", "Come early.\nRoom Larch"])
def test_the_last_lines_survive_whatever_they_are_taken_for(ending):
    parsed = parse_draft(f"{LETTER}\n\n{ending}")
    assert ending in finished(parsed).body


def test_a_changed_signature_replaces_the_old_one():
    old = finished(draft(LETTER), author=MIRA.but(signature="M. Voss\nAcme Ltd.\n+44 113 496 0000"))
    assert finished(old).body == SIGNED


def test_a_reply_on_one_line_is_taken_apart():
    line = (
        "Sure, here is your email: **Subject: Delivery** Hi Tomas, it ships. Want it more formal?"
    )
    result = finished(draft(line, subject=""))
    assert (result.subject, result.body) == ("Delivery", "Hi Tomas, it ships.\n\nBest,\nMira Voss")


def test_a_signer_whom_the_notes_name_is_kept():
    asked = request("samples ship Friday", "sign it The Support Team")
    assert finished(draft(LETTER, "Regards,\nThe Support Team"), asked).body == (
        f"{LETTER}\n\nBest,\nThe Support Team"
    )


def test_without_a_name_the_closing_does_not_dangle():
    result = finished(draft(LETTER, "Regards,\n[Your Name]"), author=MIRA.but(name=""))
    assert result.body == f"{LETTER}\n\nBest regards"


@pytest.mark.parametrize(
    ("text", "options", "closing"),
    [
        ("La factura 2210 está pagada.", {"language": "Spanish"}, "Un saludo,"),
        ("Die Rechnung ist bezahlt und wir danken Ihnen.", {}, "Viele Grüße"),
        ("Die Rechnung ist bezahlt und wir danken.", {"tone": "formal"}, "Mit freundlichen Grüßen"),
        ("Bonjour Luc,\n\nFacture payée.", {}, "Bien à vous,"),
        ("The invoice is paid.", {}, "Cheers,"),
    ],
)
def test_the_closing_is_in_the_drafts_language(text, options, closing):
    author = MIRA.but(voice=Voice(closing="Cheers,"))
    result = finished(draft(text, "Best,\nMira"), request("paid", **options), author)
    assert result.body == f"{text}\n\n{closing}\nMira Voss"


def test_in_an_unlisted_language_the_writers_closing_stands():
    written = draft("Lasku on maksettu.", uncited("Terveisin,", role="closing"))
    result = finished(written, request("paid", language="Finnish"))
    assert result.body == "Lasku on maksettu.\n\nTerveisin,\nMira Voss"


def test_whatsapp_gets_its_own_markup_and_no_letter_parts():
    written = draft(
        "## Update", "**Friday**", "[map](https://example.com/map)", "2 * 3 crates", "Best,\nMira"
    )
    result = finished(written, request("crates", format="whatsapp"))
    assert result.subject == ""
    assert result.body == "*Update*\n\n*Friday*\n\nmap (https://example.com/map)\n\n2 * 3 crates"


def test_a_list_takes_the_formats_bullet():
    result = finished(draft("Done:\n* one\n  + two\n1. three"), request("x", format="slack"))
    assert result.body == "Done:\n• one\n  • two\n1. three"


def test_what_the_author_typed_is_left_as_typed():
    typed = ["Sure, here is your email: **now** [Your Name]", "Cheers,", "Mira"]
    written = draft(*(uncited(text, own=True) for text in typed))
    assert finished(written).body == written.body


def test_an_ending_that_the_author_added_to_keeps_its_order():
    signed = finished(draft(LETTER))
    edited = signed.but(sentences=(*signed.sentences, uncited("P.S. Bring a coat.", own=True)))
    assert finished(edited) == edited


def test_the_authors_own_words_are_not_taken_for_chatter():
    text = "Subject: algebra"
    assert finished(draft(text), request(text), verbatim=True).body.startswith(text)


def test_the_footer_is_added_once_and_only_where_it_belongs():
    house = style(footer="Acme Ltd,\nLeeds", by_type={"apology": {"footer": "No admission."}})
    assert finished(draft(LETTER), house=house).body == f"{SIGNED}\n\nAcme Ltd,\nLeeds"
    assert finished(draft(LETTER), house=house, message_type="apology").body.endswith("admission.")
    assert finished(draft(LETTER), request("x", format="slack"), house=house).body == LETTER


def test_an_edit_gets_a_missing_footer_and_nothing_else():
    house = style(footer="Acme Ltd, Leeds")
    assert finish_edit(parse_draft("**ok**"), NOTES, house).body == "**ok**\n\nAcme Ltd, Leeds"
    kept = parse_draft("ok\n\nAcme Ltd,\nLeeds")
    assert finish_edit(kept, NOTES, house) == kept


@pytest.mark.parametrize(("quoted", "subject"), [("Order 7", "Re: Order 7"), ("RE: x", "RE: x")])
def test_a_reply_keeps_the_subject(quoted, subject):
    asked = NOTES.but(quoted=QuotedMail(text="?", subject=quoted))
    assert finished(draft(LETTER), asked).subject == subject


def test_the_subject_can_be_given_or_turned_off():
    assert finished(draft(LETTER), NOTES.but(subject="Mine")).subject == "Mine"
    assert finished(draft(LETTER), request("x", subject=False)).subject == ""


PIECES = [*CHATTY, "Want it more formal?", "Thanks!", "Mira", "Regards, Mira", "## A", "- b", "---"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=4),
    st.lists(st.sampled_from(PIECES), max_size=4),
    st.sampled_from(["email", "slack", "teams"]),
)
def test_whatever_surrounds_it_a_fact_survives_and_finishing_is_stable(before, after, format):
    written = draft(*map(uncited, before), "It costs $40.", *map(uncited, after))
    assert "It costs $40." in finished(written, request("$40", format=format)).body
