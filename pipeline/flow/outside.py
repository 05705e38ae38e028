"""The fact check of a text that was written elsewhere."""

import asyncio

from pipeline.author import Author
from pipeline.checks.facts import FactChecker, overrule, refuse_unfit
from pipeline.checks.review import review_facts
from pipeline.draft import Draft
from pipeline.findings import FactReport
from pipeline.gate.plain.source import read_source
from pipeline.job import Job
from pipeline.notes.view import request_view
from pipeline.text.sentences import parse_draft, peel_subject

_A_SUMMARY = "This is a summary: dropping points is no fault."


def check_locally(
    checker: FactChecker, source: str, text: str, author: Author, *, coverage: bool = True
) -> FactReport:
    """`read_source(source, author)` has the notes that the findings refer to."""
    refuse_unfit(source, text)
    return checker.verify(_draft(text), read_source(source, author), author, coverage=coverage)


async def check_outside(job: Job, source: str, text: str, *, coverage: bool) -> FactReport:
    local = await asyncio.to_thread(
        check_locally, job.checker, source, text, job.author, coverage=coverage
    )
    if job.models is None:
        return local
    request = await asyncio.to_thread(read_source, source, job.author)
    view = request_view(request, job.author) | {"brief": [] if coverage else [_A_SUMMARY]}
    entry = _draft(text), [each for each in local.findings if each.doubt and each.blocks]
    _, opinions = await review_facts(job.caller, view, request, [entry])
    report = overrule(local, opinions.cleared, opinions.findings)
    return report.but(
        findings=(*report.findings, *opinions.findings), checks=(*report.checks, *opinions.checks)
    )


def _draft(text: str) -> Draft:
    subject, body = peel_subject(text)
    return parse_draft(body, subject).but(markdown=True)
