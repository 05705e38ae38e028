"""Rows of cells, each made readable by itself: "Item: Oak desk; Price: $410"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pipeline.limits import MAX_ROWS
from pipeline.notes.documents.kinds import Unreadable
from pipeline.text.passages import Passage, gathered

_FIGURE = re.compile(r"\W*(?:[A-Z]{3} ?)?\d[\d\W]*(?:[A-Za-z]{1,3})?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_TITLE_ROWS = 20  # how far down a header is looked for


class Table(NamedTuple):
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # each as long as the headers


class Row(NamedTuple):
    number: int  # as the author's program shows it
    cells: Sequence[str]  # a merged cell's text is in each cell that it covers


class Grid(NamedTuple):
    name: str
    rows: Sequence[Row]


def numbered(rows: Iterable[Sequence[str]]) -> list[Row]:
    return [Row(number, cells) for number, cells in enumerate(rows, 1)]


def check_rows(name: str, count: int) -> None:
    if count > MAX_ROWS:
        raise Unreadable(name, f"it is over the limit of {MAX_ROWS:,} rows.")


def row_passages(grid: Grid) -> Iterator[Passage]:
    for number, text in _readable(grid.rows):
        yield from gathered([text], f"{grid.name}, row {number}".removeprefix(", "))


def row_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    return [text for _, text in _readable(numbered(rows))]


def first_table(name: str, grids: Iterable[Grid]) -> Table:
    for grid in grids:
        rows = _filled(grid.rows)
        at = _header_at(rows)
        if not (body := [row.cells for row in rows[at + 1 :]]):
            continue
        if not _may_be_header(rows[at].cells):
            raise Unreadable(name, f"row {rows[at].number} should name the columns.")
        columns = zip_longest(rows[at].cells, *body, fillvalue="")
        headers, *cells = zip(*(column for column in columns if any(column)), strict=True)
        if len(set(headers)) < len(headers) or "" in headers:
            raise Unreadable(name, f"each column needs a name of its own in row {rows[at].number}.")
        return Table(headers, tuple(row for row in cells if row != headers))
    raise Unreadable(name, "it has no rows under a header.")


def _filled(rows: Iterable[Row]) -> list[Row]:
    tidy = (Row(row.number, [" ".join(cell.split()) for cell in row.cells]) for row in rows)
    return [row for row in tidy if any(row.cells)]


def _width(cells: Sequence[str]) -> int:
    return len(set(cells) - {""})


def _figures(cells: Sequence[str]) -> set[int]:
    return {at for at, cell in enumerate(cells) if len(cell) < 40 and _FIGURE.fullmatch(cell)}


def _may_be_header(cells: Sequence[str]) -> bool:
    figures = [cells[at] for at in _figures(cells)]
    years = len(figures) > 1 and all(map(_YEAR.fullmatch, figures))
    is_data = any(cell.endswith(":") or "@" in cell or len(cell) > 80 for cell in cells)
    return (years or not figures) and not is_data


def _header_at(rows: Sequence[Row]) -> int:
    """Titles above a table are narrower than it is."""
    widths = [_width(row.cells) for row in rows[:_TITLE_ROWS]]
    least = max(min(2, max(widths, default=0)), 0.55 * max(widths, default=0))
    return next((at for at, width in enumerate(widths) if width >= least), 0)


def _readable(all_rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    rows = _filled(all_rows)
    first = _header_at(rows)
    headers: Sequence[str] = ()
    for at, (number, cells) in enumerate(rows):
        below = rows[at + 1].cells if at + 1 < len(rows) else ()
        above = rows[at - 1] if at > first else None
        if above and headers is above.cells and _is_subheader(headers, cells, below):
            pairs = zip_longest(headers, cells, fillvalue="")
            headers = [" ".join(dict.fromkeys(pair)).strip() for pair in pairs]
        elif below and (at == first or (above and _starts_anew(above, rows[at], below))):
            headers = cells if _heads(cells, _unbroken(rows[at + 1 : at + 6])) else ()
            if not headers:
                yield number, _labelled((), cells)
        else:
            yield number, _labelled(headers, cells)


def _is_subheader(headers: Sequence[str], cells: Sequence[str], below: Sequence[str]) -> bool:
    merged = _width(headers) < sum(map(bool, headers))
    grouped = _width(headers) < _width(cells) and bool(_figures(below))
    return (merged or grouped) and _may_be_header(cells)


def _starts_anew(above: Row, row: Row, below: Sequence[str]) -> bool:
    """A second table: words over figures, after a gap or a title."""
    apart = row.number > above.number + 1 or _width(above.cells) == 1
    over_figures = [at for at in _figures(below) if at < len(row.cells) and row.cells[at]]
    return apart and len(over_figures) == len(_figures(below)) > 0 and _may_be_header(row.cells)


def _unbroken(rows: Sequence[Row]) -> list[Row]:
    return [row for at, row in enumerate(rows) if row.number == rows[0].number + at]


def _heads(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Two columns are as often labels beside their values, with no header."""
    if _width(cells) < 2 or not _may_be_header(cells):
        return False
    return max(_width(row.cells) for row in below) > 2 or all(_figures(r.cells) for r in below)


def _labelled(headers: Sequence[str], cells: Sequence[str]) -> str:
    if _width(cells) == 1 and (not headers or sum(map(bool, cells)) > 1):
        return next(filter(None, cells))
    if not headers:
        return " | ".join(cells).strip(" |")
    pairs = dict.fromkeys(zip_longest(headers, cells, fillvalue=""))
    return "; ".join(f"{header}: {cell}" if header else cell for header, cell in pairs if cell)
