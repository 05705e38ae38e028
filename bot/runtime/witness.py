"""Remembers outside the database how far its inbox had got, which no backup takes back."""

import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_state_path

from bot.store.database import Database
from bot.store.inbox import digest

log = logging.getLogger(__name__)


class Witness:
    """The file beside SQLite outlives a container. The other outlives a restored folder."""

    def __init__(self, database: Database) -> None:
        self.beside = database.file and database.file.with_name(f"{database.file.name}.seen")
        self._files = [self.beside] if self.beside else []
        with suppress(RuntimeError):  # there is no home folder
            name = f"{digest(str(database.url))[:12]}.seen"
            self._files.append(user_state_path("draftgate") / name)
        self._seen: list[tuple[int, float]] = []  # an event's id, and when
        for file in self._files:
            with suppress(OSError, ValueError):
                event, at = file.read_text().split()
                self._seen.append((int(event), float(at)))

    def seen(self) -> list[tuple[int, datetime]]:
        return [(event, datetime.fromtimestamp(at, UTC)) for event, at in self._seen]

    def note(self, event: int) -> None:
        """Only once that event is committed."""
        if all(event > earlier for earlier, _ in self._seen):
            self.reset(event)

    def reset(self, event: int) -> None:
        now = datetime.now(UTC).timestamp()
        self._seen = [(event, now)]
        for file in tuple(self._files):
            try:
                _overwrite(file, f"{event:20} {now:20.6f}\n")
            except OSError:
                self._files.remove(file)
                log.warning("Cannot write %s, which helps to notice a restored backup", file)


def _overwrite(file: Path, line: str) -> None:
    """In place, so that neither a kill nor a full disk leaves it empty."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "w") as opened:
        opened.write(line)
