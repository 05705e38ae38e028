"""The draft as it is written, in a streamed message of its own."""

import asyncio
import time
from contextlib import suppress

from adapters.ports import Preview
from adapters.streaming import UNCHECKED, added_to, inert
from adapters.teams.connector import Connector, ConnectorError, Json
from adapters.teams.routes import Route

GAP_SECONDS = 1  # Teams takes one call a second for a stream


class Streams:
    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._open: dict[str, _Stream] = {}  # by chat, which can hold one at a time

    async def open(self, route: Route) -> Preview | None:
        if route.kind != "personal" or route.conversation in self._open:
            return None
        stream = self._open[route.conversation] = _Stream(self._connector, route)
        try:
            stream.reference = await stream.send("informative", UNCHECKED)
            if not stream.reference:
                raise ConnectorError("Teams opened no stream.", passing=False)
        except BaseException:
            del self._open[route.conversation]
            raise
        return stream

    async def remove(self, route: Route, reference: str) -> None:
        stream = self._open.get(route.conversation)
        if not stream or stream.reference != reference:  # from before a restart
            stream = _Stream(self._connector, route, reference)
        try:
            with suppress(ConnectorError):  # Teams or the person may have ended it
                await stream.send("final", stream.shown or UNCHECKED)
        finally:
            if self._open.get(route.conversation) is stream:
                del self._open[route.conversation]
        try:
            await self._connector.delete(route, reference)
        except ConnectorError as error:
            if error.status != 404:
                raise


class _Stream(Preview):
    def __init__(self, connector: Connector, route: Route, reference: str = "") -> None:
        self.reference, self.shown = reference, ""
        self._connector, self._route = connector, route
        self._sequence, self._free_at = 0, 0.0

    async def ready(self) -> None:
        await asyncio.sleep(self._free_at - time.monotonic())

    async def write(self, text: str, stage: str) -> None:
        whole = f"_{UNCHECKED}_\n\n" + inert(text).replace("\n", "  \n")
        if added_to(self.shown, whole):
            self.shown = whole
            await self.send("streaming", whole)

    async def send(self, kind: str, text: str) -> str:
        await self.ready()
        self._sequence += 1
        info: Json = {"type": "streaminfo", "streamType": kind}
        info |= {"streamId": self.reference} if self.reference else {}
        info |= {} if kind == "final" else {"streamSequence": self._sequence}
        activity = {"type": "message" if kind == "final" else "typing", "text": text}
        try:
            return await self._connector.post(self._route, {**activity, "entities": [info]})
        finally:
            self._free_at = time.monotonic() + GAP_SECONDS
