"""Sets an unreadable row aside, stops what hung on it, and tells its owner."""

import logging
from typing import Any

import sqlalchemy as sa

from adapters.events import Person
from bot.cards.notices import notice
from bot.domain.effects import Show
from bot.runtime import failures
from bot.runtime.services import Services
from bot.store import conversations, inbox, posts, set_aside, tables
from bot.store.opening import is_current
from bot.store.set_aside import UnreadableRowError

NOTICES = {
    "conversations": (
        "I could not read a saved request, so I have set it aside and will not act on it. "
        "If it was waiting to be sent, it will not be. Send your notes again to start afresh."
    ),
    "profiles": "I could not read your saved profile, so I have set it aside. "
    "Say “profile” to fill it in again.",
    "inbox": "I could not read something that you sent or clicked, so I have set it aside. "
    "Please try it again.",
    "jobs": "I could not read a saved step of your request, so I have set that step aside. "
    "Say “drafts” to see where it stands.",
    "posts": "I could not read a saved card, so I have set it aside. Say “drafts” to go on.",
}
log = logging.getLogger(__name__)


async def put_aside(services: Services, error: UnreadableRowError) -> None:
    """Raises it again while an upgrade is under way, as a newer replica may have written it."""
    if not await services.database.run_with_retry(is_current):
        raise error
    log.error("A row of %s could not be read, and is set aside", error.column)
    services.metrics.faults.labels("unreadable").inc()
    await services.database.run_with_retry(_put_aside, services, error)
    services.engine.wake("events")


def _put_aside(connection: sa.Connection, services: Services, error: UnreadableRowError) -> None:
    table, row = error.column.table, set_aside.keep_copy(connection, error)
    if row is None:
        return
    about = row.id if table is tables.conversations else getattr(row, "conversation", None) or ""
    place = posts.place_of(connection, row.owner, about)
    if table is tables.inbox:
        connection.execute(table.update().where(error.where), inbox.ERASED)
    else:
        connection.execute(table.delete().where(error.where))
    if table is tables.conversations:
        connection.execute(tables.jobs.delete().where(tables.jobs.c.conversation == about))
    for busy in _left_hanging(connection, table, row):
        if show := failures.halt_unheard(connection, busy):
            services.show(connection, row.owner, busy, show)
    text = NOTICES[table.name]
    if table is tables.conversations and not (place and place.threaded):
        text = f"“{row.title}”: {text}"
    card_id = f"set-aside:{table.name}:{error.key}"
    show = Show(card_id=card_id, to=place or Person(id=row.owner), card=notice(text))
    services.show(connection, row.owner, about, show)


def _left_hanging(connection: sa.Connection, table: sa.Table, row: sa.Row[Any]) -> list[str]:
    """An event that cannot be read may have been meant for any of its owner's requests."""
    if table is tables.inbox:
        return conversations.still_open(connection, row.owner)
    return [row.conversation] if table is tables.jobs else []
