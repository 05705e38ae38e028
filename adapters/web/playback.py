"""The recorded example, as a thread that is kept in memory alone."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from adapters.ports import Transcript
from adapters.web.live import Live

THREAD = "web:recording"
ONLY_A_RECORDING = (
    "This is a recording, so nothing can be changed or sent. Start a new request to try your own."
)
Play = Callable[[Callable[[Transcript], None], Callable[[str], None]], Coroutine[Any, Any, None]]


class Playback:
    def __init__(self, play: Play, live: Live) -> None:
        self.transcript = Transcript()
        self._play, self._live = play, live
        self._playing: asyncio.Task[None] | None = None

    def start(self) -> None:
        self.stop()
        self._show(Transcript())
        self._playing = asyncio.create_task(self._play(self._show, self._preview))

    def stop(self) -> None:
        if self._playing:
            self._playing.cancel()

    def _show(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self._preview("")

    def _preview(self, text: str) -> None:
        self._live.previews[THREAD] = text
        self._live.wake()
