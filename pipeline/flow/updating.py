"""Brings a draft in line with the house style and the author's profile as they are now."""

from pipeline.flow.checking import recheck
from pipeline.flow.drafting import drafted
from pipeline.flow.revising import unchanged
from pipeline.job import Job
from pipeline.notes.recipients import with_defaults
from pipeline.style.finish import signed_again, with_footer
from pipeline.work import Checked, Turn, Work


async def update(job: Job, work: Work, shown: Checked) -> Turn:
    request, plan = with_defaults(work.request, job.author), work.plan
    draft = signed_again(shown.draft, request, job.author)
    draft = with_footer(draft, request, job.style, plan.message_type)
    checked = await recheck(job, request, plan, shown.but(draft=draft), shown.findings)
    # The facts are as they were checked and approved; only the rules can have changed.
    facts = [each for each in shown.findings if each.about != "style"]
    style = [each for each in checked.findings if each.about == "style"]
    is_same = (draft.text, request.recipients) == (shown.draft.text, work.request.recipients)
    if is_same and {f for f in style if f.blocks} <= set(shown.findings):
        return unchanged("")
    checks = (
        *(c for c in shown.checks if c.name != "style"),
        *(c for c in checked.checks if c.name == "style"),
    )
    variants = shown.variants if draft == shown.draft else ()
    renewed = shown.but(draft=draft, findings=(*style, *facts), checks=checks, variants=variants)
    return drafted(work.but(request=request), renewed)
