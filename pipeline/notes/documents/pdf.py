"""The text of a PDF, without words that nobody who looks at the page can see."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from pipeline.limits import MAX_PAGES
from pipeline.notes.documents.kinds import DAMAGED, LOCKED, Unreadable
from pipeline.text.passages import PICTURE, Passage, gathered

_FAINT = 24  # of 255 shades
_TINY = 1.5  # points
_SCAN_STAMP = 40  # characters that a scanner or a page number may add to a picture
_HYPHENS = str.maketrans({"\x02": "-", "\ufffe": "-", "\0": ""})  # PDFium's at the end of a line


def passages(name: str, content: bytes) -> list[Passage]:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable(name, LOCKED if locked else DAMAGED) from None
    if len(document) > MAX_PAGES:
        raise Unreadable(name, f"it is over the limit of {MAX_PAGES} pages.")
    found: list[Passage] = []
    for number, page in enumerate(document, 1):
        text = _text(page).translate(_HYPHENS)
        if len(text.strip()) < _SCAN_STAMP and _is_picture(page):
            text = PICTURE
        found += gathered([*text.splitlines(), *_filled_in(page)], f"page {number}")
        page.close()
    if found and all(passage.text == PICTURE for passage in found):
        raise Unreadable(name, "it is a scan, with no text in it. Paste the words that you need.")
    return found


def _is_picture(page: Any) -> bool:
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 3)


def _text(page: Any) -> str:
    text = page.get_textpage()
    runs, edges = page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), page.get_bbox()
    doubtful = {_key(run.raw) for run in runs if _is_doubtful(run, edges)}
    if not doubtful:
        return str(text.get_text_bounded())
    owners = [_key(raw.FPDFText_GetTextObject(text, at)) for at in range(text.count_chars())]
    boxes: dict[int | None, list[tuple[float, ...]]] = {owner: [] for owner in doubtful}
    for at, owner in enumerate(owners):
        if owner in boxes:
            boxes[owner].append(text.get_charbox(at))
    picture = page.render(scale=min(1, 2000 / max(page.get_size())), grayscale=True)
    hidden = {owner for owner, each in boxes.items() if each and not _shows(page, picture, each)}
    seen = (at for at, owner in enumerate(owners) if owner not in hidden)
    letters = "".join(chr(raw.FPDFText_GetUnicode(text, at)) for at in seen)
    return letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _key(pointer: Any) -> int | None:
    return ctypes.cast(pointer, ctypes.c_void_p).value


def _is_doubtful(text: Any, edges: tuple[float, ...]) -> bool:
    """White text may stand on a dark band, and invisible text on the scan that it spells out."""
    *shades, alpha = colour = [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(text, *colour)
    left, bottom, right, top = text.get_bounds()
    return bool(
        min(shade.value for shade in shades) > 255 - _FAINT
        or not (edges[0] < right and edges[1] < top and left < edges[2] and bottom < edges[3])
        or alpha.value < _FAINT
        or top - bottom < _TINY < (right - left) / 4
        or raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    )


def _shows(page: Any, picture: Any, boxes: list[tuple[float, ...]]) -> bool:
    left, bottom, right, top = (
        pick(box[side] for box in boxes) for side, pick in enumerate((min, min, max, max))
    )
    to_pixel = picture.get_posconv(page).to_bitmap
    across, down = zip(to_pixel(left, top), to_pixel(right, bottom), strict=True)
    (x, end_x), (y, end_y) = (sorted(max(0, at) for at in side) for side in (across, down))
    patch = picture.to_numpy()[y : end_y + 1, x : end_x + 1]
    return bool(top - bottom >= _TINY and patch.size and patch.max() - patch.min() > _FAINT)


def _filled_in(page: Any) -> Iterator[str]:
    """What was typed into a form is not part of the page's text."""
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        field = raw.FPDFPage_GetAnnot(page, at)
        is_field = raw.FPDFAnnot_GetSubtype(field) == raw.FPDF_ANNOT_WIDGET
        shown = is_field and not raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if shown and (value := _entry(field, b"V")):
            yield f"{_entry(field, b'TU') or _entry(field, b'T')}: {value}"
        raw.FPDFPage_CloseAnnot(field)


def _entry(field: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(field, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(field, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
