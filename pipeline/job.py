"""What every stage is handed: the tools, the author, and the trace of this one step."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pipeline.author import Author
from pipeline.checks.facts import FactChecker
from pipeline.models.base import Model, ModelError, Shape
from pipeline.models.roles import Models
from pipeline.models.settings import ModelSettings, Role
from pipeline.notes import clock
from pipeline.notes.contacts import FindContacts, resolve_recipients
from pipeline.prompts import Prompt
from pipeline.request import Question, Request
from pipeline.style.guide import Style
from pipeline.style.scores import Weights
from pipeline.trace import Tracer

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    style: Style
    weights: Weights
    checker: FactChecker
    settings: ModelSettings
    models: Models | None  # None too where the author chose their own words
    own_words: bool
    author: Author
    find_contacts: FindContacts | None
    tracer: Tracer

    @property
    def writer(self) -> str:
        return self.models.writer.label if self.models else ""

    def on_clock_of(self, request: Request) -> "Job":
        """Relative dates count from when the notes were written, however late this step is."""
        return replace(self, author=clock(request, self.author))

    async def resolved(self, request: Request) -> tuple[Request, list[Question]]:
        if self.find_contacts is None:
            return request, []
        return await resolve_recipients(request, self.find_contacts)

    async def ask(
        self,
        stage: str,
        role: Role,
        prompt: Prompt,
        given: dict[str, Any],
        shape: type[Shape],
        decision: Callable[[Shape], str],
    ) -> Shape:
        """One traced model call. Its input goes as JSON, so notes cannot pose as the prompt."""
        model: Model = getattr(self.models, role)
        given = {name: value for name, value in given.items() if value}
        with self.tracer.span(stage, given) as span:
            span.actor, span.prompt_version = model.label, prompt.version
            try:
                reply = await model.ask(prompt.text, json.dumps(given, ensure_ascii=False), shape)
            except ModelError as error:
                span.decision = str(error)
                raise
            except asyncio.CancelledError:
                span.decision = "Stopped before the model answered."
                raise
            span.tokens_in, span.tokens_out = reply.tokens_in, reply.tokens_out
            span.output, span.decision = reply.value, decision(reply.value)
            return reply.value

    async def leaks(self, text: str, request: Request) -> list[str]:
        """The words of the text that come from a left-out note."""
        if not text or not request.left_out:
            return []
        found = await asyncio.to_thread(self.checker.leaks, text, request, self.author)
        return [finding.span for finding in found]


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
