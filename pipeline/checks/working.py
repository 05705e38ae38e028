"""Recomputes the values that a writer worked out, from operands that the sources give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal

from pipeline.checks import lexicon
from pipeline.checks.passage import Passage
from pipeline.checks.texts import Texts, finding
from pipeline.checks.value_index import Placed, ValueIndex, days_of
from pipeline.draft import Working
from pipeline.findings import Finding
from pipeline.text.days import long_day
from pipeline.values import Value, find_values
from pipeline.values.formula import Amount, Formula, Operand, Result, read_formula
from pipeline.values.numbers import SECONDS
from pipeline.values.words import WORDS

_ROUNDED = re.compile(r"\d ?(?:k|m|bn?|thousand|million|billion)\b", re.IGNORECASE)
_MOST_LINES = 200


@dataclass
class Worked:
    """What the draft's working adds to the sources."""

    values: list[Value] = field(default_factory=list)  # that the draft may give
    rests_on: dict[Value, tuple[Value, ...]] = field(default_factory=dict)  # by result
    lines: list[str] = field(default_factory=list)  # for the card
    findings: list[Finding] = field(default_factory=list)

    @property
    def operands(self) -> list[Value]:
        """The draft need not give these."""
        return [value for values in self.rests_on.values() for value in values]


@dataclass(frozen=True)
class _Ground:
    """What an operand rests on: a value of the sources, an earlier result, or a constant."""

    spelling: str = ""
    sources: tuple[Value, ...] = ()
    lines: tuple[str, ...] = ()


def check_working(texts: Texts, lines: Sequence[Working], *, exactly: bool = False) -> Worked:
    """`exactly` allows no rounding of a length of time, for formulas that are only guesses."""
    worked, grounds = Worked(), _grounds(texts) if lines else {}
    doubted: set[Result] = set()  # results that later lines may build on, under the same doubt
    unproven: list[tuple[Value, Finding]] = []
    for line in lines[:_MOST_LINES]:
        formula = read_formula(line.formula)
        values = find_values(line.value, texts.sources.author, loose=True)
        if not formula or not values:
            continue  # the value then has to stand in the sources, like any other
        value = next((v for v in values if _gives(formula.result, v, line, texts)), None)
        if exactly and (not value or value in worked.values or _rounded(formula.result, value)):
            continue
        words = f"{_worded(formula, [])} gives {_spelled(formula.result)}"
        if not value:
            reason = f"{words}, not {line.value}."
            worked.findings += _at_each(values[0], "changed_value", reason, texts, doubt=False)
            continue
        rests_on = [_ground(operand, formula, grounds) for operand in formula.operands]
        ground = _accept(line, formula, [each for each in rests_on if each])
        results = (formula.result, *_operands_for(value), *_implied_by(value))
        if unfounded := [o for o, on in zip(formula.operands, rests_on, strict=True) if not on]:
            if texts.sources.known.values.bears_out(value):
                continue
            unread = (
                o
                for o in unfounded
                if o.meaning not in doubted and not _may_be_noted(o, formula, texts)
            )
            lacking = next(unread, None)
            doubt = not lacking or _may_be_named(value, texts)
            doubted.update(results if doubt else ())
            reason = f"{words}, but the notes do not give {(lacking or unfounded[0]).text}."
        else:
            for meaning in results:
                grounds.setdefault(meaning, ground)
            if any(_may_draw_on(ground, each.passage, texts) for each in _in_draft(value, texts)):
                worked.values.append(value)
                worked.rests_on[value] = worked.rests_on.get(value, ()) + ground.sources
                worked.lines += [each for each in ground.lines if each not in worked.lines]
                continue
            if exactly or texts.sources.known.values.bears_out(value):
                continue
            doubt, reason = True, f"{words}, but that rests on someone else's figure."
        found = _at_each(value, "invented_value", reason, texts, doubt=doubt)
        unproven += [(value, each) for each in found]
    # One sound line proves a value, whatever other way to it was tried.
    proven = ValueIndex(worked.values)
    worked.findings += [found for value, found in unproven if not proven.twin(value)]
    return worked


