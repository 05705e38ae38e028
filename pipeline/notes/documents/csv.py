"""CSV, with any of the usual separators."""

import csv
from collections import Counter
from collections.abc import Iterator
from io import StringIO

from pipeline.notes.documents.kinds import Unreadable, text_of
from pipeline.notes.documents.tables import Grid, check_rows, numbered, row_passages
from pipeline.text.passages import Passage


def passages(name: str, content: bytes) -> Iterator[Passage]:
    return row_passages(grids(name, content)[0])


def grids(name: str, content: bytes) -> list[Grid]:
    text = text_of(name, content)
    separators = "\t;,|"
    if text[:4].lower() == "sep=" and text[5:6] == "\n":  # Excel's own hint
        separators, text = text[4], text[6:]
    separator = max(separators, key=lambda each: _evenness(text[:20_000], each))
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = numbered(reader)
    except csv.Error:
        raise Unreadable(name, f"a quotation mark is amiss by line {reader.line_num}.") from None
    check_rows(name, len(rows))
    return [Grid("", rows)]


def _evenness(text: str, separator: str) -> int:
    """How many rows have the same number of cells. csv.Sniffer is misled by a title above them."""
    rows = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
