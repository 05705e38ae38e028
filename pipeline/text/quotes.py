"""Finds quoted words in a text. A model points at words this way, and code checks that it did."""

import re

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
# Only in scripts that space their words can a quote be said to end inside one.
_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\ud7af]"
# Apart from each quote's own pattern, since these ranges take milliseconds to compile.
_STARTS_INSIDE = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d[.,:])\d")
_ENDS_INSIDE = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)[.,:]\d")


def find_all(text: str, words: str) -> list[re.Match[str]]:
    """In any case, spacing and quote marks, but never inside a longer word or number."""
    quote = re.compile(r"\s+".join(map(re.escape, words.translate(_STRAIGHT).split())), re.I)
    text, places, at = text.translate(_STRAIGHT), [], 0
    while quote.pattern and (found := quote.search(text, at)):
        if _STARTS_INSIDE.match(text, found.start()) or _ENDS_INSIDE.match(text, found.end()):
            at = found.start() + 1
        else:
            places.append(found)
            at = found.end()
    return places


def contains(text: str, words: str) -> bool:
    return bool(find_all(text, words))


def as_typed(text: str, words: str) -> str:
    """Those words as the text spells them, or nothing."""
    return next((text[found.start() : found.end()] for found in find_all(text, words)), "")


def swap(text: str, old: str, new: str) -> str:
    for found in reversed(find_all(text, old)):
        text = text[: found.start()] + new + text[found.end() :]
    return text