def _may_draw_on(ground: _Ground, sentence: Passage, texts: Texts) -> bool:
    """A formula does not turn someone else's figure into the author's."""
    return all(map(texts.sources.known_to(sentence).values.twin, ground.sources))


def _accept(line: Working, formula: Formula, rests_on: list[_Ground]) -> _Ground:
    words = _worded(formula, [each.spelling for each in rests_on])
    earlier = [words for each in rests_on for words in each.lines]
    own = [] if words.lower() == line.value.lower() else [f"{line.value} = {words}"]
    sources = {value: None for each in rests_on for value in each.sources}
    return _Ground(line.value, tuple(sources), tuple(dict.fromkeys(earlier + own)))


def _may_be_noted(operand: Operand, formula: Formula, texts: Texts) -> bool:
    """Whether the sources could give it in words that are not read here, as "they match it" a 2."""
    meaning = operand.meaning
    if not texts.english:
        return True
    if isinstance(meaning, date):
        return texts.sources.spellings.could_be_day(meaning)
    if isinstance(meaning, time):
        return texts.sources.spellings.could_be_time(meaning)
    counts_both_ends = formula.operands[0].after == "-" and operand.before == "+"  # 23 - 19 + 1
    small = meaning.number in range(1 if meaning.unit or counts_both_ends else 2, 7)
    return small or (not meaning.unit and texts.sources.spellings.could_give(meaning.number))


def _may_be_named(value: Value, texts: Texts) -> bool:
    """ "The Monday after" is a day, however the writer counted its way there."""
    return value.kind == "date" and texts.sources.spellings.could_mean(value)


def _at_each(value: Value, kind: str, reason: str, texts: Texts, *, doubt: bool) -> list[Finding]:
    places = _in_draft(value, texts)
    return [finding(kind, each.text, reason, passage, doubt=doubt) for each, passage in places]


def _in_draft(value: Value, texts: Texts) -> list[Placed]:
    """The places that give it as the working spells it, or else in any spelling."""
    places = [
        Placed(written, passage)
        for passage in texts.written
        if passage.values and (written := passage.index.twin(value))
    ]
    return [each for each in places if each.value.text == value.text] or places


def _grounds(texts: Texts) -> dict[Result, _Ground]:
    grounds: dict[Result, _Ground] = {}
    passages = texts.sources.said + texts.sources.context
    values = sorted((v for each in passages for v in each.values), key=lambda v: v.loose)
    for value in values:
        spelled = value.kind not in ("count", "percent") or value.text[-1] in "0123456789%kKmM"
        for meaning in _operands_for(value):
            grounds.setdefault(meaning, _Ground(value.text if spelled else "", (value,)))
    for value in values:
        for meaning in _implied_by(value):
            grounds.setdefault(meaning, _Ground("", (value,)))
    for word in (word.plain for each in passages for word in each.tokens):
        if word in SECONDS:  # "the day before", "the following week"
            grounds.setdefault(Amount(Decimal(1), SECONDS[word]), _Ground())
        if parts := WORDS["parts"].get(word):
            for number in (Decimal(parts), 1 / Decimal(parts)):
                grounds.setdefault(Amount(number), _Ground())
    grounds.setdefault(texts.sources.author.now.date(), _Ground("today"))
    return grounds


def _operands_for(value: Value) -> Iterator[Result]:
    """The operands that say just what a value says."""
    for reading in (value.meaning, *value.also):
        if isinstance(reading, Decimal):
            yield Amount(reading / 100 if value.kind == "percent" else reading)
        elif isinstance(reading, timedelta):
            yield from (Amount(_seconds(reading) / unit, unit) for unit in set(SECONDS.values()))
        elif isinstance(reading, date | time):
            yield reading


def _implied_by(value: Value) -> Iterator[Result]:
    """30 for "30 days", 1.2 for "20%", the first and last day for "March"."""
    if value.figure is not None:
        yield Amount(value.figure)
    if value.kind == "count" and value.figure is not None:  # "two weeks, or say three"
        yield from (Amount(value.figure, unit) for unit in set(SECONDS.values()))
    if value.kind == "percent" and isinstance(value.meaning, Decimal):
        yield from (Amount(1 + sign * value.meaning / 100) for sign in (1, -1))
    yield from days_of(value)


