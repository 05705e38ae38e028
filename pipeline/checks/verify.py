"""Verify: every check that code and the local models can make, on exactly this text."""

import asyncio
from dataclasses import dataclass

from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Check, FactReport, Finding
from pipeline.job import Job
from pipeline.notes.lexicon import content_words
from pipeline.request import Request
from pipeline.style.readiness import check_readiness
from pipeline.style.rules import check_style
from pipeline.text.plural import count
from pipeline.work import Plan


@dataclass(frozen=True)
class Verified:
    draft: Draft
    facts: FactReport
    findings: tuple[Finding, ...]  # of style and readiness
    checklist: tuple[Check, ...]


async def verify(
    job: Job, request: Request, plan: Plan, draft: Draft, *, plain: bool = False
) -> Verified:
    """`plain` says that the plain composer wrote it."""
    with job.tracer.span("verify", draft) as span:
        verified = await asyncio.to_thread(_verify, job, request, plan, draft, plain)
        findings = (*verified.facts.findings, *verified.findings)
        span.output = {"findings": findings, "checks": verified.facts.checks}
        span.decision = f"Found {count(len(findings), 'problem')}."
    return verified


def _verify(job: Job, request: Request, plan: Plan, draft: Draft, plain: bool) -> Verified:
    # The plain composer's sentences are the notes, so only an edit can change their meaning.
    edited = any(sentence.own for sentence in draft.sentences)
    facts = job.checker.verify(draft, request, job.author, meaning=edited or not plain)
    findings = [_certain_if_uncited(finding, draft) for finding in facts.findings]
    if plain:
        findings = [finding.but(blocks=False) if finding.doubt else finding for finding in findings]
    facts = facts.but(findings=tuple(findings))
    style = check_style(draft, request, job.style, plan.message_type)
    checklist, unready = check_readiness(draft, request, job.author, job.style, plan.message_type)
    return Verified(_with_sources(draft, facts), facts, (*style, *unready), tuple(checklist))


def _certain_if_uncited(finding: Finding, draft: Draft) -> Finding:
    """Where the writer's own citations agree that a note is missing, no reviewer can clear it."""
    if finding.kind != "missing_note":
        return finding
    cited = {id_ for sentence in draft.sentences for id_ in sentence.cites}
    # A writer that cites nothing says nothing either way, so the note's words have to do.
    unsaid = not cited and content_words(finding.span).isdisjoint(content_words(draft.body))
    uncited = cited and cited.isdisjoint(finding.note_ids)
    return finding.but(doubt=False) if uncited or unsaid else finding


def _with_sources(draft: Draft, facts: FactReport) -> Draft:
    """A writer's citation is a claim. Where the check found the real sources, they replace it."""
    sources = dict(enumerate(facts.sources))
    sentences = (s.but(cites=sources.get(at) or s.cites) for at, s in enumerate(draft.sentences))
    return draft.but(sentences=tuple(sentences))


def is_own(finding: Finding, draft: Draft) -> bool:
    if finding.sentence == SUBJECT:
        return draft.own_subject
    return finding.sentence is not None and draft.sentences[finding.sentence].own


def is_leak(finding: Finding) -> bool:
    return finding.kind == "leak"


def defer_to_author(finding: Finding, draft: Draft, waived: tuple[int, ...]) -> Finding:
    """What the author typed or took out is pointed at, never overruled. Required rules hold."""
    if finding.about == "style":
        return finding
    if finding.kind.startswith("missing") and finding.note_ids:
        theirs = {*waived, *(id_ for s in draft.sentences if s.own for id_ in s.cites)}
        excused = set(finding.note_ids) <= theirs
    else:
        is_theirs = all(s.own or s.role != "body" for s in draft.sentences)
        excused = bool(waived) and finding.sentence is None and (is_theirs or bool(finding.span))
    return finding.but(blocks=False) if excused or is_own(finding, draft) else finding
