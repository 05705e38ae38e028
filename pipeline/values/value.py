"""A value, and when two of them mean the same."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Literal

Kind = Literal[
    "date", "period", "time", "duration", "money", "percent", "count", "range",
    "id", "version", "link", "email", "phone",
]  # fmt: skip
Meaning = date | time | timedelta | Decimal | str | tuple[date, date]


@dataclass(frozen=True, slots=True)
class Value:
    """`meaning` by kind: a date; a period's first and last day; a time; a timedelta; a Decimal
    for money, percent and count; a normal spelling for the rest. A range has `ends`."""

    kind: Kind
    start: int
    end: int
    text: str
    meaning: Meaning
    also: tuple[Meaning, ...] = ()  # other fair readings: last Friday for "fri", 21:30 for "9:30"
    unit: str = ""  # a currency code or "$", the noun counted, a time's zone
    per: str = ""  # "year" in "$4.2k/yr"
    figure: Decimal | None = None  # the bare number: 30 in "30 days", 5520 in "#5520"
    weekday: int | None = None  # as stated, Monday 0; it may disagree with the date
    stated: Literal["", "weekday", "day", "relative"] = ""  # "fri", "the 15th", "tomorrow"
    ends: tuple["Value", ...] = ()
    loose: bool = False  # "one", "a week", "second": as often a turn of phrase as a figure

    @property
    def readings(self) -> set[Meaning]:
        return {self.meaning, *self.also}

    @property
    def wrong_weekday(self) -> bool:
        """True for "Friday 11 March" when that day is a Thursday."""
        return isinstance(self.meaning, date) and self.weekday not in (None, self.meaning.weekday())


def same_value(a: Value, b: Value) -> bool:
    """Whether two spellings can mean one thing. A bare number agrees with any unit."""
    if a.ends or b.ends:
        return len(a.ends) == len(b.ends) and all(map(same_value, a.ends, b.ends))
    if a.kind != b.kind and a.figure is not None and a.figure == b.figure:
        kinds = {a.kind, b.kind}
        return "count" in kinds or kinds == {"id", "version"}
    if not a.readings & b.readings:
        return False
    if a.kind != b.kind:
        return {a.kind, b.kind} != {"money", "percent"}
    if a.kind == "date":
        return a.weekday is None or b.weekday is None or a.weekday == b.weekday
    return _agree(a.per, b.per) and (a.kind == "count" or same_unit(a.unit, b.unit))


def _agree(a: str, b: str) -> bool:
    return a == b or not a or not b


def same_unit(a: str, b: str) -> bool:
    return _agree(a, b) or ("$" in (a, b) and (a + b).replace("$", "").endswith(("D", "MXN")))
