import asyncio
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from bot.runtime.engine import AT_ONCE, Engine
from bot.store.opening import open_database


@asynccontextmanager
async def running(url, worker, group="server"):
    with open_database(url) as database:
        engine = Engine(database, group)
        engine.start(dict.fromkeys(AT_ONCE, worker))
        engine.open()

        async def put(queue, key, at=None):
            await database.run(engine.enqueue, queue, key, at)
            engine.wake(queue)

        try:
            yield engine, put
        finally:
            await engine.stop()


async def test_a_worker_that_fails_runs_again(database_url):
    tries, done = [], asyncio.Event()

    async def worker(key):
        tries.append(key)
        if len(tries) < 3:
            raise RuntimeError
        done.set()

    async with running(database_url, worker) as (_, put):
        await put("drafts", "a")
        await asyncio.wait_for(done.wait(), 20)
    assert tries == ["a"] * 3


async def test_one_owner_is_never_worked_on_twice_at_once(database_url):
    inside, overlaps, finished = [], [], asyncio.Queue()

    async def worker(key):
        overlaps.append(key in inside)
        inside.append(key)
        await asyncio.sleep(0.02)
        inside.remove(key)
        finished.put_nowait(key)

    async with running(database_url, worker) as (_, put):
        await asyncio.gather(*(put("events", owner) for owner in "ab" * 5))
        for _ in range(10):
            await asyncio.wait_for(finished.get(), 20)
    assert overlaps == [False] * 10


async def test_a_timer_blocks_nothing_while_it_waits(database_url):
    seen = asyncio.Queue()
    async with running(database_url, seen.put) as (engine, put):
        await put("timers", "tomorrow", datetime.now(UTC) + timedelta(days=1))
        await put("timers", "now", datetime.now(UTC))
        assert await asyncio.wait_for(seen.get(), 20) == "now"
        assert not await engine.is_idle(timers_within=2 * 86_400)
        assert await engine.is_idle(timers_within=None)


async def test_stopping_leaves_the_loop_running_and_the_work_for_the_next_start(tmp_path):
    url, started, seen = f"sqlite:///{tmp_path}/db", asyncio.Event(), asyncio.Queue()

    async def endless(key):
        started.set()
        await asyncio.Event().wait()

    async with running(url, endless) as (_, put):
        await put("drafts", "unfinished")
        await asyncio.wait_for(started.wait(), 20)
    assert await asyncio.to_thread(time.time)
    async with running(url, seen.put):
        assert await asyncio.wait_for(seen.get(), 20) == "unfinished"


async def test_a_group_does_not_take_the_work_of_another(database_url):
    seen = asyncio.Queue()
    with open_database(database_url) as database:
        async with running(database_url, seen.put, group="chat") as (_, put):
            await database.run(Engine(database, "server").enqueue, "drafts", "theirs")
            await put("drafts", "ours")
            assert await asyncio.wait_for(seen.get(), 20) == "ours"
            await asyncio.sleep(0.5)
        assert seen.empty()


async def test_workflows_are_json_without_steps_and_are_purged(database_url):
    seen = asyncio.Queue()
    async with running(database_url, seen.put) as (engine, put):
        await put("drafts", "key")
        await seen.get()
        while not await engine.is_idle(None):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        (workflow,) = await DBOS.list_workflows_async()
        assert workflow.app_version == "1"
        assert list(workflow.input["args"]) == ["key"]
        assert await DBOS.list_workflow_steps_async(workflow.workflow_id) == []
        assert await engine.purge(datetime.now(UTC) + timedelta(seconds=2)) == 1
        assert await DBOS.list_workflows_async() == []
