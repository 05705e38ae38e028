"""The source of someone else's draft, as notes to check it against."""

import re
from contextlib import suppress

from pipeline.author import Author
from pipeline.checks.lexicon import READERS_TASK
from pipeline.errors import UserError
from pipeline.gate.plain.doubts import doubt_of
from pipeline.gate.plain.first import sort_notes
from pipeline.note import Note, Use
from pipeline.notes.amend import amend, whole
from pipeline.notes.read import read_request
from pipeline.request import Add, Mark, Request
from pipeline.steps import SetNotes
from pipeline.text.sentences import peel_subject, split_sentences
from pipeline.text.wordlists import pattern

_LISTED = re.compile(r"\s*(?:[-*•–]|\d\d?[.)])\s")
_LONGEST_UNLISTED = 600  # characters; more than this with few bullets is a document


def read_source(source: str, author: Author) -> Request:
    """Notes are read as a request is, private asides and all. A document is taken as it stands."""
    lines = [line for line in source.splitlines() if line.strip()]
    listed = 2 * sum(bool(_LISTED.match(line)) for line in lines) >= len(lines)
    if not peel_subject(source)[0] and (listed or len(source) <= _LONGEST_UNLISTED):
        with suppress(UserError):  # what would be refused as a request can still be a source
            request = _as_notes(source, author)
            if request.facts:
                return _without_title(request) if listed else request
    notes = (Note(id=id_, text=text) for id_, text in enumerate(split_sentences(source), 1))
    return amend(Request(written_at=author.now), *(Add(note=note) for note in notes))


def _as_notes(source: str, author: Author) -> Request:
    """Nobody is there to ask, so a draft may use what is in doubt, and need not."""
    request = read_request(SetNotes(text=source), author)
    request, doubts = sort_notes(request, [n for n in request.typed if n.origin == "notes"], author)
    asked = {id_ for question in doubts for id_ in question.note_ids if doubt_of(question)}
    about_reader = pattern(r"(?:he|she|they)")
    restored = (
        Mark(note=left.note.id, start=left.start, words=left.note.text, use=_use(left.note))
        for left in request.left_out
        if left.note.id in asked
        or (left.reason == "irrelevant" and about_reader.match(left.note.text))
    )
    return amend(request, *restored)


def _use(note: Note) -> Use:
    """ "She needs to sign" has to be said, and so has an item of a list that speaks of her."""
    listed = note.mark and pattern(r"(?:he|she|they)\b").match(note.text)
    return "fact" if listed or _gives_task(note) else "context"


def _gives_task(note: Note) -> bool:
    return bool(READERS_TASK.match(note.text.lower()))


def _without_title(request: Request) -> Request:
    """A draft may use the line above a list, and need not."""
    first, *rest = request.facts
    title = request.note(first.id)
    if (
        title
        and title.id == 1
        and not title.mark
        and rest
        and not _gives_task(title)
        and title.words("fact", "context")
        and not any(title.left_out())
    ):
        return amend(request, whole(title, "context"))
    return request
