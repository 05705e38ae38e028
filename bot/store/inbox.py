"""Each owner's events, in the order in which they were stored."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from adapters.events import Message
from bot.domain.events import Event
from bot.store import codec, set_aside
from bot.store.rows import insert_all_new, insert_new
from bot.store.tables import inbox
from bot.store.tasks import Task, Tasks

ERASED = dict.fromkeys(("queue", "owner", "thread", "conversation", "event", "tasks"))


@dataclass(frozen=True)
class Entry:
    id: int
    stored_at: datetime
    owner: str
    conversation: str
    event: str | None
    tasks: str | None
    done: int
    position: int  # in its owner's queue


def event_of(entry: Entry) -> Event | None:
    if entry.event is None:
        return None
    return set_aside.read(codec.EVENT, entry.event, inbox.c.event, entry.id)


def tasks_of(entry: Entry) -> tuple[Task, ...]:
    return set_aside.read(codec.TASKS, entry.tasks or "", inbox.c.tasks, entry.id).items


def digest(text: str) -> str:
    """Stands in for a key or an id wherever that outlives its owner's data."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def add_events(connection: sa.Connection, events: Iterable[tuple[str, Event]]) -> set[str]:
    """Takes each with its owner, in one statement. Returns the owners whose key was new."""
    rows = [
        _row(event.key, owner, event=codec.EVENT.encode(event))
        | {"thread": event.place.thread if isinstance(event, Message) else ""}
        for owner, event in events
    ]
    return set(insert_all_new(connection, inbox, rows, "owner"))


def forward(connection: sa.Connection, entry: Entry, event: Event) -> None:
    """It keeps its turn and its time, or a timer stored meanwhile would overtake an "undo"."""
    row = _row(event.key, entry.owner, event=codec.EVENT.encode(event))
    kept = {"position": entry.position, "stored_at": entry.stored_at}
    thread = event.place.thread if isinstance(event, Message) else ""
    insert_new(connection, inbox, **row | kept, thread=thread)


def add_task(
    connection: sa.Connection, key: str, owner: str, conversation: str, task: Task
) -> bool:
    """A task that takes its turn among the owner's events, with nothing to decide."""
    tasks = codec.TASKS.encode(Tasks(items=(task,)))
    return insert_new(connection, inbox, **_row(key, owner, conversation=conversation, tasks=tasks))


def _row(key: str, owner: str, **content: str) -> dict[str, object]:
    stored_at = datetime.now(UTC)
    return {
        "key": digest(key),
        "queue": digest(owner),
        "owner": owner,
        "stored_at": stored_at,
        **content,
    }


def oldest(connection: sa.Connection, queue: str) -> Entry | None:
    position = sa.func.coalesce(inbox.c.position, inbox.c.id)
    query = sa.select(inbox).where(inbox.c.queue == queue).order_by(position, inbox.c.id)
    row = connection.execute(query.limit(1)).first()
    if row is None:
        return None
    return Entry(
        id=row.id,
        stored_at=row.stored_at,
        owner=row.owner,
        conversation=row.conversation or "",
        event=row.event,
        tasks=row.tasks,
        done=row.done,
        position=row.position or row.id,
    )


def mark_decided(
    connection: sa.Connection, entry: Entry, conversation: str, tasks: Tasks
) -> Entry | None:
    """None where it has been decided already."""
    decided = replace(entry, conversation=conversation, tasks=codec.TASKS.encode(tasks))
    undecided = inbox.c.id == entry.id, inbox.c.tasks.is_(None), inbox.c.owner.is_not(None)
    values = {"conversation": conversation, "tasks": decided.tasks}
    return (
        decided if connection.execute(inbox.update().where(*undecided), values).rowcount else None
    )


def mark_done(connection: sa.Connection, entry: Entry, done: int, total: int) -> bool:
    """False where these tasks were marked before. After the last, only the key is kept."""
    change = inbox.update().where(
        inbox.c.id == entry.id, inbox.c.done < done, inbox.c.owner.is_not(None)
    )
    return connection.execute(change, ERASED if done >= total else {"done": done}).rowcount == 1


def latest(connection: sa.Connection) -> int:
    """The id of the last event, whose row is never purged."""
    return connection.scalar(sa.select(sa.func.max(inbox.c.id))) or 0


def backlog(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(inbox.c.queue > "")) or 0
