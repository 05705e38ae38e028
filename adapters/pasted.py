"""Pasted tables and code as Markdown, the same from every chat."""

import re
from collections.abc import Sequence

BAR = re.compile(r"(<[^<>|\s]+\|)|\|")  # the first bar of a Slack link is not a cell's own


def markdown_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Chats do not mark a header, so the first row is taken for it."""
    lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in rows]
    return [lines[0], "|" + "---|" * len(rows[0]), *lines[1:]] if rows else []


def fenced(code: str) -> str:
    return "```\n" + code.strip("\n") + "\n```"


def _cell(text: str) -> str:
    return BAR.sub(lambda found: found[1] or r"\|", " ".join(text.split()))
