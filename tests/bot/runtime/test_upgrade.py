"""The database of release 0.1.0, as tools/write_upgrade_fixture.py left it."""

import gzip
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import psycopg
import pytest
import sqlalchemy as sa

from adapters.web.trace_file import trace_file
from bot.domain.state import Phase
from bot.store import codec, reports, tables, transcripts
from bot.store.opening import open_database
from tests.fakes.channel import AUTHOR, COLLEAGUE, start_plain
from tests.fakes.office import until
from tests.fakes.smtp import FakeSmtp

RELEASES = Path(__file__).parent / "releases"
STORED_JSON = {
    tables.conversations.c.state: codec.CONVERSATION,
    tables.profiles.c.profile: codec.PROFILE,
    tables.inbox.c.event: codec.EVENT,
    tables.inbox.c.tasks: codec.TASKS,
    tables.jobs.c.task: codec.JOB,
    tables.posts.c.show: codec.SHOW,
    tables.posts.c.place: codec.PLACE,
    tables.turns.c.trace: codec.TRACE,
    tables.audit.c.delivery: codec.DELIVERY,
}
REPLIES = {
    "asking": "$900",
    "model-asking": "4 May",
    "open": "change 40 to 14",
    "model-draft": "change 40 to 14",
    "left-out": "change 40 to 14",
    "answered": "change 40 to 14",
    "corrected": "change 40 to 14",
    "nested": "change 40 to 14",
    "quoted": "change 40 to 14",
    "attached": "change 40 to 14",
    "edited": "add the carrier is Northline",
}
MAILED = {
    **{thread: ["14 marzipan"] for thread, reply in REPLIES.items() if "14" in reply},
    "asking": ["$900"],
    "model-asking": ["4 May"],
    "answered": ["14 marzipan", "$700"],
    "corrected": ["14 marzipan", "4pm", "$950"],
    "nested": ["14 marzipan", "Delivery", "almond", "walnut"],
    "edited": ["Mind the wasps.", "Northline"],
    "summary": ["40 marzipan", "12 each"],
    "followed": ["Northline"],
    "revising": ["45 marzipan"],
    **{thread: ["40 marzipan"] for thread in ("approved", "sending")},
    **{thread: ["40 marzipan"] for thread in ("drafting", "unperformed", "unread", "stalled")},
}


def restore(url):
    kind = "sqlite" if url.startswith("sqlite") else "postgres"
    dump = gzip.decompress((RELEASES / f"0.1.0.{kind}.sql.gz").read_bytes()).decode()
    if kind == "sqlite":
        with closing(sqlite3.connect(sa.make_url(url).database)) as database:
            database.executescript(dump)
    else:
        with psycopg.connect(url) as database:
            database.execute(dump)


def bring_schedule_forward(connection):
    """From 2090 to now, in the rows as the release wrote them."""
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}"
    for column in (tables.conversations.c.state, tables.jobs.c.task):
        sooner = sa.func.replace(column, "2090-05-04T09:00:00", now)
        connection.execute(column.table.update().values({column: sooner}))
    table = "workflow_status" if connection.dialect.name == "sqlite" else "dbos.workflow_status"
    connection.exec_driver_sql(
        f"UPDATE {table} SET delay_until_epoch_ms = 1 WHERE delay_until_epoch_ms > 3.7e12"
    )


def test_all_that_was_stored_can_be_read_and_shown(database_url):
    restore(database_url)
    with open_database(database_url) as database, database.engine.connect() as connection:
        for column, kind in STORED_JSON.items():
            rows = connection.scalars(sa.select(column).where(column.is_not(None))).all()
            values = [kind.decode(row) for row in rows]
            assert values and [kind.decode(kind.encode(value)) for value in values] == values
        rows = connection.execute(sa.select(tables.conversations)).all()
        assert {row.phase for row in rows} <= set(get_args(Phase))
        assert len({row.phase for row in rows}) == 12
        for row in rows:
            assert codec.CONVERSATION.decode(row.state).phase == row.phase
            assert "<html" in trace_file(transcripts.by_id(connection, row.id))
        assert len(reports.export(connection, AUTHOR.address)["conversations"]) == len(rows)


@pytest.fixture
async def upgraded(database_url):
    restore(database_url)
    with FakeSmtp() as smtp:
        settings = {"DATABASE_URL": database_url, "DRAFTGATE_UNDO_SECONDS": "0"}
        app, chat = await start_plain(settings | smtp.env)
        try:
            await app.idle()
            yield app, chat, smtp
        finally:
            await app.stop()


async def test_what_was_open_is_answered_revised_and_sent(upgraded):
    app, chat, smtp = upgraded
    assert "draftgate" in (await chat.card("Person8", AUTHOR.but(id="plain:person8"))).text
    assert "50" in (await chat.card("checked")).text
    assert "✓" in (await chat.card("checking")).text
    for thread in ("approved", "sending"):
        assert "may already have gone" in (await chat.card(thread)).text
    assert smtp.mails == []
    for thread, reply in REPLIES.items():
        await chat.say(thread, reply)
    await chat.click("stalled", "Retry")
    await app.idle()
    assert "our floor is $3,800" in (await chat.card("left-out")).text
    for thread in MAILED:
        await chat.click(thread, "Approve")
    await chat.click("undelivered", "Retry")
    await chat.click("direct", "Approve", by=COLLEAGUE)
    await app.idle()
    await app.services.database.run(bring_schedule_forward)
    await until(lambda: any("scheduled@example.com" in mail.recipients for mail in smtp.mails))

    mails = {mail.recipients[0].partition("@")[0]: mail for mail in smtp.mails}
    assert len(mails) == len(smtp.mails)
    assert set(mails) == {*MAILED, "scheduled", "undelivered", "second"}
    for thread, words in MAILED.items():
        assert all(word in mails[thread].text for word in words), mails[thread].text
    assert not any(word in mail.text for mail in smtp.mails for word in ("3,800", "milk", "3pm"))
    (leaflet,) = mails["attached"].message.iter_attachments()
    assert leaflet.get_content() == b"%PDF-1.4 \0\xff"


def test_the_upgrade_fills_in_each_requests_to_line(database_url):
    restore(database_url)
    with open_database(database_url) as database, database.engine.connect() as connection:
        rows = connection.execute(sa.select(tables.conversations)).all()
        filled = {row.thread: row.to_line for row in rows}
        assert filled["plain:scheduled"] == "scheduled@example.com"
        for row in rows:
            assert row.to_line == codec.CONVERSATION.decode(row.state).summary.to_line


def test_open_requests_count_as_idle_from_the_upgrade(database_url):
    restore(database_url)
    before, row = datetime.now(UTC), tables.conversations.c
    with open_database(database_url) as database, database.engine.connect() as connection:
        idle = dict(connection.execute(sa.select(row.thread, row.idle_since)).all())
    assert idle["plain:open"] >= before
    assert idle["plain:scheduled"] is idle["plain:sent"] is None
