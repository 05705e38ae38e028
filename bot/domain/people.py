"""A person as the pipeline needs them: their profile over their directory entry."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from adapters.events import Person, channel_of
from bot.domain.state import Profile
from pipeline.author import Author


def has_colleagues(person: Person) -> bool:
    return channel_of(person.id) not in ("web", "terminal")


def zone_named(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def zone_of(profile: Profile) -> tzinfo:
    return zone_named(profile.timezone or profile.person.timezone) or UTC


def name_of(profile: Profile) -> str:
    return profile.name or profile.person.name


def author_of(profile: Profile, now: datetime) -> Author:
    zone = zone_of(profile)
    return Author(
        now=now.astimezone(zone),
        name=name_of(profile),
        address=profile.person.address,
        timezone=zone.key if isinstance(zone, ZoneInfo) else None,
        locale=profile.person.locale,
        signature=profile.signature,
        tone=profile.tone,
        language=profile.language,
        standing_bcc=profile.standing_bcc,
        voice=profile.voice,
        facts=profile.facts,
        is_guest=profile.person.standing in ("guest", "outsider"),
    )
