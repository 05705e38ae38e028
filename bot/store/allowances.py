"""So many calls a minute, for all replicas together."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from bot.store.rows import insert_all_new
from bot.store.tables import memory


def take(connection: sa.Connection, name: str, a_minute: int) -> bool:
    """Each call has a row with the time of its last use, so no replica waits for another."""
    now, keys = datetime.now(UTC), [f"allowance:{name}:{n}" for n in range(a_minute)]
    ours = memory.c.key.in_(keys)
    if connection.scalar(sa.select(sa.func.count()).where(ours)) != a_minute:
        insert_all_new(connection, memory, [{"key": key, "value": ""} for key in keys], "key")
    minute = timedelta(minutes=1)
    rested = ~memory.c.value.between(_digits(now - minute), _digits(now + minute))
    free = sa.select(memory.c.key).where(ours, rested).limit(1).with_for_update(skip_locked=True)
    taken = memory.update().where(memory.c.key == free.scalar_subquery())
    return connection.execute(taken, {"value": _digits(now)}).rowcount == 1


def _digits(moment: datetime) -> str:
    return f"{moment:%Y%m%d%H%M%S%f}"
