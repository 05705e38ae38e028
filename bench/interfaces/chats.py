"""One person in each interface, with the few actions that all of them have."""

import asyncio
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from html import unescape
from os import environ
from pathlib import Path
from typing import Any, TypeVar

from tests.drivers.web import WebThread

Result = TypeVar("Result")
Files = Mapping[str, bytes]

PATIENCE_SECONDS = 60
POLL_SECONDS = 0.002


async def until(found: Callable[[], Result | None]) -> Result:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := found()):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
    return result


class Chat(ABC):
    @abstractmethod
    async def say(self, text: str, files: Files | None = None) -> None:
        """In a new thread."""

    @abstractmethod
    def drafts(self) -> list[str]:
        """The text of each draft in the thread that can be approved."""

    @abstractmethod
    def text(self) -> str:
        """All that the thread shows."""

    async def wait(self, is_there: Callable[[], object]) -> None:
        await until(is_there)

    async def click(self, label: str) -> None:
        raise NotImplementedError

    async def save(self) -> bytes:
        """Save to Drafts, until the person has the file."""
        raise NotImplementedError

    async def expect(self, words: str, *, drafts: int = 0) -> None:
        """Waits for the words in the thread, or in that many drafts."""

        def is_there() -> bool:
            texts = self.drafts() if drafts else [self.text()]
            return sum(words in " ".join(text.split()) for text in texts) >= (drafts or 1)

        try:
            await self.wait(is_there)
        except TimeoutError:
            raise AssertionError(f"No “{words}” in:\n{self.text()[-3000:]}") from None


class PlatformChat(Chat):
    def __init__(self, driver: Any, person: Any) -> None:
        self.driver, self.person = driver, person

    async def say(self, text: str, files: Files | None = None) -> None:
        self._said = await self.driver.say(text, by=self.person, files=files)

    def drafts(self) -> list[str]:
        # A long draft takes several messages, and only the last has the buttons.
        found, text = [], ""
        for card in self.driver.cards(self._said):
            text += card.text
            if any(label.startswith("Approve") for label in card.buttons):
                found.append(text)
                text = ""
        return found

    def text(self) -> str:
        return "\n".join(card.text for card in self.driver.cards(self._said))

    async def click(self, label: str) -> None:
        cards = self.driver.cards(self._said)
        offering = [card for card in cards if any(b.startswith(label) for b in card.buttons)]
        await self.driver.click(offering[-1], label, by=self.person)


class SlackChat(PlatformChat):
    async def save(self) -> bytes:
        (uploads := self.driver.slack.uploads).clear()
        await self.click("Save to Drafts")
        await self.expect("to send yourself")
        return bytes(uploads.popitem()[1]["content"])


class TeamsChat(PlatformChat):
    async def save(self) -> bytes:
        teams = self.driver.teams
        await self.click("Save to Drafts")
        _, consent = (await until(lambda: teams.file_cards)).pop()
        await teams.send(teams.allow(consent, by=self.person))
        (await until(lambda: teams.file_cards)).pop()  # the card that links to the file
        return bytes(teams.drive.popitem()[1])


class WebChat(Chat):
    def __init__(self, http: Any, url: str) -> None:
        self.http, self.url = http, url

    async def say(self, text: str, files: Files | None = None) -> None:
        self._thread = WebThread(self.http, self.url)
        status, refusal = await self._thread.say(text, files)
        assert status == 204, refusal

    def drafts(self) -> list[str]:
        cards = self._thread.page.split("<article")[1:]
        return [_unmarked(card) for card in cards if 'data-action="approve|' in card]

    def text(self) -> str:
        return _unmarked(self._thread.page)

    async def wait(self, is_there: Callable[[], object]) -> None:
        await self._thread.wait_until(is_there, PATIENCE_SECONDS)

    async def click(self, label: str) -> None:
        await self._thread.click(label)

    async def save(self) -> bytes:
        await self.click("Save to Drafts")
        await self.expect("to send yourself")
        [path] = re.findall(r'href="(/unsent[^"]*)"', self._thread.page)
        async with self.http.get(self.url + unescape(path), raise_for_status=True) as response:
            return bytes(await response.read())


class Commands(Chat):
    """`draftgate draft`, started anew for each request."""

    def __init__(self, settings: Mapping[str, str], folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._output = self._errors = ""

    async def run(self, *words: str, given: str = "") -> str:
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("draftgate"),
            *words,
            env={**environ, **self._settings},
            cwd=self._folder,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        self._output, self._errors = map(bytes.decode, await process.communicate(given.encode()))
        assert self._output, self._errors
        return self._output

    def put(self, name: str, content: bytes) -> str:
        (self._folder / name).write_bytes(content)
        return name

    async def say(self, text: str, files: Files | None = None) -> None:
        options = (f"--file={self.put(*file)}" for file in (files or {}).items())
        await self.run("draft", "-", *options, given=text)

    def drafts(self) -> list[str]:
        passed = "✓" in self._errors and "Blocked:" not in self._errors
        return self._output.split("\n=== ") if passed else []

    def text(self) -> str:
        return self._output + self._errors

    async def wait(self, is_there: Callable[[], object]) -> None:
        if not is_there():
            raise TimeoutError


def _unmarked(html: str) -> str:
    """Without the list of the other threads."""
    return unescape(re.sub("<[^>]*>", "", html.partition('<ul id="threads">')[0]))
