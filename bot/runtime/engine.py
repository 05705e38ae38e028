"""DBOS: the queues, the delays, and running again what a dead process left unfinished.

A workflow is given one key and has no steps. Its progress is in our own tables, written in the
same transaction as the state, so the engine holds no text and no upgrade can break a replay.
"""

import asyncio
import contextvars
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Literal

import sqlalchemy as sa
from dbos import (
    DBOS,
    DBOSClient,
    DBOSConfig,
    DBOSPortableJSONSerializer,
    EnqueueOptions,
    WorkflowStatus,
)

from bot.runtime.pacing import Pacer
from bot.store.database import Database
from bot.store.inbox import digest

Queue = Literal["events", "drafts", "sends", "timers", "batches"]
Worker = Callable[[str], Awaitable[None]]

APPLICATION = "draftgate"
VERSION = "1"  # never changes: work queued under another version would be stranded
AT_ONCE: dict[Queue, int] = {"events": 200, "drafts": 500, "sends": 20, "timers": 500, "batches": 4}
BATCH_SIZE = 8  # more owners than this are queued after their events were acknowledged
POLL_SECONDS = 0.5  # only for other replicas' work and for timers; our own wakes its queue
DELAY_SLACK = timedelta(seconds=2)  # the engine's delays run late, so a timer sleeps this part
log = logging.getLogger(__name__)


