"""The values of some passages, for looking up by meaning."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pipeline.values import Value, same_value

if TYPE_CHECKING:
    from pipeline.checks.passage import Passage


class Placed(NamedTuple):
    value: Value
    passage: "Passage"


def placed(passages: "Iterable[Passage]") -> list[Placed]:
    return [Placed(value, passage) for passage in passages for value in passage.firm_values]


def days_of(value: Value) -> tuple[date, ...]:
    """A date's day, a period's first and last, or none."""
    if isinstance(value.meaning, tuple):
        return value.meaning
    return (value.meaning,) if isinstance(value.meaning, date) else ()


class ValueIndex:
    def __init__(self, values: Iterable[Value]) -> None:
        distinct = {(v.kind, v.meaning, v.text, v.unit, v.per): v for v in values}.values()
        self._dated = [value for value in distinct if days_of(value)]
        self._by_key: dict[object, list[Value]] = defaultdict(list)
        for value in distinct:
            for key in _keys(value):
                self._by_key[key].append(value)

    def twin(self, value: Value) -> Value | None:
        """One that means the same, of the same kind if there is one."""
        near = (each for key in _keys(value) for each in self._by_key.get(key, ()))
        twins = (each for each in near if same_value(each, value))
        return min(twins, key=lambda each: (each.kind != value.kind, each.loose), default=None)

    def bears_out(self, written: Value) -> bool:
        """Whether a draft may say this on the strength of these values. It may say less."""
        if twin := self.twin(written):
            return not written.wrong_weekday or twin.wrong_weekday
        return not written.wrong_weekday and self._calendar.implies(written)

    def could_mean(self, day: date) -> bool:
        """Whether a weekday, a period or "the 12th" leaves room for this day."""
        readings = (each for value in self._by_key.get(day.day, ()) for each in value.also)
        if any(isinstance(each, date) for each in readings):
            return True
        return day.weekday() in self._calendar.bare_weekdays or day in self._calendar.in_months

    @cached_property
    def _calendar(self) -> "_Calendar":
        return _Calendar(self._dated)


class _Calendar:
    """What days and periods say besides themselves: "in March" and "Friday" for March 12."""

    def __init__(self, values: list[Value]) -> None:
        self._spans = sorted({(days_of(value)[0], days_of(value)[-1]) for value in values})
        days = {first for first, last in self._spans if first == last}
        periods = [(first, last) for first, last in self._spans if first < last]
        self._years = {first.year for first, _ in self._spans}
        self._weekdays, self._numbers = {day.weekday() for day in days}, {day.day for day in days}
        # "End of March" is March 31, and the end of a week is its Friday.
        self._ends = {b - timedelta(2 * ((b - a).days == 6)) for a, b in periods}
        self._in_weeks, self.in_months = _days_in(periods, 7), _days_in(periods, 31)
        self.bare_weekdays = {value.weekday for value in values if value.stated == "weekday"}

    def implies(self, written: Value) -> bool:
        if written.kind == "period":
            return any(self._within(*span) for span in written.readings if isinstance(span, tuple))
        if written.kind == "count":
            return written.figure in self._years
        day = written.meaning
        if not isinstance(day, date):
            return False
        return (
            day in self._ends
            or (day in self._in_weeks and day.weekday() in self.bare_weekdays)  # "next week: thu"
            or (written.stated == "weekday" and written.weekday in self._weekdays)
            or (written.stated == "day" and written.figure in self._numbers)
        )

    def _within(self, start: date, end: date) -> bool:
        low, high = (bisect_left(self._spans, (day, day)) for day in (start, end))
        return any(last <= end for _, last in self._spans[low : high + 1])


def _days_in(periods: list[tuple[date, date]], longest: int) -> set[date]:
    short = ((first, (last - first).days + 1) for first, last in periods)
    return {first + timedelta(n) for first, days in short if days <= longest for n in range(days)}


def _keys(value: Value) -> list[object]:
    return [value.meaning, *value.also, *([] if value.figure is None else [value.figure])]
