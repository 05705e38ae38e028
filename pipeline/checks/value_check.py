"""Values that a draft changes, invents or leaves out.

Only a figure that plainly differs from the notes, or comes from nowhere, is certain. One that is
absent, or that could be another spelling of theirs, is a doubt.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import chain

from pipeline.checks import lexicon
from pipeline.checks.derivation import guess_working
from pipeline.checks.passage import Passage
from pipeline.checks.spellings import Spellings, digits_of
from pipeline.checks.texts import Texts, finding
from pipeline.checks.value_index import Placed, ValueIndex, days_of, placed
from pipeline.checks.working import Worked, check_working
from pipeline.findings import SUBJECT, Finding
from pipeline.text.words import stem
from pipeline.values import Value
from pipeline.values.find import list_numbers

_CALENDAR = ("date", "period", "time", "duration")
_NOT_IN_SIGNATURES = (*_CALENDAR, "money", "percent")
_OPENS_LIST = re.compile(r"(?: \w+){1,2}:")  # after the 3 of "3 things:"
_MOST_RIVALS = 100
_COMING_DAYS = range(-1, 8)  # that one word, in any language, can stand for


def check_values(texts: Texts, *, coverage: bool) -> tuple[list[Finding], Worked]:
    """The findings, and the working of each value that was rightly worked out."""
    worked = check_working(texts, texts.draft.working)
    results = ValueIndex(worked.values)
    refuted = {(each.sentence, each.span) for each in worked.findings}
    unfounded = [
        each
        for each in _unfounded(texts)
        if not results.bears_out(each.value)
        and (each.passage.place, each.value.text) not in refuted
    ]
    guesses = list(guess_working(texts, unfounded, coverage=coverage))
    guessed = check_working(texts, guesses, exactly=True)
    results = ValueIndex(guessed.values)
    # A guess excuses no operand, since "2 seats at $100" for $50 is a product too, unless the
    # sentence says that it gives a total.
    totals = any(
        results.twin(value) and lexicon.TOTAL.search(passage.prose) for value, passage in unfounded
    )
    spent = [each for each in guessed.operands if totals or each.kind == "duration"]
    operands = ValueIndex(worked.operands + spent)
    unfounded = [each for each in unfounded if not results.twin(each.value)]
    unused = [each for each in _unused(texts) if not operands.twin(each.value)]
    if unused and unfounded:  # "three forty" is ruled on once, as the draft's $340
        spoken = texts.sources.spellings.spoken
        figures = (each.figure for each, _ in unfounded if each.figure)
        parts = {part for figure in figures for part in spoken.get(figure, ())}
        unused = [each for each in unused if each.value not in parts]
    findings = [*worked.findings, *_findings(texts, unfounded, unused, coverage=coverage)]
    lines = list(dict.fromkeys(worked.lines + guessed.lines))
    return findings, Worked(lines=lines, rests_on=guessed.rests_on | worked.rests_on)


def notes_by_value(texts: Texts, worked: Worked) -> dict[int | None, tuple[int, ...]]:
    """For each sentence with no citation, the first note to give each of its values or operands."""
    noted: dict[Value, int] = {}
    for value, note in placed(texts.sources.notes):
        noted.setdefault(value, note.place or 0)
    index, results = ValueIndex(noted), ValueIndex(worked.rests_on)

    def notes_for(sentence: Passage) -> Iterator[int]:
        for value in sentence.firm_values:
            sources = worked.rests_on[result] if (result := results.twin(value)) else (value,)
            yield from (noted[twin] for each in sources if (twin := index.twin(each)))

    body = (each for each in texts.written if texts.role(each) == "body")
    bare = (each for each in body if not texts.draft.sentences[each.place or 0].cites)
    return {each.place: tuple(sorted(set(notes_for(each)))) for each in bare}


def _findings(
    texts: Texts, unfounded: list[Placed], unused: list[Placed], *, coverage: bool
) -> Iterator[Finding]:
    by_family: dict[str, list[Placed]] = defaultdict(list)
    for each in unused:
        by_family[_family(each.value)].append(each)
    noted = texts.sources.spellings
    for value, passage in unfounded:
        rivals = by_family[_family(value)]
        rival = max(
            rivals[:_MOST_RIVALS], key=lambda r: _nearness(r.passage, passage), default=None
        )
        if _figure_of_speech(value, texts) and not (rival and _in_place_of(rival, value, passage)):
            continue
        certain = _from_nowhere(value, noted, texts)
        if rival and (coverage or _nearness(rival.passage, passage)):
            rivals.remove(rival)
            reason = f"The notes say {rival.value.text}, not {value.text}."
            differs = _plainly_differs(rival, value, passage) and not noted.regroups(value)
            doubt = not (certain or differs)
            yield finding(
                "changed_value", value.text, reason, passage, [rival.passage], doubt=doubt
            )
        elif value.wrong_weekday:
            reason = f"That date is a {value.meaning:%A}."
            yield finding("changed_value", value.text, reason, passage)
        else:
            reason, doubt = (
                "This is not in the notes.",
                not certain or _needs_no_figure(value, texts),
            )
            found = finding("invented_value", value.text, reason, passage, doubt=doubt)
            yield found.but(blocks=texts.english or _same_everywhere(value))
    today = texts.sources.author.now.date()
    for value, note in chain(*by_family.values()) if coverage else ():
        if _must_appear(value, note, texts):
            reason = f"The draft leaves out {value.text}."
            found = finding("missing_value", value.text, reason, None, [note], doubt=True)
            # "Great call today" loses nothing with its last word.
            begun = value.stated == "relative" and days_of(value)[0] <= today
            passing = begun and not lexicon.DEADLINE.search(note.prose)
            yield found.but(blocks=not passing)


def _from_nowhere(value: Value, noted: Spellings, texts: Texts) -> bool:
    """Whether it is in digits that no reading of the sources could account for."""
    if value.wrong_weekday or value.kind in ("link", "email"):
        return True
    readable = texts.english or (_same_everywhere(value) and not noted.has_digits(value))
    return readable and bool(digits_of(value)) and not (_small(value) or noted.could_mean(value))


def _needs_no_figure(value: Value, texts: Texts) -> bool:
    """Whether words alone could be behind it: the whole of something, or a near day by its name."""
    if value.kind != "date" or not isinstance(value.meaning, date):
        return value.kind == "percent" and value.figure == 100
    if (value.meaning - texts.sources.author.now.date()).days not in _COMING_DAYS:
        return False
    body = [each for each, passage in placed(texts.written) if passage.place != SUBJECT]
    same = (each for each in (value, *body) if each.meaning == value.meaning)
    named = any(each.weekday is not None or each.stated == "relative" for each in same)
    if any(_dates_another_day(value, each) for each in texts.written if value in each.values):
        return False
    # Where a day of the notes has gone from the body, this one has more likely taken its place.
    days = [each for each, _ in placed(texts.sources.notes) if each.kind == "date"]
    weekday_noted = any(day.weekday == value.meaning.weekday() for day in days)
    return named and (weekday_noted or all(map(ValueIndex(body).twin, days)))


def _dates_another_day(value: Value, sentence: Passage) -> bool:
    """ "Tomorrow, Thursday 11 March" on the 8th."""
    return any(
        each.stated == "relative"
        and each.meaning != value.meaning
        and sentence.text[each.end : value.start] in (" ", ", ", " (")
        for each in sentence.values
    )


def _plainly_differs(rival: Placed, value: Value, sentence: Passage) -> bool:
    """Two figures of one kind, each said in full, in words about the same thing."""
    pair = (rival.value, value)
    in_full = all(not each.stated and each.kind not in ("period", "duration") for each in pair)
    related = bool(value.unit) or _nearness(rival.passage, sentence) > 0
    alike = rival.value.kind == value.kind and related
    return in_full and alike and _in_place_of(rival, value, sentence)


def _must_appear(value: Value, note: Passage, texts: Texts) -> bool:
    if note.place is None or not (texts.english or _same_everywhere(value)):
        return False
    if value.kind == "email":  # one that says where the message goes is not for its body
        return not (note is texts.sources.notes[0] or texts.addresses(note))
    return not lexicon.LENGTH.match(note.prose, value.end + 1)


def _unfounded(texts: Texts) -> Iterator[Placed]:
    noted = Spellings(texts.sources.said)
    for value, passage in placed(texts.reworded):
        if texts.role(passage) == "signature" and value.kind not in _NOT_IN_SIGNATURES:
            continue
        if texts.role(passage) in ("greeting", "signature") and value.text.isalpha():
            continue  # a person called April
        if texts.sources.known_to(passage).values.bears_out(value):
            continue
        if texts.english or not noted.has_digits(value) or _in_thousands(value, noted):
            yield Placed(value, passage)


def _in_thousands(value: Value, noted: Spellings) -> bool:
    """A 5 somewhere in the notes does not make "£5,000" theirs."""
    return value.kind == "money" and (value.figure or 0) >= 1000 and not noted.has_figure(value)


def _unused(texts: Texts) -> Iterator[Placed]:
    index = ValueIndex(value for passage in texts.written for value in passage.values)
    written = Spellings(texts.written)
    for value, note in placed(texts.reworded_notes + texts.sources.background):
        if index.twin(value) or (value.kind == "count" and value.figure in (0, 1)):  # "a seat"
            continue
        if _small(value) and (
            _OPENS_LIST.match(note.text, value.end) or _numbers_an_item(value, texts)
        ):
            continue
        vague = value.kind == "period" or value.stated in ("weekday", "day")
        if vague and index.bears_out(value):  # April 5 for "in April"
            continue
        if texts.english or not written.has_digits(value):
            yield Placed(value, note)


def _numbers_an_item(value: Value, texts: Texts) -> bool:
    """The 2 of "1 no. 2 yes", where the draft or the mail that it answers is numbered so too."""
    if value.start or not value.text.isdigit():
        return False
    opening = {note.text.partition(" ")[0] for note in texts.sources.notes}
    if not opening.issuperset(map(str, range(1, max(2, int(value.text)) + 1))):
        return False
    pasted = (
        note.before + note.text for note in texts.sources.request.notes if note.words("pasted")
    )
    return value.text in list_numbers("\n".join((texts.draft.body, *pasted)))


def _figure_of_speech(value: Value, texts: Texts) -> bool:
    """ "I am writing today" and "two things": wrong only in the place of another value."""
    today = texts.sources.author.now.date()
    if value.stated == "relative":
        return days_of(value)[0] <= today <= days_of(value)[-1]
    if value.stated == "weekday":
        return value.weekday == today.weekday()
    few = range(max(4, len(texts.sources.notes) + 1))
    return value.kind == "count" and (
        value.figure == today.year or (value.text.isalpha() and value.figure in few)
    )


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
