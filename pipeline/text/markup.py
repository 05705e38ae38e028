"""A draft's Markdown as text: with no marks, or with those of a chat app."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import assert_never
from unicodedata import combining, east_asian_width

from pipeline.draft import Draft
from pipeline.text.document import (
    Block,
    Code,
    Document,
    Gap,
    List,
    Paragraph,
    Table,
    is_table_rule,
    parse,
    row_cells,
    runs_of,
)
from pipeline.text.spans import Look, Span, Spans, marked_spans

WIDEST_COLUMN = 40  # a longer cell runs over, and does not stretch every row

_BREAK = Span("\n")
_MAY_HAVE_MARKS = re.compile(r"[*_`|]|\]\(")
_SPLIT_BOLD = re.compile(r"(?:^|(?<= ))\*\*(?=[A-Z])|(?<=[.!?:。])\*\*(?= |$)")
_SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)


@dataclass(frozen=True)
class _Marks:
    looks: tuple[tuple[Look, str], ...]
    bullet: str = "-"
    fence: str = ""


# Struck words keep their marks, or "~~$50~~ $40" would state both prices.
_PLAIN = _Marks((("strike", "~~"),))
_CHAT: tuple[tuple[Look, str], ...] = (
    ("strike", "~"),
    ("bold", "*"),
    ("italic", "_"),
    ("code", "`"),
)
_FORMATS = {
    "email": _PLAIN,
    "sms": _PLAIN,
    "slack": _Marks(_CHAT, "•", "```"),
    "whatsapp": _Marks(_CHAT, "-", "```"),
}


def plain_text(markdown: str) -> str:
    return for_format(markdown, "email")


def plain_body(draft: Draft) -> str:
    return plain_text(draft.body) if draft.markdown else draft.body


def for_format(markdown: str, format: str) -> str:
    """The text to paste into that format's own app."""
    if format == "teams":
        return markdown
    marks = _FORMATS[format]
    return _marked(_laid_out(parse(markdown), marks), marks.looks)


def plain_spans(document: Document) -> list[Span]:
    """The plain text with its looks, for a terminal. Struck words keep their marks for a copy."""
    return [
        replace(span, text=_marked([span], _PLAIN.looks)) for span in _laid_out(document, _PLAIN)
    ]


def inline_text(sentence: str) -> str:
    """One sentence or table row without its marks, even half of a pair that spans sentences."""
    if not _MAY_HAVE_MARKS.search(sentence):
        return sentence
    if is_table_rule(sentence):
        return ""
    if sentence.lstrip().startswith("|"):
        return "; ".join(_words(cell) for cell in row_cells(sentence) if cell)
    return _SPLIT_BOLD.sub("", _words(marked_spans(sentence)))


def table_lines(table: Table) -> list[str]:
    """In columns, for a typeface of fixed width."""
    header, *rows = [[_words(cell) for cell in row] for row in table.rows]
    widths = [
        min(max(map(_width, cells)), WIDEST_COLUMN) for cells in zip(header, *rows, strict=True)
    ]
    heading = [header, ["-" * width for width in widths]] if any(header) else []
    return [
        "  ".join(map(_padded, row, widths, table.alignments)).rstrip() for row in [*heading, *rows]
    ]


def linked(spans: Iterable[Span]) -> Iterator[tuple[Spans, str]]:
    """Runs of spans, each with the address that it leads to, if its words do not show that."""
    for url, run in groupby(spans, lambda span: span.url):
        words = tuple(run)
        label = "".join(span.text for span in words)
        address = url if url.lower().startswith("http") else _SCHEME.sub("", url)
        yield words, "" if label in (url, _SCHEME.sub("", url)) else address


def hidden_addresses(document: Document) -> list[tuple[str, str]]:
    """The words and the address of each link whose words do not show where it leads."""
    links = (
        ("".join(span.text for span in words), address)
        for block in document
        for spans in runs_of(block)
        for words, address in linked(spans)
        if address
    )
    return list(dict.fromkeys(links))


def bold(spans: Spans) -> Spans:
    return tuple(replace(span, looks=span.looks | {"bold"}) for span in spans)


def wrapped(words: str, mark: str) -> str:
    """A mark holds only on one line, and only where it touches the words."""
    return re.sub(r"\S(?:[^\n]*\S)?", lambda found: f"{mark}{found[0]}{mark}", words)


def _laid_out(document: Document, marks: _Marks) -> list[Span]:
    return [span for block in document for span in (_BREAK, *_block(block, marks))][1:]


def _block(block: Block, marks: _Marks) -> list[Span]:
    match block:
        case Paragraph(style="quote"):
            return _hanging("> ", "> ", block.spans)
        case Paragraph():
            return _addressed(bold(block.spans) if block.style == "heading" else block.spans)
        case List():
            return list(_items(block, marks.bullet))[1:]
        case Table() | Code():
            lines = table_lines(block) if isinstance(block, Table) else [block.span.text]
            return [Span("\n".join(filter(None, [marks.fence, *lines, marks.fence])))]
        case Gap():
            return []
        case _:
            assert_never(block)


def _items(block: List, bullet: str) -> Iterator[Span]:
    margins = [""]
    for item in block.items:
        mark = margins[item.depth] + (f"{item.number}. " if item.number else f"{bullet} ")
        margins[item.depth + 1 :] = [" " * len(mark)]
        yield from (_BREAK, *_hanging(mark, margins[-1], item.spans))


def _hanging(first: str, later: str, spans: Spans) -> list[Span]:
    lines = (Span(f"\n{later}") if span.text == "\n" else span for span in _addressed(spans))
    return [Span(first), *lines]


def _addressed(spans: Spans) -> list[Span]:
    shown: list[Span] = []
    for words, address in linked(spans):
        shown += [*words, Span(f" ({address})")] if address else words
    return shown


def _words(spans: Spans) -> str:
    return _marked(_addressed(spans), _PLAIN.looks)


def _marked(spans: Iterable[Span], looks: tuple[tuple[Look, str], ...]) -> str:
    if not looks:
        return "".join(span.text for span in spans)
    (look, mark), parts = looks[0], []
    for has_it, run in groupby(spans, lambda span: look in span.looks):
        words = _marked(run, looks[1:])
        parts.append(wrapped(words, mark) if has_it else words)
    return "".join(parts)


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(sign) in "WF") for sign in text if not combining(sign))


def _padded(text: str, width: int, alignment: str) -> str:
    room = max(width - _width(text), 0)
    left = {"left": 0, "center": room // 2, "right": room}[alignment]
    return " " * left + text + " " * (room - left)
