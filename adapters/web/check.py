"""The Check tab: anyone's draft against its notes. Nothing is stored."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from adapters.events import Person
from adapters.web.forms import Form
from adapters.web.workbench import Receipts, receipts
from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.findings import FactReport
from pipeline.gate.plain.source import read_source
from pipeline.limits import MAX_CHARACTERS
from pipeline.run import Pipeline
from pipeline.text.sentences import parse_draft, peel_subject


async def check_form(pipeline: Pipeline, form: Form, person: Person) -> tuple[FactReport, Receipts]:
    for name in ("notes", "draft"):
        if not form[name].strip():
            raise UserError(f"Paste the {name} as well.")
        if len(form[name]) > MAX_CHARACTERS:
            raise UserError(f"The limit for the {name} is {MAX_CHARACTERS:,} characters.")
    actor = form.actor(person)
    author = Author(
        now=datetime.now(ZoneInfo(actor.timezone) if actor.timezone else UTC),
        name=actor.name,
        timezone=actor.timezone,
        locale=actor.locale,
    )
    report = await pipeline.check(
        form["notes"], form["draft"], author, coverage=not form["partial"], person=person.id
    )
    subject, body = peel_subject(form["draft"])
    draft = parse_draft(body, subject)
    sources = dict(enumerate(report.sources))
    cited = (s.but(cites=sources.get(index, ())) for index, s in enumerate(draft.sentences))
    request = await asyncio.to_thread(read_source, form["notes"], author)
    return report, receipts(request, draft.but(sentences=tuple(cited)), report.findings)
