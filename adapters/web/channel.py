"""The conversation in a browser. Pages are drawn from the store, so `show` only wakes them."""

import asyncio
from collections.abc import Callable
from urllib.parse import urlencode
from uuid import uuid4

from aiohttp import web

from adapters.cards import Card, Link
from adapters.events import ChatEvent, Person, Place
from adapters.local import local_person
from adapters.outgoing import Handed
from adapters.ports import Channel, Handover, Inbox, Preview, View
from adapters.web.guard import Guard, WebSettings
from adapters.web.live import Live, LivePreview
from adapters.web.pages import compile_templates
from adapters.web.playback import Play, Playback
from adapters.web.site import Site
from pipeline.models.settings import ModelSettings
from pipeline.run import Pipeline


class WebChannel(Channel):
    name = "web"

    def __init__(
        self,
        inbox: Inbox,
        view: View,
        pipeline: Pipeline,
        add_models: Callable[[ModelSettings], None],
        play: Play,
        *,
        host: str,
        port: int,
    ) -> None:
        self._guard = Guard(WebSettings.load(), host, port)
        self._live = Live()
        self._person = local_person(self.name)
        self._playback = Playback(play, self._live)
        self._site = Site(
            inbox, view, pipeline, add_models, self._live, self._playback, self._person
        )

    @property
    def address(self) -> str:
        return self._guard.address

    def mount(self, app: web.Application) -> None:
        app.add_routes(
            web.route(method, path, self._guard.protect(handler))
            for method, path, handler in self._site.routes()
        )
        app.on_shutdown.append(self._release_pages)

    async def start(self) -> None:
        await asyncio.to_thread(compile_templates)

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        if card.kind != "status":
            self._live.stages.pop(place.thread, None)
        self._live.wake()
        return replaces or f"web:{uuid4().hex}"

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        self._live.show_ephemeral(place.thread if place else "", card)

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        place = Place(thread=self._live.last_thread or f"web:{uuid4().hex}")
        return place, await self.show(place, card, None)

    async def person(self, person_id: str) -> Person | None:
        return self._person if person_id == self._person.id else None

    async def hand_over(self, handover: Handover) -> Handed:
        url = f"/unsent?{urlencode({'action': handover.action.pack()})}"
        link = Link(label="Download the mail", url=url)
        return Handed(where=f"Download {handover.file.name} below.", links=(link,))

    async def progress(self, place: Place, stage: str) -> None:
        self._live.begin_stage(place.thread, stage)

    async def open_preview(self, place: Place) -> Preview:
        return LivePreview(self._live, place.thread)

    async def remove_preview(self, place: Place, reference: str) -> None:
        self._live.previews.pop(place.thread, None)
        self._live.wake()

    async def settled(self, event: ChatEvent) -> None:
        self._live.wake()

    async def _release_pages(self, _app: web.Application) -> None:
        self._playback.stop()
        self._live.closing = True
        self._live.wake()
