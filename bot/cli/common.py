"""What the commands share: the author's options, and reading a file or standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.errors import UserError
from pipeline.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from pipeline.author import Author

Jobs = Annotated[
    int, typer.Option(min=1, max=256, help="With --jsonl: the rows to work on at once.")
]
Today = Annotated[
    datetime | None,
    typer.Option(
        "--today",
        formats=["%Y-%m-%d"],
        metavar="YYYY-MM-DD",
        help="The day that 'tomorrow' and 'Friday' count from.",
    ),
]
Sender = Annotated[
    str | None, typer.Option("--sender", metavar="NAME", help="Who writes and signs the message.")
]


def author_from(today: datetime | None, sender: str | None) -> "Author":
    from pipeline.author import local_author

    return local_author(today.date() if today else None, sender or "")


def read_input(path: str | Path, *, batch: bool = False) -> str:
    """The text of a file, or of standard input for `-`. Only a batch may pass the size limit."""
    from pipeline.text.decode import decode_text

    name = "standard input" if str(path) == "-" else str(path)
    most = -1 if batch else MAX_FILE_BYTES + 1
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(most)
        else:
            with Path(path).open("rb") as file:
                content = file.read(most)
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from None
    return decode_text(name, content, batch=batch)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write to {path}: {error.strerror}.") from None
