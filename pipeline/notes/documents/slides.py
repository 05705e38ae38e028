"""PowerPoint slides as an audience sees them: without hidden slides and speaker notes."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape
from xlfmt import format_value

from pipeline.limits import MAX_PAGES
from pipeline.notes.documents.kinds import Unreadable
from pipeline.notes.documents.tables import row_lines
from pipeline.text.passages import Passage, gathered


def passages(name: str, content: bytes) -> Iterator[Passage]:
    slides = Presentation(BytesIO(content)).slides
    if len(slides) > MAX_PAGES:
        raise Unreadable(name, f"it is over the limit of {MAX_PAGES} slides.")
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") not in ("0", "false"):
            for struck in slide.element.xpath(".//a:r[a:rPr[@strike and @strike!='noStrike']]"):
                struck.getparent().remove(struck)
            yield from gathered(_lines(slide.shapes), f"slide {number}")


def _lines(shapes: Any) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        if isinstance(shape, GroupShape):
            yield from _lines(shape.shapes)
        elif shape.has_text_frame:
            yield from shape.text_frame.text.splitlines()
        elif getattr(shape, "has_table", False):
            yield from row_lines(_rows(shape.table))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _rows(table: Any) -> list[list[str]]:
    rows = [[cell.text for cell in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            for covered in rows[top : top + cell.span_height] if cell.is_merge_origin else ():
                covered[left : left + cell.span_width] = [cell.text] * cell.span_width
    return rows


def _chart(chart: Any) -> Iterator[str]:
    if chart.has_title and chart.chart_title.has_text_frame:
        yield chart.chart_title.text_frame.text
    for plot in chart.plots:
        for series in plot.series:
            code = next(iter(series._element.xpath("c:val//c:formatCode/text()")), "General")
            points = zip(plot.categories, series.values, strict=False)
            shown = [f"{at}: {format_value(n, code)}" for at, n in points if n is not None]
            yield "; ".join([series.name, *shown])
