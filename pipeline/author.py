"""Who is writing, and when."""

import os
import re
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import AwareDatetime

from pipeline.frozen import Frozen


class Fact(Frozen):
    """Something that a person asked to have remembered, as they typed it."""

    text: str
    saved: date | None = None


class Sample(Frozen):
    """A message that shows how a person writes."""

    text: str
    audience: str = ""  # "customers", or the readers of a message that they edited
    source: str = ""  # the request that it was learned from; empty where they pasted it


class Voice(Frozen):
    """A person's manner, never their facts."""

    greeting: str = ""  # "Hi", "Dear"
    closing: str = ""  # "Best,"
    rules: tuple[str, ...] = ()  # "Use contractions."
    learned: tuple[str, ...] = ()  # which of the above were learned; the rest is the person's own
    samples: tuple[Sample, ...] = ()  # latest first


class Author(Frozen):
    now: AwareDatetime  # on the author's own clock; relative dates count from here
    name: str = ""
    address: str = ""  # from the directory; empty where there is none
    timezone: str | None = None  # an IANA name; None where it is unknown and `now` is UTC
    locale: str = "en-US"
    signature: str = ""
    tone: str = ""
    language: str = ""
    standing_bcc: tuple[str, ...] = ()
    voice: Voice = Voice()
    facts: tuple[Fact, ...] = ()
    is_guest: bool = False  # so the team's documents are not theirs to see


def local_author(today: date | None, name: str) -> Author:
    """Someone at this machine. A given day starts at nine, so that runs on it are alike."""
    try:
        timezone = tzlocal.get_localzone_name()
        zone = ZoneInfo(timezone)
    except (LookupError, ValueError, TypeError):
        timezone, zone = None, None
    now = datetime.combine(today, time(9), zone or UTC) if today else datetime.now(zone or UTC)
    return Author(now=now, name=" ".join(name.split()), timezone=timezone, locale=_locale())


def _locale() -> str:
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_TIME", "LANG"))), "")
    found = re.match(r"([a-z]{2,3})_([A-Z]{2})", setting)
    return "-".join(found.groups()) if found else "en-US"
