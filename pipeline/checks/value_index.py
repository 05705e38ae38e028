"""The values of some passages, for looking up by meaning."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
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
        calendar = {(v.meaning, v.stated): v for v in distinct if days_of(v)}
        self._calendar = list(calendar.values())
        self._periods = [days_of(value) for value in self._calendar if value.kind == "period"]
        self._weekdays = {value.weekday for value in self._calendar if value.stated == "weekday"}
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
        if written.wrong_weekday:
            return False
        day = written.meaning
        if isinstance(day, date) and day.weekday() in self._weekdays and self._spans(day, 7):
            return True  # "next week", and further on "Thursday"
        return any(_implies(source, written) for source in self._calendar)

    def could_mean(self, day: date) -> bool:
        """Whether a weekday or a period leaves room for this day."""
        return day.weekday() in self._weekdays or self._spans(day, 31)

    def _spans(self, day: date, longest: int) -> bool:
        return any(a <= day <= b and (b - a).days < longest for a, b in self._periods)


def _keys(value: Value) -> list[object]:
    return [value.meaning, *value.also, *([] if value.figure is None else [value.figure])]


def _implies(source: Value, written: Value) -> bool:
    first, last = days_of(source)[0], days_of(source)[-1]
    if written.kind == "period":
        spans = [span for span in written.readings if isinstance(span, tuple)]
        return any(start <= first and last <= end for start, end in spans)
    if written.kind == "count":
        return written.figure == first.year
    if source.kind == "period":  # "end of March" as March 31, "end of the week" as its Friday
        week = (last - first).days == 6
        return written.meaning == (last - timedelta(2) if week and source.loose else last)
    if written.stated == "weekday":
        return written.weekday == first.weekday()
    return written.stated == "day" and written.figure == first.day
