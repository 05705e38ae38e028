"""Verify: every check that code and the local models can make, on exactly this text."""

import asyncio
from dataclasses import dataclass

from pipeline.checks.facts import overrule
from pipeline.checks.outcomes import beside_review
from pipeline.checks.recalled import with_receipts
from pipeline.checks.review import Opinions
from pipeline.checks.template import BAD_FIELD, check_template
from pipeline.draft import Draft, Sentence
from pipeline.findings import Check, FactReport, Finding
from pipeline.job import Job
from pipeline.request import Request
from pipeline.style.readiness import check_readiness
from pipeline.style.rules import check_style
from pipeline.text.plural import count
from pipeline.work import Checked, Plan


@dataclass(frozen=True)
class Verified:
    draft: Draft
    facts: FactReport
    findings: tuple[Finding, ...]  # of style and readiness
    checklist: tuple[Check, ...]

    @property
    def doubts(self) -> list[Finding]:
        """What the reviewer may rule on. What holds nothing up needs no ruling."""
        return [each for each in self.facts.findings if each.doubt and each.blocks]

    @property
    def faults(self) -> list[Finding]:
        """What holds the draft up whatever the reviewer says."""
        return [f for f in (*self.facts.findings, *self.findings) if f.blocks and not f.doubt]

    @property
    def leaks(self) -> bool:
        return any(each.kind == "leak" and each.blocks for each in self.facts.findings)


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


def assemble(
    job: Job, plan: Plan, verified: Verified, opinions: Opinions, waived: tuple[int, ...] = ()
) -> Checked:
    facts = overrule(verified.facts, opinions.cleared, opinions.findings)
    # Where code and the reviewer fault one sentence, the author reads it once.
    certain = {f.sentence for f in facts.findings if f.blocks and not f.doubt} - {None}
    reviewed = [f for f in opinions.findings if f.about != "fact" or f.sentence not in certain]
    upheld = {_place(f) for f in reviewed if f.about == "fact"} - {()}
    local = (f for f in facts.findings if not (f.doubt and _place(f) in upheld))
    found = dict.fromkeys((*local, *verified.findings, *reviewed))
    findings = [defer_to_author(finding, verified.draft, waived) for finding in found]
    local_checks = (_qualified(check, opinions) for check in facts.checks)
    checks = (*local_checks, style_check(findings), *opinions.checks)
    return Checked(
        draft=_with_rulings(verified.draft, opinions),
        findings=tuple(sorted(findings, key=lambda finding: not finding.blocks)),
        checks=beside_review(checks),
        checklist=verified.checklist,
        writer=job.writer,
        remarks=tuple(f"Your notes do not answer their question: “{q}”" for q in plan.unanswered),
        worked_out=facts.worked_out,
        assumed=facts.assumed,
        background=tuple(dict.fromkeys(opinions.background)),
        waived=waived,
    )


def style_check(findings: list[Finding]) -> Check:
    breaches = sum(finding.about == "style" for finding in findings)
    return Check(
        name="style",
        state="failed" if breaches else "passed",
        label=f"House style: {count(breaches, 'point')}" if breaches else "House style",
    )


def defer_to_author(finding: Finding, draft: Draft, waived: tuple[int, ...]) -> Finding:
    """What the author typed or took out is pointed at, never overruled. Required rules hold."""
    if finding.about == "style" or finding.kind == BAD_FIELD:
        return finding
    if finding.kind.startswith("missing") and finding.note_ids:
        typed_over = (id_ for s in draft.sentences if s.own for id_ in s.stands_for)
        excused = set(finding.note_ids) <= {*waived, *typed_over}
    else:
        is_theirs = all(s.own or s.role != "body" for s in draft.sentences)
        excused = bool(waived) and finding.sentence is None and (is_theirs or bool(finding.span))
    return finding.but(blocks=False) if excused or draft.is_own(finding.sentence) else finding


def _with_rulings(draft: Draft, opinions: Opinions) -> Draft:
    """Where code could not find a sentence's note, the reviewer's quote may have shown it."""

    def cited(place: int, sentence: Sentence) -> Sentence:
        ids = {id_ for at, id_ in opinions.receipts if at == place and not sentence.own}
        return sentence.but(cites=tuple(sorted({*ids, *sentence.cites}))) if ids else sentence

    return draft.but(sentences=tuple(cited(at, s) for at, s in enumerate(draft.sentences)))


def _qualified(check: Check, opinions: Opinions) -> Check:
    is_partial = opinions.background and (check.name, check.state) == ("coverage", "passed")
    return check.but(label="Every note is in, or taken as background") if is_partial else check


def _place(finding: Finding) -> int | tuple[int, ...]:
    """Its sentence or, for something absent, its notes."""
    return finding.note_ids if finding.sentence is None else finding.sentence


def _verify(job: Job, request: Request, plan: Plan, draft: Draft, plain: bool) -> Verified:
    # The plain composer's sentences are the notes, so only an edit can change their meaning.
    edited = any(sentence.own for sentence in draft.sentences)
    draft = with_receipts(draft, request, job.author)
    facts = job.checker.verify(draft, request, job.author, meaning=edited or not plain)
    if plain:
        findings = (f.but(blocks=False) if f.doubt else f for f in facts.findings)
        facts = facts.but(findings=tuple(findings))
    sources = dict(enumerate(facts.sources))
    recalled = {note.id for note in request.notes if note.is_recalled}
    sentences = (_cited(s, sources.get(at, ()), recalled) for at, s in enumerate(draft.sentences))
    draft = draft.but(sentences=tuple(sentences))
    style = check_style(draft, request, job.style, plan.message_type)
    checklist, unready = check_readiness(draft, request, job.author, job.style, plan.message_type)
    unready += check_template(draft, request, job.author)
    return Verified(draft, facts, (*style, *unready), checklist)


def _cited(sentence: Sentence, found: tuple[int, ...], recalled: set[int]) -> Sentence:
    """A writer's citation is a claim. Where the check found other sources, they replace it."""
    if sentence.own or not found or set(found) & set(sentence.cites):
        return sentence
    return sentence.but(cites=(*found, *sorted(recalled.intersection(sentence.cites))))
