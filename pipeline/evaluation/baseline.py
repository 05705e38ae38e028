"""The rival: the same model, told only the sender's name and the date, as in a chat window."""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.evaluation.cases import Case
from pipeline.evaluation.conversation import bare_text, play
from pipeline.evaluation.records import Outcome, Response, Text
from pipeline.gate.plain.first import read_plainly
from pipeline.models.base import Model, ModelError
from pipeline.notes.read import read_request
from pipeline.prompts import load_prompt
from pipeline.run import Pipeline
from pipeline.steps import SetNotes
from pipeline.style.finish import signed
from pipeline.text.days import long_day
from pipeline.trace import Tracer
from pipeline.work import Plan
from pipeline.write.plain import compose


class BaselineReply(BaseModel):
    """What a chat window shows as one text, in parts, so that only the message is judged."""

    subject: str = Field(description="Empty where the message needs none.")
    body: str = Field(description="The message alone. Empty if you write no new version.")
    questions: list[str] = Field(description="Only if you cannot write it without an answer.")
    say: str = Field(description="Anything else that you tell the user.")


async def run_baseline(pipeline: Pipeline, case: Case, author: Author) -> Outcome:
    rival = _Chat(pipeline.models.writer, author) if pipeline.models else _Bare(pipeline, author)
    outcome = await play(case, "baseline", rival.respond)
    return outcome.but(trace=tuple(rival.tracer.spans))


@dataclass
class _Chat:
    model: Model
    author: Author
    tracer: Tracer = field(default_factory=Tracer)
    messages: list[dict[str, Any]] = field(default_factory=list)
    draft: Text | None = None

    async def respond(self, text: str) -> tuple[str, Response]:
        self.messages.append({"user": text})
        history = json.dumps({"conversation": self.messages}, ensure_ascii=False)
        try:
            reply = await self._ask(history if len(self.messages) > 1 else text)
        except ModelError as error:
            return "failed", Response(message=str(error))
        self.messages.append({"you": reply.model_dump()})
        if questions := tuple(filter(str.strip, reply.questions)):
            return "question", Response(message=reply.say, questions=questions)
        if reply.body.strip():
            self.draft = bare_text(reply.subject, reply.body)
        if self.draft:
            return "draft", Response(message=reply.say, draft=self.draft)
        if reply.say.strip():  # words and no message: it is waiting for the author
            return "question", Response(questions=(reply.say,))
        return "failed", Response(message=str(ModelError("invalid")))

    async def _ask(self, user: str) -> BaselineReply:
        prompt, now = load_prompt("baseline"), self.author.now
        system = prompt.text.format(today=long_day(now), sender=self.author.name or "not known")
        with self.tracer.span("write", user) as span:
            span.actor, span.prompt_version = self.model.label, prompt.version
            reply = await self.model.ask(system, user, BaselineReply)
            span.output, span.decision = reply.value, "Replied."
            span.tokens_in, span.tokens_out = reply.tokens_in, reply.tokens_out
            return reply.value


@dataclass
class _Bare:
    """With no model: the plain composer, with no gate and no checks. It does not read replies."""

    pipeline: Pipeline
    author: Author
    tracer: Tracer = field(default_factory=Tracer)
    draft: Text | None = None

    async def respond(self, text: str) -> tuple[str, Response]:
        try:
            self.draft = self.draft or self._compose(text)
        except UserError as error:
            return "refused", Response(message=str(error))
        return "draft", Response(draft=self.draft)

    def _compose(self, notes: str) -> Text:
        author, types = self.author, self.pipeline.style.types
        with self.tracer.span("write", notes) as span:
            request = read_request(SetNotes(text=notes), author)
            request = read_plainly(request, author, types).request
            draft = signed(compose(request, Plan(), author, types), request, author)
            span.decision = "Set out the notes as they are."
        return bare_text(draft.subject, draft.body)
