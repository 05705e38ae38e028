"""Recognises the few phrases that speak to the bot itself."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pipeline.text.words import load_words

_DATA = load_words(__package__, "phrases.toml")
_ASSENT = frozenset(_DATA["assent"].split())
_DAY_WORD = re.compile(rf"\b(?:{'|'.join(_DATA['day_words'])})\b", re.IGNORECASE)
_NEW = re.compile(
    r"""\s*new(?:
        (?P<marked>(?:\ (?:request|draft|one|topic))?[ \t]*(?:[:,.\n]|[-–—/]\s|$)
            | \s(?=(?:the|an?|our|my|we|i|please)\s))
        | \s)\s*""",
    re.IGNORECASE | re.VERBOSE,
)


class Phrase(NamedTuple):
    name: str
    argument: str


class AfterNew(NamedTuple):
    rest: str
    marked: bool  # "new: …" is certain, while "new rent is $1,465" may be an answer


def command_in(text: str) -> Phrase | None:
    return _match(_DATA["commands"], text)


def memory_in(text: str) -> Phrase | None:
    return _match(_DATA["memory"], text)


def reminder_in(text: str) -> Phrase | None:
    return _match(_DATA["reminders"], text)


def reply_in(text: str) -> Phrase | None:
    return _match(_DATA["replies"], text) or loose_reply_in(text)


def loose_reply_in(text: str) -> Phrase | None:
    return _match(_DATA["loose_replies"], text)


def means_stop(text: str) -> bool:
    phrase = reply_in(text)
    return phrase is not None and phrase.name in ("undo", "back")


def courtesy_in(text: str) -> Phrase | None:
    return _match(_DATA["courtesies"], text)


def choice_in(text: str) -> Phrase | None:
    return _match(_DATA["choices"], text)


def only_hands_over(text: str) -> bool:
    return _match({"handing_over": _DATA["handing_over"]}, text) is not None


def is_assent(text: str, readers: Iterable[str] = ()) -> bool:
    """`readers` are the names of whom it goes to anyway, as in "send it to Tomas"."""
    whom = "|".join(map(re.escape, filter(None, [*readers, "him", "her", "them"])))
    idle = rf"{_DATA['also_assent']}|\bto @?(?:{whom})(?![\w@])"
    text = re.sub(idle, "ok", text, flags=re.IGNORECASE).casefold().replace("’", "'")
    return all(word in _ASSENT for word in re.findall(r":\S+:|\+1\b|\w[\w']*", text))


def may_answer(text: str) -> bool:
    return text.strip().rstrip(".!").casefold() in _DATA["answers"]


def reads_as_answer(text: str, asked: str) -> bool:
    """Such as "cancel", where the question was "cancel or postpone?"."""
    word = text.strip().rstrip(".!").casefold()
    return may_answer(text) or (word.isalpha() and word in re.split(r"\W+", asked.lower()))


def day_word(text: str) -> str:
    found = _DAY_WORD.search(text)
    return found[0] if found else ""


def after_new(text: str) -> AfterNew | None:
    found = _NEW.match(text)
    return AfterNew(text[found.end() :], found["marked"] is not None) if found else None


def _match(patterns: Mapping[str, str], text: str) -> Phrase | None:
    for name, pattern in patterns.items():
        whole = rf"(?:please )?(?:{pattern})(?:,? please)?[.!?]?"
        if found := re.fullmatch(whole, text.strip(), re.IGNORECASE | re.DOTALL):
            return Phrase(name, "".join(found.groups("")))
    return None