class Engine:
    """Processes take each other's work only if they are in the same group."""

    def __init__(self, database: Database, group: str) -> None:
        self.replica = "local" if database.file else uuid.uuid4().hex
        self._database = database
        self._queues = {queue: f"{group}-{queue}" for queue in AT_ONCE}
        self._open = asyncio.Event()
        self._taking = True
        self._pacers = {queue: Pacer() for queue in AT_ONCE}
        self._wakes = dict.fromkeys(AT_ONCE, 0)
        self._workflows: set[asyncio.Task[Any]] = set()
        self._working: set[asyncio.Task[Any]] = set()  # the others wait for a start or a stop
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def enqueue(
        self, connection: sa.Connection, queue: Queue, key: str, at: datetime | None = None
    ) -> Queue | None:
        """Part of the caller's transaction. Returns the queue to wake after it, if any."""
        options = EnqueueOptions(
            workflow_name=queue, queue_name=self._queues[queue], app_version=VERSION
        )
        if queue == "events":
            options["queue_partition_key"] = key
        if at and (delay := (at - DELAY_SLACK - datetime.now(UTC)).total_seconds()) > 0:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, key)
        return None if "delay_seconds" in options else queue

    def announce(self, connection: sa.Connection, *owners: str) -> Queue:
        """Has each owner's inbox worked through, by one replica at a time."""
        keys = [digest(owner) for owner in owners]
        if len(keys) > BATCH_SIZE:
            self.enqueue(connection, "batches", " ".join(keys))
            return "batches"
        self._enqueue_each(connection, keys)
        return "events"

    def wake(self, queue: Queue) -> None:
        self._wakes[queue] += 1
        self._wake(queue)

    def _wake(self, queue: Queue) -> None:
        if self._taking and self._open.is_set():
            DBOS.wake_queue(self._queues[queue])

    def start(self, workers: Mapping[Queue, Worker]) -> None:
        """Must be called on the event loop that is to run the workers."""
        DBOS(config=self._config())
        for queue, worker in {"batches": self._enqueue_batch, **workers}.items():
            DBOS.workflow(name=queue, max_recovery_attempts=None)(self._workflow(queue, worker))
        DBOS.listen_queues(list(self._queues.values()))
        with ThreadPoolExecutor(1) as thread:  # these calls refuse to run on an event loop
            thread.submit(self._register_queues).result()
        DBOS.launch()

    def open(self) -> None:
        """Until now, recovered work has waited for the channels to start."""
        self._open.set()
        self._wake_all()

    async def drain(self, patience: float) -> None:
        """Lets running work finish, and for half the time also the work that follows from it."""
        began = time.monotonic()
        while self._open.is_set() and self._working:
            spent = time.monotonic() - began
            if spent >= patience:
                break
            if spent >= patience / 2:
                self._taking = False
            await asyncio.sleep(0.05)
            if not self._working:
                await asyncio.sleep(0.1)
        self._taking = False

    async def stop(self) -> None:
        """What has not finished stays pending, for the next process to recover."""
        self._taking = False
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            await loop.run_in_executor(thread, partial(DBOS.destroy, destroy_registry=True))
        loop.set_default_executor(ThreadPoolExecutor())  # DBOS put its own there, and shut it down
        for task in self._workflows:
            task.cancel()
        await asyncio.gather(*self._workflows, return_exceptions=True)

    async def is_idle(self, timers_within: float | None) -> bool:
        """Whether the group has no work, counting timers only if they end within those seconds."""
        waiting = await DBOS.list_queued_workflows_async(
            queue_name=list(self._queues.values()), load_input=False, load_output=False
        )

        def counts(workflow: WorkflowStatus) -> bool:
            if workflow.name != "timers":
                return True
            starts = (workflow.delay_until_epoch_ms or 0) / 1000
            return timers_within is not None and starts <= time.time() + timers_within

        return not any(map(counts, waiting))

    async def busy_replicas(self) -> set[str]:
        pending = await DBOS.list_workflows_async(
            status="PENDING", load_input=False, load_output=False
        )
        return {workflow.executor_id for workflow in pending if workflow.executor_id}

    async def take_over(self, replicas: list[str]) -> None:
        await DBOS.recover_workflows_async(replicas)
        self._wake_all()

    async def purge(self, before: datetime) -> int:
        """Deletes one batch of finished workflows."""
        finished = await DBOS.list_workflows_async(
            status=["SUCCESS", "ERROR", "CANCELLED"],
            end_time=before.isoformat(),
            limit=500,
            load_input=False,
            load_output=False,
        )
        if finished:
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in finished])
        return len(finished)

    async def _enqueue_batch(self, batch: str) -> None:
        keys = batch.split()
        for start in range(0, len(keys), BATCH_SIZE):
            await self._database.run_with_retry(
                self._enqueue_each, keys[start : start + BATCH_SIZE]
            )
            self.wake("events")

    def _enqueue_each(self, connection: sa.Connection, keys: list[str]) -> None:
        for key in keys:
            self.enqueue(connection, "events", key)

    def _wake_all(self) -> None:
        for queue in AT_ONCE:
            self.wake(queue)

    def _config(self) -> DBOSConfig:
        return DBOSConfig(
            name=APPLICATION,
            system_database_engine=self._database.engine,
            application_version=VERSION,
            executor_id=self.replica,
            serializer=DBOSPortableJSONSerializer(),
            enable_otlp=False,
            use_listen_notify=False,
            notification_listener_polling_interval_sec=0.05,  # unused, but stopping waits for it
            log_level="WARNING",
        )

    def _register_queues(self) -> None:
        """Before launch, or the engine takes a second to notice them."""
        DBOS.migrate(self._database.url.render_as_string(hide_password=False))
        for queue, name in self._queues.items():
            self._client.register_queue(
                name,
                worker_concurrency=AT_ONCE[queue],
                partition_concurrency=1 if queue == "events" else None,
                polling_interval_sec=POLL_SECONDS,
            )

    def _workflow(self, queue: Queue, worker: Worker) -> Callable[[str], Coroutine[Any, Any, None]]:
        async def workflow(key: str) -> None:
            task = asyncio.current_task()
            assert task is not None
            self._workflows.add(task)
            task.add_done_callback(partial(self._finished, queue, self._wakes[queue]))
            await self._pacers[queue].admit(len(self._working))
            await (self._open if self._taking else asyncio.Event()).wait()
            self._working.add(task)
            task.add_done_callback(self._working.discard)
            # A context of its own keeps DBOS from taking the worker's calls for steps.
            await asyncio.create_task(_until_done(worker, key), context=contextvars.Context())

        return workflow

    def _finished(self, queue: Queue, wakes_before: int, task: asyncio.Task[Any]) -> None:
        """Looks for work that this workflow stood in the way of. Looking always is costly."""
        is_full = len(self._workflows) >= AT_ONCE[queue]
        self._workflows.discard(task)
        if is_full or (queue == "events" and self._wakes[queue] > wakes_before):
            self._wake(queue)


async def _until_done(worker: Worker, key: str) -> None:
    """A failed workflow is never run again, so none may fail."""
    pause = 0.2
    while True:
        try:
            return await worker(key)
        except Exception:
            log.exception("A worker failed and will run again")
            await asyncio.sleep(pause)
            pause = min(pause * 2, 60)
