"""What is particular to Slack, through the whole bot to a real SMTP server."""

from contextlib import AsyncExitStack

import pytest

from tests.drivers.base import GUEST, IMPOSTOR, MIRA, OSKAR
from tests.fakes.bot import start_bot
from tests.fakes.model import FakeModel, gate, question
from tests.fakes.slack import CONNECT, GENERAL
from tests.fakes.smtp import FakeSmtp

NOTES = "Email tomas@example.com about the order\n• 40 chairs are ready"


@pytest.fixture
def smtp():
    with FakeSmtp() as server:
        yield server


@pytest.fixture
async def start(slack, smtp):
    """Starts the bot, or starts it again on the same database."""
    async with AsyncExitStack() as running:

        async def restart(**environment):
            await running.aclose()
            app = await start_bot(
                slack.env | smtp.env | {"DRAFTGATE_UNDO_SECONDS": "0"} | environment
            )
            running.push_async_callback(app.stop)
            slack.bot_urls = [app.url]
            return app

        yield restart


async def approve(slack, app, notes):
    await app.idle()
    await slack.click(await slack.wait_for(notes, "Approve and send", seconds=1), "Approve")
    await app.idle()


@pytest.mark.parametrize("slack", ["http", "socket"], indirect=True)
async def test_notes_question_answer_draft_revise_approve_and_one_mail(slack, smtp, start):
    with FakeModel() as model:
        model.script("gate", gate(questions=[question("What do they cost?")]), times=1)
        app = await start(**model.env)
        notes = await slack.say(NOTES)
        await slack.wait_for(notes, "What do they cost?")
        await slack.say("900 EUR", after=notes)
        modal = await slack.click(await slack.wait_for(notes, "Approve and send"), "Revise")
        await slack.submit(modal, {next(iter(modal.inputs)): "make it a list"})
        await approve(slack, app, notes)
    [mail] = smtp.mails
    assert mail.recipients == ["tomas@example.com"]
    assert "- 40 chairs are ready" in mail.text
    assert "900 EUR" in mail.text
    lines = [line.strip("- ") for line in mail.text.splitlines()]
    assert any(all(line in card.text for line in lines) for card in slack.replies(notes))


async def test_an_event_that_comes_again_after_a_restart_gets_one_card(slack, start):
    app = await start()
    notes = await slack.say(NOTES)
    await slack.push(notes.envelope, retry=1)
    await app.idle()
    app = await start()
    await slack.push(notes.envelope, retry=2)
    await app.idle()
    [card] = slack.replies(notes)
    assert "Approve and send" in card.buttons


async def test_only_the_author_approves_whatever_others_call_themselves(slack, smtp, start):
    app = await start()
    notes = await slack.say(f"@draftgate {NOTES}", channel=GENERAL)
    card = await slack.wait_for(notes, "Approve and send")
    for other in (OSKAR, IMPOSTOR):
        await slack.click(card, "Approve", by=other)
        assert not (await slack.click(card, "Revise", by=other)).inputs
        await app.idle()
        assert len(slack.private(other)) == 1
    assert not smtp.mails
    await approve(slack, app, notes)
    assert len(smtp.mails) == 1


async def test_markup_is_decoded_once_for_the_mail(slack, smtp, start):
    app = await start()
    notes = await slack.say(
        "to <mailto:tomas@example.com|tomas@example.com> / R&amp;D spend &lt; 5k / "
        "see <https://example.com/q?a=1&amp;b=2|the quote> / ask <@U0OSKAR>",
        raw=True,
    )
    await approve(slack, app, notes)
    [mail] = smtp.mails
    assert mail.recipients == ["tomas@example.com"]
    for words in ("R&D spend < 5k", "https://example.com/q?a=1&b=2", " @Oskar Lind"):
        assert words in mail.text


async def test_an_edit_redrafts_until_the_mail_has_gone(slack, smtp, start):
    app = await start()
    notes = await slack.say(NOTES)
    await app.idle()
    await slack.edit(notes, NOTES, by_preview=True)
    await slack.edit(notes, NOTES.replace("40", "14"))
    await approve(slack, app, notes)
    shown = len(slack.private(MIRA))
    await slack.edit(notes, NOTES.replace("40", "41"))
    await app.idle()
    [mail] = smtp.mails
    assert "14 chairs" in mail.text
    assert len(slack.private(MIRA)) == shown + 1
    assert not any("Approve and send" in card.buttons for card in slack.replies(notes))


