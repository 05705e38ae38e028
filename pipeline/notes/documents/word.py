"""Word documents, as they read with every change accepted."""

from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package

from pipeline.notes.documents.tables import Grid, numbered, row_passages
from pipeline.text.passages import Passage, gathered

_P, _TABLE, _ROW, _CELL, _RUN = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r"))
_VALUE = qn("w:val")
_MATH_TEXT = qn("m:t")
_MARKS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_UNSEEN = ("w:vanish", "w:strike", "w:dstrike")
# A text box is saved twice, the second time for old programs.
_GONE = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")
_BESIDE = {
    RELATIONSHIP_TYPE.HEADER: "header",
    RELATIONSHIP_TYPE.FOOTER: "footer",
    RELATIONSHIP_TYPE.FOOTNOTES: "footnotes",
    RELATIONSHIP_TYPE.ENDNOTES: "endnotes",
}


def passages(name: str, content: bytes) -> Iterator[Passage]:
    main = Package.open(BytesIO(content)).main_document_part
    parts = [(rel.reltype, rel.target_part) for rel in main.rels.values() if not rel.is_external]
    styles = [parse_xml(part.blob) for kind, part in parts if kind == RELATIONSHIP_TYPE.STYLES]
    unseen = {each.get(qn("w:styleId")) for root in styles for each in root if _is_unseen(each)}
    body = _as_seen(main.blob, unseen)
    for page, paged in groupby(_with_pages(body), key=lambda pair: pair[0]):
        yield from _passages([block for _, block in paged], f"page {page}")
    for kind, part in parts:
        if kind in _BESIDE:
            yield from _passages(list(_inside(_as_seen(part.blob, unseen))), _BESIDE[kind])


def _is_unseen(element: Any) -> bool:
    flags = (element.find(f"{qn('w:rPr')}/{qn(flag)}") for flag in _UNSEEN)
    return any(flag is not None and flag.get(_VALUE) not in ("0", "false", "off") for flag in flags)


def _as_seen(xml: bytes, unseen_styles: set[str]) -> Any:
    root = parse_xml(xml)
    gone = [row for row in root.iter(_ROW) if row.find(f"{qn('w:trPr')}/{_GONE[0]}") is not None]
    gone += [*root.iter(*_GONE), *filter(_is_unseen, root.iter(_RUN))]
    for style in root.iter(qn("w:rStyle"), qn("w:pStyle")):
        if style.get(_VALUE) in unseen_styles:
            gone.append(style.getparent().getparent())
    for element in dict.fromkeys(gone):
        element.getparent().remove(element)
    return root


def _inside(parent: Any, tags: tuple[str, ...] = (_P, _TABLE)) -> Iterator[Any]:
    """Also through content controls and other wrappers."""
    for child in parent:
        yield from [child] if child.tag in tags else _inside(child, tags)


def _with_pages(body: Any) -> Iterator[tuple[int, Any]]:
    """Word notes where its pages broke. From other programs, only typed breaks are known."""
    noted = qn("w:lastRenderedPageBreak")
    mark = f".//{noted}"
    if body.find(mark) is None:
        mark = f".//{qn('w:br')}[@{qn('w:type')}='page']"
    page = 1
    for block in _inside(body):
        first = next(block.iter(noted, qn("w:t")), None)
        yield page + (first is not None and first.tag == noted), block
        page += sum(row.find(mark) is not None for row in _inside(block, (_ROW,))) or len(
            block.findall(mark)
        )


def _passages(blocks: list[Any], place: str) -> Iterator[Passage]:
    for tag, run in groupby(blocks, key=lambda block: block.tag):
        if tag == _P:
            yield from gathered(map(_text, run), place)
        else:
            for table in run:
                yield from row_passages(Grid(place, numbered(_rows(table))))


def _rows(table: Any) -> Iterator[list[str]]:
    above: list[str] = []
    for row in _inside(table, (_ROW,)):
        cells = [""] * row.grid_before
        for cell in _inside(row, (_CELL,)):
            merged = cell.vMerge == "continue" and len(cells) < len(above)
            cells += [above[len(cells)] if merged else _text(cell)] * min(cell.grid_span, 63)
        yield (above := cells)


def _text(block: Any) -> str:
    found = block.iter(qn("w:t"), _MATH_TEXT, _P, *_MARKS)
    return "".join(
        (each.text or "") if each.tag.endswith("}t") else _MARKS.get(each.tag, " ")
        for each in found
    )
