"""Days, periods and times of day, counted from the author's own clock."""

import re
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal

from pipeline.author import Author
from pipeline.text.words import any_of
from pipeline.values.numbers import ORDINAL, SMALL, read_number
from pipeline.values.value import Meaning, Value
from pipeline.values.words import WORDS, named, numbered

ENGLISH_MONTHS = numbered(WORDS["months"], 1)
MONTHS = ENGLISH_MONTHS | numbered(WORDS["other_months"], 1)
WEEKDAYS = numbered(WORDS["weekdays"], 0)
ZONES = named(WORDS["zones"])
WEEK = timedelta(7)

_WEEKDAY = rf"\b(?P<weekday>{any_of(WEEKDAYS)})(?:(?<=day)s)?\b"
_ON = rf"(?:{_WEEKDAY}\.?,? \(?(?:the |den |le )?)?"
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])"
_DAY = rf"(?P<day>\d\d?(?!\d)|{ORDINAL}\b)(?:st|nd|rd|th|er)?"
_YEAR = r"(?:(?:,? |[-/]| de | of )(?P<year>(?:19|20)\d\d)\b)?"
_ALONE = r"(?<![\w/.$€£#])"
_NOT_MEASURED = r"(?![:.,]\d| ?(?:%|[ap]\.?m\b)|\w)"
_HOUR = rf"(?P<hour>\d\d?|{SMALL})"
_HALF_OF_DAY = (
    r"(?: ?(?P<half>[ap])(?:\.m\.|\.?m\b|(?<=[:.]\d\d[ap])\b|(?<=\dp)\b)"
    r"|(?: o'clock)? (?:in the|at) (?P<part>morning|afternoon|evening|night))"
)
_ZONE = rf"(?: \(?(?P<zone>{any_of(ZONES)})\b)?"
# What shows that "sat" is a verb, and "May" a month.
_BEFORE_WORD = re.compile(r"\b(?:the|i|we|he|she|they|has|it) $")
_AFTER_WORD = re.compile(r" (?:in|on|down|there|the|with|through|for|idle|un[a-z]+)\b")
_AFTER_MONTH = re.compile(r"[.,;:!?)|*']|$| (?:for|is|at|as|if|will|and)\b")
_BEFORE_MONTH = re.compile(r"\b(?:in|by|until|til|of|for|from|since|early|mid|late|to|thru)[ -]$")


def _dates(years: Iterable[int], months: Iterable[int], day: int) -> list[date]:
    found = []
    for year, month in ((year, month) for year in years for month in months):
        with suppress(ValueError):
            found.append(date(year, month, day))
    return found


def _nearest(days: list[date], today: date) -> list[date]:
    """People write of the future more than of the past."""
    return sorted(days, key=lambda day: max((day - today).days, 2 * (today - day).days))


def _date(match: re.Match[str], today: date, month: int, day: int) -> Value | None:
    found = match.groupdict()
    year = int(found["year"]) if found.get("year") else None
    years = [year + 2000 * (year < 100)] if year else range(today.year - 1, today.year + 2)
    days = _nearest(_dates(years, [month], day), today)
    if not days:
        return None
    weekday = WEEKDAYS.get(found.get("weekday") or "")
    return Value("date", *match.span(), "", days[0], tuple(days[1:]), weekday=weekday)


def named_date(match: re.Match[str], author: Author) -> Value | None:
    if match["month"] == "may" and re.match(
        r" (?:be|have|not|need)\b", match.string[match.end() :]
    ):
        return None
    day = int(read_number(match["day"])[0])
    return _date(match, author.now.date(), MONTHS[match["month"]], day)


def iso_date(match: re.Match[str], author: Author) -> Value | None:
    return _date(match, author.now.date(), int(match["month"]), int(match["day"]))


def numeric_date(match: re.Match[str], author: Author) -> Value | None:
    if re.match(" of ", match.string[match.end() : match.end() + 4]):
        return None
    first, second = int(match["first"]), int(match["second"])
    region = re.split("[-_]", author.locale)[-1].upper()
    if region not in (*WORDS["month_first_regions"], "EN") or "." in match["mark"]:
        first, second = second, first
    today = author.now.date()
    return _date(match, today, first, second) or _date(match, today, second, first)


def day_of_month(match: re.Match[str], author: Author) -> Value | None:
    today, day = author.now.date(), int(read_number(match["day"])[0])
    years = range(today.year - 1, today.year + 2)
    days = _nearest(_dates(years, range(1, 13), day), today)[:3]
    weekday = WEEKDAYS.get(match.groupdict().get("weekday") or "")
    days.sort(key=lambda day: weekday not in (None, day.weekday()))
    if not days:
        return None
    return Value(
        "date", *match.span(), "", days[0], tuple(days[1:]),
        figure=Decimal(day), weekday=weekday, stated="day",
    )  # fmt: skip


