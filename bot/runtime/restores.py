"""Notices that the database is an earlier copy of itself, which may not know of an Undo."""

import logging
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from bot.domain.events import Restored
from bot.domain.state import SENDABLE
from bot.runtime.services import Services
from bot.store import conversations, inbox, memory, origin

CHECK_SECONDS = 1  # on PostgreSQL, which can be replaced under a running server
log = logging.getLogger(__name__)


async def check(services: Services, *, starting: bool = False) -> None:
    """At the start, this must come before any timer can."""
    seen = services.witness.seen()
    latest, found = await services.database.run_with_retry(_check, services, seen, starting)
    if starting or found:
        services.witness.reset(latest)
        services.engine.wake("events")
    else:
        services.witness.note(latest)


def _check(
    connection: sa.Connection, services: Services, seen: list[tuple[int, datetime]], starting: bool
) -> tuple[int, bool]:
    latest, restored_at = inbox.latest(connection), origin.restored_at(connection)
    lost = any(event > latest and not (restored_at and at < restored_at) for event, at in seen)
    if found := _is_a_copy(connection, services.witness.beside, starting) or lost:
        log.warning("The database was restored or moved. Waiting sends need a fresh approval")
        restored_at = datetime.now(UTC)
        memory.put(connection, origin.RESTORED, restored_at.isoformat())
    if restored_at and (found or starting):  # another channel's turn may come much later
        _tell(connection, services, restored_at)
    return latest, found


def _is_a_copy(connection: sa.Connection, beside: Path | None, starting: bool) -> bool:
    if beside is None:
        # A server that ran through a failover can see for itself whether anything was lost.
        return bool(origin.changed_marks(connection) - (set() if starting else {origin.TIMELINE}))
    if origin.was_in_use(connection):
        return not beside.exists()
    beside.touch(mode=0o600)  # before the commit, or a kill would make this look like a copy
    return False


def _tell(connection: sa.Connection, services: Services, at: datetime) -> None:
    for name, owner in conversations.unchanged_since(connection, at, SENDABLE, services.channels):
        key = f"{name}:restored:{at.isoformat()}"
        services.post(connection, owner, Restored(key=key, at=at, owner=owner, conversation=name))
