"""Saved facts, the team's documents, earlier mail, reminders and voice, on every channel."""

import json
import re
from datetime import UTC, datetime, timedelta

from bot.runtime import upkeep
from bot.store import reports
from tests.conversations.chat import offers, words
from tests.drivers.base import MIRA, OSKAR
from tests.fakes.model import gate, letter, question

LINK = "https://cal.example.com/mira"
SEND_LINK = "Email tomas@example.com\n- send him my link"
INVOICE = """Email Ivan Petrov <ivan@example.com> about invoice 1042
cc: ana@example.com
bcc: boss@example.com
- invoice 1042 for $900 is due on 19 March
- can you confirm the PO number?
private: we would settle for $700"""
SAMPLES = """learn my voice for customers:
Hey Lena,

Your 12 lamps left the Rotterdam depot. Give me a shout if not!

Cheers, M
---
Hey Jon,

All sorted. Give me a shout if not!

Cheers, M"""


def cite(call, text):
    """The citation of the source that holds the text."""
    return re.search(rf"(\[n\d+\])[^\[]*{re.escape(text)}", json.dumps(call.given))[1]


def shown(chat):
    return json.dumps([call.given for call in chat.model.calls], ensure_ascii=False)


def with_link(call):
    return letter(f"Hi,\n\nMy booking link is {LINK}.{cite(call, LINK)}\n\nBest,", "My link")


async def told(chat, text, **details):
    return chat.thread_text(await chat.say(text, **details))


async def exported(chat):
    stored = await chat.driver.app.services.database.run(reports.export, MIRA.address)
    return json.dumps(stored, default=str)


async def test_a_fact_is_saved_changed_listed_and_forgotten(chat):
    await chat.start()
    assert "needs a language model" in await told(chat, "remember that my desk is 4A")
    await chat.say("Remember that my phone number is 555 0100.")
    assert "replaces" in await told(chat, "change my desk to 7C")
    await chat.restart()
    card = chat.last(await chat.say("what do you remember?"))
    assert "1. my desk is 7C" in words(card) and "2. my phone number is 555 0100" in words(card)
    await chat.say("remember:\n- I ship it on Mondays\n- our code is X9")
    await chat.say("forget it")
    assert "4. our code is X9" in words(chat.last(await chat.say("my facts")))
    for words_for_it in ("fact 4", "fact 3", "my phone number"):
        await chat.say(f"forget {words_for_it}")
    await chat.click(chat.last(await chat.say("my facts")), "Forget")
    assert "Nothing yet" in words(chat.last(await chat.say("my facts")))


async def test_a_saved_fact_is_used_with_its_receipt(chat):
    await chat.start(model=True)
    chat.model.script("write", with_link)
    await chat.say(f"remember that my booking link is {LINK}")
    notes = await chat.say(SEND_LINK)
    assert "against your note and your saved facts" in words(chat.last(notes))
    sources = await chat.click(chat.last(notes), "Sources")
    assert "Your saved fact (" in chat.thread_text(notes) + (words(sources) if sources else "")
    await chat.approve(notes)
    assert LINK in chat.mails[0].text


async def test_a_team_document_is_cited_by_file_and_date(workspace, tmp_path):
    (folder := tmp_path / "facts").mkdir()
    (folder / "refunds.md").write_text("Refunds are paid within 30 days.")
    await workspace.start(model=True, DRAFTGATE_FACTS=str(folder))
    said = "Refunds are paid within 30 days."
    workspace.model.script("write", lambda call: letter(f"Hi,\n\n{said}[n2]{cite(call, said)}"))
    notes = await workspace.say("Email tomas@example.com\n- the usual refund terms")
    assert "and your team's documents" in words(workspace.last(notes))
    sources = words(await workspace.click(workspace.last(notes), "Sources"))
    assert re.search(r"refunds\.md, line 1 \(\d+ \w+ \d{4}\): Refunds", sources)


async def test_facts_reach_neither_a_colleague_nor_a_shared_channel(workspace):
    await workspace.start(model=True)
    await workspace.say(f"remember that my booking link is {LINK}")
    assert "Heronweg" not in await told(
        workspace, "remember that I live at Heronweg 9", shared=True
    )
    await workspace.say("Email tomas@example.com\n- the desk is ready", by=OSKAR)
    assert LINK not in shown(workspace) and "Heronweg" not in shown(workspace)
    assert "Heronweg" not in await told(workspace, "my facts", shared=True)
    asked = question("You saved Heronweg 9. Which holds?", choices=["Heronweg 9", "Mill Road 2"])
    workspace.model.script("gate", gate(questions=[asked]))
    notes = await workspace.say("Email tomas@example.com\n- I live at Mill Road 2", shared=True)
    assert "Heronweg" not in workspace.thread_text(notes)
    assert "Which holds?" in workspace.private_text(MIRA)


def chase(call):
    due, asked = cite(call, "$900"), cite(call, "PO number")
    body = f"Invoice 1042 for $900 is due on 19 March.{due} Can you confirm the PO number?{asked}"
    return letter(f"Hi Ivan,\n\n{body}\n\nBest,", "Chasing")


async def sent_invoice(chat, **settings):
    await chat.start(**settings)
    notes = await chat.say(INVOICE)
    await chat.approve(notes)
    chat.model.calls.clear()
    return notes


