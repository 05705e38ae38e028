"""Tells a closing and the author's name from the rest of a message."""

import re

from pipeline.author import Author
from pipeline.style.languages import ENGLISH, LANGUAGES, Language
from pipeline.style.samples import sign_offs
from pipeline.style.words import any_of, squash

_SENDER = re.compile(
    r"(?:\[|\{\{?|<) ?(?:your|my|sender(?:['’]s)?|author(?:['’]s)?)[ _](?:full |first )?name"
    r" ?(?:\]|\}\}?|>)",
    re.IGNORECASE,
)
_PUNCTUATION = ",.!،，。"
_CLOSINGS = any_of(
    phrase.rstrip(_PUNCTUATION) for language in LANGUAGES.values() for phrase in language.closings
)
_THANKS = any_of(phrase for language in LANGUAGES.values() for phrase in language.thanks)
_CLOSING_LINE = re.compile(rf"{_CLOSINGS}[{_PUNCTUATION}]?|{_THANKS},", re.IGNORECASE)
_THANKS_LINE = re.compile(rf"{_THANKS}[.!]?", re.IGNORECASE)


def signature_of(author: Author) -> str:
    return author.signature.strip() or author.name


def with_name(text: str, author: Author, notes: str) -> str:
    """Fills in "[Your Name]", unless the notes have that too."""
    return _SENDER.sub(lambda at: at[0] if at[0] in notes else author.name or at[0], text)


def is_name(text: str, author: Author) -> bool:
    names = [author.name, author.name.partition(" ")[0], *(s.name for s in sign_offs(author))]
    return squash(text) in {squash(name) for name in names if name}


def signs_as_author(text: str, author: Author) -> bool:
    lines = {squash(line) for line in author.signature.splitlines()} - {""}
    placeholder = _SENDER.fullmatch(text.strip("-–— ."))
    return is_name(text, author) or squash(text) in lines or bool(placeholder)


def closing_in(language: Language | None, author: Author, *, formal: bool) -> str:
    """The author's own closing, unless it belongs to another language than the draft's."""
    own = author.voice.closing or next((each.closing for each in sign_offs(author)), "")
    spoken = [each for each in LANGUAGES.values() if each.closes_with(own)]
    if own and (language in spoken or (not spoken and language is ENGLISH)):
        return own
    return language.closings[formal] if language else ""


def has_closing(text: str, *, alone: bool = False) -> bool:
    """Whether the text is a closing or, like the signature "Best, Mira", begins with one."""
    if alone:
        return bool(_CLOSING_LINE.fullmatch(text.strip()))
    first, _, rest = text.strip().lstrip("-\n ").partition("\n")
    opening = first.partition(",")[0].strip()
    known = _CLOSING_LINE.fullmatch(opening) or _THANKS_LINE.fullmatch(opening)
    return bool(known or (rest and first.rstrip().endswith(",") and not first.istitle()))
