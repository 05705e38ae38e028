"""Changes to the notes. A model only points at words; no text of its own ever becomes a note."""

import re
from difflib import SequenceMatcher

from pipeline.notes import edits
from pipeline.notes.lexicon import literal, trim
from pipeline.request import LeftOutReason, Note, Request

REQUEST_LINE = 0


def contains(text: str, words: str) -> bool:
    return _find(text, words) is not None


def swap(text: str, old: str, new: str) -> str:
    return literal(old).sub(lambda _: new, text) if old.strip() else text


def cut(text: str, words: str) -> str:
    while found := _find(text, words):
        text = trim(f"{text[: found.start()].rstrip(' ')} {text[found.end() :].lstrip(' ')}")
    return text


def substitutions(old: str, new: str) -> list[tuple[str, str]]:
    """The runs of words that were replaced between two versions of a text."""
    before, after = ([word.rstrip(".,;!?") for word in text.split()] for text in (old, new))
    runs = SequenceMatcher(None, before, after).get_opcodes()
    return [
        (" ".join(before[start:end]), " ".join(after[new_start:new_end]))
        for change, start, end, new_start, new_end in runs
        if change == "replace"
    ]


def reword(request: Request, note_id: int, old: str, new: str) -> Request:
    note = _note(request, note_id)
    found = note and _find(note.text, old)
    return edits.rewrite(request, note, found.span(), new, None) if note and found else request


def leave_out(request: Request, note_id: int, words: str, reason: LeftOutReason) -> Request:
    """Leaves out those words of a note; where they are not in it, the whole note."""
    if note_id == REQUEST_LINE:
        words = words.strip() if contains(request.line, words) else request.line
        request = request.but(line=cut(request.line, words))
        return edits.set_aside(request, words, reason, origin="request_line")
    note = _note(request, note_id)
    if note is None:
        return request
    found = _find(note.text, words)
    return edits.rewrite(request, note, found.span() if found else (0, len(note.text)), "", reason)


def _note(request: Request, note_id: int) -> Note | None:
    return next((note for note in request.notes if note.id == note_id), None)


def _find(text: str, words: str) -> re.Match[str] | None:
    """A model that quotes may straighten an apostrophe."""
    if not words.strip():
        return None
    return literal(words.replace("’", "'")).search(text.replace("’", "'"))
