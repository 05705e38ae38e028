"""Kinds of message, as data: how each is known, shaped and judged, and what it must have."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator

from pipeline.frozen import Frozen
from pipeline.request import Request
from pipeline.text.wordlists import pattern
from pipeline.text.words import load_words

GENERAL = "general"

Wanted = Literal[
    "date", "period", "time", "duration", "money", "percent", "count",
    "id", "version", "link", "email", "phone", "place", "name",
]  # fmt: skip


def phrase(cue: str) -> re.Pattern[str]:
    return pattern(rf"(?<!\w)(?:{cue})(?!\w)")


def _valid(cue: str) -> str:
    try:
        phrase(cue)
    except (re.error, KeyError) as error:
        raise ValueError(f"{cue!r} is not a phrase or a regular expression: {error}") from None
    return cue


Cues = tuple[Annotated[str, AfterValidator(_valid)], ...]


def any_cue(cues: Cues, text: str) -> re.Match[str] | None:
    return phrase("|".join(cues)).search(text) if cues else None


class Need(Frozen):
    """A fact that a message cannot do without."""

    topic: str  # "the new date"
    question: str
    kinds: tuple[Wanted, ...] = ()  # a value of any of these kinds supplies it
    words: Cues = ()  # and so does any of these
    when: Cues = ()  # if given, it is needed only where the notes say one of these
    besides: Cues = ()  # a value inside these words is not the one that is needed


class MessageType(Frozen):
    name: str
    cues: Cues = ()
    subject: str = ""  # for a plain draft whose notes suggest none
    outline: tuple[str, ...] = ()
    rubric: str = ""
    needs: tuple[Need, ...] = ()  # those of the general type hold for every message


@cache
def _built_in() -> tuple[MessageType, ...]:
    tables = load_words(__package__, "types.toml")
    return tuple(MessageType(name=name, **table) for name, table in tables.items())


def load_types(extra: Iterable[MessageType] = ()) -> dict[str, MessageType]:
    """A team's own types are tried first, and replace a built-in type of the same name."""
    own = {kind.name: kind for kind in extra}
    return own | {kind.name: kind for kind in _built_in() if kind.name not in own}


def route(request: Request, types: Mapping[str, MessageType]) -> MessageType:
    """The opening says what a message is; later notes do not."""
    own = [note.text for note in request.notes if note.origin == "notes"]
    opening = "\n".join([request.subject, *own[:2]])
    return next((kind for kind in types.values() if any_cue(kind.cues, opening)), types[GENERAL])
