"""The lines that say what a draft was checked against, and which checks it did not pass."""

from collections.abc import Sequence

from adapters.cards import Block, CheckResults
from pipeline.draft import Draft
from pipeline.findings import Check, summary
from pipeline.note import Note
from pipeline.request import Request

ANY_SOURCES = "the sources"
MOST_NAMED = 4
_SOURCES = {
    "quoted": "the pasted mail",
    "thread": "the thread",
    "sent": "your earlier message",
    "column": "your table",
    "known": "your saved facts",
}


def check_lines(checks: Sequence[Check], against: str = ANY_SOURCES) -> list[Block]:
    lines = tuple(summary(checks, against))
    return [CheckResults(checks=lines)] if lines else []


def your_notes(count: int) -> str:
    return "your note" if count == 1 else f"your {count} notes"


def sources_of(request: Request, draft: Draft) -> str:
    """Such as "your 2 notes and prices.xlsx": the notes, and whatever else a sentence cites."""
    cited = draft.cited
    own = [note for note in request.facts if not note.is_source]
    others = (_source(request, note) for note in request.notes if note.id in cited)
    names = [*[your_notes(len(own))] * bool(own), *dict.fromkeys(filter(None, others))]
    if not 0 < len(names) <= MOST_NAMED:
        return ANY_SOURCES
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _source(request: Request, note: Note) -> str:
    if note.origin == "file":
        names = (each.file.name for each in request.files if each.file.sha256 == note.file)
        return next(names, "your file")
    if note.origin == "known" and note.file == "team":
        return "your team's documents"
    return _SOURCES.get(note.origin, "")
