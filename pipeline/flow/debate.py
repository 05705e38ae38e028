"""Debate: a challenger argues against a draft that passed, its writer answers, a judge rules."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from pipeline.checks.review import Fault, as_text, locate
from pipeline.findings import Check, Finding
from pipeline.flow.verify import defer_to_author
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.text.plural import count
from pipeline.work import Checked, Plan
from pipeline.write.writer import writer_view

DEBATE = "debate"
OBJECTION = "objection"


class Objection(Fault):
    about: Literal["fact", "style"]


class Challenge(BaseModel):
    objections: list[Objection] = Field(description="At most three; may be empty.")


class Defence(BaseModel):
    answers: list[str] = Field(description="One for each objection, in order.")


class Verdict(BaseModel):
    upheld: list[int] = Field(description="The numbers of the objections that are right.")


async def debate(job: Job, request: Request, plan: Plan, checked: Checked) -> Checked:
    """An objection that is upheld becomes a finding like any other."""
    draft = checked.draft
    try:
        upheld = await _argue(job, writer_view(job, request, plan) | {"draft": as_text(draft)})
    except ModelError:
        label = "Last review not run: the model gave no answer"
        return checked.but(
            checks=(*checked.checks, Check(name=DEBATE, state="not_run", label=label))
        )
    findings = list(checked.findings)
    for objection in upheld:
        sentence, span = locate(objection.words, draft)
        finding = Finding(
            kind=OBJECTION,
            about=objection.about,
            span=span,
            reason=objection.reason,
            sentence=sentence,
            blocks=objection.about == "fact",
        )
        findings.append(defer_to_author(finding, draft, checked.waived))
    return checked.but(findings=tuple(findings))


async def _argue(job: Job, given: dict[str, Any]) -> list[Objection]:
    challenge = await job.caller.ask(
        "review",
        "challenger",
        load_prompt("challenge"),
        given,
        Challenge,
        lambda reply: f"The challenger has {count(len(reply.objections), 'objection')}.",
    )
    objections = dict(enumerate(challenge.objections[:3], 1))
    if not objections:
        return []
    given = given | {"objections": {at: made.model_dump() for at, made in objections.items()}}
    defence = await job.caller.ask(
        "review", "writer", load_prompt("defend"), given, Defence, lambda _: "The writer answers."
    )
    verdict = await job.caller.ask(
        "review",
        "judge",
        load_prompt("ruling"),
        given | {"answers": defence.answers},
        Verdict,
        lambda reply: f"The judge upholds {count(len(reply.upheld), 'objection')}.",
    )
    return [objection for at, objection in objections.items() if at in verdict.upheld]
