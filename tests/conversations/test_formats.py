import time

from tests.conversations.chat import offers, words
from tests.fakes.model import Fault, gate, reading

FACTS = "- 40 chairs are reserved\n- the total is 900 EUR"
THREE = f"Email tomas@example.com about the order, as an email, a Slack post and a text\n{FACTS}"
NAMES = ("email", "Slack", "text message")


def draft(chat, notes, name):
    """The latest card of that format's draft."""
    return [card for card in chat.driver.cards(notes) if f"· {name}" in words(card)[:60]][-1]


def numbers(chat, notes):
    return [words(draft(chat, notes, name)).split("Draft ")[1][0] for name in NAMES]


def several(*formats, **changes):
    return gate(settings=[{"name": "format", "value": each} for each in formats], **changes)


async def with_a_model(chat, **settings):
    await chat.start(model=True, **settings)
    chat.model.script("gate", several("email", "slack", "sms"))
    return await chat.say(THREE)


CORRECTION = reading(replace=[{"note": 2, "old": "40", "new": "14"}], about=[])


async def test_each_is_approved_on_its_own_and_a_correction_reaches_the_unsent(chat):
    await chat.start()
    notes = await chat.say(THREE)
    assert all("40 chairs" in words(draft(chat, notes, name)) for name in NAMES)
    assert "Slack post" not in words(draft(chat, notes, "email"))
    await chat.click(draft(chat, notes, "email"), "Approve")
    assert len(chat.mails) == 1 and offers(draft(chat, notes, "text message"), "Approve")
    await chat.reply(notes, "change 40 to 14")
    assert all("14 chairs" in words(draft(chat, notes, name)) for name in NAMES[1:])
    assert "That change is not in the email" in chat.thread_text(notes)
    assert len(chat.mails) == 1


async def test_a_reply_that_names_a_draft_changes_only_that_one(chat):
    await chat.start()
    notes = await chat.say(THREE)
    await chat.reply(notes, "in the text, remove the total")
    assert numbers(chat, notes) == ["1", "1", "2"]
    await chat.reply(notes, "add that parking is free")
    assert all("arking is free" in words(draft(chat, notes, name)) for name in NAMES)
    await chat.reply(notes, "undo")
    assert all("Left out" in words(draft(chat, notes, name)) for name in NAMES[:2])


async def test_each_gets_the_recipients_that_fit(workspace):
    await workspace.start()
    notes = await workspace.say(
        f"Email tomas@example.com and #general\nbcc audit@example.com\n"
        f"as an email and a Slack post\n{FACTS}"
    )
    mail, post = (draft(workspace, notes, name) for name in NAMES[:2])
    assert "audit@" in words(mail) and "#general" not in words(mail)
    await workspace.click(post, "Approve")
    assert "40 chairs" in words(workspace.driver.posted("general")[-1]) and not workspace.mails
    await workspace.click(mail, "Approve")
    assert workspace.mails[0].recipients == ["tomas@example.com", "audit@example.com"]


async def test_one_round_of_questions_serves_all(chat):
    await chat.start()
    notes = await chat.say(f"{THREE}\n- the room is TBD")
    await chat.reply(notes, "Juniper")
    assert all("Juniper" in words(draft(chat, notes, name)) for name in NAMES)


async def test_an_edit_of_the_notes_reaches_all_and_makes_no_more(workspace):
    await workspace.start()
    notes = await workspace.say(THREE)
    for old, new in (("40", "14"), ("40", "16")):
        await workspace.edit(notes, THREE.replace(old, new))
        assert all(f"{new} chairs" in words(draft(workspace, notes, name)) for name in NAMES)
    assert sum(offers(card, "Approve") for card in workspace.driver.cards(notes)) == 3


async def test_a_further_format_can_be_asked_for_later(chat):
    await chat.start()
    notes = await chat.say(f"Email tomas@example.com\n{FACTS}")
    await chat.reply(notes, "also as a text")
    await chat.click(draft(chat, notes, "text message"), "Approve")
    assert "does not send text messages" in chat.thread_text(notes)
    assert offers(draft(chat, notes, "email"), "Approve and send")


async def test_a_new_request_beside_several_formats_gets_all_of_its_own(teams_chat):
    await teams_chat.start()
    await teams_chat.say(THREE)
    notes = await teams_chat.say(f"new: {THREE.replace('40', '14')}")
    assert all("14 chairs" in words(draft(teams_chat, notes, name)) for name in NAMES)


async def test_a_wish_reaches_the_draft_that_it_is_about(workspace):
    notes = await with_a_model(workspace)
    workspace.model.script("reply", reading(wish=["warmer"], about=[]), times=1)
    await workspace.reply(notes, "warmer")
    assert numbers(workspace, notes) == ["2", "1", "1"]
    assert "I took that to be about the email" in words(draft(workspace, notes, "email"))
    workspace.model.script(
        "reply",
        lambda call: (
            reading(wish=["is too stiff"])
            | ({"about": ["slack"]} if "other_drafts" in call.given else {})
        ),
    )
    await workspace.reply(notes, "the channel one is too stiff")
    assert numbers(workspace, notes) == ["2", "2", "1"]


async def test_a_correction_holds_and_then_stops_another_formats_send(workspace):
    notes = await with_a_model(workspace, DRAFTGATE_UNDO_SECONDS="60")
    await workspace.click(draft(workspace, notes, "email"), "Approve")
    await workspace.click(draft(workspace, notes, "text message"), "Send it myself")
    workspace.model.script("reply", CORRECTION)
    await workspace.reply(notes, "it is 14 chairs")
    mail = draft(workspace, notes, "email")
    assert "14 chairs" in words(mail) and "needs a fresh approval" in words(mail)


async def test_a_reply_that_cannot_be_read_stops_the_other_sends(workspace):
    notes = await with_a_model(workspace, DRAFTGATE_UNDO_SECONDS="60")
    await workspace.click(draft(workspace, notes, "email"), "Approve")
    await workspace.click(draft(workspace, notes, "text message"), "Send it myself")
    workspace.model.script("reply", Fault("refusal"))
    await workspace.reply(notes, "it is 14 chairs")
    assert "is not settled yet" in words(draft(workspace, notes, "email"))


async def test_a_send_that_comes_due_waits_for_a_reply_to_another_format(slack_chat):
    chat = slack_chat
    notes = await with_a_model(chat, DRAFTGATE_UNDO_SECONDS="3")
    chat.model.script("reply", lambda call: time.sleep(4) or CORRECTION)
    await chat.driver.click(draft(chat, notes, "email"), "Approve")
    await chat.driver.click(draft(chat, notes, "text message"), "Send it myself")
    await chat.reply(notes, "it is 14 chairs")
    await chat.settle(timers=True)
    assert not chat.mails and "14 chairs" in words(draft(chat, notes, "email"))
