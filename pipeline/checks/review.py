"""Review: the fact reviewer and one narrow checker for each rubric, all at once."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from pipeline.checks.facts import overrule
from pipeline.checks.verify import Verified, defer_to_author, is_leak
from pipeline.draft import Draft
from pipeline.findings import Check, FactReport, Finding
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.notes.quotes import contains
from pipeline.notes.view import index_of, number, numbered, request_view, screened
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.text.plural import count
from pipeline.work import Checked, Plan

PASS = "PASS"
FACT_REVIEW = "fact_review"
RUBRICS = "rubrics"
ABSENT = "missing_point"
_MOST_PROBLEMS = 20


class Problem(BaseModel):
    sentence: int | None = Field(description="Its number; null for something that is absent.")
    words: str = Field(description="The offending words, or those of the absent note, exactly.")
    reason: str = Field(description="One plain sentence for the author.")


class Review(BaseModel):
    verdict: str = Field(description="Exactly PASS or FAIL.")
    problems: list[Problem] = Field(description="Empty with PASS.")

    @property
    def passed(self) -> bool:
        return self.verdict == PASS and not self.problems


class FactReview(Review):
    pass


class RubricReview(Review):
    pass


@dataclass(frozen=True)
class Opinions:
    """What the reviewers said of one text."""

    cleared: tuple[Finding, ...] = ()  # the local models' doubts that were overruled
    findings: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()


async def review(
    job: Job, request: Request, plan: Plan, verified: Verified, waived: tuple[int, ...]
) -> Checked:
    if job.models is None:
        return assemble(job, plan, verified, Opinions(), waived)
    given = request_view(request, job.author) | {"sentences": shown(verified, request)}
    facts, rubrics = await asyncio.gather(
        review_facts(job, given | {"must_cover": True}, request, verified.draft, verified.facts),
        _review_rubrics(job, given, plan, verified.draft),
    )
    opinions = Opinions(
        facts.cleared, (*facts.findings, *rubrics.findings), (*facts.checks, *rubrics.checks)
    )
    return assemble(job, plan, verified, opinions, waived)


def assemble(
    job: Job, plan: Plan, verified: Verified, opinions: Opinions, waived: tuple[int, ...]
) -> Checked:
    facts = overrule(verified.facts, opinions.cleared)
    found = dict.fromkeys((*facts.findings, *verified.findings, *opinions.findings))
    findings = [defer_to_author(finding, verified.draft, waived) for finding in found]
    breaches = sum(finding.about == "style" for finding in findings)
    style = Check(
        name="style",
        state="failed" if breaches else "passed",
        label=f"House style: {count(breaches, 'point')}" if breaches else "House style",
    )
    return Checked(
        draft=verified.draft,
        findings=tuple(sorted(findings, key=lambda finding: not finding.blocks)),
        checks=(*facts.checks, style, *opinions.checks),
        checklist=verified.checklist,
        writer=job.writer,
        remarks=tuple(f"Your notes do not answer their question: “{q}”" for q in plan.unanswered),
        waived=waived,
    )


def shown(verified: Verified, request: Request) -> dict[int, str]:
    """A reviewer's words reach the reviser, so a reviewer is not shown a leak either."""
    leaks = {f.sentence for f in verified.facts.findings if is_leak(f)}
    sentences = numbered(verified.draft).items()
    return {at: screened(text, request) for at, text in sentences if index_of(at) not in leaks}


