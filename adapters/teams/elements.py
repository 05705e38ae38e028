"""Adaptive Card elements. Text goes in TextRuns, the one element that reads no Markdown."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

Element = dict[str, Any]
Run = tuple[str, Element]  # words, and how they look

LONGEST_PARAGRAPH = 4000  # so that any one element fits in a message, even if all escaped
MUTED = {"isSubtle": True, "size": "small"}
STRONG = {"weight": "bolder"}


def paragraphs(runs: Iterable[Run], spacing: str = "default") -> list[Element]:
    """One element a line, since clients differ on a line break inside a run."""
    elements = []
    for line in _lines(runs):
        if any(words.strip() for words, _ in line):
            elements.append(
                {"type": "RichTextBlock", "inlines": _inlines(line), "spacing": spacing}
            )
            spacing = "none"
        elif elements:
            spacing = "medium"
    return elements


def text(words: str, look: Element | None = None, spacing: str = "default") -> list[Element]:
    return paragraphs([(words, look or {})], spacing)


def box(items: list[Element], **properties: Any) -> list[Element]:
    return [{"type": "Container", "items": items, **properties}] if items else []


def row(label: str, value: str, spacing: str) -> Element:
    return {
        "type": "ColumnSet",
        "spacing": spacing,
        "columns": [
            {"type": "Column", "width": "72px", "items": text(label, {"isSubtle": True})},
            {"type": "Column", "width": "stretch", "items": text(value)},
        ],
    }


def beside(words: list[Element], buttons: list[Element]) -> Element:
    column = {"type": "Column", "verticalContentAlignment": "center"}
    columns = [
        column | {"width": "stretch", "items": words},
        column | {"width": "auto", "items": buttons},
    ]
    return {"type": "ColumnSet", "spacing": "small", "columns": columns}


def _lines(runs: Iterable[Run]) -> Iterator[list[Run]]:
    line: list[Run] = []
    length = 0
    for words, look in runs:
        for piece in _pieces(words):
            if piece == "\n" or length + len(piece) > LONGEST_PARAGRAPH:
                yield line
                line, length = [], 0
            if piece != "\n":
                line.append((piece, look))
                length += len(piece) + len(str(look)) + 40  # a run's own JSON
    yield line


def _pieces(words: str) -> Iterator[str]:
    for piece in re.split("(\n)", words):
        start = 0
        while len(piece) - start > LONGEST_PARAGRAPH:
            limit = start + LONGEST_PARAGRAPH
            end = piece.rfind(" ", start, limit) + 1 or limit
            yield piece[start:end]
            start = end
        if piece:
            yield piece[start:]


def _inlines(line: list[Run]) -> list[Element]:
    first, look = line[0]
    indent = len(first) - len(first.lstrip(" "))
    return [
        {"type": "TextRun", "text": part, **look}
        for words, look in [("\xa0" * indent + first[indent:], look), *line[1:]]
        # Even a run expands {{DATE(...)}} and {{TIME(...)}}, unless it is cut in two.
        for part in re.split(r"(?<=\{\{)(?=DATE\(|TIME\()", words)
    ]
