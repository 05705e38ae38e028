"""Forgetting a person, and purging what has passed its time."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from bot.domain.state import Usage
from bot.store import codec, memory, tables
from bot.store.conversations import load_profile, on_channels, save_profile
from bot.store.database import BUSY_MS
from bot.store.inbox import Entry, digest, latest
from bot.store.tables import audit, conversations, files, inbox, jobs, posts, profiles, turns

BATCH = 200
SPENT = "spent:"
WARNING = timedelta(days=7)  # before a request that is still open is deleted
UPTIME_KEPT = timedelta(days=2)
REDELIVERY_WINDOW = timedelta(days=30)


def forget(connection: sa.Connection, entry: Entry, still_to_show: Collection[str]) -> None:
    """Audit records remain, and so do events that arrived after this one."""
    owner = entry.owner
    if profile := load_profile(connection, owner):
        memory.put(
            connection, _spent_key(owner), codec.USAGE.encode(profile.usage.but(last_minute=()))
        )
    # Jobs go first: one that is finishing now either sees that, or has its rows deleted below.
    for table in (jobs, turns, files, conversations, profiles, tables.set_aside):
        connection.execute(table.delete().where(table.c.owner == owner))
    theirs = posts.c.owner == owner
    connection.execute(posts.delete().where(theirs, posts.c.key.not_in(still_to_show)))
    connection.execute(posts.update().where(theirs).values(conversation=""))
    connection.execute(tables.memory.delete().where(memory.about(owner)))
    connection.execute(inbox.update().where(inbox.c.id == entry.id), {"event": None})


def spent_before_forgetting(connection: sa.Connection, owner: str) -> Usage:
    """Today's counts are kept under a digest, or being forgotten would refill the budgets."""
    stored = memory.get(connection, _spent_key(owner))
    return codec.USAGE.decode_or_none(stored) or Usage()


def _spent_key(owner: str) -> str:
    return f"{SPENT}{datetime.now(UTC).date()}:{digest(owner)}"


def purge(
    connection: sa.Connection, now: datetime, days: int, audit_days: int, channels: Collection[str]
) -> int:
    """Deletes one batch of each kind, so that other work gets its turn. Returns the rows gone."""
    expiry = now - timedelta(days=days)
    row, aside = conversations.c, tables.set_aside.c
    unread = sa.exists().where(inbox.c.queue > "", inbox.c.owner == row.owner)  # it may be a reply
    # Nobody can be warned in a terminal that is never opened, or on a platform that was removed.
    out_of_reach = row.warned_at.is_(None) & ~on_channels(channels)
    is_time = (row.warned_at < now - WARNING) | (out_of_reach & (row.idle_since < expiry - WARNING))
    abandoned = (row.idle_since < expiry) & is_time & ~unread
    old = sa.select(row.id).where((row.closed_at < expiry) | abandoned)
    old_aside = sa.select(aside.conversation).where(aside.at < expiry, aside.conversation != "")
    expired = [
        *connection.scalars(old.limit(BATCH).with_for_update(skip_locked=True)),
        *connection.scalars(old_aside),
    ]
    _forget_samples(connection, expired)
    for table in (jobs, turns, files, posts):
        connection.execute(table.delete().where(table.c.conversation.in_(expired)))
    connection.execute(conversations.delete().where(conversations.c.id.in_(expired)))
    key = tables.memory.c.key
    past_days = key.startswith(SPENT) & ~key.startswith(f"{SPENT}{now.date()}")
    connection.execute(tables.memory.delete().where(past_days))
    finished = inbox.c.owner.is_(None) & (inbox.c.id < latest(connection))
    old_rows = {
        posts: (posts.c.conversation == "") & (posts.c.at < expiry),
        inbox: finished & (inbox.c.stored_at < now - REDELIVERY_WINDOW),
        tables.set_aside: aside.at < expiry,
        audit: audit.c.at < now - timedelta(days=audit_days),
    }
    connection.execute(tables.uptime.delete().where(tables.uptime.c.until < now - UPTIME_KEPT))
    gone = len(expired)
    for table, is_old in old_rows.items():
        batch = sa.select(table.c.id).where(is_old).limit(BATCH)
        gone += connection.execute(table.delete().where(table.c.id.in_(batch))).rowcount
    return gone


def _forget_samples(connection: sa.Connection, expired: Collection[str]) -> None:
    """A message that was kept for its manner goes when its request does."""
    owners = sa.select(conversations.c.owner).where(conversations.c.id.in_(expired))
    theirs = sa.select(profiles.c.profile).where(profiles.c.owner.in_(owners)).with_for_update()
    for profile in filter(
        None, map(codec.PROFILE.decode_or_none, connection.scalars(theirs).all())
    ):
        kept = tuple(each for each in profile.voice.samples if each.source not in expired)
        if kept != profile.voice.samples:
            voice = profile.voice.but(samples=kept)
            save_profile(connection, profile.person.id, profile.but(voice=voice))


def scrub(connection: sa.Connection) -> bool:
    """Empties SQLite's write-ahead log of deleted text. False where a reader still needs the log.

    It does not wait for that reader, as every writer would wait with it.
    """
    if connection.dialect.name != "sqlite":
        return True
    connection.exec_driver_sql("PRAGMA busy_timeout=0")
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={BUSY_MS}")
