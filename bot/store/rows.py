"""Writing rows in the same way on both databases."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite


def insert_new(connection: sa.Connection, table: sa.Table, **row: Any) -> bool:
    """False where a row with the same key was there already."""
    return bool(insert_all_new(connection, table, [row], next(iter(row))))


def insert_all_new(
    connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]], returning: str
) -> Sequence[Any]:
    """One column of the rows whose key was not there already."""
    return connection.scalars(_insert_new(connection.dialect.name, table, returning), rows).all()


def upsert(connection: sa.Connection, table: sa.Table, key: dict[str, Any], **row: Any) -> None:
    connection.execute(_upsert(connection.dialect.name, table, tuple(key), tuple(row)), key | row)


@cache
def _insert_new(dialect: str, table: sa.Table, returning: str) -> sa.Executable:
    return _insert(dialect, table).on_conflict_do_nothing().returning(table.c[returning])


@cache
def _upsert(
    dialect: str, table: sa.Table, key: tuple[str, ...], replaced: tuple[str, ...]
) -> sa.Executable:
    insert = _insert(dialect, table)
    return insert.on_conflict_do_update(
        index_elements=key, set_={name: insert.excluded[name] for name in replaced}
    )


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
