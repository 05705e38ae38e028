"""A fresh database for each test: a SQLite file, or a new database on a PostgreSQL server."""

import os
import subprocess
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import OperationalError

SERVER = "DRAFTGATE_TEST_POSTGRES"


@contextmanager
def fresh_postgres():
    server, name = os.environ.get(SERVER), f"draftgate_{uuid.uuid4().hex[:12]}"
    if not server:
        raise RuntimeError(f"{SERVER} is not set. Run this under scripts/with-postgres.")
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def dump_postgres(url, file):
    subprocess.run(["pg_dump", "--format=custom", "--compress=0", "--file", file, url], check=True)


def restore_postgres(url, file):
    name = make_url(url).database
    with psycopg.connect(os.environ[SERVER], autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        admin.execute(f"CREATE DATABASE {name}")
    subprocess.run(["pg_restore", "--dbname", url, file], check=True)


def break_database(monkeypatch, app):
    def down(*_, **__):
        raise OperationalError("", (), OSError())

    monkeypatch.setattr(app.services.database, "call", down)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'draftgate.db'}"
    else:
        with fresh_postgres() as url:
            yield url


@pytest.fixture
def postgres_url():
    with fresh_postgres() as url:
        yield url
