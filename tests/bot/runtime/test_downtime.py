"""A send that came due while nobody could hear an Undo never goes by itself."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from bot.runtime.decider import Decider
from bot.runtime.performer import Performer
from bot.runtime.sending import Sending
from bot.store import memory
from bot.store.uptime import Stretch, unbroken_since
from tests.fakes.databases import break_database
from tests.fakes.office import NOTES, until

MISSED = "may already have gone"


async def approved(office, wait):
    await office.start(DRAFTGATE_UNDO_SECONDS=str(wait))
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    return notes, await office.slack.wait_for(notes, "Undo")


def hold(monkeypatch, owner, method, when=lambda *_: True):
    """Returns an event that is set once the method is reached, and one that lets it go on."""
    reached, go, original = asyncio.Event(), asyncio.Event(), getattr(owner, method)

    async def held(self, *arguments, **named):
        if when(*arguments):
            reached.set()
            await go.wait()
        return await original(self, *arguments, **named)

    monkeypatch.setattr(owner, method, held)
    return reached, go


async def test_an_undo_that_could_not_be_stored_stops_the_send(office, monkeypatch):
    notes, card = await approved(office, 600)
    with monkeypatch.context() as outage:
        break_database(outage, office.app)
        assert (await office.slack.push(office.slack.click_payload(card, "Undo"))).status == 500
    await office.slack.wait_for(notes, "Stopped")


async def test_an_outage_at_the_end_of_the_wait_needs_a_fresh_approval(office, monkeypatch):
    notes, _ = await approved(office, 2)
    with monkeypatch.context() as outage:
        break_database(outage, office.app)
        await asyncio.sleep(2.5)
    card = await office.slack.wait_for(notes, MISSED)
    assert office.smtp.mails == []
    await asyncio.sleep(1)
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Sent")
    assert len(office.smtp.mails) == 1


async def test_a_restart_before_its_time_sends_it(office):
    notes, _ = await approved(office, 6)
    await office.start()
    await office.slack.wait_for(notes, "Sent")
    assert len(office.smtp.mails) == 1


async def test_a_send_that_comes_due_while_stopping_does_not_go(office):
    await office.start(DRAFTGATE_UNDO_SECONDS="2", DRAFTGATE_DRAIN_SECONDS="20")
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Undo")
    await office.app.idle()
    await office.start()
    await office.slack.wait_for(notes, MISSED)
    assert office.smtp.mails == []


def is_kind(kind):
    return lambda entry, *_: f'"kind":"{kind}"' in (entry.event or "")


@pytest.mark.parametrize(
    ("wait", "owner", "method", "when"),
    [
        pytest.param(1, Decider, "_work_on", is_kind("click"), id="the click is stored"),
        pytest.param(1, Performer, "perform", is_kind("click"), id="the wait begins"),
        pytest.param(1, Decider, "_work_on", is_kind("due"), id="the timer is stored"),
        pytest.param(0, Performer, "perform", is_kind("click"), id="the send is decided"),
        pytest.param(0, Sending, "attempt", lambda *_: True, id="the send is queued"),
    ],
)
@pytest.mark.parametrize("paused", ["false", "true"])
async def test_a_restored_backup_sends_nothing_again(
    sqlite_office, monkeypatch, wait, owner, method, when, paused
):
    office, live = sqlite_office, sqlite_office.folder / "draftgate.db"
    await office.start(DRAFTGATE_UNDO_SECONDS=str(wait))
    notes, card = await office.draft()
    reached, go = hold(monkeypatch, owner, method, when)
    await office.slack.click(card, "Approve")
    await reached.wait()
    backup = office.folder / "backup.db"
    with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(backup)) as target:
        source.backup(target)
    go.set()
    await office.slack.wait_for(notes, "Sent")
    await office.stop()
    for file in office.folder.glob("draftgate.db*"):
        file.unlink()
    shutil.copy(backup, live)

    await office.start(DRAFTGATE_UNDO_SECONDS=str(wait), DRAFTGATE_PAUSED=paused)
    card = await office.slack.wait_for(notes, MISSED)
    await office.app.idle(timers=True)
    assert len(office.smtp.mails) == 1
    assert any(label.startswith("Approve") for label in card.buttons)
    await office.slack.say("discard", after=notes)
    assert "Nothing was sent" not in (await office.slack.wait_for(notes, "Discarded")).text


@pytest.mark.postgres
async def test_a_send_goes_while_any_replica_is_up(postgres_office, monkeypatch):
    """The replica that sends it starts after the send has come due on another."""
    office = postgres_office
    first = office.server(DRAFTGATE_UNDO_SECONDS="1", DRAFTGATE_TAKEOVER_SECONDS="1")
    stall = "import asyncio, bot.runtime.sending as s; "
    stall += "s.Sending.attempt = lambda *_, **__: asyncio.sleep(99)"
    first.command = (*first.command[:2], f"{stall}; {first.command[2]}", *first.command[3:])
    await first.start()
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Sending")
    await office.start(DRAFTGATE_TAKEOVER_SECONDS="3")
    await asyncio.sleep(2)
    first.kill()
    await office.slack.wait_for(notes, "Sent")
    assert len(office.smtp.mails) == 1


async def test_an_undo_typed_outside_the_thread_wins_however_late_it_is_decided(
    sqlite_office, monkeypatch
):
    office = sqlite_office
    notes, _ = await approved(office, 2)
    _, go = hold(monkeypatch, Decider, "_work_on", is_kind("message"))
    await office.slack.say("undo")
    await until(lambda: '"kind":"due"' in office.stored("inbox"))
    go.set()
    await office.slack.wait_for(notes, "Stopped")
    await office.app.idle(timers=True)
    assert office.smtp.mails == []


async def test_a_full_disk_is_counted_and_not_ready(sqlite_office):
    office = sqlite_office
    app = await office.start(DRAFTGATE_METRICS_TOKEN="secret")
    database = app.services.database
    await database.run(lambda connection: connection.exec_driver_sql("PRAGMA max_page_count=1"))
    notes = office.slack.write(NOTES + "\n- one more crate" * 1000)
    assert (await office.slack.push(notes.envelope)).status == 500
    assert await database.run(memory.is_paused) is False  # reading still works
    async with aiohttp.ClientSession(app.url) as client:
        assert (await client.get("/readyz")).status == 503
        figures = await client.get("/metrics", headers={"Authorization": "Bearer secret"})
        assert 'draftgate_faults_total{stage="store"}' in await figures.text()


@pytest.mark.parametrize(
    ("stretches", "since"),
    [
        ([(0, 4), (3, 8), (7, 10)], 0),
        ([(0, 4), (5, 8), (7, 10)], 5),
        ([(0, 10), (5, 6), (7, 10)], 0),
        ([(0, 8)], 9),
    ],
)
def test_the_bot_was_up_while_any_replica_was(stretches, since):
    def at(second):
        return datetime(2027, 3, 8, tzinfo=UTC) + timedelta(seconds=second)

    known = [Stretch("", at(start), at(end)) for start, end in stretches]
    assert unbroken_since(known, at(9)) == at(since)
