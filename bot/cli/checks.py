"""Runs `draftgate check`, and prints what it found."""

from contextlib import aclosing

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table
from rich.text import Text

from adapters.cards import CHECK_MARKS
from bot.cli.batch import print_rows
from pipeline.author import Author
from pipeline.checks.facts import refuse_unfit
from pipeline.errors import UserError
from pipeline.findings import FactReport, Finding
from pipeline.gate.plain.source import read_source
from pipeline.jsonl import BadRow, Row, read_rows
from pipeline.run import Pipeline, build_pipeline
from pipeline.text.sentences import parse_draft, peel_subject

_FAULTY, _UNCHECKED = 1, 3
_COLOURS = {"passed": "green", "failed": "red", "not_run": "yellow"}


class Pair(BaseModel):
    source: str
    text: str


async def check_one(source: str, text: str, author: Author, *, coverage: bool) -> int:
    """The exit status."""
    refuse_unfit(source, text)  # before any wait for the models
    async with aclosing(build_pipeline(wait_for_models=True)) as pipeline:
        report = await pipeline.check(source, text, author, coverage=coverage)
    _show(report, source, text, author)
    return _FAULTY if not report.ok else 0 if report.complete else _UNCHECKED


async def check_batch(rows: str, author: Author, jobs: int, *, coverage: bool) -> int:
    """The exit status. What is wrong with a row is said in that row."""
    status = 0

    async def run(row: Row[Pair] | BadRow) -> dict[str, object]:
        nonlocal status
        if isinstance(row, BadRow):
            return _result(row.error)
        report = await _check_row(pipeline, row.value, author, coverage=coverage)
        if isinstance(report, FactReport) and report.broken:
            status = _UNCHECKED
        return _result(report)

    async with aclosing(build_pipeline(wait_for_models=True)) as pipeline:
        await print_rows(list(read_rows(rows, Pair)), run, jobs)
    return status


async def _check_row(
    pipeline: Pipeline, pair: Pair, author: Author, *, coverage: bool
) -> FactReport | str:
    try:
        return await pipeline.check(pair.source, pair.text, author, coverage=coverage)
    except UserError as error:
        return str(error)


def _result(report: FactReport | str) -> dict[str, object]:
    if isinstance(report, str):
        return {"ok": False, "findings": [], "error": report}
    fields = {"kind", "span", "reason", "blocks"}
    return {
        "ok": report.ok and report.complete,
        "findings": [found.model_dump(include=fields) for found in report.findings],
        "checks": [check.model_dump() for check in report.checks],
    }


def _show(report: FactReport, source: str, text: str, author: Author) -> None:
    console = Console(highlight=False)
    request = read_source(source, author)
    notes = {note.id: note.text for note in (*request.notes, *(n.note for n in request.left_out))}
    subject, body = peel_subject(text)
    # The subject's index is -1, so it goes last.
    sentences = [*(sentence.text for sentence in parse_draft(body).sentences), subject]
    for found in report.findings:
        console.print(_line("failed" if found.blocks else "not_run", found.reason))
        sides = Table.grid(padding=(0, 2))
        sides.add_column(style="dim")
        sides.add_column(overflow="fold")
        if found.sentence is not None:
            sides.add_row("  Draft", _marked(sentences[found.sentence].strip(), found))
        for note_id in found.note_ids:
            sides.add_row("  Note", _marked(notes.get(note_id, ""), found))
        console.print(sides, "")
    for working in report.worked_out:
        console.print(Text(f"  Worked out: {_printable(working)}"))
    for assumption in report.assumed:
        console.print(Text(f"  Assumed: {assumption}"))
    for check in report.checks:
        console.print(_line(check.state, check.label))


def _line(state: str, label: str) -> Text:
    return Text.assemble((CHECK_MARKS[state], _COLOURS[state]), " ", _printable(label))


def _marked(words: str, found: Finding) -> Text:
    """Brackets as well as colour, so that the offending words show in a pipe too."""
    before, span, after = _printable(words).partition(_printable(found.span) or "\0")
    if not span or not (before or after):
        return Text(_printable(words))
    return Text.assemble(before, (f"[{span}]", "bold red"), after)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
