"""Finds a table in a message by its shape: tabs, Markdown, commas, semicolons or aligned spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pipeline.notes.addresses import ADDRESS
from pipeline.notes.forms import private_lines
from pipeline.notes.split import normalise, split_lines
from pipeline.table import Cells, Table, field_key
from pipeline.text.document import is_table_rule
from pipeline.text.markup import inline_text

_SPACES, _ONE_COLUMN = "  ", "\n"
_SEPARATORS = ("\t", "|", ";", ",", _SPACES, _ONE_COLUMN)
_MOST_STRAY_LINES = 2  # in a row, within a table
_MOST_LINES_A_ROW = 20  # where a quoted cell has line breaks
_MOST_LINES = 10_000  # a longer text is past every limit, and is refused at once
_WORDS_OF_PROSE = 3  # for each comma
_NOT_A_ROW = re.compile(r"(?i)\s*(?:(?:to|b?cc|from|subject|private) ?:|b?cc \S+@|>|[-*•] )")
_WHOLE_ADDRESS = re.compile(rf"(?:mailto:)?({ADDRESS.pattern})|[^<>@]{{0,80}}<({ADDRESS.pattern})>")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Found(NamedTuple):
    table: Table
    rest: str  # the message without it


class _Row(NamedTuple):
    start: int
    end: int
    cells: Cells
    is_prose: bool

    @property
    def has_address(self) -> bool:
        return any(map(address_in, self.cells))


def address_in(cell: str) -> str:
    """Where the cell is one address, alone or after a name. It is not validated."""
    found = _WHOLE_ADDRESS.fullmatch(cell) if "@" in cell else None
    return (found[1] or found[2]) if found else ""


def address_columns(table: Table) -> list[int]:
    filled = (list(filter(None, table.cells(at))) for at in range(len(table.headers)))
    return [
        at
        for at, cells in enumerate(filled)
        if cells and 3 * sum(map(bool, map(address_in, cells))) >= len(cells)
    ]


def table_of(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Each column gets a name of its own that can stand in a field."""
    names: dict[str, str] = {}
    for number, header in enumerate(headers, 1):
        name = _tidy(re.sub(r"[{}*|`\[\]]", " ", header))[:80].strip() or f"Column {number}"
        while field_key(name) in names:
            name = f"{name} {number}"
        names[field_key(name)] = name
    return Table.of(tuple(names.values()), tuple(tuple(map(_tidy, row)) for row in rows))


def find_table(text: str, apart: frozenset[int] = frozenset()) -> Found | None:
    """The table with the most addresses. One under a mark of privacy stays a private note."""
    lines = text.replace("\r\n", "\n").split("\n")
    if len(lines) > _MOST_LINES:
        return None
    blocks = (
        (block, separator)
        for separator in _SEPARATORS
        if separator in text and (block := _block(list(_rows(lines, separator, apart)), separator))
    )
    block, separator = max(blocks, key=lambda each: _worth(each[0]), default=([], ""))
    if not block:
        return None
    above, below = lines[: block[0].start], lines[block[-1].end :]
    if above and below and above[-1].strip().startswith("```") and below[0].strip() == "```":
        above, below = above[:-1], below[1:]
    if _is_private(above):
        return None
    headers, rows = block[0].cells, [row.cells for row in block[1:]]
    if block[0].has_address:
        headers, rows = ("",) * len(headers), [headers, *rows]
    # Chats trim the tabs at the end of a line, and spreadsheets add separators there.
    width = len(headers)
    rows = [row[:width] if not any(row[width:]) and separator == "\t" else row for row in rows]
    rows = [row + ("",) * (width - len(row)) * (separator == "\t") for row in rows]
    rows = [row for row in rows if any(row) and row != headers]
    return Found(table_of(headers, rows), "\n".join([*above, *below])) if rows else None


def _worth(block: list[_Row]) -> tuple[int, int]:
    return sum(row.has_address for row in block), len(block[0].cells)


def _is_private(above: list[str]) -> bool:
    lines = split_lines([*normalise("\n".join(above[-200:]) + "\ntable").split("\n")])
    return len(lines) - 1 in private_lines(lines)


