"""Shorthand spelt out, capitals and full stops. Code, links and quotations stay as typed."""

import re
import tomllib
from collections.abc import Callable
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

from pipeline.author import Author
from pipeline.notes.edits import spell_date
from pipeline.notes.lexicon import is_a, mask, pattern
from pipeline.values import find_values


@cache
def wording() -> dict[str, Any]:
    return tomllib.loads(files("pipeline.write.plain").joinpath("wording.toml").read_text("utf-8"))


def substitute(template: str, new: Callable[[re.Match[str]], str], text: str) -> str:
    plain = re.sub(r'"[^"]*"|“[^”]*”', lambda found: "_" * len(found[0]), mask(text))
    pieces, done = [], 0
    for found in pattern(template).finditer(plain):
        pieces += [text[done : found.start()], new(found)]
        done = found.end()
    return "".join(pieces) + text[done:]


def spelt_out(text: str) -> str:
    shorthand = wording()["shorthand"]
    words = "|".join(sorted(shorthand, key=len, reverse=True))
    text = substitute(
        rf"(?<![^\s(])(?-i:{words}|Pls|Im|Dont)(?![^\s,;:!?)'.]|\.\w|(?<=\(i)\))",
        lambda word: shorthand[word[0].lower()],
        text,
    )
    return substitute(
        r"\bits(?= (?:the|an?|due|not|been|on|in|at|for|ok|fine|ready)\b)", lambda _: "it's", text
    )


def with_true_dates(text: str, written: Author, today: date) -> str:
    """ "Tomorrow" gets its date, and gives way to it once the day has turned."""
    values = find_values(text, written)
    for at, value in reversed(list(enumerate(values))):
        if value.kind not in ("date", "range") or mask(text)[value.start] == "_":
            continue
        words = pattern("{weekday}|{month}").sub(lambda name: name[0].capitalize(), value.text)
        beside = [
            v
            for v in values[max(0, at - 1) : at + 2]
            if v.kind == "date" and v.stated != "relative" and v.meaning == value.meaning
        ]
        if value.stated == "relative" and isinstance(value.meaning, date):
            day, owns = spell_date(value.meaning, written), text.startswith("'s", value.end)
            if today != written.now.date():
                led = pattern(r"(?:^|{preposition} |\b(?:is|due) )$").search(
                    text[max(0, value.start - 12) : value.start]
                )
                words = day if led or owns else f"on {day}"
            elif value.meaning > today and not beside and not owns and is_a("relative_day", words):
                words = f"{words} ({day})"
        text = text[: value.start] + words + text[value.end :]
    return text


def capitalised(text: str) -> str:
    """Not "iOS", "npm_config" or an address."""
    first = text.partition(" ")[0]
    return (
        text[0].upper() + text[1:]
        if re.fullmatch(r"[^\W\d_]+(?:['-][^\W\d_]+)*[,:.!?]?", first)
        and first.replace("'", "").islower()
        else text
    )


def as_sentence(text: str) -> str:
    text = capitalised(text.strip())
    last = text.rpartition(" ")[2]
    if not re.search(r"[\w%)\]\"`*+]$", text) or re.search(r"[.!?][\"*)]$|://|^www\.|```$", last):
        return text
    asks = pattern(r"(?:can|could|would|do|did|are|is) (?:you|we|i|there|it)\b").match(text)
    return text + ("?" if asks else ".")