def weekday(match: re.Match[str], author: Author) -> Value | None:
    before = match.string[max(0, match.start() - 5) : match.start()]
    plain_word = _BEFORE_WORD.search(before) or _AFTER_WORD.match(match.string, match.end())
    loose = match[0] in ("sat", "sun", "wed") and bool(plain_word)
    today, number = author.now.date(), WEEKDAYS[match["weekday"]]
    coming = today + timedelta((number - today.weekday() - 1) % 7 + 1)
    this_week = today + timedelta(number - today.weekday())
    if match["which"] in ("last", "previous", "past"):
        days = [today - timedelta((today.weekday() - number - 1) % 7 + 1), this_week - WEEK]
    elif match["which"] == "next week" or match["next_week"]:
        days = [this_week + WEEK]
    elif match["which"] in ("next", "following"):
        days = [this_week + WEEK, coming]
    else:
        days = [coming, coming - WEEK]
    return Value(
        "date", *match.span(), "", days[0], tuple(days[1:]),
        weekday=number, stated="weekday", loose=loose,
    )  # fmt: skip


def part_of_week(match: re.Match[str], author: Author) -> Value:
    today, weekend = author.now.date(), "end" in match[0]
    coming = (today + timedelta(ahead) for ahead in range(7))
    meaning, *also = (day for day in coming if (day.weekday() > 4) == weekend)
    return Value("date", *match.span(), "", meaning, tuple(also), loose=True)


def relative_day(match: re.Match[str], author: Author) -> Value:
    day = author.now.date() + timedelta(WORDS["days_from_today"][match[1]])
    return Value("date", *match.span(), "", day, stated="relative")


def holiday(match: re.Match[str], author: Author) -> Value | None:
    value = _date(match, author.now.date(), *WORDS["holidays"][match[0]])
    return value and replace(value, loose=True)  # "Merry Christmas" names no day


def weekday_and_day(match: re.Match[str], author: Author) -> Value | None:
    """The "Monday 15" of "Monday 15 and Tuesday 16 March". "Friday 10" may be an hour."""
    value = day_of_month(match, author)
    return value if value and not value.wrong_weekday else None


def ordinal(match: re.Match[str], author: Author) -> Value:
    """A place in a row, or a day of the month: "interviews 30th"."""
    figure = read_number(match["day"])[0]
    loose = match["day"].isalpha() and figure < 4
    day = None if loose else day_of_month(match, author)
    days = (day.meaning, *day.also) if day else ()
    return Value("count", *match.span(), "", figure, days, figure=figure, loose=loose)


def _months(year: int, first: int, count: int = 1) -> tuple[date, date]:
    year, first = year + (first - 1) // 12, (first - 1) % 12 + 1
    last = first + count - 1
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def month_or_quarter(match: re.Match[str], author: Author) -> Value | None:
    found, today = match.groupdict(), author.now.date()
    led = _BEFORE_MONTH.search(match.string[max(0, match.start() - 7) : match.start()])
    led = led or _AFTER_MONTH.match(match.string, match.end())
    loose = found.get("month") in ("may", "mar", "jan") and not (led or found["year"])
    if loose and match[0] == "may" and not match.string.endswith("the ", 0, match.start()):
        return None
    if found.get("month"):
        first, count = MONTHS[found["month"]], 1
    else:
        first, count = 3 * int(read_number(found["digit"] or found["nth"])[0]) - 2, 3
    years = [int(found["year"])] if found["year"] else [today.year, today.year + 1, today.year - 1]
    meaning, *also = (_months(year, first, count) for year in years)
    return Value("period", *match.span(), "", meaning, tuple(also), loose=loose)


def relative_period(match: re.Match[str], author: Author) -> Value:
    step = {"last": -1, "this": 0, "next": 1}[match[1]]
    days = _period(author.now.date(), match[2], step)
    return Value("period", *match.span(), "", days, stated="relative")


def period_end(match: re.Match[str], author: Author) -> Value:
    days = _period(author.now.date(), match[1] or match[2], 0)
    return Value("period", *match.span(), "", days, stated="relative", loose=True)


def _period(today: date, unit: str, step: int) -> tuple[date, date]:
    monday = today - timedelta(today.weekday()) + step * WEEK
    if unit.startswith("w"):
        return monday, monday + timedelta(6)
    if unit.startswith("y"):
        return _months(today.year + step, 1, 12)
    if unit.startswith("q"):
        return _months(today.year, today.month - (today.month - 1) % 3 + 3 * step, 3)
    return _months(today.year, today.month + step)


def clock(match: re.Match[str], author: Author) -> Value | None:
    found = match.groupdict()
    hour, minute = (int(read_number(found.get(each) or "0")[0]) for each in ("hour", "minute"))
    if past := found.get("past"):
        hour, minute = (hour - 1, 45) if past.endswith("to") else (hour, 30 if "h" in past else 15)
    if not (0 <= hour < 24 and minute < 60):
        return None
    half = found.get("half") or found.get("part")
    if half and hour <= 12:
        hours = [hour % 12 + (0 if half in ("a", "morning") else 12)]
    elif hour > 12 or found["hour"].startswith("0"):
        hours = [hour]
    else:  # the likelier reading is the one within the working day
        hours = sorted((hour % 12, hour % 12 + 12), key=lambda hour: not 7 <= hour < 19)
    readings: list[Meaning] = [time(hour, minute) for hour in hours]
    if re.match(r"\dh", match[0]):
        readings.append(timedelta(hours=hour, minutes=minute))
    meaning, *also = readings
    figure = None if minute else Decimal(hour)
    zone = ZONES.get(found.get("zone") or "", "")
    return Value("time", *match.span(), "", meaning, tuple(also), unit=zone, figure=figure)


