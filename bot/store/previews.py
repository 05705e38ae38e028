"""Where each preview stands, so that it can be removed after a kill. Its text is never stored."""

import sqlalchemy as sa

from adapters.events import Place
from bot.store import codec, jobs, memory
from bot.store.tables import memory as table

_PREFIX = "preview "
Left = tuple[str, Place, str]  # the job, the place and the channel's reference


def keep(connection: sa.Connection, job: str, place: Place, reference: str) -> None:
    memory.put(connection, _key(job, reference), codec.PLACE.encode(place))


def forget(connection: sa.Connection, job: str, reference: str) -> None:
    connection.execute(table.delete().where(table.c.key == _key(job, reference)))


def left_behind(connection: sa.Connection, restarted: str = "") -> list[Left]:
    """Those of jobs that are over, or else those of one job that has started again."""
    prefix = _key(restarted, "") if restarted else _PREFIX
    rows = connection.execute(table.select().where(table.c.key.startswith(prefix, autoescape=True)))
    left: list[Left] = []
    for row in rows.all():
        _, job, reference = row.key.split(" ", 2)
        place = codec.PLACE.decode_or_none(row.value)
        if place and (restarted or not jobs.is_open(connection, job)):
            left.append((job, place, reference))
    return left


def _key(job: str, reference: str) -> str:
    return f"{_PREFIX}{job} {reference}"
