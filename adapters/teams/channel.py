"""Teams as a channel."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from aiohttp import web
from pydantic import TypeAdapter

from adapters.cards import Card
from adapters.entra import AppToken, SignInError
from adapters.events import ChatEvent, Message, Person, Place
from adapters.outgoing import Delivery, Handed, Outgoing
from adapters.ports import Channel, Handover, Inbox, Preview, View
from adapters.teams.connector import Connector
from adapters.teams.directory import Directory
from adapters.teams.endpoint import Endpoint
from adapters.teams.files import FileLink, download
from adapters.teams.handover import hand_over
from adapters.teams.posting import Poster
from adapters.teams.routes import Memory, Route, Routes
from adapters.teams.settings import TeamsSettings
from adapters.teams.streaming import Streams
from pipeline.errors import UserError
from pipeline.request import Contact

if TYPE_CHECKING:
    from adapters.teams.sdk import Authenticator

SCOPE = "https://api.botframework.com/.default"


class TeamsChannel(Channel):
    name = "teams"

    def __init__(self, settings: TeamsSettings, inbox: Inbox, view: View, memory: Memory) -> None:
        self._settings = settings
        self._token = _token(settings) if settings.microsoft_app_id else None
        self._authenticator = _authenticator(settings) if settings.microsoft_app_id else None
        self._connector = Connector(self._token)
        self._routes = Routes(memory)
        self._directory = Directory(settings, self._connector, self._routes)
        self._poster = Poster(self._connector, self._directory, self._routes)
        self._streams = Streams(self._connector)
        self._endpoint = Endpoint(
            settings, self._authenticator, inbox, view, self._routes, self._poster
        )
        self._refreshing: list[asyncio.Task[None]] = []

    def mount(self, app: web.Application) -> None:
        if self._settings.configured:
            app.router.add_post("/api/messages", self._endpoint.handle)

    async def start(self) -> None:
        if self._authenticator:
            self._refreshing = [asyncio.create_task(self._authenticator.keys.keep_fresh())]

    async def stop(self) -> None:
        tasks = [*self._refreshing, *self._endpoint.opening]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._connector.close()

    async def complete(self, event: ChatEvent) -> ChatEvent:
        route = Route.of(event.place) if event.place else None
        if route and isinstance(event, Message) and event.threadless:
            await self._directory.meet(route)
        elif route:
            await self._routes.remember(route)
        known = await self._directory.person(event.actor.id, route)
        actor = event.actor.but(
            name=known.name or event.actor.name, address=known.address, standing=known.standing
        )
        event = event.but(actor=actor)
        if route is None:
            return event
        if route.kind != "personal" and await self._directory.may_have_outsiders(route):
            event = event.but(place=route.place.but(audience="outsiders"))
        return await self._complete_message(event, route) if isinstance(event, Message) else event

    async def _complete_message(self, message: Message, route: Route) -> Message:
        links = TypeAdapter(list[FileLink]).validate_python(message.raw.get("files", []))
        mentions = [await self._directory.mentioned(one, route) for one in message.mentions]
        files = await download(self._connector.session, links, route.service)
        # A download link opens the file to whoever holds it, so it is not kept.
        return message.but(mentions=tuple(filter(None, mentions)), files=files, raw={})

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        return await self._poster.show(Route.of(place), card, replaces)

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        await self._poster.show_privately(person.id, Route.of(place) if place else None, card)

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        route, reference = await self._poster.show_privately(person.id, None, card)
        return route.place, reference

    async def person(self, person_id: str) -> Person | None:
        return (
            None if await self._routes.room(person_id) else await self._directory.person(person_id)
        )

    async def find_contacts(self, asker: Person, place: Place, query: str) -> Sequence[Contact]:
        return await self._directory.find(asker, query)

    async def deliver(self, outgoing: Outgoing) -> Delivery:
        return await self._poster.deliver(outgoing)

    async def hand_over(self, handover: Handover) -> Handed:
        return await hand_over(self._connector, self._directory, handover)

    async def open_preview(self, place: Place) -> Preview | None:
        return await self._streams.open(Route.of(place))

    async def remove_preview(self, place: Place, reference: str) -> None:
        await self._streams.remove(Route.of(place), reference)

    async def probe(self) -> str:
        if self._token is None or self._authenticator is None:
            return "emulator mode: no sign-in, loopback only"
        try:
            await self._token.get()
        except SignInError as error:
            raise UserError(
                f"{error} Check MICROSOFT_APP_ID, MICROSOFT_APP_PASSWORD (the secret's value, "
                "not its id) and MICROSOFT_APP_TENANT_ID."
            ) from None
        if not await self._authenticator.keys.refresh():
            raise UserError("Teams' signing keys could not be fetched from MICROSOFT_OPENID_URL.")
        return "signed in, and the signing keys were fetched"


def _token(settings: TeamsSettings) -> AppToken:
    return AppToken(
        settings.microsoft_login_url,
        settings.microsoft_app_tenant_id,
        settings.microsoft_app_id,
        settings.microsoft_app_password.get_secret_value(),
        SCOPE,
    )


def _authenticator(settings: TeamsSettings) -> "Authenticator":
    from adapters.teams.sdk import Authenticator  # slow to import, and the emulator needs none

    return Authenticator(settings)
