"""The inbox that channels submit to."""

import asyncio

import sqlalchemy as sa

from adapters.events import ChatEvent
from bot.runtime.engine import Queue
from bot.runtime.services import Services
from bot.store import conversations, inbox


class Intake:
    """Events that arrive together share one commit, which keeps a burst's answers quick."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._writing = asyncio.Lock()
        self._batch: tuple[list[ChatEvent], asyncio.Task[None]] | None = None

    async def submit(self, event: ChatEvent) -> None:
        if self._batch is None:
            events: list[ChatEvent] = []
            self._batch = events, asyncio.create_task(self._write(events))
        events, written = self._batch
        events.append(event)
        await asyncio.shield(written)

    async def _write(self, events: list[ChatEvent]) -> None:
        async with self._writing:
            self._batch = None
            queue = await self._services.database.run_urgent(self._store, events)
        self._services.engine.wake(queue)

    def _store(self, connection: sa.Connection, events: list[ChatEvent]) -> Queue:
        def owner_of(event: ChatEvent) -> str:
            named = conversations.named_by(event)
            return conversations.author_of(connection, named) or event.actor.id

        owners = inbox.add_events(connection, [(owner_of(event), event) for event in events])
        return self._services.engine.announce(connection, *owners)
