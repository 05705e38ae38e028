"""What an event needs from Slack's API once it is stored. No look-up here may hold a draft up."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from adapters.cards import Card, Text
from adapters.events import ChatEvent, Message, Person, Place
from adapters.slack.api import Api, Json, SlackError, listing
from adapters.slack.content import forwarded_in, quoted_markup
from adapters.slack.directory import Directory, is_shared_with_outsiders, name_of, person_from
from adapters.slack.files import fetch_files
from adapters.slack.ids import is_user, locate, native, neutral
from adapters.slack.markup import escape, mentioned, plain, unread_in, unread_token, without_mention
from adapters.slack.poster import Poster
from pipeline.request import Contact, ThreadMessage

THREAD_SECONDS = 5
THREAD_PAGE = 200
MOST_MENTIONS = 100
THREAD_UNREAD = (
    "I couldn't read the rest of that thread, so I'm working from this one message. "
    "To use a whole thread, invite me to its channel and ask again."
)


class Said(NamedTuple):
    """A `ThreadMessage` that is still in markup."""

    speaker: str
    markup: str
    link: str


class Completer:
    def __init__(self, api: Api, directory: Directory, poster: Poster) -> None:
        self._api = api
        self._directory = directory
        self._poster = poster

    async def complete(self, event: ChatEvent) -> ChatEvent:
        if isinstance(event, Message) and "markup" in event.raw:
            return await self._message(event)
        return event.but(actor=await self._actor(event))

    async def _message(self, message: Message) -> Message:
        raw: Json = message.raw
        bot = raw.get("bot") or (await self._directory.identity()).user
        markup = without_mention(raw["markup"], bot)
        actor, place, contacts, files, thread = await asyncio.gather(
            self._actor(message),
            self._place(message.place),
            self._contacts(message.actor, [markup]),
            fetch_files(self._api, raw.get("files", ())),
            self._thread(message),
        )
        said = [*thread, *map(_forwarded, raw.get("forwarded", ()))]
        unread = unread_in(markup + "".join(one.markup for one in said))
        return message.but(
            actor=actor,
            place=place,
            text=plain(markup, _names(contacts)),
            addressed=message.addressed or markup != raw["markup"],
            mentions=tuple(contacts.values()),
            files=files,
            thread=await self._in_words(message.actor, said),
            quoting=bool(raw.get("forwarded")),
            unread=tuple(dict.fromkeys(unread)),
            raw={},
        )

    async def _actor(self, event: ChatEvent) -> Person:
        if not (user := await self._directory.users.get(native(event.actor.id))):
            return event.actor
        user = {"team_id": event.raw.get("team"), **user}
        return person_from(user, await self._directory.identity()) or event.actor

    async def _place(self, place: Place) -> Place:
        if place.audience != "shared":
            return place
        channel = await self._directory.channels.get(locate(place.thread)[0]) or {}
        return place.but(audience="outsiders") if is_shared_with_outsiders(channel) else place

    async def _contacts(self, asker: Person, markups: Iterable[str]) -> dict[str, Contact]:
        labels = list(mentioned("\n".join(markups)).items())[:MOST_MENTIONS]
        contacts = await asyncio.gather(*(self._contact(asker, *labelled) for labelled in labels))
        return {native(contact.chat): contact for contact in contacts}

    async def _contact(self, asker: Person, slack_id: str, label: str) -> Contact:
        if not is_user(slack_id):
            name = label or await self._directory.channel_name(slack_id, native(asker.id))
            return Contact(name=f"#{name}", chat=neutral(slack_id))
        user = await self._directory.users.get(slack_id) or {"name": label or slack_id}
        address = (user.get("profile") or {}).get("email") or ""
        return Contact(name=name_of(user), address=address, chat=neutral(slack_id))

    async def _thread(self, message: Message) -> list[Said]:
        """Only ever the thread in which the person has just acted, so one that they can read."""
        identity = await self._directory.identity()
        channel, root = locate(message.place.thread)
        archive = f"{identity.url.rstrip('/')}/archives/{channel}"
        said = []
        for post in await self._posts(message):
            markup = quoted_markup(post)
            # Earlier notes for the bot are other requests, and may hold what those left out.
            is_request = not message.from_thread and identity.user in mentioned(markup)
            if post.get("user") != identity.user and not is_request:
                link = f"{archive}/p{post['ts'].replace('.', '')}?thread_ts={root}&cid={channel}"
                said.append(Said(_speaker(post), without_mention(markup, identity.user), link))
                said += map(_forwarded, forwarded_in(post))
        return said

    async def _in_words(self, asker: Person, said: list[Said]) -> tuple[ThreadMessage, ...]:
        markups = [*(one.speaker for one in said), *(one.markup for one in said)]
        names = _names(await self._contacts(asker, markups))
        return tuple(
            ThreadMessage(speaker=plain(speaker, names).removeprefix("@"), text=text, link=link)
            for speaker, markup, link in said
            if (text := plain(markup, names))
        )

    async def _posts(self, message: Message) -> list[Json]:
        raw: Json = message.raw
        chosen, before = raw.get("chosen"), raw.get("thread_before")
        if chosen and not (chosen.get("thread_ts") or chosen.get("reply_count")):
            return [chosen]
        if not chosen and not before:
            return []
        channel, root = locate(message.place.thread)
        method = self._api.client.conversations_replies
        replies = listing(method, "messages", channel=channel, ts=root, limit=THREAD_PAGE)
        try:
            async with asyncio.timeout(THREAD_SECONDS):
                # Every page repeats the root.
                posts = {post["ts"]: post async for post in replies if "ts" in post}
        except (SlackError, TimeoutError):
            posts = {}
            notice = Card(kind="notice", blocks=(Text(text=THREAD_UNREAD),))
            await self._poster.tell(message.actor, message.place, notice)
        if chosen:
            return list(posts.values()) or [chosen]
        return [post for ts, post in posts.items() if float(ts) < float(before or 0)]


def _speaker(post: Json) -> str:
    app = post.get("username") or (post.get("bot_profile") or {}).get("name")
    return f"<@{post['user']}>" if post.get("user") and not app else escape(app or "An app")


def _forwarded(attachment: Json) -> Said:
    speaker = escape(attachment.get("author_name") or "Someone")
    markup = quoted_markup(attachment) or unread_token("a forwarded message")
    return Said(speaker, markup, attachment.get("from_url") or "")


def _names(contacts: dict[str, Contact]) -> dict[str, str]:
    return {slack_id: contact.name.removeprefix("#") for slack_id, contact in contacts.items()}
