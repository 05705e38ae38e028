"""The answer to "which time zone are you in?"."""

import re
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from pipeline.notes.lexicon import pattern
from pipeline.notes.notes import Notebook

_ZONES = {
    "pacific|p[sd]?t": "America/Los_Angeles", "mountain|m[sd]?t": "America/Denver",
    "ces?t|central europe(?:an)?": "Europe/Berlin", "central|c[sd]?t": "America/Chicago",
    "eastern|e[sd]?t": "America/New_York", "uk|bst": "Europe/London", "india|ist": "Asia/Kolkata",
    "utc|gmt": "UTC",
}  # fmt: skip


@cache
def _cities() -> dict[str, str]:
    named = sorted(
        name for name in available_timezones() if "/" in name and not name.startswith(("Etc", "US"))
    )
    return {name.rpartition("/")[2].replace("_", " ").lower(): name for name in named}


def set_zone(book: Notebook, text: str) -> bool:
    plain = " ".join(re.findall(r"[^\W_]+", text.lower()))
    offset = pattern(r"(?:utc|gmt) ?([+-])(1[0-2]|0?\d)(?::00)?(?![\d:])").search(text)
    cities = [name for city, name in _cities().items() if f" {city} " in f" {plain} "]
    known = [
        name
        for words, name in _ZONES.items()
        if pattern(rf"\b(?:{words})\b(?! ?[+-])").search(text)
    ]
    # The sign of an Etc/GMT name is the reverse of the usual one.
    name = (
        f"Etc/GMT{'-' if offset[1] == '+' else '+'}{int(offset[2])}"
        if offset
        else next(iter(known + cities), "")
    )
    if name:
        request, zone = book.request, ZoneInfo(name)
        send_at = request.send_at and request.send_at.replace(tzinfo=zone)
        book.request = request.but(
            timezone=name, written_at=request.written_at.astimezone(zone), send_at=send_at
        )
    return bool(name)
