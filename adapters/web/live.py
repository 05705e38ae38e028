"""What open pages are told of beside the store: stages under way, ephemeral messages, changes."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

from adapters.cards import Card
from adapters.ports import Post, Preview

EPHEMERALS_KEPT = 100
# Stages that pass quicker than this are not worth a trip to the page.
STAGE_SECONDS = 0.15


class Live:
    def __init__(self) -> None:
        self.changed = asyncio.Event()  # replaced each time that it is set
        self.stages: dict[str, list[str]] = {}  # by thread, the current one last
        self.previews: dict[str, str] = {}  # by thread
        self.last_thread = ""  # where the person last acted
        self.closing = False
        self._ephemerals: deque[tuple[str, Post]] = deque(maxlen=EPHEMERALS_KEPT)

    def wake(self) -> None:
        changed, self.changed = self.changed, asyncio.Event()
        changed.set()

    def begin_stage(self, thread: str, stage: str) -> None:
        earlier = self.stages.get(thread, [])
        self.stages[thread] = [*(other for other in earlier if other != stage), stage]
        asyncio.get_running_loop().call_later(STAGE_SECONDS, self.changed_since, self.changed)

    def changed_since(self, seen: asyncio.Event) -> None:
        if not seen.is_set():
            self.wake()

    def show_ephemeral(self, thread: str, card: Card) -> None:
        post = Post(id=uuid4().hex, at=datetime.now(UTC), card=card)
        self._ephemerals.append((thread or self.last_thread, post))
        self.wake()

    def ephemerals(self, thread: str) -> list[Post]:
        return [post for place, post in self._ephemerals if place == thread]


@dataclass
class LivePreview(Preview):
    live: Live
    thread: str

    async def write(self, text: str, stage: str) -> None:
        self.live.previews[self.thread] = text
        self.live.wake()


async def wait_for(changed: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(changed.wait(), seconds)
