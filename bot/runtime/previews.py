"""Shows the author a draft while it is written. The draft never waits for this.

A preview is a message of its own, so a late one cannot touch the checked card.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from adapters.events import Place
from adapters.ports import ChannelError, Preview
from bot.runtime.chat_calls import retried
from bot.runtime.services import Services
from bot.store import previews
from bot.store.tasks import Job

# No model has words to show sooner, and a draft that is done by then needs no preview.
HEAD_START_SECONDS = 0.5
LAST_WRITE_SECONDS = 1
SWEEP_SECONDS = 60
log = logging.getLogger(__name__)


@dataclass
class Feed:
    """The latest of what the pipeline has to show. What a channel is too slow for is skipped."""

    text: str = ""
    stage: str = ""
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def hear(self, text: str) -> None:
        self.text = text
        self.changed.set()

    def begin(self, stage: str) -> None:
        self.stage = stage
        if self.text:
            self.changed.set()

    def end(self) -> None:
        self.ended.set()
        self.changed.set()

    async def more(self, pause: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.ended.wait(), pause)
        await self.changed.wait()
        return not self.ended.is_set()


@asynccontextmanager
async def previewing(
    services: Services, job: Job, place: Place, *, restarted: bool
) -> AsyncIterator[Feed]:
    """Leaving the block waits for the preview's removal, so answer the job inside it."""
    feed = Feed()
    services.end_preview[job.conversation] = feed.end
    showing = asyncio.create_task(_show(services, job.id, place, feed, restarted))
    try:
        yield feed
        feed.end()
        await showing
    finally:
        showing.cancel()
        if services.end_preview.get(job.conversation) == feed.end:
            del services.end_preview[job.conversation]


async def sweep(services: Services, restarted: str = "") -> None:
    """Removes what a kill or an outage of the chat left behind."""
    for job, place, reference in await services.database.run(previews.left_behind, restarted):
        await _remove(services, job, place, reference)


async def _show(services: Services, job: str, place: Place, feed: Feed, restarted: bool) -> None:
    try:
        if restarted:
            await sweep(services, job)
        if place.audience != "private" or not await feed.more(HEAD_START_SECONDS):
            return
        if preview := await services.channel_for(place.thread).open_preview(place):
            try:
                if preview.reference:  # on record before it holds a word of the draft
                    await services.database.run(previews.keep, job, place, preview.reference)
                await _follow_until_ended(feed, preview)
            finally:
                await _remove(services, job, place, preview.reference)
    except ChannelError as error:
        log.info("A preview was given up: %s", error)
    except Exception:
        log.warning("A preview failed", exc_info=True)


async def _follow_until_ended(feed: Feed, preview: Preview) -> None:
    """A write that hangs does not keep the preview standing beside the card."""
    following = asyncio.create_task(_follow(feed, preview))
    ended = asyncio.create_task(feed.ended.wait())
    try:
        await asyncio.wait([following, ended], return_when=asyncio.FIRST_COMPLETED)
        with suppress(TimeoutError):
            await asyncio.wait_for(following, LAST_WRITE_SECONDS)
    finally:
        following.cancel()
        ended.cancel()


async def _follow(feed: Feed, preview: Preview) -> None:
    while True:
        await preview.ready()
        if feed.ended.is_set():
            return
        feed.changed.clear()
        await preview.write(feed.text, feed.stage)
        if not await feed.more(preview.pause):
            return


async def _remove(services: Services, job: str, place: Place, reference: str) -> None:
    try:
        await retried(partial(services.channel_for(place.thread).remove_preview, place, reference))
    except ChannelError as error:
        log.warning("A preview was not removed: %s", error)
        if error.passing:
            return
    if reference:
        await services.database.run(previews.forget, job, reference)
