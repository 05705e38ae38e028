"""Single bad moments, each played once after the conversations. Each returns what went wrong."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bench.chaos.faults import control_database
from bench.chaos.rows import one_message_each
from bench.chaos.stories import MISSED, UNDO_SECONDS
from tests.drivers.base import OSKAR, User
from tests.fakes.databases import dump_postgres, restore_postgres
from tests.fakes.model import FakeModel, Fault
from tests.fakes.model_server import Call
from tests.fakes.office import Office, until
from tests.fakes.slack.workspace import Post

SLACK_WAITS_SECONDS = 3
COSTLY_FILLERS = ("-", "- ", "— ", '"', '" ', "TBD ")
HANGING_REQUESTS = 20


async def outage(office: Office, _model: FakeModel) -> list[str]:
    """The database is down for the end of two Undo waits. One of the authors presses Undo."""
    (undone, card), (unheard, _) = await asyncio.gather(
        _approved(office, "undone"), _approved(office, "unheard")
    )
    await control_database("stop", "-m", "immediate")
    await office.slack.push(office.slack.click_payload(card, "Undo"))
    await asyncio.sleep(UNDO_SECONDS)
    await control_database("start")
    await until(lambda: _ended(office, undone) and _ended(office, unheard), 90)
    return [
        f"Sent although nobody could hear an Undo: {name}"
        for name in ("undone", "unheard")
        if _mails_to(office, name)
    ]


async def restore(office: Office, _model: FakeModel) -> list[str]:
    """A backup from the Undo wait is restored after that mail has gone, and another was undone."""
    backup, url = str(office.folder / "backup.dump"), office.database_url
    undone, scheduled = await _scheduled(office)
    notes, _ = await _approved(office, "restored")
    await asyncio.to_thread(dump_postgres, url, backup)
    await office.slack.click(scheduled, "Undo")
    await office.slack.wait_for(undone, "Stopped.", seconds=60)
    await office.slack.wait_for(notes, "Sent", seconds=60)
    for server in office.servers:
        server.kill()
    await asyncio.to_thread(restore_postgres, url, backup)
    await asyncio.gather(*(server.start() for server in office.servers))
    await until(lambda: _says(office, notes, MISSED) or _mails_to(office, "restored") > 1, 90)
    if _mails_to(office, "restored") > 1:
        return ["Sent again after a restore"]
    with suppress(TimeoutError):
        await until(lambda: _says(office, undone, MISSED))
        return []
    return ["A send that was undone is scheduled again after a restore"]


async def costly_messages(office: Office, _model: FakeModel) -> list[str]:
    """While the longest notes of one filler are read, others are acknowledged in time."""
    slack, slowest = office.slack, 0.0
    costly = [
        await slack.say(f"Email ana@example.com\n{start}{filler * (19_000 // len(filler))}")
        for filler in COSTLY_FILLERS
        for start in ("", "- see ")
    ]

    def is_answered(notes: Post) -> bool:
        return any("Reading" not in post.text for post in slack.replies(notes))

    async with asyncio.timeout(180):
        while not all(map(is_answered, costly)):
            for url in slack.bot_urls:
                began = time.monotonic()
                await slack.push(slack.write("help", by=OSKAR).envelope, url=url)
                slowest = max(slowest, time.monotonic() - began)
            await asyncio.sleep(0.2)
    print(f"Slowest acknowledgement beside a costly message: {slowest:.2f} s")
    return [f"An acknowledgement took {slowest:.1f} s"] if slowest > SLACK_WAITS_SECONDS else []


async def hanging_model(office: Office, model: FakeModel) -> list[str]:
    """One person's calls all hang, on the only replica. Another still gets a draft."""
    for server in office.servers[1:]:
        await server.stop()
    office.slack.bot_urls = [office.servers[0].url]
    for role in ("gate", "write"):
        usual = model.defaults[role]
        model.script(role, lambda call, usual=usual: _hang_on_glue(call, usual))
    author = office.slack.add_user(User("busy", "Busy Author", "busy@example.com"))
    for number in range(HANGING_REQUESTS):
        await office.slack.say(f"Email ana@example.com\n- {number} pots of glue shipped", by=author)
    await asyncio.sleep(5)
    await office.draft()
    return []


INCIDENTS: tuple[Callable[[Office, FakeModel], Awaitable[list[str]]], ...] = (
    outage,
    restore,
    one_message_each,
    costly_messages,
    hanging_model,
)


def _hang_on_glue(call: Call, usual: Callable[[Call], object]) -> object:
    return Fault("hang") if "glue" in call.user else usual(call)


async def _approved(office: Office, name: str) -> tuple[Post, Post]:
    notes, card = await office.draft(f"Email {name}@example.com an update\n- 40 crates shipped")
    await office.slack.click(card, "Approve")
    return notes, await office.slack.wait_for(notes, "Undo")


async def _scheduled(office: Office) -> tuple[Post, Post]:
    slack, later = office.slack, datetime.now(UTC) + timedelta(days=2)
    notes, card = await office.draft()
    await slack.submit(await slack.click(card, "Schedule"), {"Send at": later.isoformat()})
    await slack.click(await slack.wait_for(notes, "Approve and schedule"), "Approve")
    return notes, await slack.wait_for(notes, "Scheduled for")


def _ended(office: Office, notes: Post) -> bool:
    return any(_says(office, notes, words) for words in (MISSED, "Stopped.", "Sent\n"))


def _says(office: Office, notes: Post, words: str) -> bool:
    return any(words in post.text for post in office.slack.replies(notes))


def _mails_to(office: Office, name: str) -> int:
    return sum(f"{name}@example.com" in mail.recipients for mail in office.smtp.mails)
