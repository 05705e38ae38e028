"""Conversations and their authors' profiles."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError

from adapters.events import Arrival, Click, Message
from bot.domain.events import Event
from bot.domain.state import CLOSED, Conversation, Phase, Profile, Summary
from bot.store import codec, set_aside
from bot.store.posts import message_key
from bot.store.rows import upsert
from bot.store.tables import conversations, inbox, posts, profiles

RECENT, SEARCHED = 30, 300
UNDER_WAY: tuple[Phase, ...] = ("working", "waiting", "sending")


def load(connection: sa.Connection, conversation_id: str) -> Conversation | None:
    return _first(connection, conversations.c.id == conversation_id) if conversation_id else None


def latest_in(connection: sa.Connection, owner: str, thread: str) -> Conversation | None:
    return _first(connection, conversations.c.owner == owner, conversations.c.thread == thread)


def siblings_of(connection: sa.Connection, one: Conversation | None) -> tuple[Conversation, ...]:
    if one is None or not one.family:
        return ()
    row = conversations.c
    query = sa.select(row.id).where(row.owner == one.author.id, row.id.startswith(one.family))
    names = connection.scalars(query.where(row.id != one.id).order_by(row.id)).all()
    return tuple(filter(None, (load(connection, name) for name in names)))


def still_open(connection: sa.Connection, owner: str) -> list[str]:
    query = sa.select(conversations.c.id).where(conversations.c.closed_at.is_(None))
    return list(connection.scalars(query.where(conversations.c.owner == owner)))


def named_by(event: Event) -> str:
    if isinstance(event, Arrival):
        return ""
    return event.action.conversation if isinstance(event, Click) else event.conversation


def concerned_by(connection: sa.Connection, event: Event) -> Conversation | None:
    """The conversation that a decision about this event is given."""
    if named := named_by(event):
        return load(connection, named)
    if not isinstance(event, Message | Click | Arrival) or event.place is None:
        return None
    actor, thread = event.actor.id, event.place.thread
    if isinstance(event, Message) and event.edited:
        holds_it = posts.c.owner == actor, posts.c.key == message_key(event.message_id)
        if holder := _with_post(connection, *holds_it):
            return holder
    return latest_in(connection, actor, thread) or _with_post(connection, posts.c.thread == thread)


def author_of(connection: sa.Connection, conversation_id: str) -> str | None:
    if not conversation_id:
        return None
    query = sa.select(conversations.c.owner).where(conversations.c.id == conversation_id)
    return connection.execute(query).scalar()


def exists_in(connection: sa.Connection, thread: str) -> bool:
    started = sa.exists().where(conversations.c.thread == thread)
    has_card = sa.exists().where(posts.c.thread == thread, posts.c.conversation != "")
    about_to_start = sa.exists().where(inbox.c.thread == thread)
    return bool(connection.scalar(sa.select(started | has_card | about_to_start)))


def recent(connection: sa.Connection, owner: str | None) -> tuple[Summary, ...]:
    """The last few, and every one that is waiting to be sent, however old."""
    query = sa.select(*(conversations.c[name] for name in Summary.model_fields))
    if owner is not None:
        query = query.where(conversations.c.owner == owner)
    query = query.order_by(conversations.c.updated_at.desc())
    rows = connection.execute(query.limit(RECENT)).all()
    if len(rows) == RECENT:
        waiting = connection.execute(query.where(conversations.c.phase == "waiting"))
        rows = list(dict.fromkeys([*rows, *waiting]))
    return tuple(summaries(rows))


def summaries(rows: Iterable[sa.Row[Any]]) -> list[Summary]:
    readable = []
    for row in rows:
        with suppress(ValidationError):  # its next save writes these columns again
            readable.append(Summary(**row._asdict()))
    return readable


def addressed(connection: sa.Connection, owner: str, phases: Collection[Phase]) -> list[Summary]:
    """The owner's latest requests in those phases that have a reader."""
    row = conversations.c
    query = sa.select(*(row[name] for name in Summary.model_fields))
    query = query.where(row.owner == owner, row.phase.in_(phases), row.to_line != "")
    return summaries(connection.execute(query.order_by(row.updated_at.desc()).limit(SEARCHED)))


def save(connection: sa.Connection, conversation: Conversation) -> None:
    is_idle = conversation.phase not in (*CLOSED, *UNDER_WAY)
    kept_from = max(conversation.updated_at, conversation.remind_at or conversation.updated_at)
    upsert(
        connection,
        conversations,
        {"id": conversation.id},
        owner=conversation.author.id,
        **conversation.summary.model_dump(exclude={"id"}),
        touched_at=conversation.touched_at,
        closed_at=kept_from if conversation.phase in CLOSED else None,
        idle_since=kept_from if is_idle else None,
        warned_at=None,
        state=codec.CONVERSATION.encode(conversation),
    )


def mark_warned(
    connection: sa.Connection, now: datetime, idle_since: datetime, channels: Collection[str]
) -> Conversation | None:
    """One conversation on those channels that has been idle so long, and was not marked yet."""
    row = conversations.c
    unwarned = row.idle_since < idle_since, row.warned_at.is_(None)
    query = sa.select(row.id).where(*unwarned, on_channels(channels))
    found = connection.scalar(query.limit(1).with_for_update(skip_locked=True)) or ""
    if conversation := load(connection, found):
        connection.execute(conversations.update().where(row.id == found), {"warned_at": now})
    return conversation


def unchanged_since(
    connection: sa.Connection, at: datetime, phases: Collection[Phase], channels: Collection[str]
) -> list[tuple[str, str]]:
    """The id and the owner of each."""
    row = conversations.c
    wanted = (
        row.closed_at.is_(None),
        row.updated_at < at,
        row.phase.in_(phases),
        on_channels(channels),
    )
    found = connection.execute(sa.select(row.id, row.owner).where(*wanted))
    return [(name, owner) for name, owner in found]


def on_channels(channels: Collection[str]) -> sa.ColumnElement[bool]:
    return sa.or_(sa.false(), *(conversations.c.owner.startswith(f"{name}:") for name in channels))


def load_profile(connection: sa.Connection, owner: str) -> Profile | None:
    stored = connection.scalar(sa.select(profiles.c.profile).where(profiles.c.owner == owner))
    return (
        None if stored is None else set_aside.read(codec.PROFILE, stored, profiles.c.profile, owner)
    )


def save_profile(connection: sa.Connection, owner: str, profile: Profile) -> None:
    address = profile.person.address.lower()
    upsert(
        connection,
        profiles,
        {"owner": owner},
        address=address,
        profile=codec.PROFILE.encode(profile),
    )


def _first(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> Conversation | None:
    query = sa.select(conversations.c.id, conversations.c.state).where(*where)
    row = connection.execute(query.order_by(conversations.c.touched_at.desc()).limit(1)).first()
    return row and set_aside.read(codec.CONVERSATION, row.state, conversations.c.state, row.id)


def _with_post(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> Conversation | None:
    return _first(connection, conversations.c.id.in_(sa.select(posts.c.conversation).where(*where)))
