"""How a letter opens and closes in each language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.style.manners import bundled
from pipeline.style.words import any_of, count_words, squash, whole
from pipeline.text.sentences import detect_language

_TELLING_LENGTH = 15  # words; a shorter text is taken for English for want of evidence


@dataclass(frozen=True, eq=False)
class Language:
    names: Sequence[str]
    closings: Sequence[str]
    thanks: Sequence[str] = ()
    greetings: Sequence[str] = ()
    subject: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    def closes_with(self, text: str) -> bool:
        return squash(text) in map(squash, (*self.closings, *self.thanks))


LANGUAGES = {code: Language(**row) for code, row in bundled("languages.toml").items()}
ENGLISH = LANGUAGES["en"]
GREETING = whole(*(word for each in LANGUAGES.values() for word in each.greetings))
OTHER_LANGUAGE = whole(*(each.name for each in LANGUAGES.values() if each is not ENGLISH))
SUBJECT_LABEL = re.compile(
    rf"[*#_ ]*{any_of(word for each in LANGUAGES.values() for word in each.subject)}[* ]*[:：]",
    re.IGNORECASE,
)


def language_named(name: str | None) -> Language | None:
    """By its code ("pt-BR") or its name ("Brazilian Portuguese")."""
    asked = (name or "").lower()
    words = re.findall(r"[^\s(),]+", asked)
    named = (each for each in LANGUAGES.values() if any(n.lower() in words for n in each.names))
    return LANGUAGES.get(re.split("[-_]", asked)[0]) or next(named, None)


def evident_language(text: str) -> Language | None:
    """None where the text is too short to tell, or in a language that is not listed."""
    code = detect_language(text)
    return None if code == "en" and count_words(text) < _TELLING_LENGTH else LANGUAGES.get(code)


def language_of(text: str, asked: str | None = None) -> Language | None:
    """The text's own evidence first, then what was asked for, then its greeting."""
    code = detect_language(text)
    if code != "en":
        return LANGUAGES.get(code)
    if asked:
        return language_named(asked)
    greeting = GREETING.match(text)
    if not greeting or count_words(text) >= _TELLING_LENGTH:
        return ENGLISH
    said = squash(greeting[0])
    return next(
        (each for each in LANGUAGES.values() if said in map(squash, each.greetings)), ENGLISH
    )
