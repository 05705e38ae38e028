"""Cards into conversations. A card's reference is its channel and the `ts` of each message."""

import logging
from contextlib import suppress

from slack_sdk.web.async_client import AsyncWebClient

from adapters.cards import Card, Text
from adapters.events import Person, Place
from adapters.ports import View
from adapters.slack import surfaces
from adapters.slack.api import Api, Json, SlackError, answer, listing
from adapters.slack.directory import Directory
from adapters.slack.ids import locate, native, neutral

CANNOT_UPDATE = {"message_not_found", "cant_update_message", "edit_window_closed", "block_mismatch"}
REPLACED = Card(kind="earlier", blocks=(Text(text="(replaced)", style="muted"),))
LATEST_MESSAGES, THREAD_PAGE = 100, 200

log = logging.getLogger(__name__)


async def post(client: AsyncWebClient, channel: str, root: str | None, page: Json) -> str:
    """Returns the new message's `ts`. Previews are off: they make Slack fetch each link."""
    call = client.chat_postMessage(
        channel=channel,
        thread_ts=root,
        unfurl_links=False,
        unfurl_media=False,
        mrkdwn=False,
        **page,
    )
    if not (ts := (await answer(call)).get("ts")):
        raise SlackError("no_answer")
    return str(ts)


class Poster:
    def __init__(self, api: Api, directory: Directory, view: View) -> None:
        self._api = api
        self._directory = directory
        self._view = view

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        channel, root = locate(place.thread)
        old: list[str] = []
        if replaces:
            shown_in, *old = replaces.split()
            channel, root = shown_in, root if shown_in == channel else None
        shown: list[str] = []
        try:
            for page in surfaces.messages(card):
                if old and await self._update(channel, old[0], page):
                    shown.append(old.pop(0))
                    continue
                await self._remove(channel, old)  # or the parts would be out of order
                old = []
                shown.append(await post(self._api.client, channel, root, _marked(page, card)))
        except SlackError:
            # Another try would post these parts again.
            await self._remove(channel, [ts for ts in shown if ts not in (replaces or "")])
            raise
        await self._remove(channel, old)
        return " ".join([channel, *shown])

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        user = native(person.id)
        channel = await self._directory.direct_chat(user)
        first, *rest = (_marked(page, card) for page in surfaces.messages(card))
        root = await post(self._api.client, channel, None, first)
        others = [await post(self._api.client, channel, root, page) for page in rest]
        return _direct(user, channel, root), " ".join([channel, root, *others])

    async def find(self, to: Place | Person, key: str) -> tuple[Place, str] | None:
        client = self._api.client
        if isinstance(to, Person):
            channel, root = await self._directory.direct_chat(native(to.id)), None
        else:
            channel, root = locate(to.thread)
        if root is None:
            history = client.conversations_history(channel=channel, limit=LATEST_MESSAGES)
            latest = (await answer(history)).get("messages") or ()
            if not (root := next((one["ts"] for one in latest if _has_mark(one, key)), None)):
                return None
        replies = listing(
            client.conversations_replies, "messages", channel=channel, ts=root, limit=THREAD_PAGE
        )
        # Every page repeats the root.
        parts = {one["ts"]: None async for one in replies if _has_mark(one, key)}
        place = _direct(native(to.id), channel, root) if isinstance(to, Person) else to
        return (place, " ".join([channel, *parts])) if parts else None

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        if place and place.route.get("user") == native(person.id):
            await self.show(place, card, None)  # their own chat, where it can stay
            return
        if place:
            with suppress(SlackError):  # the app may not be in that channel
                await self._ephemeral(native(person.id), place, card)
                return
        await self.open_private(person, card)

    async def tell(self, person: Person, place: Place | None, card: Card) -> None:
        """An ephemeral message that nothing depends on."""
        try:
            await self.show_ephemeral(person, place, card)
        except SlackError as error:
            log.warning("A notice was not shown in Slack: %s", error.code)

    async def _ephemeral(self, user: str, place: Place, card: Card) -> None:
        channel, root = locate(place.thread)
        # Under a message that has no replies, nobody would see it.
        if place.route.get("reply") is False and not await self._view.follows(place.thread):
            root = None
        for page in surfaces.messages(card):
            await answer(
                self._api.client.chat_postEphemeral(
                    channel=channel, user=user, thread_ts=root, **page
                )
            )

    async def _update(self, channel: str, ts: str, page: Json) -> bool:
        try:
            await answer(self._api.client.chat_update(channel=channel, ts=ts, parse="none", **page))
        except SlackError as error:
            if error.code in CANNOT_UPDATE:
                return False
            raise
        return True

    async def _remove(self, channel: str, messages: list[str]) -> None:
        for ts in messages:
            try:
                await answer(self._api.client.chat_delete(channel=channel, ts=ts))
            except SlackError:
                with suppress(SlackError):  # at least its buttons must go
                    await self._update(channel, ts, surfaces.messages(REPLACED)[0])


def _direct(user: str, channel: str, root: str) -> Place:
    return Place(thread=neutral(channel, root), route={"user": user})


def _marked(page: Json, card: Card) -> Json:
    """Slack keeps a block's id, and shows it to nobody."""
    if not (card.key and page["blocks"]):
        return page
    first, *rest = page["blocks"]
    return page | {"blocks": [first | {"block_id": card.key}, *rest]}


def _has_mark(message: Json, key: str) -> bool:
    return any(block.get("block_id") == key for block in message.get("blocks") or ())
