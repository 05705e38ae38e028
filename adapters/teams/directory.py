"""Who people are and where they belong, from the rosters of places that the app is in."""

import asyncio
import re
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse

from adapters.events import Person
from adapters.ports import ChannelError
from adapters.teams.activity import Account
from adapters.teams.connector import Connector, ConnectorError
from adapters.teams.incoming import person_id
from adapters.teams.mentions import room_name
from adapters.teams.routes import PREFIX, Route, Routes
from adapters.teams.settings import TeamsSettings
from pipeline.request import Contact

ROSTER_SECONDS = 300
ROSTERS_AT_ONCE = 4
MAX_MATCHES = 10


class Directory:
    def __init__(self, settings: TeamsSettings, connector: Connector, routes: Routes) -> None:
        self._emulator = settings.emulator
        self._tenant = settings.microsoft_app_tenant_id.lower()
        self._connector = connector
        self._routes = routes
        self._rosters: dict[str, tuple[float, list[Account]]] = {}
        self._slots = asyncio.Semaphore(ROSTERS_AT_ONCE)

    async def direct(self, person: str) -> Route:
        """Teams opens a personal chat with anyone who shares a team or chat with the app."""
        if known := await self._routes.direct(person):
            return known
        seen = await self._routes.seen(person)
        if seen is None:
            raise ChannelError("They have not met the app in Teams yet.", passing=False)
        opened = await self._connector.open_direct(seen)
        await self._routes.remember(opened)
        return opened

    async def meet(self, route: Route) -> None:
        """For the message action, which also works in chats that the app is not in."""
        if await self._routes.seen(route.person) is None:
            await self._routes.remember_person(route)
        with suppress(ChannelError):
            await self.direct(route.person)

    async def person(self, person: str, near: Route | None = None) -> Person:
        """Never cached. Where Teams will not say, the standing is unknown."""
        routes = near, await self._routes.direct(person), await self._routes.seen(person)
        for route in {route.room: route for route in routes if route}.values():
            if account := await self.member(route, route.account):
                return self._person(account).but(id=person)
        return Person(id=person, standing="member" if self._emulator else "unknown")

    async def member(self, route: Route, account: str) -> Account | None:
        try:
            return await self._connector.member(route, account)
        except ConnectorError as error:
            if error.passing and not self._emulator:
                raise
            return None

    async def belongs(self, person: str, room: Route) -> bool:
        known = await self._routes.direct(person) or await self._routes.seen(person)
        return known is not None and await self.member(room, known.account) is not None

    async def may_have_outsiders(self, route: Route) -> bool:
        if not (roster := await self._roster(route)):  # refused, or it would list the sender
            return not self._emulator
        return any(self._person(account).standing == "outsider" for account in roster)

    async def mentioned(self, mention: Contact, route: Route) -> Contact | None:
        """None for a tag, or for someone who is not there: the name is then looked up as typed."""
        named = mention.chat.removeprefix(PREFIX)
        if mention.name.startswith("#"):
            room = route.but(conversation=named, kind="channel", name=mention.name[1:])
            await self._routes.remember_room(room)
            return mention
        account = await self.member(route, named)
        return await self._contact(account, route) if account else None

    async def find(self, asker: Person, query: str) -> Sequence[Contact]:
        rooms = await self._routes.rooms()
        # A team's roster is its General channel's, whose id is the team's.
        groups = {room.team or room.room: room for room in rooms}
        places = [room.but(conversation=group) for group, room in groups.items()]
        if query.startswith("#"):
            return await self._find_rooms(asker.id, query[1:], places)
        return await self._find_people(asker, query.removeprefix("@"), places)

    async def _find_people(self, asker: Person, query: str, places: list[Route]) -> list[Contact]:
        """A guest is told only of people in the teams and chats that they belong to."""
        found: dict[str, tuple[Account, Route]] = {}
        rosters = await asyncio.gather(*map(self._roster, places))
        for place, roster in zip(places, rosters, strict=True):
            if asker.standing == "member" or asker.id in map(self._id, roster):
                found |= {self._id(one): (one, place) for one in roster if self._is(one, query)}
        return [await self._contact(*match) for match in list(found.values())[:MAX_MATCHES]]

    async def _find_rooms(self, asker: str, name: str, places: list[Route]) -> list[Contact]:
        found = []
        for rooms in await asyncio.gather(*map(self._rooms_in, places)):
            for room in rooms:
                if _words(room.name) == _words(name) and await self.belongs(asker, room):
                    await self._routes.remember_room(room)
                    found.append(Contact(name=room_name(room.name), chat=PREFIX + room.room))
        return found

    async def _rooms_in(self, place: Route) -> list[Route]:
        if not place.team:
            return [place] if place.name else []
        with suppress(ConnectorError):
            async with self._slots:
                channels = await self._connector.channels(place)
            # Teams leaves General unnamed, for each client to translate.
            return [place.but(conversation=c.id, name=c.name or "General") for c in channels]
        return []

    async def _roster(self, route: Route) -> list[Account]:
        fetched_at, roster = self._rosters.get(route.room, (None, []))
        if fetched_at is None or time.monotonic() - fetched_at > ROSTER_SECONDS:
            try:
                async with self._slots:
                    roster = [a for a in await self._connector.members(route) if not a.is_bot]
            except ConnectorError as error:
                # Half a directory would make one of two namesakes look like the only one.
                if error.passing and not self._emulator:
                    raise
                roster = []
            self._rosters[route.room] = time.monotonic(), roster
        return roster

    async def _contact(self, account: Account, route: Route) -> Contact:
        person = self._person(account)
        await self._routes.remember_person(route.but(account=account.id, person=person.id))
        return Contact(name=person.name, address=person.address, chat=person.id)

    def _id(self, account: Account) -> str:
        return person_id(account, emulator=self._emulator)

    def _is(self, account: Account, query: str) -> bool:
        if query.casefold() in (account.email.casefold(), self._id(account).casefold()):
            return bool(query)
        asked = set(_words(query))
        return bool(asked) and asked <= set(_words(account.name))

    def _person(self, account: Account) -> Person:
        person = Person(id=self._id(account), name=account.name, address=account.email)
        role = account.user_role.lower()
        if role == "guest" or "#EXT#" in account.user_principal_name.upper():
            return person.but(standing="guest")
        elsewhere = not self._emulator and account.tenant_id.lower() not in ("", self._tenant)
        return person.but(standing="outsider" if elsewhere or role == "anonymous" else "member")


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"\w+", "".join(filterfalse(unicodedata.combining, letters)))
