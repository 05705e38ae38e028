"""Runs requests for the `draft` command, and prints how they ended."""

import json
from collections.abc import Iterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel
from rich.console import Console

from adapters.cards import marked
from adapters.terminal.preview import live_preview
from bot.cards.checked import sources_of
from bot.cards.files import file_line
from bot.cards.findings import left_out_line
from bot.cards.wording import day_and_time
from bot.cli.batch import print_rows
from bot.cli.common import read_input
from bot.domain.phrases import reply_in
from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.findings import summary
from pipeline.jsonl import BadRow, Row, read_rows
from pipeline.limits import MAX_ATTACHMENT_BYTES
from pipeline.notes.documents.kinds import check_size
from pipeline.notes.files import described
from pipeline.preview import Show
from pipeline.request import Attachment, Options, Question, Request
from pipeline.run import Pipeline, build_pipeline
from pipeline.style.manners import FORMATS
from pipeline.text.markup import plain_body
from pipeline.thread import Outcome, Thread
from pipeline.work import Checked
from pipeline.write.rows import checked_rows, filled

_EXIT_CODES = {"refused": 2, "error": 1}
_NEEDS_A_MODEL = ("tone", "preset", "size", "audience", "purpose", "language", "variants")


class Case(BaseModel):
    notes: str
    answers: list[str] | None = None


async def converse(
    pipeline: Pipeline,
    case: Case,
    options: Options,
    author: Author,
    files: dict[Attachment, bytes] | None = None,
    on_preview: Show | None = None,
) -> Outcome:
    """The notes, then each answer as the next reply in the thread."""
    thread = Thread(pipeline, author, reply_in, files or {}, on_preview)
    await thread.start(case.notes, options)
    for text in case.answers or ():
        await thread.reply(text)
    return thread.outcome


async def draft_one(
    path: str,
    paths: list[Path],
    answers: list[str],
    options: Options,
    author: Author,
    as_json: bool,
) -> int:
    """Returns the exit code."""
    try:
        notes, files = read_input(path), dict(map(_file, paths))
    except UserError as error:
        outcome = Outcome("refused", message=str(error))
    else:
        async with aclosing(build_pipeline(wait_for_models=True, drafts_only=True)) as pipeline:
            with live_preview(Console(stderr=True)) as show:
                case = Case(notes=notes, answers=answers)
                outcome = await converse(pipeline, case, options, author, files, show)
    if as_json:
        typer.echo(json.dumps(as_row(outcome), ensure_ascii=False, indent=2))
    else:
        for each in (outcome, *outcome.siblings):
            if outcome.siblings and each.work:
                gap = "" if each is outcome else "\n"
                typer.echo(f"{gap}=== {FORMATS[each.work.request.format].label} ===")
            _print(each)
    return _EXIT_CODES.get(outcome.status, 0)


def _file(path: Path) -> tuple[Attachment, bytes]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_ATTACHMENT_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    check_size(path.name, content)
    return described(path.name, content), content


async def draft_batch(text: str, options: Options, author: Author, jobs: int) -> None:
    async def run(row: Row[Case] | BadRow) -> dict[str, Any]:
        if isinstance(row, BadRow):
            return as_row(Outcome("error", message=row.error))
        try:
            return as_row(await converse(pipeline, row.value, options, author))
        except Exception as error:  # one row must not cost the batch
            return as_row(Outcome("error", message=f"line {row.line}: failed with {error!r}"))

    async with aclosing(build_pipeline(wait_for_models=True, drafts_only=True)) as pipeline:
        await print_rows(list(read_rows(text, Case)), run, jobs)


def as_row(outcome: Outcome) -> dict[str, Any]:
    checked = outcome.checked
    row: dict[str, Any] = {
        "status": outcome.status,
        "questions": [_question(question) for question in outcome.questions],
        "draft": checked and {"subject": checked.draft.subject, "body": outcome.body},
        "recipients": [],
        "left_out": [],
        "findings": [],
        "message": outcome.message,
        "asked": outcome.asked,
    }
    if outcome.siblings:
        row["further_drafts"] = [as_row(each) for each in outcome.siblings]
    if outcome.status == "error":
        row["error"] = outcome.message
    if outcome.work:
        row |= _request_fields(outcome.work.request)
    if checked:
        row |= {
            "writer": checked.writer or "none",
            "sentences": [{"text": s.text, "notes": s.cites} for s in checked.draft.sentences],
            "findings": [
                finding.model_dump(include={"kind", "span", "reason", "blocks"})
                for finding in checked.findings
            ],
            "checks": [check.model_dump() for check in checked.checks],
            "markdown": checked.draft.body,
            "worked_out": checked.worked_out,
            "assumed": checked.assumed,
            "background": checked.background,
            "changes": checked.changes,
            "remarks": checked.remarks,
        }
    if checked and outcome.work and (merge := outcome.work.request.merge):
        row |= {"address_column": merge.table.headers[merge.address], "rows": _mails(outcome)}
    return row


