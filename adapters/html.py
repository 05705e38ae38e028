"""A message as HTML, for both the mail and the web chat. Its own text is always escaped."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import assert_never

from pipeline.text.document import Block, Code, Document, Gap, Item, List, Paragraph, Table
from pipeline.text.spans import Look, Span, Spans

TAGS: dict[Look, str] = {"code": "code", "italic": "em", "bold": "strong", "strike": "s"}


def spans_html(spans: Sequence[Span], text: Callable[[Span], str] | None = None) -> str:
    parts = []
    for url, run in groupby(spans, lambda span: span.url):
        words = "".join(_looks(span, text(span) if text else escape(span.text)) for span in run)
        parts.append(f'<a href="{escape(url)}">{words}</a>' if url else words)
    return "".join(parts)


def _looks(span: Span, html: str) -> str:
    for look, tag in TAGS.items():
        html = f"<{tag}>{html}</{tag}>" if look in span.looks else html
    return html


@dataclass(frozen=True)
class Html:
    words: Callable[[Spans], str] = spans_html
    code: Callable[[Spans], str] = spans_html  # whose spaces must survive a copy
    styles: Mapping[str, str] = field(default_factory=dict)  # by tag; the web chat has a CSS file

    def render(self, document: Document) -> str:
        return "".join(map(self._block, document))

    def _tag(self, name: str, inner: str, attributes: str = "", style: str = "") -> str:
        css = self.styles.get(style or name)
        styled = f' style="{css}"' if css else ""
        return f"<{name}{attributes}{styled}>{inner}</{name}>"

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                name = {"plain": "p", "heading": "h4", "quote": "blockquote"}[block.style]
                return self._tag(name, self.words(block.spans), ' dir="auto"')
            case List():
                return self._lists(block.items)
            case Table():
                return self._tag("table", "".join(self._rows(block)), ' dir="auto"')
            case Code():
                return self._tag("pre", self.code((block.span,)))
            case Gap():
                return ""
            case _:
                assert_never(block)

    def _lists(self, items: Sequence[Item]) -> str:
        """A number out of turn starts a new list, since Outlook ignores an item's own value."""
        starts = [at for at, item in enumerate(items) if item.depth == items[0].depth]
        lists: list[tuple[Item, list[str]]] = []
        for start, end in zip(starts, [*starts[1:], len(items)], strict=True):
            item, nested = items[start], items[start + 1 : end]
            if not (lists and item.follows(lists[-1][0], len(lists[-1][1]))):
                lists.append((item, []))
            inner = self.words(item.spans) + (self._lists(nested) if nested else "")
            lists[-1][1].append(self._tag("li", inner))
        return "".join(self._list(first, "".join(rows)) for first, rows in lists)

    def _list(self, first: Item, rows: str) -> str:
        name, start = ("ol", f' start="{first.number}"') if first.number else ("ul", "")
        if first.depth:
            return self._tag(name, rows, start, "nested")
        return self._tag(name, rows, f'{start} dir="auto"', "list")

    def _rows(self, table: Table) -> Iterator[str]:
        for number, row in enumerate(table.rows):
            if number or any(row):
                cells = (
                    self._tag("td" if number else "th", self.words(cell), f' align="{alignment}"')
                    for cell, alignment in zip(row, table.alignments, strict=True)
                )
                yield f"<tr>{''.join(cells)}</tr>"
