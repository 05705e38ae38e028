"""The draft as it is written, in a streamed message of its own."""

import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress

from adapters.events import Place
from adapters.ports import Preview
from adapters.slack.api import Api, SlackError, answer
from adapters.slack.ids import locate
from adapters.streaming import UNCHECKED, added_to, inert

# Slack allows a workspace 20 and 100 a minute. The rest is left for stops that are repeated.
STARTS_A_MINUTE, APPENDS_A_MINUTE = 15, 90
LONGEST_APPEND = 12_000
CHECKING = ("review", "revise")

# Counts one of so many calls a minute, over all replicas. False where none is left.
Allowance = Callable[[str, int], Awaitable[bool]]


class Streams:
    def __init__(self, api: Api, take: Allowance) -> None:
        # Its successor is only for apps that are declared as agents.
        warnings.filterwarnings("ignore", "assistant.threads.setStatus is deprecated")
        self._api, self._take = api, take

    async def open(self, place: Place) -> Preview | None:
        channel, root = locate(place.thread)
        if root is None or not await self._take("slack starts", STARTS_A_MINUTE):
            return None
        started = self._api.client.chat_startStream(
            channel=channel, thread_ts=root, markdown_text=f"_{UNCHECKED}_\n\n"
        )
        if not (ts := (await answer(started)).get("ts")):
            raise SlackError("no_answer")
        return _Stream(self._api, self._take, channel, root, str(ts))

    async def remove(self, place: Place, ts: str) -> None:
        (channel, root), client = locate(place.thread), self._api.client
        with suppress(SlackError):  # it may have been stopped before
            await answer(client.chat_stopStream(channel=channel, ts=ts))
        try:
            await answer(client.chat_delete(channel=channel, ts=ts))
        except SlackError as error:
            if error.code != "message_not_found":
                raise
        with suppress(SlackError):
            await _set_status(self._api, channel, root or "", "")


class _Stream(Preview):
    pause = 0.5

    def __init__(self, api: Api, take: Allowance, channel: str, root: str, ts: str) -> None:
        self.reference = ts
        self._api, self._take, self._channel, self._root = api, take, channel, root
        self._shown, self._has_status = "", False

    async def write(self, text: str, stage: str) -> None:
        more = added_to(self._shown, inert(text))[:LONGEST_APPEND]
        if more.strip() and await self._take("slack appends", APPENDS_A_MINUTE):
            await answer(
                self._api.client.chat_appendStream(
                    channel=self._channel, ts=self.reference, markdown_text=more
                )
            )
            self._shown += more
        if stage in CHECKING and not self._has_status:
            self._has_status = True
            with suppress(SlackError):
                await _set_status(self._api, self._channel, self._root, "is checking the draft…")


async def _set_status(api: Api, channel: str, root: str, status: str) -> None:
    await answer(
        api.client.assistant_threads_setStatus(channel_id=channel, thread_ts=root, status=status)
    )
