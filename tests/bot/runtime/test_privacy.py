"""What is kept, for how long, and what never reaches the logs."""

import asyncio
import json
import logging
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import aiohttp

from bot.runtime import upkeep
from bot.runtime.logs import JsonFormatter
from tests.drivers.base import MIRA, OSKAR
from tests.fakes.channel import start_plain
from tests.fakes.office import NOTES, until
from tests.fakes.slack import user_id


async def sent(office, notes=NOTES, **where):
    said, card = await office.draft(notes, **where)
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(said, "Sent")
    await office.app.idle()


async def purge_after(app, days):
    await upkeep.purge(app.services, app.settings, datetime.now(UTC) + timedelta(days=days))


async def forget(office):
    asked = await office.slack.say("forget me")
    await office.app.idle()
    confirmation = office.slack.replies(asked)[-1]
    await office.slack.click(confirmation, confirmation.buttons[0])
    await office.app.idle()


def on_disk(office):
    return b"".join(file.read_bytes() for file in office.folder.glob("draftgate.db*"))


async def test_the_engine_holds_no_text_or_names(office):
    await office.start()
    await sent(office)
    held = office.stored("workflow") + office.stored("operation")
    assert "server-sends" in held
    assert not any(word in held for word in ("marzipan", "tomas", user_id(MIRA)))


async def test_retention_takes_closed_conversations_and_leaves_open_ones(office):
    app = await office.start()
    await sent(office, f"{NOTES}\nattach this", files={"marzipan.pdf": b"%PDF-1.4 \0\1\2 marzipan"})
    notes, card = await office.draft(NOTES.replace("marzipan", "nougat"))
    await app.idle()
    await purge_after(app, 89)
    assert "marzipan" in office.stored()
    await purge_after(app, 91)
    assert "marzipan" not in office.stored()
    assert b"marzipan" not in on_disk(office)
    assert "tomas@example.com" in office.stored("audit")
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Sent")
    await purge_after(app, 731)
    assert office.stored("audit") == ""


async def test_an_idle_request_that_cannot_be_warned_goes_a_week_later(office):
    elsewhere, chat = await start_plain(office.environment())
    await chat.say("order", NOTES)
    await elsewhere.idle()
    await elsewhere.stop()
    app = await office.start()
    await purge_after(app, 96)
    assert "marzipan" in office.stored()
    await purge_after(app, 98)
    assert "marzipan" not in office.stored()


async def test_an_idle_request_is_deleted_a_week_after_a_warning(office):
    app = await office.start(DRAFTGATE_UNDO_SECONDS="600")
    idle, _ = await office.draft()
    kept, _ = await office.draft(NOTES.replace("marzipan", "nougat"))
    waiting, card = await office.draft(NOTES.replace("marzipan", "toffee"))
    await office.slack.click(card, "Approve")
    await app.idle()

    async def warnings_after(days):
        await purge_after(app, days)
        await app.idle()
        threads = map(office.slack.replies, (idle, kept, waiting))
        return [sum("I will delete it" in post.text for post in posts) for posts in threads]

    assert await warnings_after(82) == [0, 0, 0]
    assert await warnings_after(200) == await warnings_after(206) == [1, 1, 0]
    assert "marzipan" in office.stored()
    await office.slack.click(office.slack.replies(kept)[-1], "Keep it")
    await app.idle()
    await warnings_after(208)
    assert [word in office.stored() for word in ("marzipan", "nougat", "toffee")] == [
        False,
        True,
        True,
    ]


async def test_forget_me_erases_one_person_and_cancels_their_sends(office):
    await office.start()
    await sent(office)
    app = await office.start(DRAFTGATE_UNDO_SECONDS="600")
    await office.draft(NOTES.replace("marzipan", "nougat"), by=OSKAR)
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Undo")
    await app.idle()
    assert '"kind":"due"' in office.stored("jobs")
    await forget(office)
    assert "erased" in office.slack.private(MIRA)[-1].text
    assert "Cancelled" in card.text and not card.buttons
    assert '"kind":"due"' not in office.stored("jobs")
    assert "marzipan" not in office.stored()
    assert b"marzipan" not in on_disk(office)
    assert "nougat" in office.stored()
    assert user_id(MIRA) in office.stored("audit")
    assert user_id(MIRA) not in office.stored().replace(office.stored("audit"), "")


async def test_a_reader_delays_only_the_wiping_of_the_log(sqlite_office):
    office = sqlite_office
    await office.start()
    await sent(office)
    with closing(sqlite3.connect(office.folder / "draftgate.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM audit").fetchall()
        async with asyncio.timeout(15):
            await forget(office)
            await office.draft(NOTES.replace("marzipan", "nougat"), by=OSKAR)
    await until(lambda: b"marzipan" not in on_disk(office))


async def test_being_forgotten_does_not_refill_the_budget(sqlite_office):
    await sqlite_office.start(DRAFTGATE_DAILY_DRAFTS="1")
    await sqlite_office.draft()
    await forget(sqlite_office)
    notes = await sqlite_office.slack.say(NOTES)
    assert "Retry tomorrow" in (await sqlite_office.slack.wait_for(notes, "Retry")).text


async def test_metrics_need_a_token(sqlite_office):
    async with aiohttp.ClientSession() as client:
        app = await sqlite_office.start()
        assert (await client.get(f"{app.url}/metrics")).status == 404
        app = await sqlite_office.start(DRAFTGATE_METRICS_TOKEN="secret")
        await sent(sqlite_office)
        assert (await client.get(f"{app.url}/metrics")).status == 401
        reply = await client.get(f"{app.url}/metrics", headers={"Authorization": "Bearer secret"})
        assert 'draftgate_sends_total{status="sent"} 1.0' in await reply.text()


def test_exceptions_and_other_libraries_are_logged_without_their_words(caplog):
    secret = "marzipan"
    try:
        raise ValueError(secret)
    except ValueError:
        logging.getLogger("bot.runtime").exception("It failed")
        logging.getLogger("some_sdk").error("Bad payload: %s", secret)
    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert secret not in "".join(lines)
    assert json.loads(lines[0])["error"] == "ValueError"
    assert json.loads(lines[1])["message"].startswith("test_privacy.py:")
