"""A document in pieces that are small enough to cite."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LONGEST = 700  # characters
PICTURE = "(This page is a picture, and was not read.)"


class Passage(NamedTuple):
    text: str
    place: str  # "page 3", "slide 2", "Prices, row 14"


def gathered(lines: Iterable[str], place: str) -> Iterator[Passage]:
    """Lines of one place. Once a passage is half full, it ends with the next sentence."""
    text = ""
    for line in lines:
        for piece in textwrap.wrap(line, LONGEST) if len(line) > LONGEST else [line.strip()]:
            at_a_stop = len(text) > LONGEST // 2 and text.endswith((".", "!", "?", "。"))
            if text and piece and (at_a_stop or len(text) + len(piece) >= LONGEST):
                yield Passage(text, place)
                text = ""
            text = f"{text}\n{piece}".strip()
    if text:
        yield Passage(text, place)
