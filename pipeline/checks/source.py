"""The source of someone else's draft, as notes to check it against."""

import re
from contextlib import suppress

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_CHARACTERS
from pipeline.notes import read_request
from pipeline.notes.cues import REASONS
from pipeline.notes.markers import Markers
from pipeline.request import Note, Request
from pipeline.steps import SetNotes
from pipeline.text.sentences import peel_subject, split_sentences

_LISTED = re.compile(r"\s*(?:[-*•–]|\d\d?[.)])\s")
_LONGEST_UNLISTED = 600  # characters; more than this with few bullets is a document


def notes_in(source: str, author: Author) -> Request:
    """Notes are read as a request is, private asides and all. A document is taken as it stands."""
    lines = [line for line in source.splitlines() if line.strip()]
    listed = 2 * sum(bool(_LISTED.match(line)) for line in lines) >= len(lines)
    if not peel_subject(source)[0] and (listed or len(source) <= _LONGEST_UNLISTED):
        with suppress(UserError):  # what would be refused as a request can still be a source
            request = read_request(SetNotes(text=source), author)
            request = _with_guessed_asides(request, lines)
            if request.notes:
                return _without_title(request, lines[0]) if listed else request
    notes = (Note(id=number, text=text) for number, text in enumerate(split_sentences(source), 1))
    return Request(written_at=author.now, notes=tuple(notes))


def _with_guessed_asides(request: Request, lines: list[str]) -> Request:
    """Nobody is there to put the classifier right, so a draft may use what it set aside, or not."""
    if not request.left_out:
        return request
    markers = Markers([person.name for person in request.recipients])
    marked = [(line, markers.first(line)) for line in lines]
    guessed = [line for line, marker in marked if marker and marker.learned]
    listed = any(marker and not marker.learned for _, marker in marked)
    asides = [
        left.note.text
        for left in request.left_out
        if guessed
        and left.reason in REASONS
        and (not listed or any(left.note.text in line for line in guessed))
    ]
    return request.but(line="\n".join([request.line, *asides]).strip())


def _without_title(request: Request, first_line: str) -> Request:
    """A draft may use the line above a list, and need not."""
    title = [
        note
        for note in request.notes
        if not note.mark and (note.origin == "request_line" or note.text in first_line)
    ]
    notes = tuple(note for note in request.notes if note not in title)
    if not notes:
        return request
    line = " ".join([request.line, *(note.text for note in title)]).strip()
    return request.but(line=line, notes=notes)


def refuse_unfit(source: str, text: str) -> None:
    for subject, words in (("The notes are", source), ("The draft is", text)):
        if not words.strip():
            raise UserError(f"{subject} empty.")
        if re.search("[\0\ud800-\udfff]", words):
            raise UserError(f"{subject} not plain text.")
        if len(words) > MAX_CHARACTERS:
            raise UserError(f"{subject} over the limit of {MAX_CHARACTERS:,} characters.")
