"""A backup does not know of an Undo that came after it, and a restart is not a restore."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.runtime import restores
from bot.store import memory, origin
from tests.bot.runtime.test_upgrade import bring_schedule_forward, restore
from tests.conversations.test_one_each import ASK, table
from tests.drivers.base import OSKAR
from tests.fakes.channel import start_plain
from tests.fakes.databases import dump_postgres, restore_postgres
from tests.fakes.smtp import FakeSmtp

RESTORED = "restored from a backup"


def back_up(office):
    backup = office.folder / "backup"
    if not office.app.services.database.file:
        return dump_postgres(office.database_url, backup)
    live = office.folder / "draftgate.db"
    with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(backup)) as target:
        return source.backup(target)


async def put_back(office, *, new_machine=False):
    file, backup = office.app.services.database.file, office.folder / "backup"
    await office.stop()
    if new_machine:
        for witness in list(office.folder.rglob("*.seen")):
            witness.unlink()
    if file:
        shutil.copy(backup, file)
    else:
        restore_postgres(office.database_url, backup)


async def approved(office):
    await office.start(DRAFTGATE_UNDO_SECONDS="600")
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await office.app.idle()
    return notes, await office.slack.wait_for(notes, "Undo")


def is_waiting(office):
    return "'waiting'" in office.stored("conversations")


@pytest.mark.parametrize("new_machine", [False, True])
async def test_a_send_that_was_undone_after_the_backup_needs_a_fresh_approval(office, new_machine):
    notes, card = await approved(office)
    back_up(office)
    await office.slack.click(card, "Undo")
    await office.slack.wait_for(notes, "Stopped")
    await put_back(office, new_machine=new_machine)

    await office.start(DRAFTGATE_UNDO_SECONDS="600")
    card = await office.slack.wait_for(notes, RESTORED)
    assert not is_waiting(office)
    await office.slack.click(card, "Approve")
    await office.app.idle()
    app = await office.start()  # the restore is dealt with
    await app.idle()
    assert is_waiting(office)


async def test_a_restart_leaves_a_waiting_send_alone(office):
    await approved(office)
    for witness in list((office.folder / "state").rglob("*.seen")):
        witness.unlink()  # as in a new container
    for _ in range(2):
        await (await office.start()).idle()
    assert is_waiting(office)


@pytest.mark.parametrize("home", ["none", "unwritable"])
async def test_a_server_needs_no_home_folder(sqlite_office, monkeypatch, home):
    await approved(sqlite_office)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)  # a bare user id, as containers may have
    app = await sqlite_office.start(
        HOME="" if home == "none" else str(sqlite_office.folder / "draftgate.db"),
        XDG_STATE_HOME="",
        XDG_CACHE_HOME=str(sqlite_office.folder / "cache"),
    )
    await app.idle()
    assert is_waiting(sqlite_office)


async def test_a_backup_that_lacks_nothing_changes_nothing(sqlite_office):
    await approved(sqlite_office)
    back_up(sqlite_office)
    await put_back(sqlite_office)
    await (await sqlite_office.start()).idle()
    assert is_waiting(sqlite_office)


async def test_a_whole_folder_that_is_put_back_is_noticed(sqlite_office):
    office, beside = sqlite_office, sqlite_office.folder / "draftgate.db.seen"
    notes, card = await approved(office)
    back_up(office)
    then = beside.read_text()
    await office.slack.click(card, "Undo")
    await put_back(office)
    beside.write_text(then)
    await office.start()
    await office.slack.wait_for(notes, RESTORED)


async def test_a_first_approval_is_void_and_a_sent_card_stays_as_it_is(sqlite_office):
    office = sqlite_office
    app = await office.start()
    asked, _ = await office.draft()
    await office.slack.say("ask Oskar to approve", after=asked)
    await app.idle()
    await office.slack.click(await office.slack.wait_for(asked, "Approve"), "Approve")
    sent, card = await office.draft()
    await app.idle()
    back_up(office)
    await office.slack.click(card, "Approve")
    await app.idle()
    await put_back(office)

    await (await office.start()).idle()
    await office.slack.wait_for(asked, RESTORED)
    assert not office.slack.private(OSKAR)[-1].buttons
    assert office.slack.replies(sent)[-1].text.startswith("Sent")
    await office.slack.say("send it", after=sent)
    await office.slack.wait_for(sent, RESTORED)


async def test_rows_that_may_have_gone_since_the_backup_get_no_retry(sqlite_office):
    office = sqlite_office
    await office.start()
    notes, card = await office.draft(f"{ASK}\n{table()}")
    office.smtp.before_reply = lambda: len(office.smtp.mails) == 1 and back_up(office)
    await office.slack.click(card, "Approve")
    await office.app.idle()
    await put_back(office)
    await (await office.start()).idle()
    card = office.slack.replies(notes)[-1]
    assert "unknown  3 of 3" in card.text and not any("Retry" in each for each in card.buttons)
    assert len(office.smtp.mails) == 3


async def test_the_backup_from_before_an_upgrade_is_noticed(tmp_path):
    file = tmp_path / "draftgate.db"
    with FakeSmtp() as smtp:
        for is_restored in (False, True):
            file.unlink(missing_ok=True)
            restore(url := f"sqlite:///{file}")
            app, chat = await start_plain({"DATABASE_URL": url} | smtp.env)
            try:
                await app.idle()
                assert (RESTORED in (await chat.card("scheduled")).text) == is_restored
                if is_restored:
                    await app.services.database.run(bring_schedule_forward)
                    await app.idle(timers=True)
                else:
                    await chat.click("scheduled", "Undo")
            finally:
                await app.stop()
    assert smtp.mails == []


@pytest.mark.postgres
async def test_a_new_timeline_counts_unless_a_server_saw_that_nothing_was_lost(postgres_office):
    office = postgres_office
    notes, _ = await approved(office)
    database = office.app.services.database
    assert await database.run(memory.get, origin.TIMELINE) == "00000001"
    await database.run(memory.put, origin.TIMELINE, "another")
    await restores.check(office.app.services)
    await (await office.start()).idle()
    assert is_waiting(office)

    await office.stop()
    database.call(memory.put, origin.TIMELINE, "another")
    database.close()
    await office.start()
    await office.slack.wait_for(notes, RESTORED)


@pytest.mark.postgres
async def test_a_failover_that_loses_an_event_is_noticed_while_running(postgres_office):
    notes, _ = await approved(postgres_office)
    lose = sa.text("DELETE FROM inbox WHERE id = (SELECT max(id) FROM inbox)")
    await postgres_office.app.services.database.run(lambda connection: connection.execute(lose))
    await postgres_office.slack.wait_for(notes, RESTORED)
