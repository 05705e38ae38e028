"""A message's paragraphs, lists and tables as Adaptive Card elements."""

from collections.abc import Iterator
from typing import assert_never

from adapters.teams.elements import LONGEST_PARAGRAPH, STRONG, Element, Run, box, paragraphs, text
from pipeline.text.document import Block, Code, Document, Gap, List, Paragraph, Table
from pipeline.text.markup import WIDEST_COLUMN, bold, linked
from pipeline.text.spans import Look, Spans

LOOKS: dict[Look, Element] = {
    "bold": STRONG,
    "italic": {"italic": True},
    "strike": {"strikethrough": True},
    "code": {"fontType": "monospace"},
}
LONGEST_URL = 2000
NARROWEST_COLUMN = 8


def letter(document: Document) -> list[Element]:
    elements: list[Element] = []
    spacing = "default"
    for block in document:
        if shown := _block(block):
            elements += [{**shown[0], "spacing": spacing}, *shown[1:]]
        spacing = "small" if shown else "medium"
    return elements


def _block(block: Block) -> list[Element]:
    match block:
        case Paragraph(style="quote"):
            quoted = ((words, {**look, "isSubtle": True}) for words, look in _runs(block.spans))
            return box(paragraphs([("“", {}), *quoted, ("”", {})]))
        case Paragraph():
            return paragraphs(_runs(bold(block.spans) if block.style == "heading" else block.spans))
        case List():
            return paragraphs(_items(block))
        case Table():
            return list(_rows(block))
        case Code():
            return text(block.span.text, LOOKS["code"])
        case Gap():
            return []
        case _:
            assert_never(block)


def _runs(spans: Spans) -> Iterator[Run]:
    for words, address in linked(spans):
        url = words[0].url
        # Teams does not open mailto links.
        opens = url.lower().startswith("http") and len(url) <= LONGEST_URL
        action = {"type": "Action.OpenUrl", "url": url}
        link = {"color": "accent", "underline": True, "selectAction": action} if opens else {}
        for span in words:
            looks = (pair for look in sorted(span.looks) for pair in LOOKS[look].items())
            yield span.text, dict(looks) | link
        if address and not opens:
            yield f" ({address})", {}


def _items(block: List) -> Iterator[Run]:
    for item in block.items:
        margin = "\n" + " " * 5 * item.depth
        yield margin + (f"{item.number}. " if item.number else "• "), {}
        yield from (
            (words.replace("\n", f"{margin}    "), look) for words, look in _runs(item.spans)
        )


def _rows(table: Table) -> Iterator[Element]:
    """A row is an element of its own, so that a long table can run over several messages."""
    lengths = ([sum(len(span.text) for span in cell) for cell in row] for row in table.rows)
    widths = [
        min(max(NARROWEST_COLUMN, *column), WIDEST_COLUMN) for column in zip(*lengths, strict=True)
    ]
    header, *rows = table.rows
    for number, row in enumerate([tuple(map(bold, header)), *rows] if any(header) else rows):
        cells = [
            [line | {"horizontalAlignment": alignment} for line in paragraphs(_runs(cell))]
            for cell, alignment in zip(row, table.alignments, strict=True)
        ]
        if len(str(cells)) > 4 * LONGEST_PARAGRAPH:  # more than one message might hold
            yield from (line for cell in cells for line in cell)
            continue
        columns = [
            {"type": "Column", "width": width, "items": cell}
            for width, cell in zip(widths, cells, strict=True)
        ]
        yield {
            "type": "ColumnSet",
            "columns": columns,
            "spacing": "default",
            "separator": number > 0,
        }
