"""A row that cannot be read is set aside, its owner is told, and their other work goes on."""

import pytest
import sqlalchemy as sa

from adapters.ports import Search
from bot.runtime import unreadable
from bot.store import conversations, reports, tables
from bot.store.opening import open_database
from bot.store.set_aside import UnreadableRowError
from tests.drivers.base import MIRA
from tests.fakes.office import NOTES
from tests.fakes.slack import user_id

DAMAGE = ["not json", "[]", '{"_format":2,"surprise":1}', '{"_format":99}', '{"phase":"review"}']


def damage(office, column, stored="not json"):
    with open_database(office.database_url) as database, database.engine.begin() as connection:
        change = column.table.update().where(column.is_not(None)).values({column: stored})
        assert connection.execute(change).rowcount


async def goes_on(office):
    notes, card = await office.draft(NOTES.replace("marzipan", "nougat"))
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Sent")
    assert ["nougat" in mail.text for mail in office.smtp.mails] == [True]
    assert any("aside" in post.text for post in office.slack.private(MIRA))
    exported = await office.app.services.database.run(reports.export, MIRA.address)
    assert exported["set_aside"]


@pytest.mark.parametrize("stored", DAMAGE)
async def test_a_reply_to_an_unreadable_request_is_answered(sqlite_office, stored):
    office = sqlite_office
    app = await office.start()
    notes, _ = await office.draft()
    await app.idle()
    damage(office, tables.conversations.c.state, stored)
    await office.slack.say("change 40 to 14", after=notes)
    await app.idle()
    assert "set it aside" in office.slack.replies(notes)[-1].text
    await goes_on(office)


@pytest.mark.parametrize(
    "column",
    [tables.conversations.c.state, tables.jobs.c.task],
    ids=str,
)
async def test_a_waiting_send_that_cannot_be_read_does_not_go(office, column):
    app = await office.start(DRAFTGATE_UNDO_SECONDS="4")
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await app.idle()
    damage(office, column)
    await office.slack.wait_for(notes, "aside")
    await app.idle(timers=True)
    assert "'waiting'" not in office.stored("conversations")
    await office.start()
    await goes_on(office)


@pytest.mark.parametrize("column", [tables.inbox.c.event, tables.profiles.c.profile], ids=str)
async def test_what_cannot_be_read_blocks_no_inbox(office, column):
    app = await office.start()
    await office.draft()
    await app.services.engine.drain(1)
    await office.slack.say("help")
    await office.stop()
    damage(office, column)
    await office.start()
    await goes_on(office)


async def test_a_card_whose_place_is_unreadable_is_posted_again(sqlite_office):
    app = await sqlite_office.start()
    notes, card = await sqlite_office.draft()
    await app.idle()
    damage(sqlite_office, tables.posts.c.place)
    await sqlite_office.slack.click(card, "Approve")
    await sqlite_office.slack.wait_for(notes, "Sent")


async def test_a_row_is_left_alone_once_a_newer_replica_has_migrated(sqlite_office):
    app = await sqlite_office.start()
    await sqlite_office.draft()
    await app.idle()
    damage(sqlite_office, tables.conversations.c.state, '{"_format":99}')
    with app.services.database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE draftgate_version SET version_num = '9999'")
        with pytest.raises(UnreadableRowError) as found:
            conversations.load(connection, connection.scalar(sa.select(tables.conversations.c.id)))
    with pytest.raises(UnreadableRowError):
        await unreadable.put_aside(app.services, found.value)
    assert sqlite_office.stored("set_aside") == ""


async def test_a_search_passes_over_a_damaged_row(sqlite_office):
    app = await sqlite_office.start()
    await sqlite_office.draft()
    await app.idle()
    damage(sqlite_office, tables.conversations.c.phase)
    await sqlite_office.draft(NOTES.replace("tomas", "ines"))
    found = await app.view.search(f"slack:{user_id(MIRA)}", Search(words="samples"))
    assert [each.to_line for each in found] == ["ines@example.com"]
