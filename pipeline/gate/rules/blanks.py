"""What the author left to be filled in: `TBD`, `???`, `[DATE]`, `$XX`."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.gate.rules.mentions import excerpt
from pipeline.note import Note
from pipeline.notes.columns import is_field
from pipeline.request import Question, Request
from pipeline.text.wordlists import has, pattern, without_code

_ONE = (
    r"[$€£]?(?<![\w./-]){blank}(?![\w/]|\.\w|-\d\d\d)%?|(?<![\w?])[$€£]?\?{2,}+|[$€£](?:\?|_++|x\b)"
    r"|(?<![\w_])_{3,}+(?!\w)"
    r"|(?<![\w\]])\[(?P<square>[a-z][a-z _'’-]{1,40})\](?![(\[:])|<(?P<angle>[a-z][a-z _-]{1,40})>"
    r"|\{\{ ?\w[\w .]{0,40}\}\}|\((?:insert|paste|fill in) [a-z ]{1,30}\)"
)
_JOINED = re.compile(r" ?[-–—] ?| to ")
_MOST_IN_A_NOTE = 20
_NOUNS = {"date": "date", "time": "time", "money": "amount"}


class Blank(NamedTuple):
    key: str
    start: int
    words: str


def blanks_in(text: str, typed: str) -> list[Blank]:
    """`text` is a note as it stands, and `typed` as it was typed, which its keys outlast."""
    spans: list[tuple[int, int]] = []
    found = (each for each in pattern(_ONE).finditer(without_code(text)) if _is_blank(each))
    for each in islice(found, _MOST_IN_A_NOTE):
        joined = spans and _JOINED.fullmatch(text, spans[-1][1], each.start())
        spans.append((spans.pop()[0] if joined else each.start(), each.end()))
    leads = [
        "".join(text[max(0, start - 40) : start].split()[-1:]) + text[start:end]
        for start, end in spans
    ]
    return [
        Blank(f"blank:{lead}:{leads[at:].count(lead)}:{typed[:60]}", start, text[start:end])
        for at, (lead, (start, end)) in enumerate(zip(leads, spans, strict=True))
    ]


def ask_blanks(request: Request, notes: Sequence[Note]) -> Iterator[Question]:
    typed = {note.id: note.text for note in request.typed}
    for note in notes:
        for blank in blanks_in(note.text, typed[note.id]):
            if is_field(request, blank.words):
                continue
            kind, quote = _wanted(note.text, blank), excerpt(note.text, blank.start)
            what = f"What {_NOUNS[kind]}" if kind else "What"
            yield Question(
                key=blank.key,
                kind="placeholder",
                text=f'{what} should replace "{blank.words}" in "{quote}"?',
                quote=quote,
                note_ids=(note.id,),
                topic=_label(note.text, blank),
                wants=(kind,) if kind else (),
                about=(blank.words,),
            )


def _is_blank(found: re.Match[str]) -> bool:
    inside = found["square"] or found["angle"]
    if inside:
        return has("blank_word", inside.replace("_", " ")) or has("blank", inside)
    is_kiss = found[0] in ("xx", "xxx") and found.end() == len(found.string)
    return (
        not is_kiss
        or pattern(r"(?::|{function_word}) $").search(found.string[-20 : found.start()]) is not None
    )


def _wanted(text: str, blank: Blank) -> str:
    if blank.words[0] in "$€£":
        return "money"
    near = [*text[max(0, blank.start - 40) : blank.start].split()[-3:], blank.words]
    named = (kind for word in reversed(near) for kind in _NOUNS if has(f"names_{kind}", word))
    return next(named, "")


def _label(text: str, blank: Blank) -> str:
    """The "deadline" of a note that is only "deadline TBD"."""
    label = pattern(r"(?: is| are|[:=–—-])? *$").sub("", text[: blank.start][:60])
    alone = not text[blank.start + len(blank.words) :].strip(". ")
    return label.strip() if alone and len(label.split()) <= 3 else ""
