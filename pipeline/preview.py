"""The first variant as it is written: unchecked, and for the author alone."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pydantic_core import from_json

from pipeline.text.markup import plain_text

Show = Callable[[str], None]
Leaks = Callable[[str], Awaitable[bool]]

# What would read differently once it is whole, since a chat's stream can only grow: citations,
# marks of emphasis, a link that is still arriving, and the start of a line with no word yet.
_UNFINISHED = re.compile(
    r" ?\[n[\d,; n–-]*\]|\[[^\]\n]*(?:\](?:\([^)\n]*)?)?$|\*\*|`|(?<!\S)\*(?=\S)|(?<=\S)\*(?!\w)"
    r"|\n[^\w\n]*\d*[.)]? ?\**$|\*+$"
)
_SENTENCE = re.compile(r".*?(?:[.!?](?=\s)|[。！？\n])", re.DOTALL)
_PAUSE_SECONDS = 0.05


class Stream:
    """What one writer has written so far. Nothing shows until `play` is run."""

    def __init__(self) -> None:
        self._reply = ""
        self._grown = asyncio.Event()

    def hear(self, reply: str) -> None:
        self._reply = reply
        self._grown.set()

    async def play(self, show: Show, leaks: Leaks | None) -> None:
        """Runs until it is cancelled. With `leaks`, only whole sentences that pass it are shown."""
        shown, passed = "", set[str]()
        while await self._grown.wait():
            self._grown.clear()
            text = self._body()
            if leaks:
                sentences = _SENTENCE.findall(text)
                for sentence in (each for each in sentences if each not in passed):
                    if await leaks(sentence):
                        return
                    passed.add(sentence)
                text = "".join(sentences)
            if (text := plain_text(text).strip()) and text != shown:
                show(shown := text)
            await asyncio.sleep(_PAUSE_SECONDS)

    def _body(self) -> str:
        with suppress(ValueError, AttributeError):
            body = from_json(self._reply, allow_partial="trailing-strings").get("body")
            return _UNFINISHED.sub("", body) if isinstance(body, str) else ""
        return ""
