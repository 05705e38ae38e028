"""The HTML part of a mail. Styles are inline, since mail apps drop style sheets, and they set
no typeface or text colour, so that it looks typed and follows the reader's dark mode."""

import re

from adapters.html import Html, spans_html
from pipeline.text.document import parse
from pipeline.text.spans import Spans

BELOW = "margin:0 0 14px"
CELL = "padding:6px 12px;border:1px solid #c8c8c8;vertical-align:top"
STYLES = {
    "p": BELOW,
    "h4": "margin:0 0 6px;font-size:1.1em",
    "blockquote": f"{BELOW};padding:0 12px;border-left:3px solid #c8c8c8",
    "list": "margin-top:0;margin-bottom:14px",
    "nested": "margin-top:0;margin-bottom:0",
    "table": f"{BELOW};border-collapse:collapse",
    "th": CELL,
    "td": CELL,
    "pre": f"{BELOW};font-family:Consolas,Menlo,monospace;white-space:pre-wrap",
}


def as_html(body: str, *, markdown: bool = False) -> str:
    html = Html(_words, styles=STYLES).render(parse(body, markdown=markdown))
    return f"<!doctype html>\n<html><body>\n{html}\n</body></html>"


def _words(spans: Spans) -> str:
    return re.sub(r"(?m)^ | (?= )", "&nbsp;", spans_html(spans)).replace("\n", "<br>")
