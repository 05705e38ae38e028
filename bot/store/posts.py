"""What was said and shown in each thread."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from adapters.events import Message, Place
from adapters.ports import Post
from bot.cards.notices import notice
from bot.domain.effects import Show
from bot.store import codec, set_aside
from bot.store.rows import insert_new
from bot.store.tables import posts

TRANSCRIPT_POSTS = 500
UNREADABLE = notice("This card could not be read.")


@dataclass(frozen=True)
class Unshown:
    show: Show
    place: Place | None  # where the card was shown before
    reference: str | None  # empty where a post failed, and may have arrived all the same


def message_key(message_id: str) -> str:
    return f"message:{message_id}"


def keep_message(connection: sa.Connection, conversation: str, message: Message) -> None:
    names = "\n".join(" ".join(file.name.split()) for file in message.files)
    key, thread = message_key(message.message_id), message.place.thread
    _keep(
        connection, message.actor.id, key, conversation, thread, text=message.text, file_names=names
    )


def keep_card(connection: sa.Connection, owner: str, conversation: str, show: Show) -> None:
    thread = show.to.thread if isinstance(show.to, Place) else ""
    _keep(
        connection,
        owner,
        show.card_id,
        conversation,
        thread,
        show=codec.SHOW.encode(show),
        shown=False,
    )


def status_card(connection: sa.Connection, owner: str, conversation: str) -> Show | None:
    """The latest titled card of work under way. It is locked until the commit."""
    theirs = posts.c.owner == owner, posts.c.conversation == conversation
    query = sa.select(posts.c.show).where(*theirs).order_by(posts.c.id.desc()).with_for_update()
    shows = map(codec.SHOW.decode_or_none, connection.scalars(query).all())
    return next(
        (show for show in shows if show and show.card.kind == "status" and show.card.title), None
    )


def unshown(connection: sa.Connection, owner: str, card_id: str) -> Unshown | None:
    query = sa.select(posts).where(posts.c.owner == owner, posts.c.key == card_id, ~posts.c.shown)
    row = connection.execute(query).first()
    if row is None:
        return None
    place = set_aside.read(codec.PLACE, row.place, posts.c.place, row.id) if row.place else None
    return Unshown(set_aside.read(codec.SHOW, row.show, posts.c.show, row.id), place, row.reference)


def mark_shown(
    connection: sa.Connection, owner: str, card_id: str, place: Place, reference: str
) -> None:
    connection.execute(
        posts.update().where(posts.c.owner == owner, posts.c.key == card_id),
        {
            "shown": True,
            "thread": place.thread,
            "place": codec.PLACE.encode(place),
            "reference": reference,
        },
    )


def mark_tried(connection: sa.Connection, owner: str, card_id: str) -> None:
    unposted = posts.c.owner == owner, posts.c.key == card_id, posts.c.reference.is_(None)
    connection.execute(posts.update().where(*unposted), {"reference": ""})


def remove(connection: sa.Connection, owner: str, card_id: str) -> None:
    connection.execute(posts.delete().where(posts.c.owner == owner, posts.c.key == card_id))


def place_of(connection: sa.Connection, owner: str, conversation: str) -> Place | None:
    """Where its first card went, for when the conversation itself cannot say."""
    if not conversation:
        return None
    shown = posts.c.owner == owner, posts.c.conversation == conversation, posts.c.place.is_not(None)
    first = sa.select(posts.c.place).where(*shown).order_by(posts.c.id).limit(1)
    return codec.PLACE.decode_or_none(connection.scalar(first))


def in_thread(connection: sa.Connection, owner: str, thread: str) -> tuple[Post, ...]:
    query = sa.select(posts).where(posts.c.owner == owner, posts.c.thread == thread)
    rows = connection.execute(query.order_by(posts.c.id.desc()).limit(TRANSCRIPT_POSTS)).all()
    return tuple(as_post(row) for row in reversed(rows))


def as_post(row: sa.Row[Any]) -> Post:
    show = codec.SHOW.decode_or_none(row.show)
    card = show.card if show else UNREADABLE if row.show else None
    files = tuple((row.file_names or "").splitlines())
    return Post(id=row.reference or row.key, at=row.at, text=row.text or "", files=files, card=card)


def _keep(
    connection: sa.Connection,
    owner: str,
    key: str,
    conversation: str,
    thread: str,
    **content: object,
) -> None:
    """New content keeps the post's place in its thread."""
    row = content | {"conversation": conversation}
    first = {"owner": owner, "key": key, "thread": thread, "at": datetime.now(UTC)}
    if not insert_new(connection, posts, **first, **row):
        connection.execute(posts.update().where(posts.c.owner == owner, posts.c.key == key), row)
