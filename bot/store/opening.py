"""Opening the store: private files, one runtime on a file, and migrations."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from bot.settings import Settings
from bot.store.database import Database
from pipeline.errors import UserError

REVISION = "0005"  # the latest migration: knowing it saves loading Alembic at most starts
MIGRATION_LOCK = 0x6472_6166_7467


@contextmanager
def open_database(setting: str, *, create: bool = True) -> Iterator[Database]:
    """Safe beside a running server, and beside another process that is starting."""
    with closing(Database(setting)) as database:
        if database.file and not create and not database.file.exists():
            raise UserError(f"Nothing is stored yet in {database}. Is DATABASE_URL right?")
        try:
            if database.file:
                _create_private(database.file)
            database.call(_migrate)
        except (OSError, DBAPIError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise UserError(f"Cannot open {database}: {cause}. Check DATABASE_URL.") from None
        yield database


@contextmanager
def open_existing() -> Iterator[sa.Connection]:
    """One transaction on the store that the settings name, for a command.

    Print after it has ended: a pager would hold it open, and with it text that has been erased.
    """
    with (
        open_database(Settings.load().database_url, create=False) as database,
        database.engine.begin() as connection,
    ):
        yield connection


@contextmanager
def alone(lock_file: Path, refusal: str) -> Iterator[None]:
    """Holds SQLite's own file lock, which works on every system and ends with the process."""
    _create_private(lock_file)
    with closing(sqlite3.connect(lock_file, timeout=0.5, check_same_thread=False)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise UserError(refusal) from None
        yield


def _create_private(file: Path) -> None:
    """SQLite gives its side files the permissions of the main one."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)
    elif file.is_file() and file.stat().st_mode & 0o007:
        file.chmod(file.stat().st_mode & 0o700)


def is_current(connection: sa.Connection) -> bool:
    return _revision(connection) == REVISION


def _migrate(connection: sa.Connection) -> None:
    if is_current(connection):
        return
    from alembic import command, config, util

    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "bot.store:migrations")
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise UserError(
            "The database at DATABASE_URL was written by a newer draftgate. Upgrade this one."
        ) from None


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("draftgate_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM draftgate_version").scalar()
