"""Dates that disagree with their weekday, or do not exist."""

from calendar import day_name, monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from pipeline.gate.rules.mentions import Mention, excerpt
from pipeline.note import Note
from pipeline.request import Question
from pipeline.text.days import long_day
from pipeline.text.wordlists import pattern, without_code
from pipeline.values.dates import MONTHS

_LATE_DAY = r"(?:29|3\d)"
_DAY_AND_MONTH = (
    rf"(?<![\w.,$€£#])(?P<day>{_LATE_DAY})(?:st|nd|rd|th)? (?:of )?(?P<month>{{month}})"
    rf"(?:,? (?P<year>20\d\d))?"
    rf"|(?P<month_>{{month}})\.? (?P<day_>3[01]|29)(?:st|th)?(?![\w%]|[.,:]\d)"
    rf"(?:,? (?P<year_>20\d\d))?"
)
_A_LEAP_YEAR = 2028


def ask_dates(notes: Sequence[Note], mentions: Sequence[Mention]) -> Iterator[Question]:
    for note, whole, _ in mentions:
        for value in whole.ends or (whole,):
            day, stated = value.meaning, value.weekday
            if value.wrong_weekday and isinstance(day, date) and stated is not None:
                near = day + timedelta((stated - day.weekday() + 3) % 7 - 3)
                month_first = bool(pattern(r"{month}\.? \d\d?\b").search(value.text))
                choices = (_spelt(near, month_first), _spelt(day, month_first))
                text = (
                    f'"{value.text}": that date is a {day_name[day.weekday()]}. '
                    f"Which day do you mean, {' or '.join(choices)}?"
                )
                yield _question(note, value.text, text).but(choices=choices)
    for note in notes:
        for found in pattern(_DAY_AND_MONTH).finditer(without_code(note.text)):
            number, month, year = (found[n] or found[f"{n}_"] for n in ("day", "month", "year"))
            last = monthrange(int(year or _A_LEAP_YEAR), MONTHS[month.lower()])[1]
            if int(number) > last:
                text = f'There is no "{found[0]}": the month is not that long. Which date is it?'
                yield _question(note, found[0], text)


def _spelt(day: date, month_first: bool) -> str:
    return f"{day:%A, %B} {day.day}" if month_first else long_day(day, year=False)


def _question(note: Note, words: str, text: str) -> Question:
    return Question(
        key=f"date:{words.lower()}",
        kind="contradiction",
        text=text,
        quote=excerpt(note.text, note.text.find(words)),
        note_ids=(note.id,),
        topic="the date",
        wants=("date",),
        about=(words,),
    )
