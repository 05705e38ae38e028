"""The author's time zone, where "tomorrow" or a send time depends on it."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.gate.rules.mentions import excerpt, mentions_in
from pipeline.notes.amend import amend
from pipeline.request import Configure, Question, Request, Reschedule
from pipeline.values import find_values
from pipeline.values.zones import find_zone

_KEY = "timezone"


def ask_timezone(request: Request, author: Author) -> list[Question]:
    author = request.clock(author)
    if author.timezone or any(each.question.key == _KEY for each in request.answered):
        return []
    dates = (each for each in mentions_in(request.facts, author) if each.value.kind == "date")
    relative = next((each for each in dates if each.value.stated == "relative"), None)
    if not relative and not (request.send_at and _is_local_time(request, author)):
        return []
    needed = f'which day "{relative.value.text}" is' if relative else "when to send this"
    question = Question(
        key=_KEY,
        kind="timezone",
        text=f"Which time zone or city are you in? I need it to know {needed}.",
        quote=excerpt(relative.note.text, relative.value.start) if relative else "",
        note_ids=(relative.note.id,) if relative else (),
        topic="the time zone",
    )
    return [question]


def with_timezone(request: Request, text: str) -> Request | None:
    """None where the text names no zone or city."""
    author = Author(now=request.written_at)
    name = _zone_in(text, author)
    if not name:
        return None
    zone = ZoneInfo(name)
    if request.send_at and _is_local_time(request, author):
        request = amend(request, Reschedule(at=request.send_at.replace(tzinfo=zone), later=True))
    request = amend(request, Configure(timezone=name, later=True))
    return request.but(written_at=request.written_at.astimezone(zone))


def _is_local_time(request: Request, author: Author) -> bool:
    """Unlike "in 2 hours" and "9am EST", which are the same moment everywhere."""
    said = [words for note in request.typed if (words := note.words("command"))]
    if any(_zone_in(words, author) for words in said if "@" not in words):
        return False
    values = [value for words in said for value in find_values(words, author)]
    timed = [value for value in values if value.kind in ("time", "duration", "date")]
    return not timed or not (
        timed[-1].kind == "duration" or (timed[-1].kind == "time" and timed[-1].unit)
    )


def _zone_in(text: str, author: Author) -> str:
    try:
        zone = find_zone(text, author)
    except UserError:  # it could be several
        return ""
    if zone is None or isinstance(zone.clock, ZoneInfo):
        return str(zone.clock) if zone else ""
    hours, rest = divmod(zone.clock.utcoffset(None) or timedelta(), timedelta(hours=1))
    # The sign of an Etc/GMT name is the reverse of the usual one.
    return "" if rest or hours < -12 else f"Etc/GMT{-hours:+}"
