"""Brings a draft in line with the house style and the author's profile as they are now."""

import asyncio

from pipeline.checks.review import Opinions, review_rubric
from pipeline.draft import Draft
from pipeline.flow.checking import recheck
from pipeline.flow.drafting import drafted
from pipeline.flow.revising import unchanged
from pipeline.flow.verify import style_check
from pipeline.job import Job
from pipeline.notes.recipients import with_defaults
from pipeline.notes.view import request_view
from pipeline.request import Request
from pipeline.style.finish import signed_again, with_footer
from pipeline.work import Checked, Plan, Turn, Work


async def update(job: Job, work: Work, shown: Checked) -> Turn:
    request, plan = with_defaults(work.request, job.author), work.plan
    draft = signed_again(shown.draft, request, job.author)
    draft = with_footer(draft, request, job.style, plan.message_type)
    checked = await recheck(job, request, plan, shown.but(draft=draft), shown.findings)
    # The facts are as they were checked and approved; only the rules can have changed.
    facts = [each for each in shown.findings if each.about != "style"]
    ruled = await _required_rubrics(job, request, plan, draft)
    style = [*(each for each in checked.findings if each.about == "style"), *ruled.findings]
    is_same = (draft.text, request.recipients) == (shown.draft.text, work.request.recipients)
    if is_same and not ruled.checks and {f for f in style if f.blocks} <= set(shown.findings):
        return unchanged("")
    checks = (
        *(c for c in shown.checks if c.name != "style" and c not in ruled.checks),
        style_check(style),
        *ruled.checks,
    )
    variants = shown.variants if draft == shown.draft else ()
    renewed = shown.but(draft=draft, findings=(*style, *facts), checks=checks, variants=variants)
    return drafted(work.but(request=request), renewed)


async def _required_rubrics(job: Job, request: Request, plan: Plan, draft: Draft) -> Opinions:
    """One may be new, or reworded. The others could not stop a send."""
    if job.models is None:
        return Opinions()
    view = request_view(request, job.author)
    required = (each for each in job.style.rubrics_for(plan.message_type) if each.required)
    rulings = (review_rubric(job.caller, view, draft, each) for each in required)
    return sum(await asyncio.gather(*rulings), Opinions())
