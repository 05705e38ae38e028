"""Finds quoted words in a text. A model points at words this way, and code checks that it did."""

import re

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
# Only in scripts that space their words can a quote be said to end inside one.
_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\ud7af]"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER})"


def find_all(text: str, words: str) -> list[re.Match[str]]:
    """In any case, spacing and quote marks, but never inside a longer word or number."""
    inner = r"\s+".join(map(re.escape, words.translate(_STRAIGHT).split()))
    whole = rf"{_EDGE}(?!(?<=\d[.,:])\d){inner}{_EDGE}(?!(?<=\d)[.,:]\d)"
    return list(re.finditer(whole, text.translate(_STRAIGHT), re.IGNORECASE)) if inner else []


def contains(text: str, words: str) -> bool:
    return bool(find_all(text, words))


def as_typed(text: str, words: str) -> str:
    """Those words as the text spells them, or nothing."""
    return next((text[found.start() : found.end()] for found in find_all(text, words)), "")


def swap(text: str, old: str, new: str) -> str:
    for found in reversed(find_all(text, old)):
        text = text[: found.start()] + new + text[found.end() :]
    return text
