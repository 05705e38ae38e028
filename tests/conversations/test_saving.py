import asyncio
from email import message_from_bytes, policy
from pathlib import Path

import pytest

from adapters.mail.own_mailbox import OwnMailbox
from tests.conversations.chat import NOTES, offers, words
from tests.drivers.base import MIRA
from tests.fakes.mailboxes import FakeGmail, FakeGraph
from tests.fakes.model import fail, reading
from tests.fakes.office import until

WITH_BCC = f"{NOTES}\nbcc audit@example.com"


async def given_files(chat):
    """What reached Mira alone."""
    if chat.driver.name == "slack":
        uploads = chat.driver.slack.uploads.values()
        assert all(each["channel"].startswith("D") for each in uploads)
        contents = [each["content"] for each in uploads]
    elif chat.driver.name == "teams":
        teams = chat.driver.teams
        for where, consent in list(teams.file_cards):
            assert where == teams.direct(MIRA)
            await teams.send(teams.allow(consent))
            await chat.settle()
        contents = teams.drive.values()
    else:
        contents = written_here()
    return [message_from_bytes(content, policy=policy.default) for content in contents]


def written_here():
    return [path.read_bytes() for path in Path().glob("*.eml")]


@pytest.fixture(params=["graph", "gmail"])
async def mailboxes(request, workspace, tmp_path):
    await workspace.start()
    entra = workspace.driver.teams.entra if workspace.driver.name == "teams" else None
    async with FakeGraph(entra) if request.param == "graph" else FakeGmail(tmp_path) as fake:
        fake.may_write = True
        await workspace.restart(**fake.env, SMTP_URL="", DRAFTGATE_SAVE_TO_MAILBOX="1")
        yield fake


async def test_the_file_is_the_draft_on_the_card_and_nothing_is_sent(chat):
    await chat.start()
    notes = await chat.say(f"{WITH_BCC}\nattach this", files={"plan.pdf": b"%PDF-1.4"})
    await chat.reply(notes, "change 40 to 14")
    await chat.click(chat.last(notes), "Save to Drafts")
    assert "Nothing was sent" in words(chat.last(notes))
    [mail] = await given_files(chat)
    assert (mail["X-Unsent"], mail["To"]) == ("1", "tomas@example.com")
    assert mail["Bcc"] == "audit@example.com"
    assert all("14 chairs" in mail.get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert [part.get_content() for part in mail.iter_attachments()] == [b"%PDF-1.4"]
    assert not chat.mails


async def test_a_reply_keeps_its_place_in_the_thread(chat):
    await chat.start()
    theirs = b"From: ana@client.example\nMessage-ID: <1@client.example>\nSubject: Chairs\n\nAny?"
    notes = await chat.say("Reply to this\n- 40 chairs are reserved", files={"mail.eml": theirs})
    await chat.reply(notes, "save it to my drafts")
    [mail] = await given_files(chat)
    assert (mail["In-Reply-To"], mail["To"]) == ("<1@client.example>", None)


async def test_others_see_neither_the_file_nor_the_bcc(workspace):
    await workspace.start()
    notes = await workspace.say(WITH_BCC, shared=True)
    await workspace.click(workspace.last(notes), "Save to Drafts")
    assert len(await given_files(workspace)) == 1
    assert "to send yourself" in workspace.private_text(MIRA)
    assert not any(word in workspace.thread_text(notes) for word in ("audit@", ".eml"))


async def test_an_old_card_saves_nothing(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    old = workspace.last(notes)
    await workspace.reply(notes, "change 40 to 14")
    await workspace.click(old, "Save to Drafts")
    assert await given_files(workspace) == []


async def test_open_findings_are_named(workspace):
    await workspace.start(model=True)
    workspace.model.script("fact_review", fail("900 EUR", "The notes give no such total."))
    notes = await workspace.say(NOTES)
    assert offers(workspace.last(notes), "Save to Drafts (findings open)")
    workspace.model.script("reply", reading(action="save"))
    said = words(await workspace.reply(notes, "I'd rather send this from Outlook"))
    assert "still open" in said and "no such total" in said


async def test_saving_stops_a_waiting_send(workspace):
    await workspace.start(DRAFTGATE_UNDO_SECONDS="60")
    notes = await workspace.say(NOTES)
    await workspace.approve(notes)
    await workspace.reply(notes, "save to drafts")
    assert "Stopped" in workspace.thread_text(notes) and len(await given_files(workspace)) == 1


async def test_it_goes_into_the_authors_own_mailbox(workspace, mailboxes):
    notes = await workspace.say(WITH_BCC)
    await workspace.click(workspace.last(notes), "Save to Drafts")
    [(mailbox, mail)] = mailboxes.drafts.values()
    assert (mailbox, mail["Bcc"]) == (MIRA.address, "audit@example.com")
    assert "Drafts folder of mira@example.com" in words(workspace.last(notes))
    assert (mailboxes.sent, await given_files(workspace)) == ([], [])


async def test_a_restart_in_mid_save_leaves_one_draft(workspace, mailboxes, monkeypatch):
    save = OwnMailbox.save_draft

    async def never_ends(*arguments):
        await save(*arguments)
        await asyncio.sleep(60)

    await workspace.restart(DRAFTGATE_DRAIN_SECONDS="0")
    notes = await workspace.say(NOTES)
    with monkeypatch.context() as patched:
        patched.setattr(OwnMailbox, "save_draft", never_ends)
        await workspace.driver.click(workspace.last(notes), "Save to Drafts")
        await until(lambda: mailboxes.drafts)
    await workspace.restart()
    await workspace.settle()
    assert len(mailboxes.drafts) == 1 and "may or may not be" in words(workspace.last(notes))


async def test_a_typed_sender_never_chooses_the_mailbox(workspace, mailboxes):
    notes = await workspace.say(f"{NOTES}\nfrom support@example.com")
    await workspace.click(workspace.last(notes), "Save to Drafts")
    assert not mailboxes.drafts and "is not in your Drafts" in words(workspace.last(notes))


async def test_a_mailbox_that_does_not_confirm_leads_to_the_file(workspace, mailboxes):
    notes = await workspace.say(NOTES)
    card, mailboxes.may_write = workspace.last(notes), False
    await workspace.click(card, "Save to Drafts")
    assert "is not in your Drafts folder" in words(workspace.last(notes))
    assert "An admin must" in words(workspace.last(notes))
    assert len(await given_files(workspace)) == 1
    mailboxes.may_write, mailboxes.after_sending = True, "empty"
    await workspace.click(card, "Save to Drafts")
    assert "may or may not be" in words(workspace.last(notes))


async def test_slack_without_the_scope_says_so_and_gives_the_links(slack_chat):
    slack_chat.driver.slack.scopes.remove("files:write")
    await slack_chat.start()
    notes = await slack_chat.say(NOTES)
    said = words(await slack_chat.reply(notes, "save to drafts"))
    assert "reinstall" in said and "Open in Gmail" in said
