"""The inbox that channels submit to."""

import asyncio
from contextlib import suppress

import sqlalchemy as sa

from adapters.events import ChatEvent, Click, Message
from bot.domain.phrases import means_stop
from bot.runtime.engine import Queue
from bot.runtime.services import Services
from bot.store import conversations, inbox
from bot.store.database import OUTAGES

RETRY_SECONDS = 0.25


class Intake:
    """Events that arrive together share one commit, which keeps a burst's answers quick."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._writing = asyncio.Lock()
        self._batch: tuple[list[ChatEvent], asyncio.Task[None]] | None = None

    async def submit(self, event: ChatEvent) -> None:
        if self._batch is None:
            events: list[ChatEvent] = []
            self._batch = events, self._services.uptime.storing(self._write(events))
        events, written = self._batch
        events.append(event)
        await asyncio.shield(written)

    async def _write(self, events: list[ChatEvent]) -> None:
        async with self._writing:
            self._batch = None
            try:
                await self._commit(events)
            except OUTAGES:
                self._services.uptime.interrupt()
                if stops := list(filter(_is_undo, events)):
                    self._services.uptime.storing(self._keep_trying(stops))
                raise

    async def _keep_trying(self, stops: list[ChatEvent]) -> None:
        """A platform does not deliver a click again, and a message only minutes later."""
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            with suppress(*OUTAGES):
                return await self._commit(stops)

    async def _commit(self, events: list[ChatEvent]) -> None:
        await self._services.uptime.resume()
        queue, latest = await self._services.database.run_urgent(self._store, events)
        self._services.witness.note(latest)
        self._services.engine.wake(queue)

    def _store(self, connection: sa.Connection, events: list[ChatEvent]) -> tuple[Queue, int]:
        def owner_of(event: ChatEvent) -> str:
            named = conversations.named_by(event)
            return conversations.author_of(connection, named) or event.actor.id

        owners = inbox.add_events(connection, [(owner_of(event), event) for event in events])
        return self._services.engine.announce(connection, *owners), inbox.latest(connection)


def _is_undo(event: ChatEvent) -> bool:
    if isinstance(event, Click):
        return event.action.verb == "undo"
    return isinstance(event, Message) and means_stop(event.text)
