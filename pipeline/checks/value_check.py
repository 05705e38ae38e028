"""Values that a draft changes, invents or leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, combinations

from text_to_num import alpha2digit

from pipeline.checks import lexicon
from pipeline.checks.passage import Passage
from pipeline.checks.texts import Texts, finding
from pipeline.checks.value_index import Placed, ValueIndex, days_of, placed
from pipeline.checks.working import Worked
from pipeline.findings import Finding
from pipeline.text.sentences import detect_language
from pipeline.text.words import stem
from pipeline.values import Value

_CALENDAR = ("date", "period", "time", "duration")
_NOT_IN_SIGNATURES = (*_CALENDAR, "money", "percent")
_SPELLS_NUMBERS = ("en", "es", "fr", "de", "pt", "it", "nl")
_MOST_OPERANDS = 8  # among more values than this, some sum fits anything
_OPENS_LIST = re.compile(r"(?: \w+){1,2}:")  # after the 3 of "3 things:"
_MOST_RIVALS = 100


def check_values(texts: Texts, worked: Worked, *, coverage: bool) -> Iterator[Finding]:
    unused: dict[str, list[Placed]] = defaultdict(list)
    results, operands = ValueIndex(worked.values), ValueIndex(worked.operands)
    for each in _unused(texts):
        if not operands.twin(each.value):
            unused[_family(each.value)].append(each)
    for value, passage in _unfounded(texts, coverage=coverage):
        if results.bears_out(value):
            continue
        rivals = unused[_family(value)]
        rival = max(
            rivals[:_MOST_RIVALS], key=lambda r: _nearness(r.passage, passage), default=None
        )
        if _figure_of_speech(value, texts) and not (rival and _in_place_of(rival, value, passage)):
            continue
        if rival and (coverage or _nearness(rival.passage, passage)):
            rivals.remove(rival)
            reason = f"The notes say {rival.value.text}, not {value.text}."
            yield finding("changed_value", value.text, reason, passage, [rival.passage])
        elif value.wrong_weekday:
            yield finding(
                "changed_value", value.text, f"That date is a {value.meaning:%A}.", passage
            )
        else:
            found = finding("invented_value", value.text, "This is not in the notes.", passage)
            yield found.but(blocks=texts.english or _same_everywhere(value))
    for value, note in chain(*unused.values()) if coverage else ():
        if note.place is not None and (texts.english or _same_everywhere(value)):
            yield _missing(value, note, texts)


def _missing(value: Value, note: Passage, texts: Texts) -> Finding:
    """Some values can be said in words that no rule knows: "complete" for 100%."""
    wordy = value.kind in ("period", "duration", "percent") or value.stated in (
        "weekday",
        "relative",
    )
    reason = f"The draft leaves out {value.text}."
    found = finding("missing_value", value.text, reason, None, [note], doubt=wordy or _small(value))
    # "Great call today" loses nothing with its last word.
    return found.but(blocks=not (_is_now(value, texts) and not lexicon.DEADLINE.search(note.prose)))


def _unfounded(texts: Texts, *, coverage: bool) -> Iterator[Placed]:
    sums = _worked_out(texts, coverage=coverage)
    figures = set() if texts.english else _figures(texts.sources.said)
    for value, passage in placed(texts.reworded):
        if texts.role(passage) == "signature" and value.kind not in _NOT_IN_SIGNATURES:
            continue
        known = texts.sources.known_to(passage).values
        if known.bears_out(value) or (value.kind, value.meaning) in sums:
            continue
        if texts.english or not _digits(value) <= figures:
            yield Placed(value, passage)


def _unused(texts: Texts) -> Iterator[Placed]:
    index = ValueIndex(value for passage in texts.written for value in passage.values)
    figures = set() if texts.english else _figures(texts.written)
    for value, note in placed(texts.reworded_notes + texts.sources.background):
        if index.twin(value) or (value.kind == "count" and value.figure in (0, 1)):  # "a seat"
            continue
        if _small(value) and _OPENS_LIST.match(note.text, value.end):
            continue
        if value.kind == "period" and index.bears_out(value):  # April 5 for "in April"
            continue
        if texts.english or not _digits(value) <= figures:
            yield Placed(value, note)


def _worked_out(texts: Texts, *, coverage: bool) -> set[object]:
    """What follows by one step of arithmetic from values that the draft gives too."""
    known = texts.sources.known.values
    given = {value.meaning: value for value, _ in placed(texts.written) if known.twin(value)}
    groups = [list(given.values())]
    if not coverage:  # a summary may give the saving without the two prices
        groups += [
            [v for v in note.firm_values if v.kind == "money"] for note in texts.sources.notes
        ]
    pairs = (
        pair for each in groups if len(each) <= _MOST_OPERANDS for pair in combinations(each, 2)
    )
    return {result for pair in pairs for result in _results(*pair)}


def _results(a: Value, b: Value) -> set[tuple[str, object]]:
    x, y = a.meaning, b.meaning
    if isinstance(x, Decimal) and isinstance(y, Decimal):
        if a.kind == b.kind:
            return {(a.kind, x + y), (a.kind, abs(x - y))}
        return {("money", x * y)} if {a.kind, b.kind} == {"count", "money"} else set()
    if isinstance(x, time) and isinstance(y, time):
        return {("duration", abs(datetime.combine(date.min, x) - datetime.combine(date.min, y)))}
    if isinstance(x, date) and isinstance(y, date):
        return {("duration", abs(x - y)), ("duration", abs(x - y) + timedelta(1))}
    return set()


def _figure_of_speech(value: Value, texts: Texts) -> bool:
    """ "I am writing today" and "two things": wrong only in the place of another value."""
    today = texts.sources.author.now.date()
    if value.stated == "relative":
        return _is_now(value, texts)
    if value.stated == "weekday":
        return value.weekday == today.weekday()
    few = range(max(4, len(texts.sources.notes) + 1))
    return value.kind == "count" and (
        value.figure == today.year or (value.text.isalpha() and value.figure in few)
    )


def _is_now(value: Value, texts: Texts) -> bool:
    days = days_of(value)
    return value.stated == "relative" and days[0] <= texts.sources.author.now.date() <= days[-1]


def _small(value: Value) -> bool:
    return value.kind == "count" and value.figure in range(13)


def _in_place_of(rival: Placed, value: Value, sentence: Passage) -> bool:
    if value.kind == "count":
        return stem(value.unit) == stem(rival.value.unit)
    return _nearness(rival.passage, sentence) > 0


def _family(value: Value) -> str:
    return {"period": "date", "id": "count", "version": "count"}.get(value.kind, value.kind)


def _nearness(note: Passage, sentence: Passage) -> int:
    return len(note.stems & sentence.stems)


def _same_everywhere(value: Value) -> bool:
    """Other languages have their own words for days and for small numbers."""
    small = value.kind == "count" and (value.figure or 0) <= 31
    return value.kind not in _CALENDAR and not small and not value.text.isalpha()


def _digits(value: Value) -> set[int]:
    return {int(digits) for digits in re.findall(r"\d{1,18}", value.text)} - {0}


def _figures(passages: list[Passage]) -> set[int]:
    """Every number in any reading, for text whose dates and units may have gone unrecognised."""
    text = " ; ".join(passage.text for passage in passages)
    if (language := detect_language(text)) in _SPELLS_NUMBERS:
        text = alpha2digit(text, language, 0)
    figures = {int(digits) for digits in re.findall(r"\d{1,18}", text)}
    for value in (value for passage in passages for value in passage.values):
        for reading in value.readings:
            if isinstance(reading, time):
                figures |= {reading.hour, reading.hour % 12}
        figures |= {part for day in days_of(value) for part in (day.day, day.month, day.year)}
    return figures
