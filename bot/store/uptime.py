"""The stretches of time in which each replica could store what people did."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from bot.store.rows import upsert
from bot.store.tables import uptime


@dataclass(frozen=True)
class Stretch:
    id: str
    since: datetime
    until: datetime


def record(connection: sa.Connection, group: str, stretch: Stretch) -> None:
    times = {"since": stretch.since, "until": stretch.until}
    upsert(connection, uptime, {"id": stretch.id}, group=group, **times)


def of_group(connection: sa.Connection, group: str) -> list[Stretch]:
    query = sa.select(uptime.c.id, uptime.c.since, uptime.c.until).where(uptime.c.group == group)
    return [Stretch(*row) for row in connection.execute(query)]


def unbroken_since(stretches: Iterable[Stretch], moment: datetime) -> datetime:
    """How far back from that moment the stretches overlap. The moment itself if none holds it."""
    for stretch in sorted(stretches, key=lambda stretch: stretch.since, reverse=True):
        if stretch.since < moment <= stretch.until:
            moment = stretch.since
    return moment
