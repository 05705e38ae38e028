"""Chores that every replica does for as long as it runs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from bot.domain.events import Due
from bot.runtime.expiry import warn_of_expiry
from bot.runtime.services import Services
from bot.settings import Settings
from bot.store import erasure, jobs, replicas

BEATS_TO_TAKEOVER = 10
PURGE_SECONDS = 600
STOPWATCH_SECONDS = 1
SCRUB_SECONDS = 1
WORKFLOWS_KEPT = timedelta(hours=1)  # redelivery is recognised by the inbox, not by these
log = logging.getLogger(__name__)


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception:
            log.warning("A chore failed and will run again", exc_info=True)
        await asyncio.sleep(seconds)


class Watch:
    """Takes over from a replica that stayed silent while this one beat ten times.

    Counting beats instead of seconds needs no shared clock, and a database outage kills no one.
    """

    def __init__(self, services: Services) -> None:
        self._database = services.database
        self._engine = services.engine
        self._beats = 0
        self._last_change: dict[str, tuple[int, int]] = {}  # their count, and ours at the time

    async def sign_on(self) -> None:
        await self._database.run(replicas.beat, self._engine.replica, 0)

    async def sign_off(self) -> None:
        """Lets the others take what is left at once."""
        try:
            await self._database.run(replicas.remove, [self._engine.replica])
        except Exception:
            log.warning("Could not sign off", exc_info=True)

    async def beat(self) -> None:
        busy = await self._engine.busy_replicas()
        counts = await self._database.run_urgent(
            replicas.beat, self._engine.replica, self._beats + 1
        )
        self._beats += 1
        known = self._last_change
        self._last_change = {
            name: known[name] if name in known and known[name][0] == count else (count, self._beats)
            for name, count in counts.items()
        }
        silent = {
            name
            for name, (_, since) in self._last_change.items()
            if self._beats - since >= BEATS_TO_TAKEOVER
        }
        if dead := sorted(silent | (busy - counts.keys())):
            log.warning("Taking over", extra={"replica": ",".join(dead)})
            await self._engine.take_over(dead)
            await self._database.run(replicas.remove, dead)


async def end_waits(services: Services) -> None:
    def answer(connection: sa.Connection, job_id: str, due: Due) -> None:
        if jobs.close(connection, job_id):
            services.post(connection, due.owner, due)

    for job_id, due in services.stopwatch.run_out().items():
        if datetime.now(UTC) < due.at:  # otherwise the stored timer ends it
            await services.uptime.caught_up()
            await services.database.run(answer, job_id, due)
            services.engine.wake("events")
        services.stopwatch.stop(job_id)


async def purge(services: Services, settings: Settings, now: datetime | None = None) -> None:
    now = now or datetime.now(UTC)
    days = settings.draftgate_retention_days, settings.draftgate_audit_retention_days
    while await services.database.run(erasure.purge, now, *days, services.channels):
        services.database.holds_deleted_text = True
    while await services.engine.purge(now - WORKFLOWS_KEPT):
        pass
    await scrub(services)
    await warn_of_expiry(services, now, settings.draftgate_retention_days)


async def scrub(services: Services) -> None:
    database = services.database
    if database.holds_deleted_text:
        database.holds_deleted_text = done = False
        try:
            done = await database.run(erasure.scrub)
        finally:
            database.holds_deleted_text |= not done
