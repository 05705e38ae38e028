"""Activities as neutral events, from nothing but what they carry."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

from adapters.cards import Action
from adapters.events import Arrival, Click, Message, Person
from adapters.teams.activity import Account, Activity, MessageAction, QuotedMessage
from adapters.teams.files import attached
from adapters.teams.markup import read_message, read_quotes, read_text
from adapters.teams.mentions import Mentions
from adapters.teams.quotes import card_lines, is_cut_short, referenced, unread_cards
from adapters.teams.render import ACTION_KEY, ROLE_KEY, TIME_OF_DAY
from adapters.teams.routes import PREFIX, Route
from pipeline.request import ThreadMessage

NOTES_FIELD = "notes"  # the message action's one parameter


def person_id(account: Account, *, emulator: bool) -> str:
    """An emulator may give the directory's id in one activity and not in the next."""
    return PREFIX + (account.id if emulator else account.aad_object_id.lower() or account.id)


class Received:
    def __init__(self, activity: Activity, *, emulator: bool) -> None:
        self.activity = activity
        self.actor = Person(
            id=person_id(activity.sender, emulator=emulator),
            name=activity.sender.name,
            timezone=_timezone(activity),
            locale=activity.locale or "en-US",
        )
        self.route = Route(
            service=activity.service_url,
            conversation=activity.conversation.id,
            kind=activity.kind,
            bot=activity.recipient.id,
            tenant=activity.tenant,
            team=activity.channel_data.team.id,
            name=activity.conversation.name if activity.kind == "groupChat" else "",
            account=activity.sender.id,
            person=self.actor.id,
        )
        self._id = PREFIX + _digest(self.route.room, activity.id or uuid4().hex)
        self._mentions = Mentions(activity)

    def message(self) -> Message:
        activity = self.activity
        text, quoted = self._text_and_quotes()
        edited = activity.type == "messageUpdate"
        quotes = self._others(quoted or referenced(activity))
        # A shared channel can take in whole teams of other companies, whom no roster lists.
        shared = activity.channel_data.channel.type.lower() == "shared"
        return Message(
            key=f"{self._id}:{_digest(str(activity.timestamp), text)}" if edited else self._id,
            at=self._at(),
            actor=self.actor,
            place=self.route.place.but(audience="outsiders") if shared else self.route.place,
            message_id=self._id,
            text=text,
            thread=_thread(quotes),
            quoting=bool(quotes),
            unread=(*_unread(quotes), *unread_cards(activity.attachments)),
            edited=edited,
            addressed=activity.kind == "personal" or self._mentions.of_the_bot,
            mentions=self._mentions.contacts(),
            raw={"files": [link.model_dump() for link in attached(activity.attachments)]},
        )

    def click(self, data: dict[str, Any]) -> Click:
        """Raises ValueError for data that no card of ours holds."""
        action = Action.unpack(str(data.get(ACTION_KEY)))
        values = {
            name: str(value).replace("\r\n", "\n")
            for name, value in data.items()
            if name not in (ACTION_KEY, ROLE_KEY) and isinstance(value, str | int | float)
        }
        for name in [name for name in values if name.endswith(TIME_OF_DAY)]:
            date = name.removesuffix(TIME_OF_DAY)
            values[date] = f"{values.get(date, '')} {values.pop(name)}".strip()
        return Click(
            key=f"{self._id}:{_digest(self.actor.id, action.pack(), values)}",
            at=self._at(),
            actor=self.actor,
            place=None if data.get(ROLE_KEY) == "dialog" else self.route.place,
            action=action,
            values=values,
        )

    def arrival(self) -> Arrival:
        # Teams announces one install twice, under two ids, so the key leaves the id out.
        at = self._at()
        key = PREFIX + _digest("arrival", self.route.room, at.date().isoformat())
        return Arrival(key=key, at=at, actor=self.actor, place=self.route.place)

    def message_action(self) -> Message:
        """Raises ValueError where the action was not used on a message."""
        action = MessageAction.model_validate(self.activity.value)
        chosen = action.message_payload
        lines = [chosen.subject, read_text(chosen.body.content), *card_lines(chosen.attachments)]
        said = ThreadMessage(
            speaker=chosen.author.user.display_name or chosen.author.application.display_name,
            text="\n".join(filter(None, lines)),
            link=chosen.link_to_message,
        )
        quotes = self._others(read_quotes(chosen.body.content))
        unread = (
            f"{one.name or 'an attachment'}, in that message"
            for one in chosen.attachments
            if not card_lines([one])
        )
        notes = action.data.get(NOTES_FIELD) if isinstance(action.data, dict) else ""
        return Message(
            key=self._id,
            at=self._at(),
            actor=self.actor,
            place=self.route.place,
            message_id=self._id,
            text=str(notes or "").strip(),
            threadless=True,
            from_thread=True,
            thread=(*_thread(quotes), said),
            unread=(*_unread(quotes), *dict.fromkeys(unread)),
        )

    def _at(self) -> datetime:
        stamp = self.activity.timestamp or datetime.now(UTC)
        return stamp if stamp.tzinfo else stamp.replace(tzinfo=UTC)

    def _html(self) -> str | None:
        parts = (
            one.content for one in self.activity.attachments if one.content_type == "text/html"
        )
        return next((part for part in parts if isinstance(part, str)), None)

    def _text_and_quotes(self) -> tuple[str, list[QuotedMessage]]:
        if (markup := self._html()) is not None:
            return read_message(markup, self._mentions.as_text)
        text = self.activity.text
        return read_text(text, self._mentions.as_text), read_quotes(text)

    def _others(self, quotes: Iterable[QuotedMessage]) -> list[QuotedMessage]:
        """Quoting the bot's own card only points at it, and the card may hold left-out notes."""
        bot = self.activity.recipient
        return [one for one in quotes if not _is_from(one, bot)]


def _is_from(quote: QuotedMessage, bot: Account) -> bool:
    if quote.sender_id:
        return quote.sender_id.removeprefix("28:") == bot.id.removeprefix("28:")
    return bool(bot.name) and quote.sender_name == bot.name


def _thread(quotes: list[QuotedMessage]) -> tuple[ThreadMessage, ...]:
    return tuple(
        ThreadMessage(speaker=quote.sender_name or "Someone", text=text)
        for quote in quotes
        if (text := quote.whole or quote.preview)
    )


def _unread(quotes: list[QuotedMessage]) -> Iterator[str]:
    if any(not (quote.whole or quote.preview) for quote in quotes):
        yield "a quoted message"
    if any(map(is_cut_short, quotes)):
        yield "the end of the quoted message, which Teams cuts off"


def _timezone(activity: Activity) -> str | None:
    for name in filter(None, [activity.local_timezone, *(e.timezone for e in activity.entities)]):
        try:
            return ZoneInfo(name).key
        except (LookupError, ValueError, OSError):
            continue
    return None


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
