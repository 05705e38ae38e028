"""Ends an Undo wait on time although the clock was set back, which holds its stored timer up."""

import time

from bot.domain.events import Due


class Stopwatch:
    def __init__(self) -> None:
        self._running: dict[str, tuple[float, Due]] = {}  # by job id

    def start(self, job_id: str, seconds: float, due: Due) -> None:
        self._running[job_id] = time.monotonic() + seconds, due

    def run_out(self) -> dict[str, Due]:
        now = time.monotonic()
        return {job_id: due for job_id, (end, due) in self._running.items() if end <= now}

    def stop(self, job_id: str) -> None:
        del self._running[job_id]
