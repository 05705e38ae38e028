"""From written drafts to the one that is shown: verify, choose, review and revise."""

import asyncio
from collections.abc import Awaitable

from pipeline.checks.review import ABSENT, FACT_REVIEW, RUBRICS, Opinions, assemble, review
from pipeline.checks.verify import Verified, verify
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Finding
from pipeline.flow.debate import DEBATE, OBJECTION, debate
from pipeline.flow.pick import assess, pick, runners_up
from pipeline.job import Job, started
from pipeline.models.base import ModelError
from pipeline.request import Request
from pipeline.work import MAX_REVISIONS, Checked, Plan
from pipeline.write.repair import repairable, revise, taken_out


async def best_of(
    job: Job, request: Request, plan: Plan, writing: list[asyncio.Task[Draft]]
) -> Checked:
    """Variants that arrive while the winner is under review are kept for the author to see."""
    async with started(assess(job, request, plan, task) for task in writing) as field:
        winner = await pick(job, request, plan, field)
        checked = await settle(job, request, plan, winner.verified)
        return checked.but(variants=runners_up(field, winner))


async def examine(
    job: Job,
    request: Request,
    plan: Plan,
    draft: Draft,
    waived: tuple[int, ...] = (),
    *,
    plain: bool = False,
) -> Checked:
    """Every check, and no change to the text."""
    verified = await verify(job, request, plan, draft, plain=plain)
    return await review(job, request, plan, verified, waived)


async def settle(job: Job, request: Request, plan: Plan, verified: Verified) -> Checked:
    """Reviews a draft and repairs it while that helps. What stays open is the author's to see."""
    if job.models is None:
        return await review(job, request, plan, verified, ())
    # The repair of what code is sure of starts at once, and is used if the reviewers add nothing.
    sure = assemble(job, plan, verified, Opinions(cleared=verified.facts.findings), ())
    async with started([revise(job, request, plan, sure)] if repairable(sure) else []) as early:
        checked = await review(job, request, plan, verified, ())
        begun = early[0] if early and repairable(checked) == repairable(sure) else None
        checked = await _repair(job, request, plan, checked, begun)
    if job.settings.draftgate_debate and not checked.blocked:
        argued = await debate(job, request, plan, checked)
        has_lost = argued.findings != checked.findings
        return await _repair(job, request, plan, argued) if has_lost else argued
    return checked


async def recheck(
    job: Job, request: Request, plan: Plan, shown: Checked, open_findings: tuple[Finding, ...]
) -> Checked:
    """The same text under a changed request. What the reviewers said of that text still holds."""
    verified = await verify(job, request, plan, shown.draft, plain=not shown.writer)
    rubrics = (rubric.name for rubric in job.style.rubrics_for(plan.message_type))
    reviewers = {FACT_REVIEW, ABSENT, OBJECTION, *rubrics}
    reviewed = tuple(finding for finding in open_findings if finding.kind in reviewers)
    disputed = any(finding.about == "fact" and finding.blocks for finding in reviewed)
    doubted = {(finding.sentence, finding.span) for finding in open_findings if finding.doubt}
    opinions = Opinions(
        cleared=tuple(
            finding
            for finding in verified.facts.findings
            if finding.doubt and (finding.sentence, finding.span) not in doubted
        ),
        findings=reviewed,
        checks=tuple(
            check
            for check in shown.checks
            if check.name in (FACT_REVIEW, RUBRICS, DEBATE)
            and (check.state != "failed" or disputed)
        ),
    )
    checked = assemble(job, plan, verified, opinions, shown.waived)
    return checked.but(writer=shown.writer, variants=shown.variants)


async def _repair(
    job: Job, request: Request, plan: Plan, checked: Checked, begun: Awaitable[Draft] | None = None
) -> Checked:
    while checked.revisions < MAX_REVISIONS and (findings := repairable(checked)):
        try:
            draft, begun = await (begun or revise(job, request, plan, checked)), None
        except ModelError:
            break
        if draft == checked.draft or not draft.sentences:
            break
        revised = _still_disputed(checked, await examine(job, request, plan, draft))
        if revised.blocked and not checked.blocked:
            break
        changes = (*checked.changes, *taken_out(findings, checked.draft, draft))
        checked = revised.but(changes=changes, revisions=checked.revisions + 1)
    return checked


def _still_disputed(before: Checked, after: Checked) -> Checked:
    """A sentence that the fact reviewer faulted does not pass by being asked about again."""
    places = {sentence.text: at for at, sentence in enumerate(after.draft.sentences)}
    faulted = {finding.sentence for finding in after.findings if finding.blocks}
    kept = tuple(
        finding.but(sentence=at)
        for finding in before.findings
        if finding.kind == FACT_REVIEW and finding.blocks
        if finding.sentence not in (None, SUBJECT)
        if (at := places.get(before.draft.sentences[finding.sentence or 0].text)) is not None
        if at not in faulted
    )
    if not kept:
        return after
    verdict = next(check for check in before.checks if check.name == FACT_REVIEW)
    checks = (verdict if check.name == FACT_REVIEW else check for check in after.checks)
    return after.but(findings=(*kept, *after.findings), checks=tuple(checks))