def noon_or_midnight(match: re.Match[str], author: Author) -> Value:
    meaning = time(0 if "night" in match[0] else 12)
    return Value("time", *match.span(), "", meaning, figure=Decimal(12))


_NEXT_DAY = rf"(?:,| and) (?:\0|{any_of(WEEKDAYS)}\b)"  # \0 is a date found earlier
_FIRST, _SECOND = r"(?P<first>\d\d?)", r"(?P<second>\d\d?)"
DAYS = [
    (r"(?:(?P<year>\d{4}) ?[年년] ?)?(?<!\d)(?P<month>\d\d?) ?[月월] ?"
        r"(?P<day>\d\d?) ?[日号일]", iso_date),
    (rf"{_ON}\b(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?![\d])", iso_date),
    (rf"{_ON}{_ALONE}(?<!:){_DAY}(?:\.? | of | de |[-/])?{_MONTH}"
        rf"(?! \d\d?\b(?![:.]\d| ?[ap]m| ?(?:[-–]|to) ?\d)){_YEAR}", named_date),
    (rf"{_ON}\b{_MONTH}\.?[-/ ]?(?:the )?{_DAY}{_NOT_MEASURED}{_YEAR}", named_date),
    (rf"{_ON}{_ALONE}{_FIRST}(?P<mark>[-.]){_SECOND}(?P=mark)(?P<year>20\d\d)\b", numeric_date),
    (rf"(?:(?<=\b(?:bis|zum|vom|den) )|(?<=\ba[mb] )){_FIRST}(?P<mark>\.){_SECOND}\.(?!\d)",
        numeric_date),
    (
        rf"{_ON}{_ALONE}{_FIRST}(?P<mark>/){_SECOND}(?:/(?P<year>\d{{4}}|\d\d))?(?![\w/%])",
        numeric_date,
    ),
]  # fmt: skip
TIMES = [
    (r"\b(?:12 )?(?:noon|midday|midnight)\b", noon_or_midnight),
    (rf"\b(?P<past>half past|quarter past|quarter to) {_HOUR}\b{_HALF_OF_DAY}?", clock),
    (rf"{_ALONE}{_HOUR}(?:[:.]?(?P<minute>\d\d)(?::\d\d)?)?{_HALF_OF_DAY}{_ZONE}", clock),
    (rf"{_ALONE}(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::\d\d)?\b{_ZONE}", clock),
    (rf"{_ALONE}{_HOUR} (?:o'clock|uhr)\b", clock),
    (
        rf"\b(?P<hour>{SMALL})(?<!ty) (?P<minute>fifteen|thirty|forty[- ]five)\b{_HALF_OF_DAY}?",
        clock,
    ),
]
NEAR_DAYS = [
    (rf"{_WEEKDAY},? (?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)\b", day_of_month),
    (rf"{_WEEKDAY},? the (?P<day>{ORDINAL})\b", day_of_month),
    (rf"{_WEEKDAY} (?P<day>\d\d?)(?={_NEXT_DAY})", weekday_and_day),
    (
        r"(?:(?<=the )|(?<=by )|(?<=on )|(?<=due ))(?P<day>\d\d?)(?:st|nd|rd|th)\b"
        rf"(?! (?!{any_of(WORDS['not_units'].split())}\b)[a-z])",
        day_of_month,
    ),
    (
        rf"(?:\b(?P<which>next week|next|following|last|previous|past|this) )?"
        rf"{_WEEKDAY}(?P<next_week> (?:of )?next week)?",
        weekday,
    ),
    (r"\bweek(?:day|end)s?\b", part_of_week),
    (rf"\b({any_of(WORDS['days_from_today'])})s?\b", relative_day),
    (rf"\b{any_of(WORDS['holidays'])}\b", holiday),
    (r"\b(?:end of (?:the )?(?:(week|wk|month|quarter|year))|eo([wmqy]))\b", period_end),
    (r"(?<!the )\b(last|this|next) (week|wk|month|quarter|qtr|year|yr)s?\b", relative_period),
    (rf"\b(?P<month>{any_of(ENGLISH_MONTHS)})\b{_YEAR}", month_or_quarter),
    (
        rf"\b(?:q(?P<digit>[1-4])|(?P<nth>first|second|third|fourth)[- ]quarter)\b{_YEAR}",
        month_or_quarter,
    ),
]
ORDINALS = [
    (r"\b(?P<day>\d{1,9})(?:st|nd|rd|th)\b", ordinal),
    (rf"\b(?P<day>{ORDINAL})\b", ordinal),
]
