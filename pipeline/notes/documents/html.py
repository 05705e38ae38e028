"""Web pages and HTML mail, without what their styles hide."""

import re
from collections.abc import Iterator
from typing import Any

from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml import html

from pipeline.notes.documents.kinds import text_of
from pipeline.notes.documents.tables import row_lines
from pipeline.text.passages import Passage, gathered

_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|(?:opacity|max-height)\s*:\s*0(?![.\d]))",
    re.IGNORECASE,
)
_NO_SIZE = re.compile(r"font-size\s*:\s*(?:0(?![.\d])|1px)", re.IGNORECASE)
_NEVER_SHOWN = "//head|//script|//style|//template|//del|//s|//strike|//*[@hidden]|//comment()"
_FILLER = dict.fromkeys(map(ord, "\u034f\u200b\u00ad\ufeff"))
_CONFIG = ParserConfig(css=CSS_PROFILES["strict"])


def passages(name: str, content: bytes) -> Iterator[Passage]:
    lines = as_text(text_of(name, content)).split("\n")
    for number, passage in enumerate(gathered(lines, ""), 1):
        yield passage._replace(place=f"part {number}")


def as_text(markup: str) -> str:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = html.document_fromstring(b"<html>" + markup.encode("utf-8", "replace"), parser)
    for element in dict.fromkeys(_hidden(root)):
        if element.getparent() is not None:
            element.drop_tree()
    for table in list(root.iter("table")):
        _unfold(table)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_lines(root))).strip()


def _lines(element: Any) -> list[str]:
    text = Inscriptis(element, _CONFIG).get_text().translate(_FILLER)
    return [" ".join(line.split()) for line in text.split("\n")]


def _hidden(root: Any) -> Iterator[Any]:
    yield from root.xpath(_NEVER_SHOWN)
    # Rules inside @media are for another screen.
    sheet = re.sub(
        r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*", "", " ".join(root.xpath("//style/text()"))
    )
    rules = (rule.partition("{") for rule in sheet.split("}"))
    names = {n.strip() for each, _, rule in rules if _HIDING.search(rule) for n in each.split(",")}
    for element in root.xpath("//*[@style or @class or @id]"):
        style, classes = element.get("style", ""), element.get("class", "").split()
        named = {f"#{element.get('id')}"}
        named.update(f"{tag}.{name}" for name in classes for tag in ("", element.tag))
        # Layouts set no size on a wrapper, and a real one inside it.
        sizeless = _NO_SIZE.search(style) and not len(element)
        if _HIDING.search(style) or sizeless or named & names:
            yield element


def _unfold(table: Any) -> None:
    """A table of data becomes a line for each row. One that only lays out a page becomes blocks."""
    rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
    is_data = len(rows) > 1 and table.find(".//table") is None and max(map(len, rows)) > 1
    if is_data:
        lines = [*table.xpath("caption//text()"), *row_lines(_cells(rows))]
        table.clear(keep_tail=True)
        for line in lines:
            table.append(html.Element("div"))
            table[-1].text = re.sub(r"[\0-\x1f\ufffe\uffff]", " ", line)
    for element in (table, *table.xpath("tr|*/tr"), *(cell for row in rows for cell in row)):
        element.tag = "div"


def _cells(rows: list[list[Any]]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            cell.tag, cell.tail = "div", None
            text = " ".join(_lines(cell))
            for covered in grid[top : top + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(range(left, left + _span(cell, "colspan")), text))
    return [[row.get(at, "") for at in range(max(row, default=0) + 1)] for row in grid]


def _span(cell: Any, direction: str) -> int:
    span = cell.get(direction, "")
    return max(1, int(span)) if span.isdecimal() and len(span) < 4 else 1
