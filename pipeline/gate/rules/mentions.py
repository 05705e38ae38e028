"""The values in the notes, each with the words that lead up to it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pipeline.author import Author
from pipeline.note import Note
from pipeline.text.wordlists import without_code
from pipeline.values import Value, find_values

_LONGEST_QUOTE = 100
_LONGEST_LEAD = 80


class Mention(NamedTuple):
    note: Note
    value: Value
    lead: str  # from the value or the clause before it


def mentions_in(notes: Iterable[Note], author: Author) -> list[Mention]:
    found = []
    for note in notes:
        done = 0
        for value in find_values(without_code(note.text), author):
            lead = note.text[max(done, value.start - _LONGEST_LEAD) : value.start]
            found.append(Mention(note, value, re.split(r"[,;] (?=\w)", lead)[-1]))
            done = value.end
    return found


def excerpt(text: str, around: int = 0) -> str:
    """Enough of a note to know it by."""
    start = max(0, min(around - _LONGEST_QUOTE // 2, len(text) - _LONGEST_QUOTE))
    end = start + _LONGEST_QUOTE
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
