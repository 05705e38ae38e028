"""A bound on concurrent model calls that one busy person cannot use up."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

_person: ContextVar[str] = ContextVar("person", default="")
ALWAYS_ALLOWED = 3  # the calls that one request makes at once


@contextmanager
def acting_for(person: str) -> Iterator[None]:
    """Model calls in this block, and in tasks that it starts, count as that person's."""
    token = _person.set(person)
    try:
        yield
    finally:
        _person.reset(token)


class FairLimiter:
    """A free slot goes to whoever has the fewest calls running; equals take turns.

    Calls can hang, so nobody takes a further slot once they hold as many as are free.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        who, turn = _person.get(), asyncio.get_running_loop().create_future()
        self._waiting.setdefault(who, deque()).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._running -= Counter([who])
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self._running.total() < self._limit:
            who = min(self._waiting, key=self._running.__getitem__)
            free = self._limit - self._running.total()
            if who and self._running[who] >= max(free, ALWAYS_ALLOWED):  # a batch has no person
                return
            queue = self._waiting.pop(who)
            turn = queue.popleft()
            if queue:
                self._waiting[who] = queue
            if not turn.cancelled():
                self._running[who] += 1
                turn.set_result(None)
