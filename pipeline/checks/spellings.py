"""Whether a value could be the sources' own, in a spelling that no rule has read."""

import re
from datetime import date, time
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from text_to_num import alpha2digit

from pipeline.checks.passage import Passage
from pipeline.checks.value_index import ValueIndex, days_of
from pipeline.text.sentences import detect_language
from pipeline.values import Value
from pipeline.values.words import WORDS

_SPELLS_NUMBERS = ("en", "es", "fr", "de", "pt", "it", "nl")
_SHORTEST_RUN = 4  # digits; fewer are found inside any long number
_READ_WHOLE = ("money", "percent", "count")
_LEAST_THOUSANDS = 13  # "offer 350" may be in thousands, but any small number would fit some sum


def digits_of(value: Value) -> set[int]:
    return {int(digits) for digits in re.findall(r"\d{1,18}", value.text)} - {0}


class Spellings:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self._text = " ; ".join(passage.text for passage in passages)
        self._values = [value for passage in passages for value in passage.values]

    def has_digits(self, value: Value) -> bool:
        return digits_of(value) <= self._figures

    def has_figure(self, value: Value) -> bool:
        return value.figure in self._figures

    def regroups(self, value: Value) -> bool:
        """The same digits, parted otherwise: 12:30 for "1230", $340 for "three forty"."""
        if isinstance(value.meaning, date):
            day, month = value.meaning.day, value.meaning.month
            return bool(re.search(rf"(?<![\d.])0?{day}[./]0?{month}(?!\d)", self._text))
        if value.kind in ("money", "count") and value.figure in self.spoken:
            return True
        run = re.sub(r"\D", "", value.text)
        return value.kind != "money" and len(run) >= _SHORTEST_RUN and run in self._runs

    def could_mean(self, value: Value) -> bool:
        if self.regroups(value):
            return True
        if value.kind == "date" and isinstance(value.meaning, date):
            return self.could_be_day(value.meaning)
        if isinstance(value.meaning, time) and self.could_be_time(value.meaning):
            return True
        if value.kind == "percent" and (
            self._has_share or (value.figure or 0) / 100 in self._counts
        ):
            return True
        if value.kind in ("money", "count") and value.figure is not None:
            return self.has_figure(value) or value.figure in self._rescaled
        return self.has_digits(value)

    def could_be_day(self, day: date) -> bool:
        return self._index.could_mean(day)

    def could_be_time(self, at: time) -> bool:
        return at.hour % 12 in self._counts  # "half 9"

    def could_give(self, operand: Decimal) -> bool:
        """Whether a formula could have this number from the sources."""
        share = 100 * abs(1 - operand)
        if 1 < share < 100 and (share, "") in self._bare:
            return True  # 0.95 for "can do 5"
        return operand in self.spoken or operand in self._parts or operand in self._rescaled

    @cached_property
    def spoken(self) -> dict[Decimal, tuple[Value, ...]]:
        """What numbers in a row make when said as one: 340 or 3.40 for "three forty"."""
        joined: dict[Decimal, tuple[Value, ...]] = {}
        for passage in self._passages:
            for first, second in pairwise(passage.values):
                beside = passage.text[first.end : second.start] in (" ", "-")
                if beside and first.figure and second.figure in range(10, 100):
                    joined[100 * first.figure + (second.figure or 0)] = first, second
        for value in self._values:  # "three thirty" was taken for a time
            if isinstance(value.meaning, time) and value.meaning.minute and not digits_of(value):
                joined[Decimal(f"{value.meaning:%I%M}")] = (value,)
        return joined | {number / 100: values for number, values in joined.items()}

    @cached_property
    def _bare(self) -> set[tuple[Decimal, str]]:
        return {(v.figure, v.unit) for v in self._values if v.kind == "count" and v.figure}

    @cached_property
    def _rescaled(self) -> set[Decimal]:
        """A bare number may be in pence or per cent, or leave its thousands unsaid."""
        thousands = {n * 1000 for n, unit in self._bare if n >= _LEAST_THOUSANDS and not unit}
        hundredths = {n for n, _ in self._bare if 1 < n < 100}
        # "11p" was taken for a time.
        hundredths |= {Decimal(n) for v in self._values if v.text[-1] == "p" for n in digits_of(v)}
        return thousands | {n / 100 for n in hundredths}

    @cached_property
    def _parts(self) -> set[int]:
        """The numbers inside dates, times and codes: 59 in "09:59"."""
        composite = [value for value in self._values if value.kind not in _READ_WHOLE]
        times = (at for value in composite for at in value.readings if isinstance(at, time))
        return {
            *(number for value in composite for number in digits_of(value)),
            *(day.day for value in composite for day in days_of(value)),
            *(at.hour for at in times),
        }

    @cached_property
    def _index(self) -> ValueIndex:
        return ValueIndex(self._values)

    @cached_property
    def _counts(self) -> set[Decimal | None]:
        return {value.figure for value in self._values if value.kind == "count"}

    @cached_property
    def _has_share(self) -> bool:
        return not WORDS["parts"].keys().isdisjoint(re.findall("[a-z]+", self._text.lower()))

    @cached_property
    def _runs(self) -> str:
        return re.sub(r"(?<=\d)[ -](?=\d)", "", self._text)

    @cached_property
    def _figures(self) -> set[int]:
        """Every number in any reading."""
        text = self._text
        if (language := detect_language(text)) in _SPELLS_NUMBERS:
            text = alpha2digit(text, language, 0)
        figures = {int(digits) for digits in re.findall(r"\d{1,18}", text)}
        for value in self._values:
            for reading in value.readings:
                if isinstance(reading, time):
                    figures |= {reading.hour, reading.hour % 12}
            figures |= {part for day in days_of(value) for part in (day.day, day.month, day.year)}
        return figures
