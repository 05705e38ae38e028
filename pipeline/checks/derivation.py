"""Guesses the working of a value that came without any: a product, a total, a share, a shift.

A guess is only a formula, which is then checked as a writer's would be. Few are tried, because
among enough sums one fits any figure.
"""

from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import permutations, product

from pipeline.checks import lexicon
from pipeline.checks.texts import Texts
from pipeline.checks.value_index import Placed, placed
from pipeline.draft import Working
from pipeline.values import Value
from pipeline.values.words import WORDS

_NEARBY = 16  # values on either side
_MOST_GUESSED = 40
_ROUNDS = 3  # a line's amount, then the total, then what is left of it

Guess = tuple[Decimal, str]  # the result, and the formula


def guess_working(texts: Texts, wanted: list[Placed], *, coverage: bool) -> Iterator[Working]:
    """Numbers must come out exactly. Days and times are left to the check of the working."""
    wanted, known = wanted[:_MOST_GUESSED], texts.sources.known.values
    written = placed(texts.written) if wanted else []
    places = {each: at for at, each in enumerate(written)}
    solved: set[object] = set()
    for target in wanted * _ROUNDS:
        value, at = target.value, places[target]
        if target in solved:
            continue
        given = [
            each
            for each in written[max(0, at - _NEARBY) : at + _NEARBY]
            if each != target and (each in solved or known.twin(each.value))
        ]
        noted = _noted(target, texts)
        if isinstance(value.meaning, Decimal):
            guesses = _numbers(target, given, noted, texts, coverage=coverage)
            formulas = [formula for result, formula in guesses if result == value.meaning][:1]
            solved |= {target} if formulas else set()
        else:
            formulas = list(_shifts(value, [each.value for each in given], noted, texts))
            solved.add(target)
        yield from (Working(value=value.text, formula=formula) for formula in formulas)


def _noted(target: Placed, texts: Texts) -> list[list[Value]]:
    """The values of each note that could be behind a sentence, or of all where they are few."""
    notes = [note for note in texts.sources.notes if note.values]
    if len(notes) > _NEARBY // 2:
        notes = [note for note in notes if note.stems & target.passage.stems][: _NEARBY // 2]
    return [list(note.values[:_NEARBY]) for note in notes]


def _numbers(
    target: Placed, given: list[Placed], noted: list[list[Value]], texts: Texts, *, coverage: bool
) -> Iterator[Guess]:
    kind = target.value.kind
    beside = [value for value, passage in given if passage is target.passage]
    values = [each.value for each in given]
    if kind == "percent":
        for part, whole in product(_of(beside, "count", "money"), _of(values, "count", "money")):
            if whole > part:
                places = target.value.figure or Decimal(1)
                yield (100 * part / whole).quantize(places), f"{part:f} / {whole:f}"
        return
    alike = [each for each in given if each.value.kind == kind]
    last_in_sentence = {passage: value for value, passage in alike}
    yield from _totals(_of([each.value for each in alike], kind))
    yield from _totals(_of(list(last_in_sentence.values()), kind))
    if kind != "money":
        return
    for group in (values, *noted):
        # Notes seldom bother with a currency sign.
        amounts = _of(group, "money") or (_of(group, "count") if group is not values else [])
        for amount, times in product(amounts, _of(group, "count", "duration")):
            yield amount * times, f"{times:f} * {amount:f}"
        for amount, share in product(amounts, _of(group, "percent")):
            yield amount * share / 100, f"{amount:f} * {share:f}%"
            yield amount * (1 + share / 100), f"{amount:f} * (1 + {share:f}%)"
            yield amount * (1 - share / 100), f"{amount:f} * (1 - {share:f}%)"
        if not coverage:  # a summary may give the saving without the two prices
            yield from ((a - b, f"{a:f} - {b:f}") for a, b in permutations(_of(group, "money"), 2))
    words = {word.plain for note in texts.sources.notes for word in note.tokens}
    words |= {value.text.lower() for group in noted for value in group}
    for amount, word in product(_of(values, "money"), sorted(words & WORDS["parts"].keys())):
        yield round(amount / WORDS["parts"][word], 2), f"{amount:f} / {WORDS['parts'][word]}"


def _of(values: list[Value], *kinds: str) -> list[Decimal]:
    return [value.figure for value in values if value.kind in kinds and value.figure is not None]


def _totals(amounts: list[Decimal]) -> Iterator[Guess]:
    """Of amounts that follow one another: their sum, or the first or last set against the rest."""
    for start in range(len(amounts)):
        for end in range(start + 2, len(amounts) + 1):
            run = amounts[start:end]
            words, total = [f"{amount:f}" for amount in run], sum(run, Decimal(0))
            yield total, " + ".join(words)
            yield 2 * run[0] - total, " - ".join(words)
            yield total - 2 * run[-1], f"{' + '.join(words[:-1])} - {words[-1]}"
            yield 2 * run[-1] - total, " - ".join(words[-1:] + words[:-1])


def _shifts(
    target: Value, given: list[Value], noted: list[list[Value]], texts: Texts
) -> Iterator[str]:
    points = {v.meaning: None for v in given if isinstance(v.meaning, date | time)}
    if target.kind == "duration":
        for a, b in permutations(points, 2):
            if isinstance(a, date) and isinstance(b, date) and a > b:
                yield from (f"{a} - {b}", f"{a} - {b} + 1")
            elif isinstance(a, time) and isinstance(b, time) and a > b:
                yield f"{a:%H:%M} - {b:%H:%M}"
        return
    lengths = {v.meaning for group in noted for v in group if isinstance(v.meaning, timedelta)}
    if any(lexicon.A_DAY_APART.search(note.prose) for note in texts.sources.notes):
        lengths.add(timedelta(1))
    for point, length in product(points, sorted(lengths)):
        if target.kind == "time" and isinstance(point, time):
            yield f"{point:%H:%M} + {length.seconds // 60} minutes"
        elif target.kind == "date" and isinstance(point, date):
            yield from (f"{point} {sign} {length.days} days" for sign in "+-")
