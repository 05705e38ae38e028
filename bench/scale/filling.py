"""Fills a store with copies of the conversations in it, under other ids."""

from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.store.database import Database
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


def add_earlier_mail(url: str, subjects: Sequence[str]) -> None:
    """Copies of the latest conversation, each to another reader, in a store that is in use."""
    latest = sa.select(conversations).order_by(conversations.c.updated_at.desc()).limit(1)
    with closing(Database(url)) as database, database.engine.begin() as connection:
        row = dict(connection.execute(latest).mappings().one())
        copies = [
            _copied(row, copy)
            | {"owner": row["owner"], "title": subject, "to_line": f"buyer{copy}@example.org"}
            | {"updated_at": row["updated_at"] - timedelta(hours=copy)}
            for copy, subject in enumerate(subjects, 1)
        ]
        connection.execute(conversations.insert(), copies)


def _copied(row: dict[str, Any], copy: int) -> dict[str, Any]:
    """One copy in ten stays with its author, who so has a long history too."""
    renamed = ["id", "key", "thread", "conversation", *(["owner"] if copy % 10 else [])]
    row = {name: value for name, value in row.items() if name != "id" or isinstance(value, str)}
    return row | {name: f"{row[name]}.{copy}" for name in renamed if row.get(name)}
