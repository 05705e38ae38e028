"""The fact check of a text that was written elsewhere."""

import asyncio

from pipeline.author import Author
from pipeline.checks.facts import FactChecker, overrule, refuse_unfit
from pipeline.checks.outcomes import beside_review
from pipeline.checks.review import review_facts
from pipeline.draft import Draft
from pipeline.findings import FactReport
from pipeline.gate.plain.source import read_source
from pipeline.job import Job
from pipeline.notes.view import request_view
from pipeline.request import Request
from pipeline.text.sentences import parse_draft, peel_subject

_A_SUMMARY = "This is a summary: dropping points is no fault."


def check_locally(
    checker: FactChecker, source: str, text: str, author: Author, *, coverage: bool = True
) -> FactReport:
    """`read_source(source, author)` has the notes that the findings refer to."""
    return _checked(checker, source, text, author, coverage)[2]


def _checked(
    checker: FactChecker, source: str, text: str, author: Author, coverage: bool
) -> tuple[Request, Draft, FactReport]:
    refuse_unfit(source, text)
    subject, body = peel_subject(text)
    request, draft = read_source(source, author), parse_draft(body, subject).but(markdown=True)
    return request, draft, checker.verify(draft, request, author, coverage=coverage)


async def check_outside(job: Job, source: str, text: str, *, coverage: bool) -> FactReport:
    request, draft, local = await asyncio.to_thread(
        _checked, job.checker, source, text, job.author, coverage
    )
    if job.models is None:
        return local
    view = request_view(request, job.author) | {"brief": [] if coverage else [_A_SUMMARY]}
    entry = draft, [each for each in local.findings if each.doubt and each.blocks]
    _, opinions = await review_facts(job.caller, view, request, [entry])
    report = overrule(local, opinions.cleared, opinions.findings)
    return report.but(
        findings=(*report.findings, *opinions.findings),
        checks=beside_review((*report.checks, *opinions.checks)),
    )
