"""A message's Markdown as blocks, which every card, mail and post is rendered from.

Lines are read one at a time, because people do not type CommonMark: a line break is a line
break, an indented line is not code, and a list keeps the numbers that it was given.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, assert_never

from pipeline.text.spans import Span, Spans, literal_spans, marked_spans

Alignment = Literal["left", "center", "right"]

DEEPEST = 5
MOST_COLUMNS = 20
_TABLE_RULE = re.compile(r" *+\|?+(?: *+:?-++:? *+(?:\||$))++ *+")

_FENCE = re.compile(r" *+```[\w+#.-]*+\s*+")
_HEADING = re.compile(r"(?:#{2,6} ++|# ++(?![a-z\d]|(?i:of)\b))(?=\S)")  # not "# of seats"
_ITEM = re.compile(r"(?P<indent>[ \t]*+)(?:[-*•]|(?P<number>[1-9]\d?)[.)]) ++(?=\S)")
_PLAIN_ITEM = re.compile(r"(?P<indent> *+)(?:[-•]|(?P<number>(?!))) ++(?=\S)")
_QUOTE = re.compile(r">(?: |$)")
_SIGNED = re.compile(r"[->] +[$€£¥]?\d")  # alone, "- 5%" and "> 50 seats" are amounts
_CELL = re.compile(r"(?:\\\||[^|])*+")


@dataclass(frozen=True)
class Paragraph:
    spans: Spans  # with its line breaks
    style: Literal["plain", "heading", "quote"] = "plain"


@dataclass(frozen=True)
class Item:
    spans: Spans
    depth: int = 0  # at most one more than the item before
    number: int | None = None

    def follows(self, first: "Item", count: int) -> bool:
        """Whether it is next in a list that `first` opened and that has `count` items."""
        return (self.depth, self.number) == (first.depth, first.number and first.number + count)


@dataclass(frozen=True)
class List:
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Spans, ...], ...]  # the header first; all are equally long
    alignments: tuple[Alignment, ...]


@dataclass(frozen=True)
class Code:
    span: Span


@dataclass(frozen=True)
class Gap:
    """A blank line."""


Block = Paragraph | List | Table | Code | Gap
Document = tuple[Block, ...]
_Found = tuple[Block, int] | None  # a block, and the line after it


def parse(text: str, *, markdown: bool = True) -> Document:
    """Plain text has only paragraphs, bullets and web addresses."""
    return tuple(_Reader(text, markdown).blocks())


def as_typed(text: str) -> Document:
    return (Paragraph((Span(text),)),)


def runs_of(block: Block) -> list[Spans]:
    match block:
        case Paragraph():
            return [block.spans]
        case List():
            return [item.spans for item in block.items]
        case Table():
            return [cell for row in block.rows for cell in row]
        case Code():
            return [(block.span,)]
        case Gap():
            return []
        case _:
            assert_never(block)


class _Reader:
    def __init__(self, text: str, markdown: bool) -> None:
        self.lines = text.replace("\r\n", "\n").split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.spans = marked_spans if markdown else literal_spans
        self.item = _ITEM if markdown else _PLAIN_ITEM
        self.readers: list[Callable[[int], _Found]] = [self._gap, self._list]
        if markdown:
            self.readers += [self._code, self._heading, self._quote, self._table]

    def blocks(self) -> Iterator[Block]:
        first = at = 0
        while at < len(self.lines):
            if found := next(filter(None, (read(at) for read in self.readers)), None):
                yield from self._paragraph(first, at)
                yield found[0]
                first = at = found[1]
            else:
                at += 1
        yield from self._paragraph(first, at)

    def _paragraph(self, first: int, end: int) -> Iterator[Paragraph]:
        if first < end:
            yield Paragraph(self.spans("\n".join(self.lines[first:end]), self.starts[first]))

    def _rest(self, at: int, column: int) -> Spans:
        return self.spans(self.lines[at][column:], self.starts[at] + column)

    def _next_line(self, at: int, column: int) -> Spans:
        return (Span("\n", self.starts[at] - 1), *self._rest(at, column))

    def _until(self, at: int, goes_on: Callable[[str], object]) -> int:
        end = len(self.lines)
        return next((line for line in range(at, end) if not goes_on(self.lines[line])), end)

    def _gap(self, at: int) -> _Found:
        return None if self.lines[at].strip() else (Gap(), at + 1)

    def _code(self, at: int) -> _Found:
        if not _FENCE.fullmatch(self.lines[at]):
            return None
        end = self._until(at + 1, lambda line: not _FENCE.fullmatch(line))
        text = "\n".join(self.lines[at + 1 : end])
        if end == len(self.lines) or self.lines[end].strip() != "```" or not text.strip():
            return None
        return Code(Span(text, self.starts[at + 1])), end + 1

    def _heading(self, at: int) -> _Found:
        mark = _HEADING.match(self.lines[at])
        return (Paragraph(self._rest(at, mark.end()), "heading"), at + 1) if mark else None

    def _quote(self, at: int) -> _Found:
        if not self.lines[at].startswith("> ") or _SIGNED.match(self.lines[at]):
            return None
        end = self._until(at, _QUOTE.match)
        rest = (span for line in range(at + 1, end) for span in self._next_line(line, 2))
        return Paragraph((*self._rest(at, 2), *rest), "quote"), end

    def _list(self, at: int) -> _Found:
        first = self.item.match(self.lines[at])
        if not first or len(first["indent"].expandtabs(4)) > 3:
            return None
        items: list[Item] = []
        indents: list[int] = []
        line = end = at
        while line < len(self.lines) and (mark := self.item.match(self.lines[line])):
            indent = len(mark["indent"].expandtabs(4))
            indents = [*(outer for outer in indents if outer < indent - 1), indent][: DEEPEST + 1]
            end = self._until(line + 1, self._continues_item)
            spans = list(self._rest(line, mark.end()))
            for more in range(line + 1, end):
                spans += self._next_line(more, _indent(self.lines[more]))
            number = int(mark["number"]) if mark["number"] else None
            items.append(Item(tuple(spans), len(indents) - 1, number))
            line = self._until(end, lambda text: not text.strip())
        # "5. März" is a date unless a "6." follows.
        if len(items) == 1 and (first["number"] or _SIGNED.match(self.lines[at].lstrip())):
            return None
        return List(tuple(items)), end

    def _continues_item(self, line: str) -> bool:
        is_block = self.item.match(line) or _FENCE.fullmatch(line) or line.lstrip()[:1] in "|"
        return _indent(line) > 1 and not is_block

    def _table(self, at: int) -> _Found:
        rule = self.lines[at + 1] if at + 1 < len(self.lines) else ""
        if not (is_table_rule(rule) and _is_row(self.lines[at])):
            return None
        end = self._until(at + 2, _is_row)
        rows = [row_cells(self.lines[row], self.starts[row]) for row in (at, *range(at + 2, end))]
        width = max(map(len, rows))
        marks = [*rule.replace("|", " ").split(), *[""] * width][:width]
        padded = tuple((*row, *[()] * (width - len(row))) for row in rows)
        return Table(padded, tuple(map(_alignment, marks))), end


def is_table_rule(line: str) -> bool:
    return "|" in line and _TABLE_RULE.fullmatch(line) is not None


def row_cells(line: str, start: int = 0) -> list[Spans]:
    """In a cell, `\\|` stands for the bar itself."""
    cells = []
    at = _indent(line) + line.lstrip().startswith("|")
    end = len(line.rstrip())
    while at < end and (cell := _CELL.match(line, at, end)):
        spans = marked_spans(cell[0].strip(), start + at + _indent(cell[0]))
        cells.append(
            tuple(Span(s.text.replace("\\|", "|"), s.start, s.looks, s.url) for s in spans)
        )
        at = cell.end() + 1
    return cells


def _is_row(line: str) -> bool:
    return 0 < line.count("|") <= MOST_COLUMNS + 1 and line.strip() != "|"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _alignment(mark: str) -> Alignment:
    if not mark.endswith(":"):
        return "left"
    return "center" if mark.startswith(":") else "right"
