"""Performs a decided event's tasks in order, and notes how far it got after each."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import assert_never

import sqlalchemy as sa

from adapters.events import Person, Place
from adapters.ports import ChannelError
from bot.domain.effects import (
    Advance,
    CheckText,
    Ephemeral,
    FindPeople,
    Forget,
    Forward,
    Relay,
    SaveDraft,
    Schedule,
    Send,
)
from bot.domain.events import Due, NotShown
from bot.runtime import upkeep
from bot.runtime.chat_calls import best_effort, retried
from bot.runtime.engine import Queue
from bot.runtime.services import Services
from bot.store import erasure, inbox, jobs, posts
from bot.store.inbox import Entry
from bot.store.tasks import Job, JobTask, Render, RenderLater, Task

# What a task leaves to be written. It returns the queue that it added to, if any.
Write = Callable[[sa.Connection], Queue | None]

# While the chat is down a card is tried again after each of these waits, for about a day.
RENDER_RETRY_SECONDS = (2, 5, 10, 20, 30, *[60] * 10, *[300] * 12, *[3600] * 22)
log = logging.getLogger(__name__)


class Performer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database

    async def perform(self, entry: Entry, *, resumed: bool) -> None:
        """Writes that follow one another share a transaction; a call to the chat ends it."""
        tasks = inbox.tasks_of(entry)
        writes: list[Write] = []
        for index in range(entry.done, len(tasks)):
            if writes and isinstance(tasks[index], Render | Ephemeral):
                if not await self._commit(entry, index, len(tasks), writes):
                    return
                writes = []
            writes.append(await self._run(entry, index, tasks, resumed))
        await self._commit(entry, max(len(tasks), 1), len(tasks), writes)
        if any(isinstance(task, Forget) for task in tasks):
            self._database.holds_deleted_text = True
            await upkeep.scrub(self._services)

    async def _commit(self, entry: Entry, done: int, total: int, writes: list[Write]) -> bool:
        def write_once(connection: sa.Connection) -> set[Queue | None] | None:
            if not inbox.mark_done(connection, entry, done, total):
                return None
            return {write(connection) for write in writes}

        queues = await self._database.run_with_retry(write_once)
        for queue in filter(None, queues or ()):
            self._services.engine.wake(queue)
        return queues is not None

    async def _run(self, entry: Entry, index: int, tasks: tuple[Task, ...], resumed: bool) -> Write:
        key = f"{entry.id}.{index}"
        match task := tasks[index]:
            case Schedule(event=Due() as due, seconds=float(seconds)):
                self._services.stopwatch.start(key, seconds, due)
                return partial(self._start_job, entry, key, task)
            case Render():
                return await self._render(entry, key, task, resumed)
            case Ephemeral():
                await best_effort(partial(self._show_ephemeral, task), retry=True)
                return _nothing
            case Forward():
                return partial(inbox.forward, entry=entry, event=task.message)
            case Relay():
                return partial(inbox.forward, entry=entry, event=task.event)
            case Forget():
                later = [after.card_id for after in tasks[index:] if isinstance(after, Render)]
                return partial(erasure.forget, entry=entry, still_to_show=later)
            case (
                Advance()
                | CheckText()
                | FindPeople()
                | Send()
                | SaveDraft()
                | Schedule()
                | RenderLater()
            ):
                return partial(self._start_job, entry, key, task)
            case _:
                assert_never(task)

    async def _show_ephemeral(self, ephemeral: Ephemeral) -> None:
        channel = self._services.channel_for(ephemeral.person.id)
        await channel.show_ephemeral(ephemeral.person, ephemeral.place, ephemeral.card)

    async def _render(self, entry: Entry, key: str, render: Render, resumed: bool) -> Write:
        card = await self._database.run_with_retry(posts.unshown, entry.owner, render.card_id)
        if card is None:
            return _nothing
        end_preview = self._services.end_preview.get(entry.conversation)
        if end_preview and card.show.card.kind == "outcome":  # discarded while it is written
            end_preview()
        try:
            place, reference = await retried(_Showing(self._services, entry.owner, card, resumed))
        except ChannelError as error:
            await self._database.run_with_retry(posts.mark_tried, entry.owner, render.card_id)
            log.warning(
                "A card was not shown: %s", error, extra={"conversation": entry.conversation}
            )
            self._services.metrics.faults.labels("show").inc()
            return self._after_failure(entry, key, render, error)
        if render.then_forget:
            return partial(posts.remove, owner=entry.owner, card_id=render.card_id)
        return partial(
            posts.mark_shown,
            owner=entry.owner,
            card_id=render.card_id,
            place=place,
            reference=reference,
        )

    def _after_failure(self, entry: Entry, key: str, render: Render, error: ChannelError) -> Write:
        now = datetime.now(UTC)
        if error.passing and render.attempt < len(RENDER_RETRY_SECONDS):
            at = now + timedelta(seconds=RENDER_RETRY_SECONDS[render.attempt])
            later = RenderLater(render=render.but(attempt=render.attempt + 1), at=at)
            return partial(self._start_job, entry, key, later)
        if render.then_forget:
            return partial(posts.remove, owner=entry.owner, card_id=render.card_id)
        report = NotShown(
            key=f"not-shown:{key}",
            at=now,
            owner=entry.owner,
            conversation=entry.conversation,
            card_id=render.card_id,
            reason=str(error),
        )
        return partial(self._services.post, owner=entry.owner, event=report)

    def _start_job(
        self, entry: Entry, key: str, task: JobTask, connection: sa.Connection
    ) -> Queue | None:
        queue: Queue = "sends" if isinstance(task, Send) else "drafts"
        at = None
        if isinstance(task, Schedule | RenderLater):
            queue, at = "timers", task.event.at if isinstance(task, Schedule) else task.at
        jobs.add(
            connection,
            Job(
                id=key,
                owner=entry.owner,
                conversation=entry.conversation,
                since=entry.stored_at,
                task=task,
            ),
        )
        return self._services.engine.enqueue(connection, queue, key, at)


class _Showing:
    """One try for each call. A card that an earlier try may have posted is looked for first."""

    def __init__(self, services: Services, owner: str, unshown: posts.Unshown, resumed: bool):
        self._to, self._reference = unshown.place or unshown.show.to, unshown.reference or None
        self._card = unshown.show.card.but(key=inbox.digest(f"{owner} {unshown.show.card_id}"))
        self._in_doubt = resumed or unshown.reference == ""
        self._services = services

    async def __call__(self) -> tuple[Place, str]:
        to = self._to
        channel = self._services.channel_for(to.id if isinstance(to, Person) else to.thread)
        if self._in_doubt and not self._reference:
            with suppress(ChannelError):  # better twice than not at all
                self._to, self._reference = await channel.find(to, self._card.key) or (to, None)
        self._in_doubt = True
        if isinstance(self._to, Person):
            return await channel.open_private(self._to, self._card)
        return self._to, await channel.show(self._to, self._card, self._reference)


def _nothing(_connection: sa.Connection) -> None:
    return None
