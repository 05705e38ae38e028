"""The far side of `isolation`. A reader's library is imported only for a file of its kind."""

import gc
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any, Literal

from pipeline import limits
from pipeline.notes.documents.kinds import Unreadable, check_size, kind_of
from pipeline.notes.documents.tables import first_table
from pipeline.text.passages import Passage

Task = Literal["passages", "table", "mail", "attached"]


def main() -> None:
    gc.set_threshold(100_000)  # a workbook's cells are many, and none is garbage
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_READING_MEMORY,) * 2)
        # It ends by itself if the server is killed meanwhile.
        resource.setrlimit(resource.RLIMIT_CPU, (limits.MAX_READING_SECONDS + 1,) * 2)
    task, name = json.loads(sys.stdin.buffer.readline())
    try:
        answer = run(task, name, sys.stdin.buffer.read()), ""
    except Unreadable as error:
        answer = None, error.cause
    except MemoryError:
        answer = None, "it needs too much memory. Send a part of it."
    sys.stdout.write(json.dumps(answer))
    gc.freeze()  # spares a last collection on the way out


def run(task: Task, name: str, content: bytes) -> Any:
    check_size(name, content)
    if task == "mail":
        return import_module(f"{__package__}.mail").read(name, content)
    if task == "attached":
        return _attached(name, content)
    kind = kind_of(name, content)
    reader = import_module(f"{__package__}.{kind}")
    if task == "passages":
        return _within_limits(name, reader.passages(name, content))
    if kind not in ("csv", "sheets"):
        raise Unreadable(name, "a table has to be a CSV or .xlsx file.")
    return first_table(name, reader.grids(name, content))


def _attached(name: str, content: bytes) -> list[tuple[str, list[Passage]]]:
    """The documents of a mail. One that cannot be read does not cost the others."""
    documents: list[tuple[str, list[Passage]]] = []
    files = import_module(f"{__package__}.mail").attachments(name, content)
    for file, data in files:
        if len(documents) < limits.MAX_FILES:
            with suppress(Exception):
                documents.append((file, run("passages", file, data)))
    return documents


def _within_limits(name: str, passages: Iterable[Passage]) -> list[Passage]:
    kept, room = [], limits.MAX_DOCUMENT_CHARACTERS
    for passage in passages:
        kept.append(passage)
        if (room := room - len(passage.text)) < 0:
            limit = limits.MAX_DOCUMENT_CHARACTERS
            raise Unreadable(name, f"it is over the limit of {limit:,} characters.")
    if not kept:
        raise Unreadable(name, "there is no text in it.")
    return kept
