"""Finished outcomes, kept as they come so that an interrupted run can resume."""

import json
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from pipeline.evaluation.records import Outcome
from pipeline.jsonl import Row, read_rows


class Entry(BaseModel):
    key: str
    outcome: Outcome


class Journal:
    """An outcome is found again only under the very same case, author, setup and code."""

    def __init__(self, path: Path, setup: JsonValue) -> None:
        self.path, self._setup = path, setup
        text = path.read_text("utf-8", errors="replace") if path.exists() else ""
        # A kill can leave half a line. That outcome is simply run again.
        entries = (row.value for row in read_rows(text, Entry) if isinstance(row, Row))
        self._kept = {entry.key: entry.outcome for entry in entries}

    def key(self, *what: object) -> str:
        return digest([self._setup, *what])

    def find(self, key: str) -> Outcome | None:
        return self._kept.get(key)

    def keep(self, key: str, outcome: Outcome) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"\n{Entry(key=key, outcome=outcome).model_dump_json()}")

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def digest(value: object) -> str:
    return sha256(json.dumps(to_jsonable_python(value), sort_keys=True).encode()).hexdigest()[:16]


def code_version() -> str:
    """Changes with any of the pipeline's code, prompts or word lists."""
    paths = sorted(Path(str(files("pipeline"))).rglob("*"))
    source = (path.read_bytes() for path in paths if path.suffix in (".py", ".txt", ".toml"))
    return sha256(b"".join(source)).hexdigest()[:16]
