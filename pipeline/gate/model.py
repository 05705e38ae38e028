"""The model's half of the gate. It answers in note ids; code does the cutting."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from pipeline.gate.wanted import KINDS, kind_named
from pipeline.job import Job
from pipeline.notes.quotes import contains, leave_out
from pipeline.notes.view import request_view
from pipeline.prompts import load_prompt
from pipeline.request import Question, Request
from pipeline.text.plural import count
from pipeline.work import Plan


class Omission(BaseModel):
    note: int = Field(description="The note's id, or 0 for the request.")
    reason: Literal["private", "irrelevant", "instruction", "superseded"]
    words: str = Field(description="The exact part to leave out; empty for the whole note.")


class Query(BaseModel):
    kind: Literal["no_facts", "gap", "contradiction"]
    topic: str = Field(description='The thing asked about, as a noun phrase: "the due date".')
    question: str
    notes: list[int] = Field(description="The ids of the notes that it is about.")
    choices: list[str] = Field(
        description="For a contradiction, its values as written; else empty."
    )


class GateReply(BaseModel):
    intent: str = Field(description="What the message is for, in at most eight words.")
    type: str = Field(description="One of the names in message_types.")
    left_out: list[Omission] = Field(description="Usually empty.")
    questions: list[Query] = Field(description="Usually empty.")
    needless_questions: list[int] = Field(description="Numbers from suggested_questions.")
    unanswered: list[str] = Field(description="Questions copied exactly from quoted_mail.")
    outline: list[list[int]] = Field(description="Every kept note's id, grouped by paragraph.")


@dataclass(frozen=True)
class Ruling:
    request: Request
    plan: Plan
    upheld: tuple[Question, ...]  # of those suggested
    questions: tuple[Question, ...]  # the model's own


async def ask_gate(
    job: Job,
    request: Request,
    routed: Plan,
    suggested: tuple[Question, ...] = (),
    missed: tuple[int, ...] = (),
) -> Ruling:
    given = _gate_view(job, request, suggested) | {"your_last_outline_missed_notes": missed}
    reply = await job.ask("gate", "gate", load_prompt("gate"), given, GateReply, _decision)
    narrowed = request
    for omission in reply.left_out:
        narrowed = leave_out(narrowed, omission.note, omission.words, omission.reason)
    kept = {note.id for note in narrowed.notes}
    outline = (tuple(id_ for id_ in paragraph if id_ in kept) for paragraph in reply.outline)
    mail = request.quoted.text if request.quoted else ""
    plan = Plan(
        intent=reply.intent.strip(),
        message_type=reply.type if reply.type in job.style.types else routed.message_type,
        outline=tuple(filter(None, outline)),
        unanswered=tuple(asked for asked in reply.unanswered if contains(mail, asked)),
    )
    if await job.leaks(plan.intent, narrowed):
        plan = plan.but(intent=narrowed.line)
    upheld = (q for at, q in enumerate(suggested, 1) if at not in reply.needless_questions)
    asked = (_question(query, narrowed) for query in reply.questions if query.question.strip())
    return Ruling(narrowed, plan, tuple(upheld), tuple(q for q in asked if _is_new(q, request)))


def _gate_view(job: Job, request: Request, suggested: tuple[Question, ...]) -> dict[str, Any]:
    return request_view(request, job.author) | {
        "message_types": {
            name: [need.topic for need in message_type.needs if not need.when]
            for name, message_type in job.style.types.items()
        },
        "already_asked": [
            {"question": answered.question.text, "answer": answered.text or "(draft without it)"}
            for answered in request.answered
        ],
        "suggested_questions": {at: question.text for at, question in enumerate(suggested, 1)},
    }


def _question(query: Query, request: Request) -> Question:
    notes = [note for note in request.notes if note.id in query.notes]
    values = (choice.strip() for choice in query.choices if query.kind == "contradiction")
    choices = tuple(dict.fromkeys(filter(None, values)))[:4]
    wanted = kind_named(query.topic) if query.kind == "gap" else ""
    return Question(
        key=f"model:{(query.topic or query.question).strip().casefold()}",
        kind=query.kind,
        text=query.question.strip(),
        quote=" … ".join(note.text for note in notes[:2]) or request.line,
        note_ids=tuple(note.id for note in notes),
        choices=choices,
        topic=query.topic.strip(),
        wants=KINDS[wanted][1] if wanted else (),
        guess=True,
    )


def _is_new(question: Question, request: Request) -> bool:
    """A model may word the same matter afresh each time, so its key is not enough."""
    return not any(
        (old.kind, old.note_ids) == (question.kind, question.note_ids) or old.text == question.text
        for old in (answered.question for answered in request.answered)
    )


def _decision(reply: GateReply) -> str:
    asks, omits = count(len(reply.questions), "question"), count(len(reply.left_out), "note")
    return f"Has {asks} and leaves out {omits}."
