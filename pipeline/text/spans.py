"""The bold, italic, struck, code and linked words of a paragraph.

This is narrower than CommonMark, which would take characters out of `2*3*4`, `__init__` and
`C:\\*`, and would leave the marks in `**締切：**3月`. There are no escapes, entities or HTML.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

Look = Literal["bold", "italic", "strike", "code"]

_LOOKS: dict[str, Look] = {
    "**": "bold",
    "__": "bold",
    "*": "italic",
    "_": "italic",
    "~~": "strike",
}
_IN_URL = r"[^\s<>\"()`\u3000-\u303f\uff00-\uffef\u202a-\u202e\u2066-\u2069]"
_URL_PART = rf"(?:{_IN_URL}|\({_IN_URL}*+\))"
_ADDRESS = re.compile(rf"https?://(?:(?!\*\*|~~){_URL_PART})+(?<![.,;:!?'’”\]*])", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>[^\n]+?)(?<!`)(?P=ticks)(?!`)"
    r"|\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]*+\])++)\]"
    rf"\((?P<target>(?:https?://|mailto:|tel:|www\.){_URL_PART}++)\)"
    rf"|(?P<address>{_ADDRESS.pattern})"
    r"|(?P<run>\*+|_+|~+|\n)",
    re.IGNORECASE,
)
# Each is matched against the characters on either side of a mark. A mark that touches a name,
# a path or a sum belongs to it.
_OPENS_SINGLE = re.compile(r"[^\w/\\.=@#:&?)\]][^\s./\\,;)]")
_CLOSES_SINGLE = re.compile(r"[^\s/\\(\[](?!\.\w)[^\w/\\=@(\[]")
_OPENS_DOUBLE = re.compile(r"(?!.-\*|--)[^A-Za-z0-9/\\=)\]]\S|[^/\\][^\s!-~]")
_CLOSES_DOUBLE = re.compile(r"[^\s/\\(\[][^A-Za-z0-9@]|(?::|[^\s!-~]).", re.DOTALL)
_WORDING = re.compile(r"[A-Za-z0-9]|[^\s!-~]")
_NAME = re.compile(r"\w+")


@dataclass(frozen=True)
class Span:
    text: str  # exactly as it stands in the source
    start: int = 0  # and where
    looks: frozenset[Look] = frozenset()
    url: str = ""


Spans = tuple[Span, ...]


@dataclass
class _Mark:
    text: str
    start: int
    paired: bool = False


def marked_spans(text: str, start: int = 0) -> Spans:
    spans: list[Span] = []
    looks: frozenset[Look] = frozenset()
    for piece in _pieces(text):
        if isinstance(piece, Span):
            spans.append(replace(piece, start=start + piece.start, looks=piece.looks | looks))
        elif piece.paired:
            looks ^= {_LOOKS[piece.text]}
        else:
            spans.append(Span(piece.text, start + piece.start, looks))
    return tuple(_joined(spans))


def literal_spans(text: str, start: int = 0) -> Spans:
    """Every character is kept, and only web addresses are picked out."""
    spans, at = [], 0
    for found in _ADDRESS.finditer(text):
        spans.append(Span(text[at : found.start()], start + at))
        spans.append(Span(found[0], start + found.start(), url=found[0]))
        at = found.end()
    return tuple(span for span in [*spans, Span(text[at:], start + at)] if span.text)


def _pieces(text: str) -> list[Span | _Mark]:
    pieces: list[Span | _Mark] = []
    waiting: dict[str, _Mark] = {}
    at = address_end = 0
    while found := _TOKEN.search(text, at):
        pieces.append(Span(text[at : found.start()], at))
        at = found.end()
        if found["code"]:
            pieces.append(Span(found["code"], found.start("code"), frozenset({"code"})))
        elif url := found["target"]:
            url = f"https://{url}" if url.lower().startswith("www.") else url
            label = marked_spans(found["label"], found.start("label"))
            pieces += [replace(span, url=url) for span in label]
        elif url := found["address"]:
            url = url.rstrip("_") if waiting.keys() & {"_", "__"} else url
            pieces.append(Span(url, found.start(), url=url))
            at = address_end = found.start() + len(url)
        else:
            pieces += _marks(text, found, waiting, after_address=0 < address_end == found.start())
    return [*pieces, Span(text[at:], at)]


def _marks(
    text: str, run: re.Match[str], waiting: dict[str, _Mark], *, after_address: bool
) -> Iterator[_Mark]:
    """Pairs a run of marks with those that are waiting, or leaves it to wait."""
    at, sign = run.start(), run[0][0]
    if sign == "\n":  # a lone asterisk on each of two lines is a footnote and its mark
        waiting.pop("*", None)
        waiting.pop("_", None)
    before = "a" if after_address else text[at - 1 : at] or " "
    around = f"{before}{text[run.end() : run.end() + 2]} "
    names = [sign * 2, sign] if len(run[0]) == 3 and sign != "~" else [run[0]]
    if waiting.keys() & names:
        names.reverse()
    for name in names:
        mark, double = _Mark(name, at), len(name) == 2
        closes = (_CLOSES_DOUBLE if double else _CLOSES_SINGLE).match(around)
        opener = waiting.pop(name, None) if closes else None
        if opener and _wraps_words(text, opener, mark):
            opener.paired = mark.paired = True
        elif name in _LOOKS and (_OPENS_DOUBLE if double else _OPENS_SINGLE).match(around):
            waiting[name] = mark
        yield mark
        at += len(name)


def _wraps_words(text: str, opener: _Mark, closer: _Mark) -> bool:
    """False for `__init__`, and for a masked number such as `***-**-1234`."""
    inside = opener.start + len(opener.text), closer.start
    is_name = opener.text == "__" and _NAME.fullmatch(text, *inside)
    return not is_name and bool(_WORDING.search(text, *inside))


def _joined(spans: list[Span]) -> Iterator[Span]:
    """Neighbours that look alike and touch in the source, as one."""
    runs: list[list[Span]] = []
    end = None
    for span in (span for span in spans if span.text):
        if end != (span.start, span.looks, span.url):
            runs.append([])
        runs[-1].append(span)
        end = span.start + len(span.text), span.looks, span.url
    return (replace(run[0], text="".join(span.text for span in run)) for run in runs)
