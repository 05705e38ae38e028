"""A message on the page: as it is, or with each sentence's notes and findings marked."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from markupsafe import Markup

from adapters.cards import Letter
from adapters.html import Html, spans_html
from pipeline.findings import Finding
from pipeline.text.document import Document, runs_of
from pipeline.text.spans import Span, Spans


@dataclass(frozen=True)
class Piece:
    text: str
    findings: tuple[Finding, ...]

    @property
    def html(self) -> Markup:
        if not self.findings:
            return Markup.escape(self.text)
        kind = "fault" if any(found.blocks for found in self.findings) else "remark"
        reasons = " ".join(found.reason for found in self.findings)
        return Markup('<mark class="{}" title="{}">{}</mark>').format(kind, reasons, self.text)


@dataclass(frozen=True)
class Marked:
    before: str
    pieces: list[Piece]
    cites: list[int]


def letter_html(letter: Letter, sentences: Sequence[Marked] = ()) -> Markup:
    document = letter.document
    words: Callable[[Spans], str] = _Receipts(document, sentences).html if sentences else spans_html
    html = Html(words, words).render(document)
    return Markup(html.replace("<a href=", '<a target="_blank" rel="noreferrer" href='))


class _Receipts:
    """Sentences and findings are places in the Markdown, and every span knows its place."""

    def __init__(self, document: Document, sentences: Sequence[Marked]) -> None:
        self._sentences = sentences
        self._starts = [0]
        self._owners: list[tuple[int | None, tuple[Finding, ...]]] = []
        for index, sentence in enumerate(sentences):
            pieces = ((index, piece) for piece in sentence.pieces)
            for owner, piece in [(None, Piece(sentence.before, ())), *pieces]:
                self._owners.append((owner, piece.findings))
                self._starts.append(self._starts[-1] + len(piece.text))
        self._starts.pop()
        cut = (part for block in document for run in runs_of(block) for part in self._cut(run))
        self._last = {self._owner(part)[0]: part for part in cut}

    def html(self, spans: Spans) -> str:
        parts = []
        for index, run in groupby(self._cut(spans), lambda span: self._owner(span)[0]):
            words = list(run)
            html = spans_html(words, lambda span: Piece(span.text, self._owner(span)[1]).html)
            if index is not None and (cites := list(map(str, self._sentences[index].cites))):
                # A table row is one sentence in several cells, and is numbered once.
                last = f' tabindex="0" data-label="{",".join(cites)}"'
                label = last if words[-1] == self._last[index] else ""
                html = f'<span{label} data-cites="{" ".join(cites)}">{html}</span>'
            parts.append(html)
        return "".join(parts)

    def _owner(self, span: Span) -> tuple[int | None, tuple[Finding, ...]]:
        return self._owners[bisect_right(self._starts, span.start) - 1]

    def _cut(self, spans: Spans) -> Iterator[Span]:
        for span in spans:
            end = span.start + len(span.text)
            inside = slice(bisect_right(self._starts, span.start), bisect_right(self._starts, end))
            for start, stop in pairwise(dict.fromkeys([span.start, *self._starts[inside], end])):
                text = span.text[start - span.start : stop - span.start]
                yield replace(span, text=text, start=start)