async def review_facts(
    job: Job, given: dict[str, Any], request: Request, draft: Draft, local: FactReport
) -> Opinions:
    """It may clear a doubt of the local models. It has no say on their other findings."""
    doubts = [finding for finding in local.findings if finding.doubt and not is_leak(finding)]
    given = given | {"doubts": [problem_view(doubt) for doubt in doubts]}
    try:
        reply = await job.ask(
            "review", "checker", load_prompt(FACT_REVIEW), given, FactReview, _decision
        )
    except ModelError:
        label = "Second opinion not run: the model gave no answer"
        return Opinions(checks=(Check(name=FACT_REVIEW, state="not_run", label=label),))
    if reply.passed:
        passed = Check(name=FACT_REVIEW, state="passed", label="Second opinion")
        return Opinions(tuple(doubts), checks=(passed,))
    findings = [
        _as_fact(finding, request)
        for finding in _findings(reply, draft, FACT_REVIEW, "fact", "The fact reviewer")
    ]
    # Its own wording replaces a doubt that it upholds. A muddled reply clears nothing.
    is_clear = reply.verdict == "FAIL" and all(finding.span for finding in findings)
    certain = {_place(f) for f in local.findings if f.blocks and not f.doubt} - {()}
    return Opinions(
        cleared=tuple(doubts) if is_clear else (),
        findings=tuple(finding for finding in findings if _place(finding) not in certain),
        checks=(Check(name=FACT_REVIEW, state="failed", label="Second opinion: not passed"),),
    )


def problem_view(finding: Finding) -> dict[str, Any]:
    at = None if finding.sentence is None else number(finding.sentence)
    return {"sentence": at, "words": finding.span, "reason": finding.reason}


def locate(problem: Problem, draft: Draft) -> tuple[int | None, str]:
    """A model miscounts more often than it misquotes, so its words outrank its number."""
    sentences = numbered(draft)
    quoted = [at for at, text in sentences.items() if contains(text, problem.words)]
    if problem.sentence is not None and quoted:
        return index_of(
            problem.sentence if problem.sentence in quoted else quoted[0]
        ), problem.words
    if problem.sentence in sentences:
        return index_of(problem.sentence), sentences[problem.sentence]
    return None, problem.words


async def _review_rubrics(job: Job, given: dict[str, Any], plan: Plan, draft: Draft) -> Opinions:
    async def check(name: str, text: str, required: bool) -> list[Finding] | None:
        try:
            asked = given | {"rubric": text}
            reply = await job.ask(
                "review", "checker", load_prompt("rubric"), asked, RubricReview, _decision
            )
        except ModelError:
            return None
        found = _findings(reply, draft, name, "style", f"The check of “{name.replace('_', ' ')}”")
        return [finding.but(blocks=required) for finding in found]

    rubrics = job.style.rubrics_for(plan.message_type)
    results = await asyncio.gather(*(check(r.name, r.text, r.required) for r in rubrics))
    label = f"{count(results.count(None), 'style rubric')} not checked: the model gave no answer"
    return Opinions(
        findings=tuple(finding for found in results for finding in found or ()),
        checks=(Check(name=RUBRICS, state="not_run", label=label),) if None in results else (),
    )


def _findings(
    reply: Review, draft: Draft, kind: str, about: Literal["fact", "style"], who: str
) -> list[Finding]:
    if reply.passed:
        return []
    unexplained = f"{who} did not pass this draft, and gave no reason."
    findings = []
    for problem in reply.problems[:_MOST_PROBLEMS] or [Problem(sentence=None, words="", reason="")]:
        sentence, span = locate(problem, draft)
        reason = problem.reason.strip() or unexplained
        findings.append(
            Finding(kind=kind, about=about, span=span, reason=reason, sentence=sentence)
        )
    return findings


def _place(finding: Finding) -> int | tuple[int, ...]:
    """Its sentence or, for something absent, its notes."""
    return finding.note_ids if finding.sentence is None else finding.sentence


def _as_fact(finding: Finding, request: Request) -> Finding:
    """Ties a report of something absent to its note, so that the author can leave it out."""
    absent = [note.id for note in request.notes if contains(note.text, finding.span)]
    if finding.sentence is None and absent:
        return finding.but(kind=ABSENT, note_ids=tuple(absent[:1]))
    return finding


def _decision(reply: Review) -> str:
    return "Passed." if reply.passed else f"Not passed: {count(len(reply.problems), 'problem')}."
