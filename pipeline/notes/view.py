"""All that a writer or a reviewer is shown of a request. Left-out words and Bcc are not in it."""

from collections.abc import Iterable
from typing import Any

from pipeline.author import Author
from pipeline.note import Note
from pipeline.notes.columns import usable_columns
from pipeline.request import Mark, Request
from pipeline.text.days import long_day


def request_view(request: Request, author: Author) -> dict[str, Any]:
    """The notes keep their layout, so the model reads them as the author laid them out."""
    first = [note for note in request.notes if note.origin in ("notes", "quoted")]
    return {
        "today": long_day(request.written_at),
        "author": author.name,
        "to": [to.name or to.address for to in request.recipients if to.field == "to"],
        "notes": lines_of(first),
        "pasted": ranges(note.id for note in first if note.words("pasted")),
        "thread": lines_of(note for note in request.notes if note.origin == "thread"),
        "documents": lines_of(note for note in request.notes if note.origin == "file"),
        "known": lines_of(note for note in request.notes if note.origin == "known"),
        "sent": {
            at: lines_of(n.but(speaker="") for n in request.notes if n.file == mail.id)
            for at, mail in enumerate(request.earlier, 1)
        },
        "later": lines_of(_later(request)),
        **_columns(request),
        "must_say": ranges(_must_say(request)),
        "subject": request.subject,
        "attached": [attachment.name for attachment in request.attachments],
    }


def without_ids(request: Request) -> dict[str, str] | None:
    """The notes with no ids, where they are all that there is to draw on."""
    first = [note for note in request.notes if note.origin == "notes"]
    later = _later(request)
    if len(first) + len(later) < len(request.notes) or _must_say(request):
        return None
    if any(note.words("pasted") for note in request.notes):
        return None
    return {"notes": _text(first, ids=False), "later": _text(later, ids=False)}


def _must_say(request: Request) -> list[int]:
    marks = (each for each in request.amendments if isinstance(each, Mark) and each.later)
    put_back = {each.note for each in marks if each.use == "fact"}
    return sorted(note.id for note in request.facts if note.id in put_back)


def _later(request: Request) -> list[Note]:
    """A question may have quoted words that the author has taken out since."""
    marks = (each for each in request.amendments if isinstance(each, Mark) and each.later)
    taken_out = any(each.use in ("private", "removed") for each in marks)
    later = (note for note in request.notes if note.origin in ("answer", "reply", "confirmed"))
    return [note.but(question="") if taken_out else note for note in later]


def _columns(request: Request) -> dict[str, Any]:
    if request.merge is None:
        return {}
    table, usable = request.merge.table, usable_columns(request)
    examples = {
        n.amended: table.examples(at) for at, n in usable.items() if at != request.merge.address
    }
    gaps = [note.amended for at, note in usable.items() if request.merge.has_gap(at)]
    return {"columns": lines_of(usable.values()), "examples": examples, "gaps": gaps}


def lines_of(notes: Iterable[Note]) -> list[str]:
    text = _text(notes, ids=True)
    return text.split("\n") if text else []


def _text(notes: Iterable[Note], *, ids: bool) -> str:
    text, asked = "", ""
    for note in notes:
        question = f"(asked “{note.question}”) " * (note.question not in ("", asked))
        speaker = f"{note.speaker}: " * bool(note.speaker)
        tag = f"[n{note.id}] " * ids
        text, asked = f"{text}{note.before}{question}{tag}{speaker}{note.text}", note.question
    return text.lstrip("\n ")


def ranges(ids: Iterable[int]) -> str:
    """Such as "n2, n5-9"."""
    runs: list[list[int]] = []
    for id_ in ids:
        if runs and runs[-1][-1] == id_ - 1:
            runs[-1][1:] = [id_]
        else:
            runs.append([id_])
    return ", ".join("n" + "-".join(map(str, run)) for run in runs)


def seen_by_writer(request: Request) -> list[str]:
    return [note.text for note in request.notes]
