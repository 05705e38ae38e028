"""From written drafts to the one that is shown: verify, review and repair."""

import asyncio
from collections.abc import Sequence

from pipeline.checks.review import (
    ABSENT,
    FACT_REVIEW,
    RUBRICS,
    Opinions,
    review_facts,
    review_rubric,
    unchecked,
)
from pipeline.checks.rulings import turned_down
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Finding
from pipeline.flow.debate import DEBATE, OBJECTION, debate
from pipeline.flow.pick import Candidate, assess, runners_up, shortlist
from pipeline.flow.verify import Verified, assemble, verify
from pipeline.job import Job, started
from pipeline.models.base import ModelError
from pipeline.notes.view import request_view
from pipeline.request import Request
from pipeline.work import MAX_REVISIONS, Checked, Plan
from pipeline.write.repair import repair, repairable, taken_out
from pipeline.write.writer import Letter, writer_view


async def best_of(
    job: Job,
    request: Request,
    plan: Plan,
    writing: list[asyncio.Task[Letter]],
    earlier: Draft | None,
) -> Checked:
    async with started(assess(job, request, plan, task, earlier) for task in writing) as field:
        finalists: list[Candidate] = await shortlist(job, request, plan, field)
        chosen, checked = await settle(job, request, plan, [each.verified for each in finalists])
        return checked.but(variants=runners_up(field, finalists[chosen]))


async def settle(
    job: Job,
    request: Request,
    plan: Plan,
    finalists: Sequence[Verified],
    shown: Checked | None = None,
) -> tuple[int, Checked]:
    """Reviews and repairs while that helps. What stays open is the author's to see."""
    chosen, first = 0, finalists[0]
    checked = assemble(job, plan, first, Opinions(cleared=tuple(first.doubts)))
    # What code is sure of is repaired first, since a review of that text would be wasted.
    if not first.faults or not (repaired := await _repaired(job, request, plan, checked, shown)):
        chosen, checked = await _review(job, request, plan, finalists, shown)
        repaired = None if first.faults else checked
    checked = await _repair(job, request, plan, repaired) if repaired else checked
    if job.settings.draftgate_debate and not checked.blocked:
        argued = await debate(job, request, plan, checked)
        has_lost = argued.findings != checked.findings
        return chosen, await _repair(job, request, plan, argued) if has_lost else argued
    return chosen, checked


async def examine(
    job: Job,
    request: Request,
    plan: Plan,
    draft: Draft,
    shown: Checked | None = None,
    waived: tuple[int, ...] = (),
) -> Checked:
    """Every check, and no change to the text. `shown` is the version that it was made from."""
    plain = not (shown.writer if shown else job.writer)
    verified = await verify(job, request, plan, draft, plain=plain)
    if job.models is None:
        unread = unchecked(job.style.rubrics_for(plan.message_type), "it takes a language model")
        return assemble(job, plan, verified, _still_cleared(verified, shown) + unread, waived)
    return (await _review(job, request, plan, [verified], shown, waived))[1]


async def recheck(
    job: Job, request: Request, plan: Plan, shown: Checked, open_findings: tuple[Finding, ...]
) -> Checked:
    """The same words under a changed request. What the reviewers said of them still holds."""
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
        background=shown.background,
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


async def _review(
    job: Job,
    request: Request,
    plan: Plan,
    finalists: Sequence[Verified],
    shown: Checked | None,
    waived: tuple[int, ...] = (),
) -> tuple[int, Checked]:
    """A team's rubrics are checked on each finalist meanwhile, so they add nothing to the wait."""
    if finalists[0].leaks:  # a reviewer's words reach the writer, so it is not shown a leak
        return 0, assemble(job, plan, finalists[0], Opinions(), waived)
    known = [_still_cleared(each, shown) + _not_chosen(each, request) for each in finalists]
    entries = [
        (each.draft, [doubt for doubt in each.doubts if doubt not in earlier.cleared])
        for each, earlier in zip(finalists, known, strict=True)
    ]
    view, rubrics = request_view(request, job.author), job.style.rubrics_for(plan.message_type)
    checking = (
        review_rubric(job.caller, view, each.draft, r) for each in finalists for r in rubrics
    )
    async with started(checking) as checkers:
        chosen, opinions = await review_facts(
            job.caller, writer_view(job, request, plan), request, entries
        )
        for checker in checkers[chosen * len(rubrics) :][: len(rubrics)]:
            opinions += await checker
    return chosen, assemble(job, plan, finalists[chosen], known[chosen] + opinions, waived)


def _still_cleared(verified: Verified, shown: Checked | None) -> Opinions:
    """Doubts about sentences that a review has passed. The reviewer still reads all of them."""
    if shown is None or not any(
        c.name == FACT_REVIEW and c.state != "not_run" for c in shown.checks
    ):
        return Opinions()
    faulted = {finding.sentence for finding in shown.findings}
    passed = {s.text for at, s in enumerate(shown.draft.sentences) if at not in faulted}
    texts = dict(enumerate(sentence.text for sentence in verified.draft.sentences))
    cleared = [
        f for f in verified.doubts if f.sentence is not None and texts.get(f.sentence) in passed
    ]
    needless = [f for f in verified.doubts if f.sentence is None and f.span in shown.background]
    return Opinions((*cleared, *needless), tuple(finding.span for finding in needless))


def _not_chosen(verified: Verified, request: Request) -> Opinions:
    """So that no repair brings back what the author decided against."""
    doubts = tuple(turned_down(verified.doubts, request))
    return Opinions(doubts, tuple(doubt.span for doubt in doubts))


async def _repair(job: Job, request: Request, plan: Plan, checked: Checked) -> Checked:
    while checked.revisions < MAX_REVISIONS and repairable(checked):
        repaired = await _repaired(job, request, plan, checked, checked)
        if repaired is None or (repaired.blocked and not checked.blocked):
            break
        checked = repaired
    return checked


async def _repaired(
    job: Job, request: Request, plan: Plan, checked: Checked, reviewed: Checked | None
) -> Checked | None:
    """One round, checked again. None where the writer gave nothing new."""
    try:
        draft = await repair(job, request, plan, checked)
    except ModelError:
        return None
    if draft == checked.draft or not draft.sentences:
        return None
    after = _still_disputed(checked, await examine(job, request, plan, draft, reviewed))
    changes = (*checked.changes, *taken_out(repairable(checked), checked.draft, draft))
    return after.but(changes=changes, revisions=checked.revisions + 1)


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