def assert_chased(chat):
    first, second = chat.mails
    assert sorted(second.recipients) == ["ana@example.com", "ivan@example.com"]
    assert second.message["Subject"] == f"Re: {first.message['Subject']}"
    assert second.message["In-Reply-To"] == first.message["Message-ID"]
    assert first.message["Message-ID"] in second.message["References"]
    assert all(each in second.text for each in ("$900", "19 March", "PO number"))
    assert "700" not in second.text


async def test_a_chase_joins_the_thread_and_knows_only_what_went_out(chat):
    await sent_invoice(chat, model=True)
    ivan = [{"field": "to", "name": "Ivan", "address": ""}]
    meant = {"use": "follow_up", "mails": [1]}
    context = [{"note": 1, "words": ""}]
    chat.model.script("gate", gate(recipients=ivan, earlier=meant, context=context))
    chat.model.script("write", chase)
    notes = await chat.say("new: chase Ivan about what I sent")
    assert "ana@example.com" in words(chat.last(notes))
    await chat.approve(notes)
    assert_chased(chat)
    assert "700" not in shown(chat) and "boss@" not in shown(chat)


async def test_whether_a_mail_went_is_answered_from_its_status(chat):
    await sent_invoice(chat)
    await chat.say("Email gus@example.com about the desk\n- the desk is ready")
    assert "Sent on " in words(chat.last(await chat.say("did my mail to Ivan go?")))
    assert "waiting for approval" in words(chat.last(await chat.say("Did my email to Gus go out?")))
    assert "no record" in words(chat.last(await chat.say("did my mail to Zoe go?")))
    assert len(chat.mails) == 1


async def test_a_reminder_comes_in_the_thread_with_a_chase_one_click_away(chat, monkeypatch):
    notes = await sent_invoice(chat)
    promise = words(await chat.reply(notes, "Remind me on Wednesday"))
    assert "Wednesday" in promise and "cannot see replies" in promise
    soon = datetime.now(UTC) + timedelta(seconds=1.5)
    monkeypatch.setattr("bot.conversation.reminders.find_moment", lambda *_: soon)
    await chat.reply(notes, "remind me in a moment")
    card = await chat.until(notes, "Draft a chase")
    assert "cannot see replies" in words(card)
    await chat.click(card, "Draft a chase")
    assert "Checked against your earlier message" in words(chat.last(notes))
    await chat.approve(notes)
    assert_chased(chat)


async def test_a_voice_signs_and_is_read_and_cleared(chat):
    await chat.start(model=True)
    assert "2 samples" in await told(chat, SAMPLES)
    body = "Hey,\n\nThe desk is ready.[n2] Give me a shout if not!\n\nCheers,"
    chat.model.script("write", letter(body, "Your desk", sign="M"))
    await chat.approve(await chat.say("Email tomas@example.com\n- the desk is ready"))
    assert chat.mails[0].text.strip().endswith("Cheers, M")
    for call in chat.model.calls:
        assert ("Rotterdam" in json.dumps(call.given)) == (call.role == "write")
    card = chat.last(await chat.say("my voice"))
    assert "Rotterdam" in words(card) and offers(card, "Clear voice")
    assert "Rotterdam" not in words(chat.last(await chat.say("clear my voice")))


async def test_a_full_memory_fits_on_its_cards(workspace):
    await workspace.start()
    await workspace.say(
        "remember:\n" + "\n".join(f"- item {n} {'is long ' * 60}" for n in range(12))
    )
    for start in (12, 31):
        rows = (f"- item {n} {'is long ' * 60}" for n in range(start, start + 19))
        await workspace.say("remember:\n" + "\n".join(rows))
    assert "at most 50" in await told(workspace, "remember that my desk is 4A")
    assert "50. item 49" in await told(workspace, "my facts")
    samples = (f"Hi,\n\n{'All is well. ' * 110}Number {n}." for n in range(8))
    await workspace.say("learn my voice:\n" + "\n---\n".join(samples))
    assert "Number 7." in await told(workspace, "my voice")


async def test_an_edited_message_shows_the_next_writer_the_manner(workspace):
    await workspace.start(model=True)
    notes = await workspace.say("Email tomas@example.com\n- the desk is ready")
    mine = {"Message": "Yo,\n\nThe desk is ready, woohoo!\n\nCheers, M"}
    await workspace.fill(workspace.last(notes), "Edit", mine)
    await workspace.approve(notes)
    workspace.model.calls.clear()
    await workspace.say("Email ines@example.com\n- the lamp is ready")
    [sample] = next(c for c in workspace.model.calls if c.role == "write").given["voice"]
    assert "woohoo" in sample["text"] and "tomas@example.com" in sample["to"]
    app = workspace.driver.app
    await upkeep.purge(app.services, app.settings, datetime.now(UTC) + timedelta(days=91))
    assert json.loads(await exported(workspace))["profiles"][0]["voice"]["samples"] == []


async def test_export_and_forget_me_cover_all_of_it(workspace):
    notes = await sent_invoice(workspace)
    await workspace.reply(notes, "remind me on Wednesday")
    await workspace.say(f"remember that my booking link is {LINK}")
    await workspace.say(SAMPLES)
    stored = json.loads(await exported(workspace))
    [profile] = stored["profiles"]
    assert LINK in profile["facts"][0]["text"] and len(profile["voice"]["samples"]) == 2
    assert stored["conversations"][0]["remind_at"]
    await workspace.click(workspace.last(await workspace.say("forget me")), "Erase")
    assert "no record" in words(workspace.last(await workspace.say("did my mail to Ivan go?")))
    left = await exported(workspace)
    assert not any(each in left for each in (LINK, "Rotterdam", "1042", "remind"))
