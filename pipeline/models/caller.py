"""One step's model calls, each with its span in the trace."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.models.base import Image, Model, ModelError, Shape
from pipeline.models.roles import Models
from pipeline.models.settings import Role
from pipeline.prompts import Prompt, load_prompt
from pipeline.trace import Tracer

# Few requests have these, so each has a prompt of its own that only those get.
_EXPLAINED = ("columns", "documents", "known", "sent", "voice")


@dataclass(frozen=True)
class Caller:
    models: Models
    tracer: Tracer

    async def ask(
        self,
        stage: str,
        role: Role,
        prompt: Prompt,
        given: dict[str, Any],
        shape: type[Shape],
        decision: Callable[[Shape], str],
        on_text: Callable[[str], None] | None = None,
        images: Sequence[Image] = (),
    ) -> Shape:
        """The input goes as JSON, so that notes cannot pose as the prompt."""
        model: Model = getattr(self.models, role)
        given = {name: value for name, value in given.items() if value}
        for name in (each for each in _EXPLAINED if each in given):
            prompt = prompt.followed_by(load_prompt(name))
        user = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
        with self.tracer.span(stage, given) as span:
            span.actor, span.prompt_version = model.label, prompt.version
            try:
                reply = await model.ask(prompt.text, user, shape, on_text=on_text, images=images)
            except ModelError as error:
                span.decision = str(error)
                raise
            except asyncio.CancelledError:
                span.decision = "Stopped before the model answered."
                raise
            span.tokens_in, span.tokens_out = reply.tokens_in, reply.tokens_out
            span.output, span.decision = reply.value, decision(reply.value)
            return reply.value
