"""The marks of a draft that is not ready. Each function returns the offending words, or none."""

import re

from pipeline.style.manners import bundled
from pipeline.style.words import prose, squash, whole

WORDS: dict[str, list[str]] = bundled("readiness.toml")

_PLACEHOLDER = re.compile(
    r"\{\{[^{}\n]{1,60}\}\}|(?<![\w/$])\{[A-Za-z_ ]{3,30}\}"
    r"|(?<![\w\]])\[(?![\d\s.…]*\])[^\[\]\n]{1,80}\](?!\((?:https?:|mailto:))"
    r"|(?<!\w)<(?:[A-Z_ ]{3,30}|(?i:(?:insert|your|recipient)[ _][\w ]+|name|date|time|link))>"
    r"|\bTB[DC]\b|(?<![\w-])X{2,}(?:[,./]X+)*(?![\w-])|[$€£]X\b|\?{3,}|_{4,}|(?i:lorem ipsum)"
)
_UNSETTLED = whole("tbd", "tbc", "tba", "to be confirmed", "to be decided", "to be determined")
_RAW = re.compile(r"</?(?:p|br|b|i|ul|li|div|strong|em) ?/?>|&(?:amp|nbsp|lt|gt);|\\n")
_CITATION = re.compile(r"(?<=[\s.])\[\d{1,3}(?:, ?\d{1,3})*\]|\((?:notes? \d{1,3}(?:, ?\d+)*)\)")
_ATTACHED = re.compile(r"\b(?:attached|enclosed)(?: here| below)?(?=[.,;!)]|$| for\b)", re.I)


def placeholders(text: str, notes: str) -> list[str]:
    found = [match[0] for match in _PLACEHOLDER.finditer(text)]
    if not found:
        return []
    typed = _bare(notes)
    return [span for span in found if _bare(span) not in typed and not _is_meant(span, notes)]


def raw_markup(text: str, notes: str) -> str:
    words = prose(text)
    found = _RAW.search(words) or _CITATION.search(words)
    return found[0] if found and found[0] not in notes else ""


def broken_end(text: str, notes: str) -> str:
    """The last words, if no sentence could end on them and no note does."""
    tail = " ".join(text.split()[-3:])
    if not tail or not (tail.split()[-1] in WORDS["dangling"] or tail.endswith((",", "("))):
        return ""
    return "" if _ends_a_note(tail, notes) else tail


def open_end(text: str, notes: str) -> str:
    """The last words, if they have no full stop and are not how a note ends."""
    tail = " ".join(text.split()[-3:])
    unfinished = re.search(r"(?<!\S)[a-z]+$", prose(tail)) and not _ends_a_note(tail, notes)
    return tail if unfinished else ""


def promised_attachment(text: str) -> str:
    found = whole(*WORDS["attached"]).search(text) or _ATTACHED.search(text)
    return found[0] if found else ""


def _bare(text: str) -> str:
    return re.sub(r"[\s*`~.,]+", "", text.casefold())


def _is_meant(span: str, notes: str) -> bool:
    """A tag, a reference from the notes set in brackets, or what the notes call unsettled."""
    inside = span.strip("[]")
    if span in ("TBD", "TBC"):
        return bool(_UNSETTLED.search(notes))
    reference = any(letter.isdigit() for letter in inside) and squash(inside) in squash(notes)
    return reference or inside.lower() in WORDS["tags"]


def _ends_a_note(tail: str, notes: str) -> bool:
    last = re.escape(tail.split()[-1].rstrip(",("))
    return bool(re.search(rf"(?<!\w){last}(?:[^\w\n]*$|[.!?;:])", notes, re.I | re.M))
