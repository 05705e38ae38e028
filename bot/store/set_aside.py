"""Rows that cannot be read are moved out of the way, and kept for the retention period."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from bot.store.codec import Codec, T, UnreadableError
from bot.store.tables import set_aside


class UnreadableRowError(UnreadableError):
    def __init__(self, column: sa.Column[str], key: object) -> None:
        super().__init__(str(column))
        self.column = column
        self.key = key  # the row's primary key

    @property
    def where(self) -> sa.ColumnElement[bool]:
        (primary,) = self.column.table.primary_key
        return primary == self.key


def read(codec: Codec[T], stored: str, column: sa.Column[str], key: object) -> T:
    try:
        return codec.decode(stored)
    except UnreadableError:
        raise UnreadableRowError(column, key) from None


def keep_copy(connection: sa.Connection, error: UnreadableRowError) -> sa.Row[Any] | None:
    """Returns the row, for the caller to remove. None where that has been done."""
    table = error.column.table
    held = sa.select(table).where(error.where, error.column.is_not(None)).with_for_update()
    row = connection.execute(held).first()
    if row:
        copy = {
            "owner": row.owner,
            "conversation": row.id if table.name == "conversations" else "",
            "at": datetime.now(UTC),
            "source": str(error.column),
            "content": getattr(row, error.column.name),
        }
        connection.execute(set_aside.insert(), copy)
    return row
