"""A wired bot, and the order in which its parts start and stop."""

import asyncio
import socket
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from aiohttp import web

from adapters.ports import Inbox, View
from bot.runtime import previews, restores, upkeep, uptime
from bot.runtime.decider import Decider
from bot.runtime.http import operator_routes
from bot.runtime.jobs import Jobs
from bot.runtime.services import Services
from bot.settings import Settings
from bot.store.database import OUTAGES
from pipeline.run import Pipeline


@dataclass
class App:
    """Starts once. To start again, build another."""

    settings: Settings
    services: Services
    pipeline: Pipeline
    inbox: Inbox
    view: View
    jobs: Jobs
    listener: socket.socket | None
    resources: AsyncExitStack
    stopping: bool = field(default=False, init=False)

    @property
    def url(self) -> str:
        host, port = self.listener.getsockname()[:2] if self.listener else ("", 0)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    async def start(self) -> Self:
        try:
            await self._start()
        except BaseException:
            await self.stop()
            raise
        return self

    async def stop(self) -> None:
        """Stops taking events, lets running work finish, and leaves the rest stored."""
        self.stopping = True
        self.services.uptime.end()
        await self.resources.aclose()

    async def idle(self, *, timers: bool = False) -> None:
        """Waits for all events and jobs, and with `timers` for sends that can still be undone."""
        within = self.settings.draftgate_undo_seconds if timers else None
        while not await self.services.engine.is_idle(within):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def __aenter__(self) -> Self:
        return await self.start()

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def _start(self) -> None:
        services, later = self.services, self.resources.push_async_callback
        for channel in services.channels.values():
            later(channel.stop)
        watch = None if services.database.file else upkeep.Watch(services)
        if watch:
            await watch.sign_on()
            later(watch.sign_off)
        chores: list[asyncio.Task[None]] = []
        later(services.engine.stop)
        later(services.uptime.close)
        later(_cancel, chores)
        later(services.engine.drain, self.settings.draftgate_drain_seconds)
        run = self.jobs.run
        decide = Decider(services).work_through
        services.engine.start({"events": decide, "drafts": run, "sends": run, "timers": run})
        await restores.check(services, starting=True)
        await asyncio.gather(*(channel.start() for channel in services.channels.values()))
        with suppress(*OUTAGES):  # the next beat tries again
            await services.uptime.beat()
        services.engine.open()
        chores += map(asyncio.create_task, self._chores(watch))
        if self.listener:
            await self._listen(self.listener)

    def _chores(self, watch: upkeep.Watch | None) -> list[Coroutine[Any, Any, None]]:
        purge = partial(upkeep.purge, self.services, self.settings)
        pulse = self.settings.draftgate_takeover_seconds / upkeep.BEATS_TO_TAKEOVER
        on_postgres = []
        if watch:
            on_postgres = [
                upkeep.every(pulse, watch.beat),
                upkeep.every(restores.CHECK_SECONDS, partial(restores.check, self.services)),
            ]
        return [
            upkeep.every(upkeep.PURGE_SECONDS, purge),
            upkeep.every(upkeep.STOPWATCH_SECONDS, partial(upkeep.end_waits, self.services)),
            upkeep.every(upkeep.SCRUB_SECONDS, partial(upkeep.scrub, self.services)),
            upkeep.every(uptime.BEAT.total_seconds(), self.services.uptime.beat),
            upkeep.every(previews.SWEEP_SECONDS, partial(previews.sweep, self.services)),
            *on_postgres,
        ]

    async def _listen(self, listener: socket.socket) -> None:
        site = web.Application()
        token = self.settings.draftgate_metrics_token
        site.add_routes(operator_routes(self.services, token, lambda: self.stopping))
        for channel in self.services.channels.values():
            channel.mount(site)
        runner = web.AppRunner(site, access_log=None, shutdown_timeout=2)
        await runner.setup()
        self.resources.push_async_callback(runner.cleanup)
        await web.SockSite(runner, listener, backlog=1024).start()


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