async def test_every_word_of_a_long_draft_is_shown_before_approve(slack, smtp, start):
    app = await start()
    filler = "was packed, weighed and labelled at the north depot before it went out " * 2
    lines = [f"• crate {number} {filler}" for number in range(59)]
    lines.append("• the teams are " + "R&D & Q&A & " * 290 + "sales")
    notes = await slack.say("\n".join(["Email tomas@example.com the packing list", *lines]))
    await app.idle()
    cards = slack.replies(notes)
    assert [bool(card.buttons) for card in cards] == [False] * (len(cards) - 1) + [True]
    shown = " ".join(" ".join(card.text for card in cards).split())
    await slack.click(cards[-1], "Approve")
    await app.idle()
    [mail] = smtp.mails
    assert len(mail.text) > 12_000
    assert " ".join(mail.text.split()) in shown.replace("•", "-")


async def test_a_slash_command_and_a_channel_with_outsiders_continue_in_private(slack, start):
    app = await start()
    await slack.command(NOTES, channel=GENERAL)
    notes = await slack.say(f"@draftgate {NOTES}", channel=CONNECT, by=OSKAR)
    await app.idle()
    assert slack.posted(GENERAL) == slack.posted(CONNECT) == slack.replies(notes) == []
    for user in (MIRA, OSKAR):
        assert any("Approve and send" in card.buttons for card in slack.private(user))


async def test_the_shortcut_drafts_in_private_and_sources_links_the_messages(slack, start):
    app = await start()
    root = slack.write("The 40 chairs are ready", channel=GENERAL, by=OSKAR)
    reply = slack.write("Delivery is free", after=root, by=OSKAR)
    await slack.shortcut(root)
    await app.idle()
    sources = await slack.click(slack.private(MIRA)[-1], "Sources")
    assert f"/archives/{GENERAL}/p{reply.ts.replace('.', '')}" in sources.text
    assert not slack.replies(root)


async def test_an_approved_post_reaches_the_channel_once(slack, start):
    app = await start()
    notes = await slack.say("Post in #general\n• the office is closed for repairs")
    await approve(slack, app, notes)
    [post] = slack.posted(GENERAL)
    assert post.text.startswith("From @Mira Voss")
    assert "closed for repairs" in post.text


async def test_a_guest_cannot_send(slack, smtp, start):
    app = await start()
    notes = await slack.say(NOTES, by=GUEST)
    await slack.click(await slack.wait_for(notes, "Approve"), "Approve", by=GUEST)
    await app.idle()
    assert not smtp.mails


async def test_the_home_lists_a_draft_and_shows_a_changed_profile(slack, start):
    app = await start()
    await slack.say(NOTES)
    await app.idle()
    home = await slack.home()
    assert "Ready to review" in home.text
    await slack.submit(await slack.click(home, "Edit"), {"Signature": "Mira at Northgate"})
    await app.idle()
    assert "Mira at Northgate" in slack.homes["U0MIRA"].text


async def test_it_works_with_the_least_that_slack_could_send_and_answer(slack, smtp, start):
    for method in ("users.list", "conversations.info", "conversations.replies", "chat.delete"):
        slack.always(method, "unknown_method")
    slack.users["U0MIRA"] = {"real_name": MIRA.name, "profile": {"email": MIRA.address}}
    app = await start()
    notes = slack.write(f"@draftgate {NOTES}", channel=GENERAL)
    event = {"type": "app_mention", "user": "U0MIRA", "channel": GENERAL, "ts": notes.ts}
    await slack.push({"type": "event_callback", "event": event | {"text": notes.markup}})
    card = await slack.wait_for(notes, "Approve and send")
    value = slack.click_payload(card, "Approve")["actions"][0]["value"]
    await slack.push(
        {"type": "block_actions", "user": {"id": "U0MIRA"}, "actions": [{"value": value}]}
    )
    await app.idle()
    assert len(smtp.mails) == 1
    assert "Approve and send" not in card.buttons


async def test_a_group_dm_is_answered_and_a_japanese_draft_replaces_its_placeholder(slack, start):
    slack.add_channel("G0TRIO", "", ["U0MIRA", "U0OSKAR"], is_mpim=True)
    app = await start()
    lines = "".join(
        f"\n- 倉庫{n}の在庫は{'十分にありますので' * 8}ご安心ください。" for n in range(20)
    )
    notes = slack.write(f"@draftgate {NOTES}{lines}", channel="G0TRIO")
    await slack.push(notes.envelope)
    await app.idle()
    [card] = slack.replies(notes)
    assert "倉庫19" in card.text
    assert "Edit" in card.buttons


async def test_the_card_says_what_was_not_read(slack, start):
    app = await start()
    notes = await slack.say(f"{NOTES} :acme-logo:")
    await app.idle()
    [card] = slack.replies(notes)
    assert "Not read: the emoji “acme-logo”" in card.text
    assert ":acme-logo:" not in card.text
