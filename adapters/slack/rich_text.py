"""Words as `rich_text` blocks, in which Slack reads no markup and so no mention."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from adapters.slack.api import Json
from adapters.slack.text import BLOCK_CHARACTERS, size, split
from pipeline.text.document import Code, Document, Gap, Item, List, Paragraph, Table
from pipeline.text.markup import bold, table_lines
from pipeline.text.spans import Span

SECTION = "rich_text_section"


def runs(text: str, *styles: str) -> list[Json]:
    styled = {"style": dict.fromkeys(sorted(styles), True)} if any(styles) else {}
    return [{"type": "text", "text": piece, **styled} for piece in split(text)]


def rich(elements: Iterable[Json], kind: str = SECTION) -> Iterator[Json]:
    for group in batches(elements, BLOCK_CHARACTERS):
        yield {"type": "rich_text", "elements": [{"type": kind, "elements": group}]}


def batches(parts: Iterable[Json], limit: int, most: int | None = None) -> Iterator[list[Json]]:
    """Consecutive parts, as many at a time as `limit` characters hold."""
    batch: list[Json] = []
    used = 0
    for part in parts:
        needed = weight(part)
        if batch and (used + needed > limit or len(batch) == most):
            yield batch
            batch, used = [], 0
        batch.append(part)
        used += needed
    if batch:
        yield batch


def weight(part: Json) -> int:
    own = sum(size(part[key]) for key in ("text", "url") if isinstance(part.get(key), str))
    return own + sum(map(weight, part.get("elements", ())))


def fused(blocks: Iterable[Json]) -> Iterator[Json]:
    """Neighbouring rich text in as few blocks as will hold it, which also closes the gaps."""
    waiting: list[Json] = []
    for block in [*blocks, None]:
        if block and block["type"] == "rich_text":
            waiting += block["elements"]
            continue
        for group in batches(waiting, BLOCK_CHARACTERS):
            yield {"type": "rich_text", "elements": group}
        waiting = []
        if block:
            yield block


def message(document: Document) -> Iterator[Json]:
    return fused(_message(document))


def _message(document: Document) -> Iterator[Json]:
    lines: list[tuple[Span, ...]] = []
    for block in document:
        match block:
            case Gap():
                lines.append(())
                continue
            case Paragraph(style="plain" | "heading"):
                lines.append(bold(block.spans) if block.style == "heading" else block.spans)
                continue
        yield from _section(lines)
        lines = []
        match block:
            case Paragraph():
                yield from rich(_words(block.spans), "rich_text_quote")
            case List():
                yield from _lists(block)
            case Table() | Code():
                # Slack's own table block cannot stand in a dialog, or twice in a message.
                text = block.span.text if isinstance(block, Code) else "\n".join(table_lines(block))
                yield from rich(runs(text), "rich_text_preformatted")
    yield from _section(lines)


def _section(lines: list[tuple[Span, ...]]) -> Iterator[Json]:
    """A last line that is blank shows only if it is ended too."""
    if any(lines):
        spans = [span for line in lines for span in (*line, Span("\n"))]
        yield from rich(_words(spans[:-1] if lines[-1] else spans))


def _lists(block: List) -> Iterator[Json]:
    lists: list[tuple[Item, list[Json]]] = []
    for item in block.items:
        if not (lists and item.follows(lists[-1][0], len(lists[-1][1]))):
            lists.append((item, []))
        lists[-1][1].append({"type": SECTION, "elements": list(_words(item.spans))})
    for first, sections in lists:
        offset = (first.number or 1) - 1
        for group in batches(sections, BLOCK_CHARACTERS):
            start, *rest = rich(group[0]["elements"])  # an item too long for one block runs on
            look = {"style": "ordered", "offset": offset} if first.number else {"style": "bullet"}
            items = [*start["elements"], *group[1:]]
            listed = {"type": "rich_text_list", **look, "indent": first.depth, "elements": items}
            yield from ({"type": "rich_text", "elements": [listed]}, *rest)
            offset += len(group)


def _words(spans: Iterable[Span]) -> Iterator[Json]:
    for (looks, url), run in groupby(spans, lambda span: (span.looks, span.url)):
        text = "".join(span.text for span in run)
        if url and size(text + url) <= BLOCK_CHARACTERS:
            yield from ({**part, "type": "link", "url": url} for part in runs(text, *looks))
        else:
            yield from runs(text if url in ("", text) else f"{text} ({url})", *looks)
