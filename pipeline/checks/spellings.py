"""Whether a value could be the sources' own, in a spelling that no rule has read."""

import re
from datetime import date, time
from decimal import Decimal
from functools import cached_property

from text_to_num import alpha2digit

from pipeline.checks.passage import Passage
from pipeline.checks.value_index import ValueIndex, days_of
from pipeline.text.sentences import detect_language
from pipeline.values import Value
from pipeline.values.words import WORDS

_SPELLS_NUMBERS = ("en", "es", "fr", "de", "pt", "it", "nl")
_SHORTEST_RUN = 4  # digits; fewer are found inside any long number


def digits_of(value: Value) -> set[int]:
    return {int(digits) for digits in re.findall(r"\d{1,18}", value.text)} - {0}


class Spellings:
    def __init__(self, passages: list[Passage]) -> None:
        self._text = " ; ".join(passage.text for passage in passages)
        self._values = [value for passage in passages for value in passage.values]

    def has_digits(self, value: Value) -> bool:
        return digits_of(value) <= self._figures

    def regroups(self, value: Value) -> bool:
        """The same digits, parted otherwise: 12:30 for "1230", 12 March for "12/3"."""
        if isinstance(value.meaning, date):
            day, month = value.meaning.day, value.meaning.month
            return bool(re.search(rf"(?<![\d.])0?{day}[./]0?{month}(?!\d)", self._text))
        run = re.sub(r"\D", "", value.text)
        return value.kind != "money" and len(run) >= _SHORTEST_RUN and run in self._runs

    def could_mean(self, value: Value) -> bool:
        if self.regroups(value):
            return True
        if value.kind == "date" and isinstance(value.meaning, date):
            return self._index.could_mean(value.meaning)
        if isinstance(value.meaning, time) and value.meaning.hour % 12 in self._counts:
            return True  # "half 9"
        if value.kind == "percent" and (
            self._has_share or (value.figure or 0) / 100 in self._counts
        ):
            return True
        if value.kind in ("money", "count") and value.figure is not None:
            return value.figure in self._figures
        return self.has_digits(value)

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
