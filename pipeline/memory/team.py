"""The team's documents in DRAFTGATE_FACTS, read again whenever a file changes."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.author import Author
from pipeline.checks.local.models import LocalModels
from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES
from pipeline.memory.matching import Finder
from pipeline.notes.documents import read_document
from pipeline.notes.documents.kinds import kind_of, text_of
from pipeline.notes.forms import without_private
from pipeline.notes.mail_files import MAIL_SUFFIXES, read_mail
from pipeline.settings import EnvSettings
from pipeline.text.passages import PICTURE, Passage, gathered

log = logging.getLogger(__name__)
MOST_PASSAGES = 4  # for one request


class FactsSettings(EnvSettings):
    draftgate_facts: Path | None = None


class Found(NamedTuple):
    text: str
    source: str  # "refunds.pdf, page 2"
    changed: date


class _Read(NamedTuple):
    stamp: tuple[int, int]
    passages: list[Found]
    problem: str = ""


class TeamFacts:
    """Safe to share between threads. Every call blocks."""

    def __init__(self, folder: Path, models: LocalModels) -> None:
        self.folder = folder.expanduser()
        if not self.folder.is_dir():
            raise UserError(f"DRAFTGATE_FACTS: {self.folder} is not a folder.")
        self._files: dict[str, _Read] = {}
        self._found: list[Found] = []
        self._finder = Finder([], models)
        self._reading = threading.Lock()

    @classmethod
    def from_settings(cls, models: LocalModels) -> "TeamFacts | None":
        folder = FactsSettings.load().draftgate_facts
        return cls(folder, models) if folder else None

    def find(self, lines: Sequence[str]) -> list[Found]:
        with self._reading:
            self._refresh()
            return [self._found[at] for at in self._finder.find(lines, MOST_PASSAGES)]

    def survey(self) -> tuple[int, list[str]]:
        """How many passages there are, and why each of the other files cannot be read."""
        with self._reading:
            self._refresh()
            return len(self._found), [f.problem for f in self._files.values() if f.problem]

    def _refresh(self) -> None:
        stamps = dict(_stamps(str(self.folder)))
        if stamps == {name: read.stamp for name, read in self._files.items()}:
            return
        known = self._files
        self._files = {
            name: known[name]
            if name in known and known[name].stamp == stamp
            else self._read(name, stamp)
            for name, stamp in sorted(stamps.items())
        }
        self._found = [each for read in self._files.values() for each in read.passages]
        passages = [
            Passage(each.text, Path(name).stem.replace("_", " "))
            for name, read in self._files.items()
            for each in read.passages
        ]
        self._finder = self._finder.over(passages)

    def _read(self, name: str, stamp: tuple[int, int]) -> _Read:
        changed = datetime.fromtimestamp(stamp[0] / 1e9, UTC)
        try:
            with (self.folder / name).open("rb") as file:
                passages = _passages(name, file.read(MAX_ATTACHMENT_BYTES + 1), changed)
        except (UserError, OSError) as error:
            problem = f"{name}: {error.strerror}" if isinstance(error, OSError) else str(error)
            log.warning("DRAFTGATE_FACTS: %s", problem)
            return _Read(stamp, [], problem)
        found = [
            Found(kept, ", ".join(filter(None, (name, place))), changed.date())
            for text, place in passages
            if text != PICTURE and (kept := without_private(text))
        ]
        return _Read(stamp, found)


def _passages(name: str, content: bytes, changed: datetime) -> list[Passage]:
    if name.lower().endswith(tuple(MAIL_SUFFIXES)):
        text = read_mail(name, content, Author(now=changed)).text
        return list(gathered(without_private(text).split("\n"), ""))
    if kind_of(name, content) == "text":  # whole, as a private section may span passages
        content = without_private(text_of(name, content)).encode()
    return read_document(name, content)


def _stamps(folder: str, above: str = "") -> Iterator[tuple[str, tuple[int, int]]]:
    """Hidden files and an editor's lock files are no documents. What has just gone is skipped."""
    try:
        entries = [each for each in os.scandir(folder) if not each.name.startswith((".", "~$"))]
    except OSError as error:
        log.warning("DRAFTGATE_FACTS: %s", error)
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _stamps(entry.path, f"{above}{entry.name}/")
        elif entry.is_file():
            try:
                status = entry.stat()
            except OSError:
                continue
            yield above + entry.name, (status.st_mtime_ns, status.st_size ^ status.st_ctime_ns)
