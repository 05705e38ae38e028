"""Connections to SQLite or PostgreSQL, and transactions that stay off the event loop."""

import asyncio
import logging
import math
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, InterfaceError, InternalError, OperationalError

from pipeline.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")
Operation = Callable[Concatenate[sa.Connection, P], T]

OUTAGES = (OperationalError, InterfaceError, InternalError, sa.exc.TimeoutError)
FAILING_SECONDS = 5  # longer than the pause before a retry
POSTGRES_CONNECTIONS = 10
BUSY_MS = 30_000
POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "tcp_user_timeout": "15000",
    "keepalives_idle": "10",
    "application_name": "draftgate",
}
log = logging.getLogger(__name__)


class Database:
    def __init__(self, setting: str) -> None:
        self.url = _parse(setting)
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self.on_outage: Callable[[], None] = lambda: None
        self.holds_deleted_text = True  # an earlier process may have left some
        self._failed_at = -math.inf
        # SQLite has one writer. Queueing for one connection is quicker than its busy handler.
        size = 1 if self.file else POSTGRES_CONNECTIONS
        self.engine = sa.create_engine(
            self.url,
            pool_size=size,
            max_overflow=0 if self.file else size,
            pool_pre_ping=not self.file,
            hide_parameters=True,
        )
        sa.event.listen(self.engine, "connect", _prepare_sqlite if self.file else _prepare_postgres)
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="store")
        self._express = ThreadPoolExecutor(1 if self.file else 2, thread_name_prefix="express")

    def __str__(self) -> str:
        return str(self.file or f"PostgreSQL database {self.url.database}")

    @property
    def is_failing(self) -> bool:
        """On a full disk some transactions still succeed, so one success proves nothing."""
        return time.monotonic() - self._failed_at < FAILING_SECONDS

    def call(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs the operation in one transaction."""
        with self.engine.begin() as connection:
            return operation(connection, *args, **kwargs)

    async def run(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(self.call, operation, *args, **kwargs)
        return await self._in_thread(self._threads, call)

    async def run_urgent(
        self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Does not queue behind background work: a platform is waiting for its answer."""
        call = partial(self.call, operation, *args, **kwargs)
        return await self._in_thread(self._express, call)

    async def run_with_retry(
        self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Waits out an outage. A commit's reply can be lost, so the operation may run twice."""
        pause = 0.1
        while True:
            try:
                return await self.run(operation, *args, **kwargs)
            except OUTAGES:
                log.warning("The database did not answer; trying again")
                await asyncio.sleep(pause)
                pause = min(pause * 2, 3)

    async def _in_thread(self, threads: ThreadPoolExecutor, call: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(threads, call)
        except OUTAGES:
            self._failed_at = time.monotonic()
            self.on_outage()
            raise

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._express.shutdown(cancel_futures=True)
        self.engine.dispose()


def _parse(setting: str) -> sa.URL:
    try:
        url = sa.make_url(setting.strip())
    except (ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query={**POSTGRES_DEFAULTS, **url.query})
    if url.get_backend_name() != "sqlite":
        raise UserError(
            "DATABASE_URL must look like sqlite:///FILE or postgresql://USER@HOST/NAME."
        )
    if not url.database or url.database == ":memory:":
        raise UserError("DATABASE_URL must name a file, as in sqlite:///draftgate.db.")
    return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().resolve()))


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = "IMMEDIATE"
    connection.executescript(
        f"PRAGMA busy_timeout={BUSY_MS}; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
    )


def _prepare_postgres(connection: DBAPIConnection, _record: object) -> None:
    """A replica that freezes in a transaction must not keep its locks from the others."""
    connection.cursor().execute("SET idle_in_transaction_session_timeout = '30s'")
    connection.commit()
