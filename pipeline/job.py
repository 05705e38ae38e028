"""What every stage is handed: the tools, the author, and the trace of this one step."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from pipeline.author import Author
from pipeline.checks.facts import FactChecker
from pipeline.errors import UserError
from pipeline.memory.team import TeamFacts
from pipeline.models.caller import Caller
from pipeline.models.roles import Models
from pipeline.models.settings import ModelSettings
from pipeline.notes.contacts import FindContacts
from pipeline.preview import Show, Stream
from pipeline.request import Attachment, Request
from pipeline.style.guide import Style
from pipeline.style.scores import Weights
from pipeline.trace import Tracer
from pipeline.work import History

T = TypeVar("T")
FindFile = Callable[[str], Awaitable[bytes | None]]  # by digest


@dataclass(frozen=True)
class Job:
    style: Style
    weights: Weights
    checker: FactChecker
    settings: ModelSettings
    models: Models | None  # None too where the author chose their own words
    own_words: bool
    author: Author
    history: History
    find_contacts: FindContacts | None
    tracer: Tracer
    on_preview: Show | None = None
    find_file: FindFile | None = None
    team: TeamFacts | None = None

    @property
    def writer(self) -> str:
        return self.models.writer.label if self.models else ""

    @property
    def caller(self) -> Caller:
        assert self.models, "only stages that need a model ask for one"
        return Caller(self.models, self.tracer)

    def on_clock_of(self, request: Request) -> "Job":
        """Relative dates count from when the notes were written, however late this step is."""
        return replace(self, author=request.clock(self.author))

    def previewing(self, stream: Stream, request: Request) -> AbstractAsyncContextManager[object]:
        leaks = partial(self.leaks, request=request) if request.left_out else None
        return started([stream.play(self.on_preview, leaks)] if self.on_preview else [])

    async def load_file(self, file: Attachment) -> bytes:
        content = await self.find_file(file.sha256) if self.find_file else None
        if content is None:
            raise UserError(f"{file.name} is no longer stored. Attach it again.")
        return content

    async def leaks(self, text: str, request: Request) -> bool:
        """Whether the text has words that only a left-out note holds."""
        if not text or not request.left_out:
            return False
        return bool(await asyncio.to_thread(self.checker.leaks, text, request, self.author))


@asynccontextmanager
async def started(
    work: Iterable[Coroutine[Any, Any, T]],
) -> AsyncIterator[list[asyncio.Task[T]]]:
    """Runs work in the background. What is unfinished at the end of the block is dropped."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
