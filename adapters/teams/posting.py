"""Cards and approved messages on their way to Teams."""

from contextlib import suppress

from adapters.cards import Card
from adapters.outgoing import Delivery, Outgoing
from adapters.ports import ChannelError
from adapters.teams.connector import Connector, ConnectorError, Json
from adapters.teams.directory import Directory
from adapters.teams.render import approved_messages, messages
from adapters.teams.routes import Route, Routes


class Poster:
    def __init__(self, connector: Connector, directory: Directory, routes: Routes) -> None:
        self._connector = connector
        self._directory = directory
        self._routes = routes

    async def show(self, route: Route, card: Card, replaces: str | None = None) -> str:
        """A reference is the ids of the card's messages, in order."""
        parts = messages(card)
        old = (replaces or "").split()
        # The last message holds the buttons, so it is among those kept and rewritten.
        surplus, kept = old[: -len(parts)], old[-len(parts) :]
        kept += [""] * (len(parts) - len(kept))
        ids = [await self._put(route, *pair) for pair in zip(kept, parts, strict=True)]
        for activity in surplus:
            with suppress(ConnectorError):
                await self._connector.delete(route, activity)
        return " ".join(ids)

    async def show_privately(
        self, person: str, near: Route | None, card: Card
    ) -> tuple[Route, str]:
        theirs = near if near and near.kind == "personal" and near.person == person else None
        route = theirs or await self._directory.direct(person)
        return route, await self.show(route, card)

    async def deliver(self, outgoing: Outgoing) -> Delivery:
        if outgoing.attachments:
            return Delivery(status="not_sent", detail="I cannot post files in Teams.")
        # As the directory has them, since anyone can sign as anyone.
        author = outgoing.author.name or outgoing.author_name
        parts = approved_messages(outgoing.subject, outgoing.post, author)
        accepted: list[str] = []
        refused: dict[str, str] = {}
        unclear: list[str] = []
        for chat, name in {one.chat: one.name for one in outgoing.recipients if one.chat}.items():
            if chat in outgoing.skip:
                continue
            try:
                route = await self._destination(outgoing.author.id, chat)
                if await self._post_all(route, parts):
                    accepted.append(chat)
                else:
                    unclear.append(name or chat)
            except ChannelError as error:
                refused[chat] = str(error)
        result = Delivery(status="sent", accepted=tuple(accepted), refused=refused)
        if unclear:
            detail = f"Teams did not confirm the post to {', '.join(unclear)}."
            return result.but(status="unknown", detail=detail)
        if not accepted:
            return result.but(status="not_sent", detail=next(iter(refused.values()), ""))
        return result.but(status="partly_sent") if refused else result

    async def _put(self, route: Route, activity: str, message: Json) -> str:
        if activity:
            try:
                await self._connector.update(route, activity, message)
                return activity
            except ConnectorError as error:
                if error.status != 404:  # deleted since
                    raise
        return await self._connector.post(route, message)

    async def _destination(self, author: str, chat: str) -> Route:
        room = await self._routes.room(chat)
        if room is None:
            return await self._directory.direct(chat)
        if not await self._directory.belongs(author, room):
            raise ChannelError("Teams does not list you as a member there.", passing=False)
        return room

    async def _post_all(self, route: Route, parts: list[Json]) -> bool:
        """False where some of it may have arrived. Raises only where none did."""
        for number, part in enumerate(parts):
            try:
                activity = await self._connector.post(route, part)
            except ConnectorError as error:
                if number == 0 and not error.unclear:
                    raise
                return False
            if not activity:
                return False
            if route.kind == "channel" and number == 0:
                route = route.but(conversation=f"{route.room};messageid={activity}")
        return True
