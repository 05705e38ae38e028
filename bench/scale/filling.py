"""Fills a store with copies of the conversations in it, under other ids."""

from typing import Any

import sqlalchemy as sa

from bot.store.opening import open_database
from bot.store.tables import conversations, inbox, jobs, posts, turns


def fill(url: str, threads: int) -> int:
    """Returns the size of the database in bytes."""
    with open_database(url) as database, database.engine.begin() as connection:
        models = connection.scalars(sa.select(conversations.c.id)).all()
        for table in (conversations, posts, turns, jobs, inbox):
            rows = [dict(row) for row in connection.execute(sa.select(table)).mappings()]
            for copy in range(threads // len(models)):
                connection.execute(table.insert(), [_copied(row, copy) for row in rows])
        if database.file is None:
            connection.exec_driver_sql("ANALYZE")
            return int(connection.scalar(sa.text("SELECT pg_database_size(current_database())")))
        pages = connection.exec_driver_sql("PRAGMA page_count").scalar_one()
        return int(pages * connection.exec_driver_sql("PRAGMA page_size").scalar_one())


def _copied(row: dict[str, Any], copy: int) -> dict[str, Any]:
    """One copy in ten stays with its author, who so has a long history too."""
    renamed = ["id", "key", "thread", "conversation", *(["owner"] if copy % 10 else [])]
    row = {name: value for name, value in row.items() if name != "id" or isinstance(value, str)}
    return row | {name: f"{row[name]}.{copy}" for name in renamed if row.get(name)}
