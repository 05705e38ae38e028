"""Finds the values in a text. Each rule takes what the rules before it have left."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import pairwise

from pipeline.author import Author
from pipeline.values import codes, dates, numbers
from pipeline.values.value import Value

Rule = Callable[[re.Match[str], Author], Value | None]

_TAKEN = "\0"
_PLAIN = str.maketrans({"’": "'", "‑": "-", "İ": "i", "\t": " ", "\xa0": " ", "\u202f": " "})
_LIST_NUMBER = re.compile(
    r"^[ #*]*\d\d?[.)](?=\** )|(?:(?:^|(?<=[:;.,] )|(?<=and ))\(?\d\d?|(?<= )\(\d)\)(?= +[^\W\d])",
    re.MULTILINE,
)
_LISTED = re.compile(r" (?:and|or|&|\+) ")
_JOIN = re.compile(r" ?[-–—] ?| (?:to|through|thru|until|till|til) ")
_remembered: ContextVar[dict[tuple[str, ...], list[Value]]] = ContextVar("values")


@cache
def _rules() -> list[tuple[re.Pattern[str], Rule]]:
    rules: list[tuple[str, Rule]] = [
        *codes.ADDRESSES, *codes.SAYINGS, *codes.FISCAL_YEARS, *dates.DAYS, *codes.VERSIONS,
        *dates.TIMES, *numbers.MEASURES, *dates.NEAR_DAYS, *codes.IDS, *dates.ORDINALS,
        *numbers.COUNTS,
    ]  # fmt: skip
    return [(re.compile(pattern), rule) for pattern, rule in rules]


@contextmanager
def remembering_values() -> Iterator[None]:
    """Inside, each text is searched once, however many rules, variants and repairs read it."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def find_values(text: str, author: Author, *, loose: bool = False) -> list[Value]:
    """In order, never overlapping. With `loose`, also "one", "both", "a week" and the like."""
    known, key = _remembered.get({}), (text, author.now.isoformat(), author.locale)
    if key not in known:
        known[key] = _search(text, author)
    return [value for value in known[key] if loose or not value.loose]


def list_numbers(text: str) -> set[str]:
    return {mark.strip(" #*().") for mark in _LIST_NUMBER.findall(text)}


def _search(text: str, author: Author) -> list[Value]:
    left = _LIST_NUMBER.sub(lambda mark: _TAKEN * len(mark[0]), text.translate(_PLAIN).lower())
    found: list[Value] = []
    for pattern, rule in _rules():
        pieces, done = [], 0
        for match in pattern.finditer(left):
            if value := rule(match, author):
                found.append(replace(value, text=text[value.start : value.end]))
                pieces += [left[done : value.start], _TAKEN * (value.end - value.start)]
                done = value.end
        left = "".join([*pieces, left[done:]])
    found.sort(key=lambda value: value.start)
    return list(_with_ranges(_with_neighbours(found, text), text))


def _with_neighbours(values: list[Value], text: str) -> list[Value]:
    """A bare figure may share what is beside it: "on 41k, want 47", "June 15 and 16"."""
    for at, (first, second) in enumerate(pairwise(values), 1):
        bare = second.kind in ("count", "money") and not second.unit.islower()
        if first.text[-1] in "kK" and bare and second.figure and second.figure < 1000:
            values[at] = replace(second, also=(*second.also, second.figure * 1000))
        elif _LISTED.fullmatch(text, first.end, second.start):
            for index, figure, day in ((at, second, first), (at - 1, first, second)):
                if day.kind == "date" and (like := _like(figure, day)):
                    values[index] = replace(figure, also=(*figure.also, like.meaning))
    return values


def _with_ranges(values: list[Value], text: str) -> Iterator[Value]:
    index = 0
    while index < len(values):
        pair = values[index : index + 2]
        ends = _ends(pair[0], pair[1], text) if len(pair) == 2 else None
        if ends:
            words = text[pair[0].start : pair[1].end]
            yield Value(
                "range", pair[0].start, pair[1].end, words, words, unit=ends[1].unit, ends=ends
            )
        else:
            yield pair[0]
        index += 2 if ends else 1


def _ends(low: Value, high: Value, text: str) -> tuple[Value, Value] | None:
    """Both ends in full: the 9 of "April 5-9" is a date, and the 5 of "5-7 days" a duration."""
    between = text[low.end : high.start].lower()
    led = text[max(0, low.start - 8) : low.start].lower() == "between "
    if not (_JOIN.fullmatch(between) or (led and between == " and ")):
        return None
    if low.kind != high.kind:
        filled = (_like(low, high), high) if low.kind == "count" else (low, _like(high, low))
        if filled[0] is None or filled[1] is None:
            return None
        low, high = filled[0], filled[1]
    if low.kind in ("id", "link", "email", "phone"):
        return None
    if isinstance(low.meaning, Decimal) and isinstance(high.meaning, Decimal):
        scale = numbers.SCALES.get(re.split(r"[\d ]", high.text.lower())[-1], 1)
        if low.meaning * scale <= high.meaning:  # "$5-7k"
            low = replace(low, meaning=low.meaning * scale, also=(low.meaning, *low.also))
    if isinstance(high.meaning, time) and low.also and not high.also:  # "1:10 to 2:05 PM"
        times = [at for at in low.readings if isinstance(at, time) and at < high.meaning]
        low = replace(low, meaning=max(times), also=()) if times else low
    return replace(low, loose=False), replace(high, loose=False)


def _like(bare: Value, other: Value) -> Value | None:
    figure = bare.figure
    if bare.kind != "count" or figure is None or (bare.unit and other.kind != "date"):
        return None
    like = replace(other, start=bare.start, end=bare.end, text=bare.text, figure=figure, also=())
    if isinstance(other.meaning, Decimal):
        return replace(like, meaning=figure)
    if isinstance(other.meaning, timedelta) and other.figure and 0 <= figure <= other.figure:
        return replace(like, meaning=other.meaning * float(figure / other.figure))
    if isinstance(other.meaning, time) and figure in range(24):
        hour = int(figure)
        return replace(like, meaning=time(hour), also=(time((hour + 12) % 24),))
    if isinstance(other.meaning, date) and other.stated != "weekday" and figure in range(1, 32):
        day = other.meaning + timedelta(int(figure) - other.meaning.day)
        in_order = (bare.start < other.start) == (day < other.meaning)
        if in_order and day.month == other.meaning.month:
            return replace(like, meaning=day, weekday=None)
    return None
