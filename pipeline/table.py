"""A table of readers, each of whom gets a mail of their own from one template."""

import re
from functools import cached_property
from hashlib import sha256
from typing import Self

from pipeline.frozen import Frozen

FIELD = re.compile(r"\{\{([^{}\n]{1,90})\}\}")
FIRST_NAME = ":first"  # {{Name:first}} is the "Ada" of "Ada Wu"
Cells = tuple[str, ...]


def field(header: str) -> str:
    return f"{{{{{header}}}}}"


def field_key(name: str) -> str:
    """`{{first_name}}` finds the column "First Name"."""
    return re.sub(r"[\s_.-]+", "", name).casefold()


class Table(Frozen):
    digest: str
    headers: Cells
    rows: tuple[Cells, ...]  # as they were given, so one may have too few cells or too many

    @classmethod
    def of(cls, headers: Cells, rows: tuple[Cells, ...]) -> Self:
        digest = sha256(repr((headers, rows)).encode()).hexdigest()
        return cls(digest=digest, headers=headers, rows=rows)

    def column(self, name: str) -> int | None:
        key = field_key(name)
        return self._columns.get(key, self._columns.get(key.removesuffix(FIRST_NAME)))

    def asks_first_name(self, name: str) -> bool:
        return field_key(name) not in self._columns and self.column(name) is not None

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {field_key(header): at for at, header in enumerate(self.headers)}

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def examples(self, column: int) -> list[str]:
        """All that a model sees of a column. An uneven row may have another column's cell there."""
        even = (row[column] for row in self.rows[:20] if len(row) == len(self.headers))
        return [cell[:80] for cell in dict.fromkeys(even) if cell][:3]


class Merge(Frozen):
    table: Table
    address: int  # the column that the mails go to
    private: tuple[int, ...] = ()  # the columns that start as left out
    skipped: tuple[int, ...] = ()  # the numbers of the rows that the author took out
    # Where it came after the first message: the digest of that message's table, or "" for none.
    instead_of: str | None = None

    def has_gap(self, column: int) -> bool:
        """Whether it is empty in a row that might be sent."""
        pairs = zip(self.table.cells(self.address), self.table.cells(column), strict=True)
        sent = (pair for number, pair in enumerate(pairs, 1) if number not in self.skipped)
        return any("@" in address and not cell for address, cell in sent)

    @property
    def first(self) -> str:
        """The digest of the first message's table, or "" for none."""
        return self.table.digest if self.instead_of is None else self.instead_of
