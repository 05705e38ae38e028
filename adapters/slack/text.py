"""Text cut to Slack's limits."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from adapters.slack.api import Json
from adapters.slack.markup import escape

BLOCK_CHARACTERS = 3000
BREAKS = ("\n\n", "\n", ". ", " ")


def size(text: str) -> int:
    """The most that Slack may count: escaped, and in UTF-16 units."""
    return len(escape(text).encode("utf-16-le", "surrogatepass")) // 2


def byte_size(text: str) -> int:
    return len(escape(text).encode(errors="replace"))


def split(text: str, limit: int = BLOCK_CHARACTERS) -> Iterator[str]:
    """Pieces that join back to the text, each ending at the widest break in its second half."""
    while size(text[: limit + 1]) > limit:
        end = _fitting(text, limit)
        ends = (at + len(mark) for mark in BREAKS if (at := text.rfind(mark, end // 2, end)) >= 0)
        cut = next(ends, end)
        yield text[:cut]
        text = text[cut:]
    if text:
        yield text


def shorten(text: str, limit: int, measure: Callable[[str], int] = size) -> str:
    if measure(text) <= limit:
        return text
    return text[: _fitting(text, limit - measure("…"), measure)] + "…"


def text_object(text: str, limit: int = BLOCK_CHARACTERS) -> Json:
    return {"type": "plain_text", "text": escape(shorten(text, limit)) or " ", "emoji": False}


def _fitting(text: str, limit: int, measure: Callable[[str], int] = size) -> int:
    """How many characters fit."""
    return bisect_right(range(1, limit + 1), limit, key=lambda end: measure(text[:end]))
