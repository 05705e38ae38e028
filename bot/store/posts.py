"""What was said and shown in each thread."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from adapters.events import Message, Place
from adapters.ports import Post
from bot.domain.effects import Show
from bot.store.rows import as_json, insert_new
from bot.store.tables import posts

TRANSCRIPT_POSTS = 500


@dataclass(frozen=True)
class Unshown:
    show: Show
    place: Place | None  # where an earlier card in the slot went
    reference: str | None


def message_slot(message_id: str) -> str:
    return f"message:{message_id}"


def keep_message(connection: sa.Connection, conversation: str, message: Message) -> None:
    text = message.text or ", ".join(file.name for file in message.files)
    slot, thread = message_slot(message.message_id), message.place.thread
    _keep(connection, message.actor.id, slot, conversation, thread, text=text)


def keep_card(connection: sa.Connection, owner: str, conversation: str, show: Show) -> None:
    thread = show.to.thread if isinstance(show.to, Place) else ""
    _keep(connection, owner, show.slot, conversation, thread, show=as_json(show), shown=False)


def unshown(connection: sa.Connection, owner: str, slot: str) -> Unshown | None:
    query = sa.select(posts).where(posts.c.owner == owner, posts.c.slot == slot, ~posts.c.shown)
    row = connection.execute(query).first()
    if row is None:
        return None
    place = Place.model_validate_json(row.place) if row.place else None
    return Unshown(Show.model_validate_json(row.show), place, row.reference)


def mark_shown(
    connection: sa.Connection, owner: str, slot: str, place: Place, reference: str
) -> None:
    connection.execute(
        posts.update().where(posts.c.owner == owner, posts.c.slot == slot),
        {"shown": True, "thread": place.thread, "place": as_json(place), "reference": reference},
    )


def in_thread(connection: sa.Connection, owner: str, thread: str) -> tuple[Post, ...]:
    query = sa.select(posts).where(posts.c.owner == owner, posts.c.thread == thread)
    rows = connection.execute(query.order_by(posts.c.id.desc()).limit(TRANSCRIPT_POSTS)).all()
    return tuple(as_post(row) for row in reversed(rows))


def as_post(row: sa.Row[Any]) -> Post:
    card = Show.model_validate_json(row.show).card if row.show else None
    return Post(id=row.reference or row.slot, at=row.at, text=row.text or "", card=card)


def _keep(
    connection: sa.Connection,
    owner: str,
    slot: str,
    conversation: str,
    thread: str,
    **content: object,
) -> None:
    """New content for a slot keeps the slot's place in its thread."""
    row = content | {"conversation": conversation}
    first = {"owner": owner, "slot": slot, "thread": thread, "at": datetime.now(UTC)}
    if not insert_new(connection, posts, **first, **row):
        connection.execute(posts.update().where(posts.c.owner == owner, posts.c.slot == slot), row)
