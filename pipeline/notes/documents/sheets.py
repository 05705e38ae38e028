"""Excel workbooks: what is on show, spelled as it is shown."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from xlfmt import format_value

from pipeline.notes.documents.tables import Grid, Row, check_rows, row_passages
from pipeline.text.passages import Passage

NO_RESULT = "(a formula with no saved result)"
_UNCALCULATED = re.compile(rb"<c (?![^>]*t=\"str\")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>")
# Excel shows these in the order of the reader's own country, which the file does not say.
_LOCAL_DATES = {"mm-dd-yy": "%Y-%m-%d", "m/d/yy h:mm": "%Y-%m-%d %H:%M"}


def passages(name: str, content: bytes) -> Iterator[Passage]:
    for grid in grids(name, content):
        yield from row_passages(grid)


def grids(name: str, content: bytes) -> Iterator[Grid]:
    archive = ZipFile(BytesIO(content))
    parts = (archive.read(part) for part in archive.namelist() if "worksheets/" in part)
    formulas = load_workbook(BytesIO(content)) if any(map(_UNCALCULATED.search, parts)) else None
    count = 0
    for sheet in load_workbook(BytesIO(content), data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet, formulas[sheet.title] if formulas else None)
            check_rows(name, count := count + len(rows))
            yield Grid(sheet.title, rows)


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    # iter_rows would make every cell up to the last one that has so much as a colour.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            texts[row][column] = _shown(cell)
        elif formulas and formulas.cell(row, column).data_type == "f":
            texts[row][column] = NO_RESULT
    for merged in sheet.merged_cells.ranges:
        if text := texts.get(merged.min_row, {}).get(merged.min_col):
            for row, column in merged.cells:
                texts[row][column] = text
    columns = {column for cells in texts.values() for column in cells}
    for span in sheet.column_dimensions.values():
        columns -= set(range(span.min, span.max + 1)) if span.hidden else set()
    shown = sorted(columns)
    return [
        Row(row, [texts[row].get(column, "") for column in shown])
        for row in sorted(texts)
        if not sheet.row_dimensions[row].hidden
    ]


def _shown(cell: Any) -> str:
    value, code = cell.value, cell.number_format
    if isinstance(value, datetime) and code in _LOCAL_DATES:
        return value.strftime(_LOCAL_DATES[code])
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    elif code in ("General", "@") and type(value) in (int, float):
        return f"{value:.15g}"  # in full, however narrow the column
    return str(format_value(value, code))
