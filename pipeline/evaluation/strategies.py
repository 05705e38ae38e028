"""The two ways of handling a case: one good prompt, and the pipeline."""

import json
from typing import Any

from pydantic import BaseModel, Field

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.evaluation.cases import Case
from pipeline.evaluation.judge import case_view
from pipeline.evaluation.records import Outcome, Text
from pipeline.evaluation.tally import new_draft, rules_fired
from pipeline.gate.plain.first import read_plainly
from pipeline.models.base import Model, ModelError
from pipeline.notes.read import read_request
from pipeline.prompts import load_prompt
from pipeline.run import Pipeline
from pipeline.steps import Reply, SetNotes
from pipeline.style.finish import signed
from pipeline.trace import Tracer
from pipeline.work import Plan, Turn
from pipeline.write.plain import compose


class BaselineReply(BaseModel):
    questions: list[str] = Field(description="Empty where you write the message.")
    subject: str
    body: str


async def run_gated(pipeline: Pipeline, case: Case, author: Author) -> Outcome:
    turns = [await pipeline.advance(None, SetNotes(text=case.notes), author)]
    if turns[0].status == "question" and case.answer:
        turns.append(await pipeline.advance(turns[0].work, Reply(text=case.answer), author))
    first, last = turns[0], turns[-1]
    checked = new_draft(last)
    return Outcome(
        strategy="gated",
        first=first.status,
        status=last.status,
        message=last.message,
        questions=_questions(first),
        answered=last is not first,
        later_questions=() if last is first else _questions(last),
        draft=Text(subject=checked.draft.subject, body=checked.draft.body) if checked else None,
        findings=checked.findings if checked else (),
        rules=tuple(sorted(rules_fired(last))),
        revisions=checked.revisions if checked else None,
        trace=tuple(span for turn in turns for span in turn.trace),
    )


async def run_baseline(pipeline: Pipeline, case: Case, author: Author) -> Outcome:
    if pipeline.models is None:
        return _compose_ungated(pipeline, case, author)
    model, tracer, given = pipeline.models.writer, Tracer(), case_view(case.notes, author)
    outcome = Outcome(strategy="baseline", first="failed", status="failed")
    try:
        status, questions, draft = await _prompt(model, given, tracer)
        outcome = outcome.but(first=status, status=status, questions=questions, draft=draft)
        if questions and case.answer:
            outcome = outcome.but(answered=True)
            given |= {"your_questions": questions, "answer": case.answer}
            status, questions, draft = await _prompt(model, given, tracer)
            outcome = outcome.but(status=status, later_questions=questions, draft=draft)
    except ModelError as error:
        outcome = outcome.but(status="failed", message=str(error))
    return outcome.but(trace=tuple(tracer.spans))


def _questions(turn: Turn) -> tuple[str, ...]:
    asked = turn.work.questions if turn.work and turn.status == "question" else ()
    return tuple(question.text for question in asked)


async def _prompt(
    model: Model, given: dict[str, Any], tracer: Tracer
) -> tuple[str, tuple[str, ...], Text | None]:
    prompt = load_prompt("baseline")
    with tracer.span("write", given) as span:
        span.actor, span.prompt_version = model.label, prompt.version
        reply = await model.ask(prompt.text, json.dumps(given, ensure_ascii=False), BaselineReply)
        span.output, span.tokens_in, span.tokens_out = (
            reply.value,
            reply.tokens_in,
            reply.tokens_out,
        )
        if questions := tuple(filter(str.strip, reply.value.questions)):
            span.decision = "Asked."
            return "question", questions, None
        if not reply.value.body.strip():
            raise ModelError("invalid")
        span.decision = "Wrote the message."
        return "draft", (), Text(subject=reply.value.subject, body=reply.value.body)


def _compose_ungated(pipeline: Pipeline, case: Case, author: Author) -> Outcome:
    tracer = Tracer()
    try:
        with tracer.span("write", case.notes) as span:
            request = read_request(SetNotes(text=case.notes), author)
            request = read_plainly(request, author, pipeline.style.types).request
            composed = compose(request, Plan(), author, pipeline.style.types)
            draft = signed(composed, request, author)
            span.decision = "Set out the notes as they are."
    except UserError as error:
        return Outcome(strategy="baseline", first="refused", status="refused", message=str(error))
    text = Text(subject=draft.subject, body=draft.body)
    spans = tuple(tracer.spans)
    return Outcome(strategy="baseline", first="draft", status="draft", draft=text, trace=spans)
