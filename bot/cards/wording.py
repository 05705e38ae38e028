"""Small pieces of phrasing that several cards share."""

from datetime import datetime

from adapters.cards import Text
from bot.domain.people import zone_of
from bot.domain.state import Conversation, Outcome, Profile
from pipeline.text.days import long_day

MOST_UNREAD = 5
ONE_OF_SEVERAL = "Each format is approved on its own. To change just one, name it."
OUTCOMES: dict[Outcome, str] = {
    "blocked": "Held back",
    "handed_back": "Handed back, not sent",
    "sent": "Sent",
    "partly_sent": "Partly sent",
    "not_sent": "Not sent",
    "unknown": "Delivery unknown",
}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, length: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"


def when(moment: datetime, profile: Profile) -> str:
    return day_and_time(moment.astimezone(zone_of(profile)))


def day_and_time(moment: datetime) -> str:
    return f"{long_day(moment, year=False)}, {moment:%H:%M %Z}"


def muted(text: str) -> Text:
    return Text(text=text, style="muted")


def warning(text: str) -> Text:
    return Text(text=text, style="warning")


def remarks(conversation: Conversation) -> list[Text]:
    return [
        warning(remark) for remark in dict.fromkeys(conversation.remarks + _unread(conversation))
    ]


def _unread(conversation: Conversation) -> tuple[str, ...]:
    parts = list(dict.fromkeys(part for said in conversation.said.values() for part in said.unread))
    if len(parts) > MOST_UNREAD:
        parts[MOST_UNREAD:] = [f"{len(parts) - MOST_UNREAD} more"]
    return (f"Not read: {'; '.join(parts)}. Type or paste what matters.",) if parts else ()


def nothing_sent(conversation: Conversation) -> str:
    if conversation.may_have_gone:
        return "Nothing new was sent"
    return "Nothing more was sent" if conversation.reached else "Nothing was sent"


def chat_hint(conversation: Conversation) -> list[Text]:
    """Without threads, nothing else shows what the next message will do."""
    if conversation.work and conversation.work.request.one_of_several:
        return [muted(ONE_OF_SEVERAL)]
    if conversation.place.threaded:
        return []
    return [muted("Your next message continues this one. Start it with “new:” for another.")]
