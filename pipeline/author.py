"""Who is writing, and when."""

import os
import re
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import AwareDatetime

from pipeline.frozen import Frozen


class Voice(Frozen):
    """A person's manner, never their facts."""

    greeting: str = ""  # "Hi", "Dear"
    closing: str = ""  # "Best,"
    rules: tuple[str, ...] = ()  # "Use contractions."
    learned: tuple[str, ...] = ()  # which of the above were learned; the rest is the person's own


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
