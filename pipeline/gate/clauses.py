"""Each value of a request, with the clause around it."""

import re
from dataclasses import dataclass, replace
from datetime import time

from pipeline.author import Author
from pipeline.notes.lexicon import mask
from pipeline.request import Note, Request
from pipeline.values import Value, find_values

_BREAK = re.compile(r"[,;.!?] | [-–—]+ |[()]| (?:and|but|so|plus|\+) |$")
_REACH = 160  # characters either side


@dataclass(frozen=True)
class Mention:
    note: Note
    value: Value
    start: int  # of its clause
    end: int

    @property
    def before(self) -> str:
        return self.note.text[self.start : self.value.start]

    @property
    def after(self) -> str:
        return self.note.text[self.value.end : self.end]

    @property
    def clause(self) -> str:
        return self.note.text[self.start : self.end]


def clause_around(text: str, start: int, end: int) -> tuple[int, int]:
    low = max(0, start - _REACH)
    opens = [found.end() for found in _BREAK.finditer(text, low, start) if found[0]]
    closes = _BREAK.search(text, end, end + _REACH)
    return max(opens, default=low), closes.start() if closes else len(text)


def mentions(request: Request, author: Author) -> list[Mention]:
    found = []
    for note in request.notes:
        plain = mask(note.text)
        for value in find_values(note.text, author):
            if (
                value.kind == "count"
                and not value.unit
                and value.figure in range(1, 13)
                and plain.endswith(" at ", 0, value.start)
            ):
                hour = int(value.figure or 0)
                value = replace(
                    value, kind="time", meaning=time(hour), also=(time((hour + 12) % 24),)
                )
            if plain[value.start] != "_":
                found.append(Mention(note, value, *clause_around(plain, value.start, value.end)))
    return found


def quoted(*notes: Note) -> str:
    texts = dict.fromkeys(note.text for note in notes)
    return " … ".join(text if len(text) <= 200 else f"{text[:199]}…" for text in texts)
