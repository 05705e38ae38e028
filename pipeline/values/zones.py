"""The time zone that a few words name: "EST", "Berlin time", "UTC+2"."""

import re
from collections import defaultdict
from datetime import timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.text.words import any_of, load_words

_OFFSET = re.compile(r"\b(?:utc|gmt) ?([+−-]) ?(1[0-4]|0?\d)(?::?([0-5]\d))?(?!\d)", re.IGNORECASE)
_UNKNOWN = re.compile(
    r"\b(?!SAT|OCT|SEPT|NEXT)[A-Z]{2,3}T\b|(?i:\b(?<!')(?!my |our |lunch )[^\W\d]+(?:'s)? time\b)"
)


class UnclearTime(UserError):
    """The message is a question for the author."""


class Zone(NamedTuple):
    clock: tzinfo
    start: int
    end: int


def find_zone(text: str, author: Author) -> Zone | None:
    """Raises, with a question for the author, where the zone is unknown or could be several."""
    if offset := _OFFSET.search(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return Zone(timezone(ahead if offset[1] == "+" else -ahead), *offset.span())
    found = _pattern().search(text)
    zones = _nearest(_places()[found[1].lower()], found[1], author) if found else []
    if found and len({author.now.astimezone(zone).utcoffset() for zone in zones}) == 1:
        return Zone(zones[0], *found.span())
    if unclear := found or _UNKNOWN.search(text):
        raise UnclearTime(
            f'Which time zone is "{unclear[0]}"? Give the time with a city or an offset, '
            'such as "9am Berlin time" or "9am UTC+2".'
        )
    return None


def _nearest(names: list[str], words: str, author: Author) -> list[ZoneInfo]:
    own = author.timezone or ""
    # Phoenix, for one, keeps "MST" in summer. "GMT" never means summer time.
    called = author.now.astimezone(ZoneInfo(own)).tzname() if own else ""
    if own in names or called == words.upper() != "GMT":
        return [ZoneInfo(own)]
    near = [name for name in names if own.startswith("America/") and name.startswith("America/")]
    return [ZoneInfo(name) for name in near or names]


@cache
def _pattern() -> re.Pattern[str]:
    after = r"(?: (?:standard|daylight|summer))?(?: time)?"
    return re.compile(rf"(?<![^\W\d])({any_of(_places())})\b{after}", re.IGNORECASE)


@cache
def _places() -> dict[str, list[str]]:
    """Cities and countries come from the time zone database."""
    countries = {row[0]: re.sub(r" \(.*", "", row[1]).lower() for row in _table("iso3166.tab")}
    places: dict[str, list[str]] = defaultdict(list)
    for country, _, name, *_ in _table("zone.tab"):
        city = name.rpartition("/")[2].replace("_", " ").lower()
        for place in {countries[country], city, name.lower()}:
            places[place].append(name)
    short = load_words(__package__, "moments.toml")["zones"]
    return places | {word: names for words, names in short.items() for word in words.split(", ")}


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
