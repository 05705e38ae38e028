"""The variants of a draft while they are written, perhaps before the gate has had its say."""

import asyncio
from contextlib import AsyncExitStack

from pipeline.draft import Draft
from pipeline.flow.checking import best_of
from pipeline.job import Job, started
from pipeline.preview import Stream
from pipeline.request import Request
from pipeline.work import Checked, Plan
from pipeline.write.writer import Letter, write_variants


class Writing(AsyncExitStack):
    """Goes on while the notes stay the same. A writer that saw more is dropped, unread, and so
    is one that took someone else's words for the author's."""

    def __init__(self, job: Job, earlier: Draft | None) -> None:
        super().__init__()
        self._job, self._earlier = job, earlier
        self._seen: list[str] | None = None
        self._pasted: set[int] = set()
        self._tasks: list[asyncio.Task[Letter]] = []
        self._stream: Stream | None = None  # until it is shown

    async def start(self, request: Request, plan: Plan) -> None:
        # Earlier mail that the gate finds unrelated is no secret, and the checks keep it out.
        seen = [note.text for note in request.notes if note.origin != "sent"]
        pasted = {note.id for note in request.notes if note.words("pasted")}
        if self._seen != seen or pasted - self._pasted:
            await self.aclose()
            self._seen, self._pasted, self._stream = seen, pasted, Stream()
            variants = write_variants(self._job, request, plan, self._earlier, self._stream)
            self._tasks = await self.enter_async_context(started(variants))

    async def show(self, request: Request, plan: Plan) -> None:
        """For notes that the gate has passed."""
        await self.start(request, plan)
        if self._stream:
            await self.enter_async_context(self._job.previewing(self._stream, request))
            self._stream = None

    async def finish(self, request: Request, plan: Plan) -> Checked:
        await self.show(request, plan)
        return await best_of(self._job, request, plan, self._tasks, self._earlier)
