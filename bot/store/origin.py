"""What a database says about itself, by which a copy is told from the one that was in use."""

from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from bot.store import memory

IN_USE, RESTORED, TIMELINE = "database:in use", "database:restored", "database:timeline"
POSTGRES_MARKS = {
    "database:cluster": "SELECT system_identifier FROM pg_control_system()",
    "database:table": "SELECT 'memory'::regclass::oid",  # a dump makes its tables anew
    # Changes with a recovery to a point in time, and with a failover.
    TIMELINE: "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)",
}


def changed_marks(connection: sa.Connection) -> set[str]:
    """Records each mark, and returns those that were different before."""
    changed = set()
    for key, query in POSTGRES_MARKS.items():
        mark, before = _if_offered(connection, query), memory.get(connection, key)
        if mark and mark != before:
            memory.put(connection, key, mark)
            changed |= {key} if before else set()
    return changed


def was_in_use(connection: sa.Connection) -> bool:
    """False the first time."""
    before = memory.get(connection, IN_USE)
    memory.put(connection, IN_USE, "yes")
    return before is not None


def restored_at(connection: sa.Connection) -> datetime | None:
    stored = memory.get(connection, RESTORED)
    return datetime.fromisoformat(stored) if stored else None


def _if_offered(connection: sa.Connection, query: str) -> str:
    """A hosted service may withhold these functions."""
    try:
        with connection.begin_nested():
            return str(connection.scalar(sa.text(query)))
    except DBAPIError as error:
        if error.connection_invalidated:
            raise
        return ""