def _rows(lines: Sequence[str], separator: str, apart: frozenset[int]) -> Iterator[_Row]:
    at = 0
    while at < len(lines):
        end = _end_of_row(lines, at, separator)
        line = "\n".join(lines[at:end])
        if line.strip() and not (separator == "|" and is_table_rule(line)):
            cells = _cells(line, separator)
            is_wordy = len(line.split()) >= _WORDS_OF_PROSE * len(cells) and '"' not in line
            is_spaced = all(cells) and (separator not in ";," or not re.search(r"\D[;,]\S", line))
            is_prose = (is_wordy and is_spaced and separator not in "\t|") or "{{" in line
            if at in apart or _NOT_A_ROW.match(line):
                cells, is_prose = (line,), True
            yield _Row(at, end, cells, is_prose)
        at = end


def _end_of_row(lines: Sequence[str], at: int, separator: str) -> int:
    line = lines[at]
    if separator not in "\t;," or line.count('"') % 2 == 0 or f'{separator}"' not in line:
        return at + 1
    below = range(at + 1, min(at + _MOST_LINES_A_ROW, len(lines)))
    closing = next((end for end in below if '"' in lines[end]), at)
    closes = re.match(rf'(?:[^"]|"")*+"(?:{separator}|\s*$)', lines[closing])
    return closing + 1 if closes else at + 1


def _cells(line: str, separator: str) -> Cells:
    if separator == "|":
        inner = line.strip().removeprefix("|").removesuffix("|")
        cells = [inline_text(cell).replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
    elif separator == _SPACES:
        cells = re.split(r"[ \xa0]{2,}", line.strip())
    elif separator == _ONE_COLUMN:
        cells = [line]
    else:
        try:
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        except csv.Error:  # a quotation mark that is only text
            cells = line.split(separator)
    return tuple(map(_tidy, cells))


def _tidy(cell: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", cell).replace("\ufeff", "").split())


def _block(rows: list[_Row], separator: str) -> list[_Row]:
    """A broken row within it stays a row: as a note, it would reach every reader."""
    least = 1 if separator == _ONE_COLUMN else 2
    sure = [at for at, row in enumerate(rows) if len(row.cells) >= least and row.has_address]
    if not sure and separator in "\t|":
        sure = [at for at, row in enumerate(rows) if len(row.cells) >= least][1:]
    run = max(_runs(rows, sure), key=len, default=[])
    if not run:
        return []
    first, last = run[0], run[-1]
    [(width, _)] = Counter(len(rows[at].cells) for at in run).most_common(1)
    while last + 1 < len(rows) and _goes_on(
        rows[last], rows[last + 1], _is_data(rows[last + 1], width)
    ):
        last += 1
    top = first
    while top and _goes_on(rows[top], rows[top - 1], gap=1):
        top -= 1
    if top > 1 and not any(map(_is_header, rows[top:first])):  # a stray line under the header
        above = rows[top - 2]
        top -= 2 * (len(above.cells) == width > 1 and _is_header(above))
    if top and width == 1 and _is_header(rows[top - 1]) and " " not in rows[top - 1].cells[0]:
        top -= 1
    # A line of prose above it may have a comma too.
    heads = [
        at for at in range(top, first) if len(rows[at].cells) >= least and _is_header(rows[at])
    ]
    fitting = [at for at in heads if len(rows[at].cells) >= width]
    if heads := fitting or heads[-1:]:
        return rows[heads[0] : last + 1]
    is_even = all(len(rows[at].cells) == width for at in run)
    return rows[first : last + 1] if len(run) > 1 and is_even and rows[first].has_address else []


def _runs(rows: list[_Row], sure: list[int]) -> Iterator[list[int]]:
    run: list[int] = []
    for at in sure:
        between = range(run[-1] + 1, at) if run else range(0)
        strays = sum(len(rows[each].cells) == 1 or rows[each].is_prose for each in between)
        starts_anew = any(
            rows[each].start > rows[each - 1].end and _is_header(rows[each]) for each in between
        )
        if strays > _MOST_STRAY_LINES or starts_anew:
            yield run
            run = []
        run.append(at)
    yield run


def _goes_on(row: _Row, other: _Row, gap: int = 0) -> bool:
    touches = max(other.start - row.end, row.start - other.end) <= gap
    return touches and (other.has_address or (len(other.cells) > 1 and not other.is_prose))


def _is_data(row: _Row, width: int) -> bool:
    """Enough to belong to the table above it, although a blank line parts them."""
    return len(row.cells) == width and any(not cell[-1:].isalpha() for cell in row.cells)


def _is_header(row: _Row) -> bool:
    is_data = any("@" in cell or cell.endswith(":") or len(cell) > 80 for cell in row.cells)
    named = sum(any(map(str.isalpha, cell)) for cell in row.cells)
    return not row.is_prose and not is_data and 2 * named > len(row.cells)
