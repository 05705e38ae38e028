"""The shortlist: the variants that the reviewer chooses among, without waiting on a straggler."""

import asyncio
import time
from dataclasses import dataclass

from pydantic import BaseModel, Field

from pipeline.draft import Draft
from pipeline.flow.verify import Verified, verify
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.style.scores import score_variant
from pipeline.text.plural import count
from pipeline.work import Plan, Variant
from pipeline.write.writer import Letter, as_draft, writer_view

# Once one variant is in, the rest get this share of the time so far to catch up.
_GRACE = 0.5
_LEAST_GRACE_SECONDS = 2


class Choice(BaseModel):
    best: int = Field(description="The number of the best draft.")
    reason: str = Field(description="One short sentence.")


@dataclass(frozen=True)
class Candidate:
    verified: Verified
    variant: Variant

    @property
    def rank(self) -> tuple[bool, int, float]:
        """A doubt may yet be cleared, so only a certain fault counts before the score."""
        return not self.verified.leaks, -len(self.verified.faults), self.variant.score

    @property
    def is_in_style(self) -> bool:
        """Any other would have to be repaired and reviewed again."""
        return all(finding.about != "style" for finding in self.verified.findings)


async def assess(
    job: Job, request: Request, plan: Plan, writing: asyncio.Task[Letter], earlier: Draft | None
) -> Candidate:
    draft = as_draft(job, await writing, request, plan, earlier)
    verified = await verify(job, request, plan, draft)
    draft, facts, checklist = verified.draft, verified.facts, verified.checklist
    variant = score_variant(draft, facts, checklist, request, job.weights, verified.findings)
    return Candidate(verified, variant.but(passed=not verified.faults))


async def shortlist(
    job: Job, request: Request, plan: Plan, field: list[asyncio.Task[Candidate]]
) -> list[Candidate]:
    """Those that need no repair, or else have no certain fault, or else the least faulty one."""
    pending = set(field)
    while pending and all(candidate.verified.faults for candidate in _arrived(field)):
        _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
    if pending:
        grace = _GRACE * (time.perf_counter() - job.tracer.origin)
        await asyncio.wait(pending, timeout=max(grace, _LEAST_GRACE_SECONDS))
    candidates = sorted(_arrived(field), key=lambda candidate: candidate.rank, reverse=True)
    if not candidates:
        return [await field[0]]  # raises what stopped it
    with job.tracer.span("choose", [candidate.variant for candidate in candidates]) as span:
        passed = [candidate for candidate in candidates if candidate.variant.passed]
        span.output = candidates[0].variant
        span.decision = f"{len(passed)} of {count(len(candidates), 'variant')} passed the checks."
    passed = [candidate for candidate in passed if candidate.is_in_style] or passed
    if job.settings.draftgate_judge and len(passed) > 1:
        return [await _judge(job, request, plan, passed)]
    return passed or candidates[:1]


def runners_up(field: list[asyncio.Task[Candidate]], winner: Candidate) -> tuple[Variant, ...]:
    ranked = sorted(_arrived(field), key=lambda other: other.rank, reverse=True)
    others = (candidate.variant for candidate in ranked if not candidate.verified.leaks)
    return tuple(other for other in others if other.draft.text != winner.variant.draft.text)


def _arrived(field: list[asyncio.Task[Candidate]]) -> list[Candidate]:
    """The distinct variants so far. One that the model failed to write is simply absent."""
    done = (t for t in field if t.done() and not isinstance(t.exception(), ModelError))
    return list({task.result().variant.draft.text: task.result() for task in done}.values())


async def _judge(job: Job, request: Request, plan: Plan, passed: list[Candidate]) -> Candidate:
    """Where the judge gives no usable answer, the score decides, and the trace says so."""
    by_number = dict(enumerate(passed, 1))
    drafts = {
        at: {"subject": candidate.variant.draft.subject, "body": candidate.variant.draft.body}
        for at, candidate in by_number.items()
    }

    def decision(choice: Choice) -> str:
        if choice.best in by_number:
            return f"Chose variant {choice.best}: {choice.reason}"
        return "Named no variant, so the score decides."

    given = writer_view(job, request, plan) | {"drafts": drafts}
    try:
        choice = await job.caller.ask(
            "choose", "judge", load_prompt("judge"), given, Choice, decision
        )
    except ModelError:
        return passed[0]
    return by_number.get(choice.best, passed[0])