def _ground(operand: Operand, formula: Formula, grounds: dict[Result, _Ground]) -> _Ground | None:
    meaning = operand.meaning
    if not isinstance(meaning, Amount):
        return grounds.get(meaning)
    if ground := grounds.get(Amount(meaning.number, meaning.unit)):
        return ground
    if operand.text.endswith("%") and Amount(meaning.number * 100) in grounds:
        return _Ground("", grounds[Amount(meaning.number * 100)].sources)
    factor = operand.before[-1:] in ("*", "/") or operand.after[:1] in ("*", "/")
    # The whole that a share is taken from, and the day that makes a count of days inclusive.
    whole = meaning.number in (1, 100) and operand.before.endswith("(") and operand.after in "+-"
    days = sum(isinstance(each.meaning, date) for each in formula.operands)
    constant = (factor and meaning.number in WORDS["unit_factors"]) or whole
    return _Ground() if constant or (meaning.number == 1 and days == 2) else None


def _gives(result: Result, value: Value, line: Working, texts: Texts) -> bool:
    if isinstance(result, date):
        if value.kind == "period":
            return any(a <= result <= b for a, b in (r for r in value.readings if type(r) is tuple))
        if value.stated in ("weekday", "day"):
            return value.weekday in (None, result.weekday()) and value.figure in (None, result.day)
        return result in value.readings and value.weekday in (None, result.weekday())
    if isinstance(result, time):
        return result in value.readings or (
            not result.minute and value.kind == "count" and value.figure == result.hour % 12
        )
    exact, written = [abs(result.number)], [r for r in value.readings if isinstance(r, Decimal)]
    if isinstance(value.meaning, timedelta) and value.figure:
        written = [value.figure]
        if result.unit:
            exact = [exact[0] * result.unit * value.figure / (_seconds(value.meaning) or 1)]
    elif value.kind == "percent":
        exact.append(exact[0] * 100)
    about = bool(_ROUNDED.search(value.text)) or _approximate(value, line, texts)
    return any(_rounds_to(a, abs(b), value, about=about) for a in exact for b in written)


def _rounded(result: Result, value: Value) -> bool:
    if not (isinstance(result, Amount) and isinstance(value.meaning, timedelta)):
        return False
    return round(result.number * result.unit) != _seconds(value.meaning)


def _approximate(value: Value, line: Working, texts: Texts) -> bool:
    leads = [each.text[max(0, v.start - 20) : v.start] for v, each in _in_draft(value, texts)]
    return any(lexicon.ABOUT.search(lead.lower()) for lead in (*leads, line.value[: value.start]))


def _rounds_to(exact: Decimal, written: Decimal, value: Value, *, about: bool) -> bool:
    """To the last digit that is written; with "about", to the last that is not a zero."""
    step = Decimal(10) ** int((written.normalize() if about else written).as_tuple().exponent)
    either_way = about or value.kind in ("count", "duration")  # 22 guests need 3 tables of 8
    return abs(exact - written) < step if either_way else abs(exact - written) <= step / 2


def _seconds(length: timedelta) -> Decimal:
    return Decimal(round(length.total_seconds()))


def _worded(formula: Formula, spellings: list[str]) -> str:
    def signs(text: str) -> str:
        return re.sub(r" *([-+*/]) *", r" \1 ", text).translate(str.maketrans("*/-", "×÷−"))

    spelled = dict(enumerate(spellings))
    words = (
        (spelled.get(at) or operand.text) + signs(operand.after)
        for at, operand in enumerate(formula.operands)
    )
    return (formula.operands[0].before + "".join(words)).strip()


def _spelled(result: Result) -> str:
    if isinstance(result, date):
        return long_day(result)
    if isinstance(result, time):
        return f"{result:%H:%M}"
    number = f"{result.number:,.4f}".rstrip("0").rstrip(".")
    unit = next((word for word, length in SECONDS.items() if length == result.unit), "")
    return f"{number} {unit}{'s' * (number != '1')}" if unit else number
