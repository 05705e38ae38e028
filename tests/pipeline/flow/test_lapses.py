"""Where a model overlooks or guesses something, and code has to notice."""

import pytest

from pipeline.steps import Edit, PutBack, SetNotes
from tests.fakes.model import gate, letter, quotes, reading, withhold

NOTES = "Email ana@example.com\n- 40 seats are reserved"


@pytest.mark.parametrize(
    "aside",
    [
        "- internal: our floor is $3,800",
        "- Between us, our floor is $3,800",
        "- btw off the record our floor is $3,800",
        "- the price is firm (internal: our floor is $3,800)",
        "\nInternal:\n- the board is nervous\n- our floor is $3,800",
    ],
)
async def test_a_label_of_privacy_holds_where_the_gate_overlooks_it(thread, model, aside):
    shown = []
    model.latency = lambda call: 0.1 * (call.role == "fact_review")

    await thread.step(SetNotes(text=f"{NOTES}\n{aside}"), on_preview=shown.append)

    assert "3,800" not in thread.body + "".join(shown) + model.calls_to("write")[-1].user
    assert "3,800" in thread.left_out[-1][0] and thread.left_out[-1][1] == "private"
    await thread.step(PutBack(index=len(thread.left_out) - 1))
    assert "3,800" in thread.body


async def test_a_label_holds_in_a_reply_too(thread, model):
    aside = "internal: our floor is $3,800"
    await thread.notes(NOTES)
    model.script("reply", reading(add=["parking is free", aside]))

    await thread.reply(f"parking is free\n{aside}")

    assert "free" in thread.body and "3,800" not in thread.body
    assert thread.left_out == [(aside, "private")]


async def test_the_same_words_in_mid_sentence_are_no_label(thread):
    await thread.notes(f"{NOTES}\n- the contract between us ends in May")
    assert "ends in May" in thread.body and not thread.left_out


async def test_the_gate_decides_how_far_a_label_reaches(thread, model):
    model.script("gate", gate(withhold=[withhold(3)]))
    await thread.notes(f"{NOTES}\n- between us, she is slow. Parking is free.")
    assert "Parking is free" in thread.body


async def test_a_draft_does_not_pass_because_every_note_was_called_context(thread, model):
    model.script("gate", gate(context=quotes(1, 2)))
    model.script("write", letter("Hello,\n\nThank you.\n\nBest,"))

    assert (await thread.notes(NOTES)).status == "blocked"
    assert {id_ for finding in thread.checked.findings for id_ in finding.note_ids} == {2}


@pytest.mark.parametrize(
    ("reply", "is_added"),
    [("shorter", False), ("copy her in", False), ("copy Ines in", True), ("copy billing", True)],
)
async def test_a_reply_adds_a_mentioned_address_only_if_it_names_it(thread, model, reply, is_added):
    await thread.notes(f"{NOTES}\n- questions go to Ines, billing@example.com")
    ines = {"field": "cc", "name": "Ines", "address": "billing@example.com"}
    model.script("reply", reading(recipients=[ines]))

    await thread.reply(reply)

    request = thread.work.request
    assert [each.address for each in request.recipients[1:]] == [ines["address"]] * is_added
    assert [each.address for each in request.offered] == [ines["address"]] * (not is_added)


REFUND = letter("Hello,\n\nYour refund is £1,025.[n2]\n\nBest,", "Your refund")


@pytest.mark.parametrize(
    ("notes", "assumed"),
    [
        ("your refund is 1025", ("£ (your notes name no currency)",)),
        ("your refund is 1025\nprivate: he paid $90", ("£ (your notes name another currency)",)),
        ("your refund is £1025", ()),
        ("your refund is 1025 pounds", ()),
        ("your refund is 1025 (GBP)", ()),
    ],
)
async def test_a_guessed_currency_is_named_and_holds_nothing_up(thread, model, notes, assumed):
    model.script("write", REFUND)
    assert (await thread.notes(f"Email ana@example.com\n- {notes}")).status == "draft"
    assert thread.checked.assumed == assumed


async def test_a_currency_other_than_the_amounts_own_blocks(thread, model):
    model.script("write", REFUND)
    assert (await thread.notes("Email ana@example.com\n- refund is $1025")).status == "blocked"


async def test_a_reply_or_an_edit_settles_a_guessed_currency(thread, model):
    model.script("write", REFUND)
    await thread.notes("Email ana@example.com\n- your refund is 1025")
    model.script("rework", REFUND | {"body": REFUND["body"].replace("£", "€")})
    assert (await thread.reply("in euros")).status == "draft"
    assert "€1,025" in thread.body and thread.checked.assumed == ()

    await thread.step(Edit(subject="Your refund", body=thread.body.replace("€", "$")))
    assert thread.checked.assumed == ()
