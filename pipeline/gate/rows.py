"""Which rows of a table are meant, and which cells are corrected. Only this call sees every row."""

from pydantic import BaseModel

from pipeline.errors import UserError
from pipeline.job import Job
from pipeline.limits import MAX_ROWS_SHOWN_CHARACTERS
from pipeline.models.bounds import items, letters
from pipeline.notes.recipients import stands_in
from pipeline.notes.table import table_of
from pipeline.prompts import load_prompt
from pipeline.table import Merge
from pipeline.text.days import long_day
from pipeline.text.quotes import as_typed

_LONGEST_CELL = 80  # characters, as shown
NO_ROW = "I changed no row. Reply with its number, as in “skip row 3”, or send a corrected table."


class Cell(BaseModel):
    row: int
    column: str = letters(80)
    value: str = letters(200)


class RowChanges(BaseModel):
    skip: list[int] = items(500)
    only: list[int] = items(500)
    restore: list[int] = items(500)
    cells: list[Cell] = items(10)


async def with_rows_changed(
    job: Job, merge: Merge, said: str, sendable: str = ""
) -> tuple[Merge, list[str]]:
    """Also a line for each corrected cell. Its value must stand in the `sendable` words."""
    rows = {
        number: " | ".join(cell[:_LONGEST_CELL] for cell in row)
        for number, row in enumerate(merge.table.rows, 1)
    }
    if sum(map(len, rows.values())) > MAX_ROWS_SHOWN_CHARACTERS:
        raise UserError("That table is too large for me to pick rows. Send just the ones you mean.")
    given = {
        "author_words": said,
        "today": long_day(job.author.now),
        "header": " | ".join(merge.table.headers),
        "rows": rows,
        "skipped": merge.skipped,
    }
    reply = await job.caller.ask(
        "read", "gate", load_prompt("rows"), given, RowChanges, lambda _: "Read the rows."
    )
    skipped = set(rows) - set(reply.only) if reply.only else set(merge.skipped)
    skipped = (skipped - set(reply.restore)).union(reply.skip).intersection(rows)
    return _corrected(merge.but(skipped=tuple(sorted(skipped))), reply.cells, sendable)


def _corrected(merge: Merge, cells: list[Cell], said: str) -> tuple[Merge, list[str]]:
    table, lines = merge.table, []
    rows = dict(enumerate(map(list, table.rows), 1))
    for cell in cells:
        row, column = rows.get(cell.row, []), table.column(cell.column.strip("{}"))
        if column is None or len(row) != len(table.headers) or not stands_in(said, cell.value):
            continue
        if (value := as_typed(said, cell.value)) != row[column]:
            row[column] = value
            lines.append(f"Row {cell.row}: {table.headers[column]} is now “{value}”.")
    if lines:
        merge = merge.but(table=table_of(table.headers, rows.values()), instead_of=merge.first)
    return merge, lines
