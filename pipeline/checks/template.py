"""A template goes to every row, so it may hold only fields, and no row's own value."""

import re
from collections.abc import Iterator

from pipeline.author import Author
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Finding
from pipeline.notes.columns import name_column, usable_columns
from pipeline.request import Request
from pipeline.table import FIELD, Table, field
from pipeline.text.wordlists import is_a

BAD_FIELD = "bad_field"
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_LONGEST_RUN = 6  # words; a longer cell is known by its start

Run = tuple[str, ...]


def check_template(draft: Draft, request: Request, author: Author) -> list[Finding]:
    if request.merge is None:
        return []
    table, usable = request.merge.table, usable_columns(request)
    written = [(SUBJECT, draft.subject), *enumerate(s.text for s in draft.sentences)]
    fixed = {at for at, s in enumerate(draft.sentences) if s.role in ("signature", "footer")}
    given = [author.name, request.subject, *(n.text for n in request.notes if n.origin != "column")]
    said = {_folded(run) for text in given for run in _runs(text)}
    values = _values(table, set(usable), name_column(request))
    findings = [
        Finding(kind=BAD_FIELD, about="readiness", span=span, reason=reason, sentence=at)
        for at, text in written
        for span, reason in _bad_fields(text, table, set(usable))
    ]
    for at, text in written:
        theirs = [run for run in _runs(text) if run in values and _folded(run) not in said]
        if theirs and at not in fixed:
            run = max(theirs, key=len)
            reason = "This is one row's value, and every reader would get it."
            reason += f" Use {field(table.headers[values[run]])}." * (values[run] in usable)
            span = " ".join(run)
            findings.append(
                Finding(kind="row_value", about="fact", span=span, reason=reason, sentence=at)
            )
    return findings


def _bad_fields(text: str, table: Table, usable: set[int]) -> Iterator[tuple[str, str]]:
    for found in FIELD.finditer(text):
        column = table.column(found[1])
        if column is None:
            yield found[0], "The table has no such column."
        elif column not in usable:
            yield found[0], "That column is left out. Put it back to use it."


def _values(table: Table, usable: set[int], names: int | None) -> dict[Run, int]:
    """What all rows share is nobody's own. Nor is a plain word, such as "due" or "Yes"."""
    values: dict[Run, int] = {}
    for column in range(len(table.headers)):
        cells = set(table.cells(column))
        for cell in cells if len(cells) > 1 or column not in usable else ():
            run = tuple(_WORD.findall(cell)[:_LONGEST_RUN])
            parts = [(word,) for word in run if column == names]
            values |= {each: column for each in (run, *parts) if _is_telling(each)}
    return values


def _is_telling(run: Run) -> bool:
    if len(run) != 1:
        return bool(run)
    word = run[0]
    return word[0].isdigit() or not (word.islower() or len(word) < 2 or is_a("function_word", word))


def _runs(text: str) -> Iterator[Run]:
    for piece in FIELD.split(text)[::2]:
        words = _WORD.findall(piece)
        for start in range(len(words)):
            ends = range(start + 1, min(start + _LONGEST_RUN, len(words)) + 1)
            yield from (tuple(words[start:end]) for end in ends)


def _folded(run: Run) -> Run:
    return tuple(map(str.casefold, run))
