"""Choose: the best variant by weighted score, or by a judge, without waiting on a straggler."""

import asyncio
import time
from dataclasses import dataclass

from pydantic import BaseModel, Field

from pipeline.checks.verify import Verified, is_leak, verify
from pipeline.draft import Draft
from pipeline.findings import Finding
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.style.scores import score_variant
from pipeline.text.plural import count
from pipeline.work import Plan, Variant
from pipeline.write.writer import writer_view

# Once a variant is good enough, the rest get this share of the time so far to catch up.
_GRACE = 0.05
_LEAST_GRACE_SECONDS = 0.1


class Choice(BaseModel):
    best: int = Field(description="The number of the best draft.")
    reason: str = Field(description="One short sentence.")


@dataclass(frozen=True)
class Candidate:
    verified: Verified
    variant: Variant

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.verified.facts.findings, *self.verified.findings)

    @property
    def good_enough(self) -> bool:
        return not any(finding.blocks or finding.about == "style" for finding in self.findings)

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """A doubt may yet be cleared, so it counts for less than a certain fault."""
        at_fault = any(finding.blocks and not finding.doubt for finding in self.findings)
        return self.variant.passed, not at_fault, self.variant.score


async def assess(job: Job, request: Request, plan: Plan, writing: asyncio.Task[Draft]) -> Candidate:
    verified = await verify(job, request, plan, await writing)
    draft, facts, checklist = verified.draft, verified.facts, verified.checklist
    variant = score_variant(draft, facts, checklist, request, plan, job.weights, verified.findings)
    return Candidate(verified, variant)


async def pick(
    job: Job, request: Request, plan: Plan, field: list[asyncio.Task[Candidate]]
) -> Candidate:
    if job.settings.draftgate_judge:
        await asyncio.wait(field)
    else:
        await _until_good_enough(job, field)
    candidates = sorted(arrived(field), key=lambda candidate: candidate.rank, reverse=True)
    if not candidates:
        return await field[0]  # raises what stopped it
    with job.tracer.span("choose", [candidate.variant for candidate in candidates]) as span:
        passed = [candidate for candidate in candidates if candidate.variant.passed]
        span.output = candidates[0].variant
        span.decision = (
            f"Ranked {count(len(candidates), 'variant')}, of which {len(passed)} passed; "
            f"the best scored {candidates[0].variant.score:.2f}."
        )
    if job.settings.draftgate_judge and len(passed) > 1:
        return await _judge(job, request, plan, passed)
    return candidates[0]


def arrived(field: list[asyncio.Task[Candidate]]) -> list[Candidate]:
    """The distinct variants so far. One that the model failed to write is simply absent."""
    done = (t for t in field if t.done() and not isinstance(t.exception(), ModelError))
    return list({task.result().variant.draft.text: task.result() for task in done}.values())


def runners_up(field: list[asyncio.Task[Candidate]], winner: Candidate) -> tuple[Variant, ...]:
    others = (
        candidate.variant
        for candidate in sorted(arrived(field), key=lambda other: other.rank, reverse=True)
        if not any(map(is_leak, candidate.findings))
    )
    return tuple(other for other in others if other.draft.text != winner.variant.draft.text)


async def _until_good_enough(job: Job, field: list[asyncio.Task[Candidate]]) -> None:
    pending = set(field)
    while pending and not any(candidate.good_enough for candidate in arrived(field)):
        _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
    if pending:
        grace = _GRACE * (time.perf_counter() - job.tracer.origin)
        await asyncio.wait(pending, timeout=max(grace, _LEAST_GRACE_SECONDS))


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
        choice = await job.ask("choose", "judge", load_prompt("judge"), given, Choice, decision)
    except ModelError:
        return passed[0]
    return by_number.get(choice.best, passed[0])