def _mails(outcome: Outcome) -> list[dict[str, Any]]:
    """Of one message each. A row with a problem has no mail."""
    merge = outcome.work and outcome.work.request.merge
    if not (merge and outcome.checked):
        return []
    template, mails = outcome.checked.draft, []
    for row in checked_rows(merge, template):
        mail = None if row.problem else filled(merge.table, template, row)
        draft = mail and {"subject": mail.subject, "body": plain_body(mail)}
        mails.append(
            {"row": row.number, "address": row.address, "draft": draft, "problem": row.problem}
        )
    return mails


def _request_fields(request: Request) -> dict[str, Any]:
    shown = {"field", "name", "address"}
    return {
        "format": request.format,
        "recipients": [person.model_dump(include=shown) for person in request.recipients],
        "offered": [
            person.model_dump(include=shown) for person in request.offered if person.address
        ],
        "send_at": request.send_at and request.send_at.isoformat(),
        "files": [{"name": each.file.name, "use": each.use} for each in request.files],
        "notes": [
            {"id": note.id, "text": note.text} | ({"source": note.speaker} if note.speaker else {})
            for note in request.notes
        ],
        "left_out": [{"text": gone.note.text, "reason": gone.reason} for gone in request.left_out],
    }


def _question(question: Question) -> str:
    is_quoted = not question.quote or question.quote in question.text
    return question.text if is_quoted else f"{question.text} (“{question.quote}”)"


def _print(outcome: Outcome) -> None:
    """The draft or question alone goes to standard output, so that it can be piped."""
    for question in outcome.questions:
        typer.echo(_question(question))
    if outcome.questions:
        choices = " or ".join(f'"{each}"' for each in outcome.questions[0].choices or "…")
        typer.secho(f"\nRun it again with --answer {choices} to reply.", dim=True, err=True)
    if (checked := outcome.checked) and outcome.work:
        subject = f"Subject: {checked.draft.subject}\n\n" if checked.draft.subject else ""
        typer.echo(subject + outcome.body)
        for mail in _mails(outcome):
            text = "Subject: {subject}\n\n{body}".format(**mail["draft"]) if mail["draft"] else ""
            head = f"\n--- Row {mail['row']}, to {mail['address'] or 'nobody'}"
            typer.echo(f"{head}\n{text or 'Skipped: ' + mail['problem']}")
        typer.secho("\n" + "\n".join(_receipt(outcome.work.request, checked)), dim=True, err=True)
    if outcome.message:
        typer.echo(f"draftgate: {outcome.message}", err=True)


def _receipt(request: Request, checked: Checked) -> Iterator[str]:
    for field in ("to", "cc", "bcc"):
        named = [to for to in request.recipients if to.field == field]
        if people := [to.label for to in named]:
            yield f"{field.capitalize()}: {', '.join(people)}"
    if request.offered:
        yield f"Not added unless you say so: {', '.join(each.label for each in request.offered)}"
    if request.send_at:
        yield f"Send at: {day_and_time(request.send_at)}"
    yield from (file_line(each, request) for each in request.files)
    cited = checked.draft.cited
    places = (note.speaker for note in request.notes if note.is_source and note.id in cited)
    yield from (f"Source: {place}" for place in dict.fromkeys(places))
    yield from map(marked, summary(checked.checks, sources_of(request, checked.draft)))
    yield from (f"Worked out: {line}" for line in checked.worked_out)
    yield from (f"Assumed: {line}" for line in checked.assumed)
    yield from (f"Taken as background: “{words}”" for words in checked.background)
    yield from map(left_out_line, request.left_out)
    yield from (f"Changed: {change}" for change in checked.changes)
    yield from checked.remarks
    for finding in checked.findings:
        words = f"“{finding.span}”: " if finding.span else ""
        yield f"{'Blocked' if finding.blocks else 'Note'}: {words}{finding.reason}"
    if not checked.writer:
        yield "In your own words: no language model wrote this."
        if unmet := [name for name in _NEEDS_A_MODEL if getattr(request.options, name)]:
            yield f"Not applied without a model: {', '.join(unmet)}. `draftgate init` adds one."
