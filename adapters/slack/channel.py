"""Slack as a channel."""

from collections.abc import Sequence
from contextlib import suppress

from aiohttp import web

from adapters.cards import Card
from adapters.events import ChatEvent, Click, Person, Place
from adapters.outgoing import Delivery, Handed, Outgoing
from adapters.ports import Channel, Handover, Inbox, Preview, View
from adapters.slack.api import Api, SlackError
from adapters.slack.completer import Completer
from adapters.slack.delivery import deliver
from adapters.slack.directory import Directory
from adapters.slack.handover import hand_over
from adapters.slack.ids import NAME, native
from adapters.slack.poster import Poster
from adapters.slack.probe import probe
from adapters.slack.receiver import Receiver
from adapters.slack.settings import SlackSettings
from adapters.slack.streaming import Allowance, Streams
from adapters.slack.windows import Windows
from pipeline.request import Contact


class SlackChannel(Channel):
    name = NAME

    def __init__(self, settings: SlackSettings, inbox: Inbox, view: View, take: Allowance) -> None:
        self._settings = settings
        self._api = api = Api(settings)
        self._directory = directory = Directory(api)
        self._poster = poster = Poster(api, directory, view)
        self._completer = Completer(api, directory, poster)
        self._streams = Streams(api, take)
        self._windows = Windows(api, view, poster)
        self._receiver = Receiver(settings, api, directory, self._windows, inbox, view)

    def mount(self, app: web.Application) -> None:
        if self._settings.slack_signing_secret:
            app.router.add_post("/slack/events", self._receiver.handle)

    async def start(self) -> None:
        await self._directory.warm()
        if self._settings.slack_app_token:
            self._receiver.connect()

    async def stop(self) -> None:
        await self._receiver.close()
        await self._directory.close()
        await self._api.close()

    async def complete(self, event: ChatEvent) -> ChatEvent:
        return await self._completer.complete(event)

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        return await self._poster.show(place, card, replaces)

    async def find(self, to: Place | Person, key: str) -> tuple[Place, str] | None:
        return await self._poster.find(to, key)

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        await self._poster.show_ephemeral(person, place, card)

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        return await self._poster.open_private(person, card)

    async def person(self, person_id: str) -> Person | None:
        return await self._directory.person(person_id)

    async def find_contacts(self, asker: Person, place: Place, query: str) -> Sequence[Contact]:
        if asker.standing != "member":
            return ()  # Slack does not show guests the directory either
        if query.startswith("#"):
            return await self._directory.find_channels(native(asker.id), query)
        return await self._directory.find_people(query)

    async def deliver(self, outgoing: Outgoing) -> Delivery:
        return await deliver(self._api, self._directory, outgoing)

    async def hand_over(self, handover: Handover) -> Handed:
        return await hand_over(self._api, self._directory, handover)

    async def open_preview(self, place: Place) -> Preview | None:
        return await self._streams.open(place)

    async def remove_preview(self, place: Place, reference: str) -> None:
        await self._streams.remove(place, reference)

    async def settled(self, event: ChatEvent) -> None:
        if isinstance(event, Click):
            with suppress(SlackError):
                await self._windows.refresh(event)

    async def probe(self) -> str:
        return await probe(self._api, self._settings)
