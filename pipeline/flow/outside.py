"""The fact check of a text that was written elsewhere."""

import asyncio

from pipeline.checks.facts import notes_in, overrule
from pipeline.checks.review import review_facts
from pipeline.findings import FactReport
from pipeline.job import Job
from pipeline.notes.view import numbered, request_view
from pipeline.text.sentences import parse_draft, peel_subject


async def check_outside(job: Job, source: str, text: str, *, coverage: bool) -> FactReport:
    local = await asyncio.to_thread(
        job.checker.check_text, source, text, job.author, coverage=coverage
    )
    if job.models is None:
        return local
    subject, body = peel_subject(text)
    draft = parse_draft(body, subject)
    request = await asyncio.to_thread(notes_in, source, job.author)
    given = request_view(request, job.author) | {
        "sentences": numbered(draft),
        "must_cover": coverage,
    }
    opinions = await review_facts(job, given, request, draft, local)
    report = overrule(local, opinions.cleared)
    return report.but(
        findings=(*report.findings, *opinions.findings), checks=(*report.checks, *opinions.checks)
    )
