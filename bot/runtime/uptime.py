"""Since when an Undo could have been heard, by this replica or another.

A restart and a restored backup both leave a gap between what was stored and now.
"""

import asyncio
import uuid
from collections.abc import Coroutine
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.store import uptime
from bot.store.database import OUTAGES, Database
from bot.store.uptime import Stretch

BEAT = timedelta(seconds=1)
LONGEST_SILENCE = timedelta(seconds=5)  # longer, and the process or its database stood still
TIME_TO_UNDO_AGAIN = timedelta(seconds=3)  # after an outage, in which an Undo may have failed


class Uptime:
    def __init__(self, database: Database, group: str) -> None:
        self._database = database
        self._group = group
        self._beating = asyncio.Lock()
        self._stretch: Stretch | None = None
        self._stretches = 0
        self._shared: tuple[datetime, datetime] | None = None  # our start, and the group's
        self._ended_at: datetime | None = None
        self._writes: set[asyncio.Task[None]] = set()

    async def beat(self) -> None:
        async with self._beating:
            if self._ended_at is None:
                await self._beat()

    async def resume(self) -> None:
        """Starts a new stretch if the last one broke. Raises while the database is down."""
        if self._needs_beat():
            async with self._beating:
                if self._needs_beat():
                    await self._beat()

    def interrupt(self) -> None:
        self._stretch = None

    def end(self) -> None:
        """This process takes no more events, though it may finish those that it has."""
        self._ended_at = datetime.now(UTC)

    async def since(self) -> datetime:
        """From when, without a break, at least one replica has been up."""
        while True:
            try:
                await self.resume()
                break
            except OUTAGES:
                await asyncio.sleep(BEAT.total_seconds() / 4)
        start = self._stretch.since if self._stretch else datetime.now(UTC)
        if self._shared is None or self._shared[0] != start:
            self._shared = start, await self._with_others(start)
        return self._shared[1]

    async def listening_since(self, due_at: datetime) -> datetime:
        """The same, but later than `due_at` if nobody could take an Undo just before that."""
        if self._ended_at and self._ended_at < due_at:
            since = await self._with_others(due_at)
            return since if since < due_at else datetime.max.replace(tzinfo=UTC)
        since = await self.since()
        return since + TIME_TO_UNDO_AGAIN if self._stretches > 1 else since

    def storing(self, write: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs a write of events that have been heard, which timers must not overtake."""
        task = asyncio.create_task(write)
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return task

    async def caught_up(self) -> None:
        for _ in range(2):  # a write that fails leaves a second, for the Undos in it
            if self._writes:
                await asyncio.wait(set(self._writes))

    async def close(self) -> None:
        for write in self._writes:
            write.cancel()
        await asyncio.gather(*self._writes, return_exceptions=True)

    def _current(self, now: datetime) -> Stretch | None:
        stretch = self._stretch
        return stretch if stretch and now - stretch.until <= LONGEST_SILENCE else None

    def _needs_beat(self) -> bool:
        stretch = self._current(now := datetime.now(UTC))
        return self._ended_at is None and (stretch is None or now < stretch.until)

    async def _beat(self) -> None:
        last = self._current(now := datetime.now(UTC))
        if last:
            set_back = min(now - last.until, timedelta())
            stretch = replace(last, since=last.since + set_back, until=now)
        else:
            stretch = Stretch(uuid.uuid4().hex, now, now)
        try:
            await self._database.run_urgent(uptime.record, self._group, stretch)
        except OUTAGES:
            self.interrupt()
            raise
        if last is None or self._stretch:  # unless it was interrupted meanwhile
            self._stretch = stretch
        self._stretches += last is None

    async def _with_others(self, moment: datetime) -> datetime:
        """A replica that was up at that moment says so only with its next beat."""
        while self._database.file is None:
            stretches = await self._database.run_with_retry(uptime.of_group, self._group)
            since = uptime.unbroken_since(stretches, moment)
            may_live = any(moment - 2 * BEAT < each.until < moment for each in stretches)
            if since < moment or not may_live or abs(datetime.now(UTC) - moment) > 2 * BEAT:
                return since
            await asyncio.sleep(BEAT.total_seconds() / 10)
        return moment
