"""When to send: the moment that "Monday 9am EST" or "in 2 hours" means."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.text.words import any_of, load_words
from pipeline.values.find import find_values
from pipeline.values.value import Value
from pipeline.values.zones import UnclearTime, find_zone

PARTS_OF_DAY: dict[str, int] = load_words(__package__, "moments.toml")["parts_of_day"]
_PART = re.compile(rf"\b{any_of(PARTS_OF_DAY)}\b", re.IGNORECASE)
_BARE_HOUR = re.compile(r"(?i)(\bat |@ ?)(\d\d?)(?:\.(\d\d))?\b(?![:./]\d| ?[ap]\.?m| o'c)")
_START_OF_DAY = time(9)
_LONGEST_WAIT = timedelta(36_500)
_DAY = timedelta(1)


def find_moment(text: str, author: Author) -> datetime | None:
    """The next moment that the words can mean, on the author's clock. `text` is just the time.

    A day without a time is 9:00. A day that has passed is returned as it is. Words that name no
    one moment raise UnclearTime, which asks for it.
    """
    own = ZoneInfo(author.timezone) if author.timezone else author.now.tzinfo
    now = author.now.astimezone(own)
    zone = find_zone(text, author)
    words = f"{text[: zone.start]} {text[zone.end :]}" if zone else text
    words = _BARE_HOUR.sub(lambda hour: f"at {hour[2]}:{hour[3] or '00'}", words)
    values = find_values(words, author.but(now=now), loose=True)
    parts = [PARTS_OF_DAY[found.lower()] for found in _PART.findall(words)]
    if not values and not parts:
        return None
    waits = [value.meaning for value in values if isinstance(value.meaning, timedelta)]
    if not _is_one_moment(words, values) or any(wait > _LONGEST_WAIT for wait in waits):
        raise UnclearTime(
            f'When should it be sent? I cannot make one day and time of "{text.strip()[:80]}".'
        )
    wait = sum(waits, timedelta())
    at, overnight = _time_of_day(values, max(parts, default=None))
    if wait % _DAY or any(re.search(r"(?i)h(?:ou)?r|\dh", each.text) for each in values if waits):
        return (now.astimezone(UTC) + wait).astimezone(own)
    clock = zone.clock if zone else own
    if wait:
        days, at = [now.date() + wait], at or now.time()
    elif not (days := [day + _DAY * overnight for day in _days(values, now.date())]):
        days = [now.astimezone(clock).date() + _DAY * ahead for ahead in (0, 1)]
    # By way of UTC, so that a time which the clocks skip becomes one that exists.
    moments = [datetime.combine(day, at or _START_OF_DAY, clock).astimezone(UTC) for day in days]
    return next((moment for moment in moments if moment > now), moments[-1]).astimezone(own)


def _is_one_moment(words: str, values: list[Value]) -> bool:
    """A figure left over is a sign of a day or time that does not exist, as in "February 30"."""
    rest = words
    for value in reversed(values):
        rest = rest[: value.start] + rest[value.end :]
    days = [value for value in values if value.kind == "date"]
    weeks = [value for value in values if _is_next_week(value)]
    times = [value for value in values if value.kind == "time" or (days and _is_hour(value))]
    waits = [value for value in values if value.kind == "duration"]
    if waits and (days or weeks or re.search(r"(?i)\b(?:business|working|before|ago)\b", words)):
        return False
    return (
        len(days) + len(weeks) + len(times) + len(waits) == len(values)
        and len(weeks) + len({day.meaning for day in days}) <= 1
        and len(times) <= 1
        and not any(day.wrong_weekday for day in days)
        and not any(map(str.isdigit, rest))
        and not (weeks and re.search(r"(?i)\b(?:end|late|mid)", rest))
    )


def _is_next_week(value: Value) -> bool:
    return value.kind == "period" and value.text.lower().startswith("next w")


def _is_hour(value: Value) -> bool:
    return value.kind == "count" and not value.unit and value.figure in range(1, 13)


def _days(values: list[Value], today: date) -> list[date]:
    for value in values:
        if isinstance(value.meaning, tuple):
            return [value.meaning[0]]
        if isinstance(value.meaning, date):
            is_today = value.stated == "weekday" and today in value.also
            coming = sorted(day for day in value.readings if isinstance(day, date) and day >= today)
            if value.stated == "day":
                return coming or [value.meaning]
            return [today, value.meaning] if is_today else [value.meaning]
    return []


def _time_of_day(values: list[Value], part: int | None) -> tuple[time | None, bool]:
    """The time, and whether it lies past the midnight that ends the day which was named."""
    value = next((each for each in values if each.kind == "time" or _is_hour(each)), None)
    if value is None:
        return (None if part is None else time(part)), False
    readings = [each for each in (value.meaning, *value.also) if isinstance(each, time)]
    if not readings:
        hour = int(value.figure or 0) % 12
        readings = [time(hour), time(hour + 12)][:: 1 if hour >= 7 else -1]
    is_late = part is not None and part >= PARTS_OF_DAY["night"]
    if part is not None:
        readings.sort(key=lambda at: min((at.hour - part) % 24, (part - at.hour) % 24))
    return readings[0], (is_late and readings[0].hour < 6) or "midnight" in value.text.lower()
