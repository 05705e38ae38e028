"""What the processes under test use: all that this one has started, and all that they start."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.02


class Used(NamedTuple):
    ms: float
    cpu_ms: float  # in the system's ticks, usually of 10 ms
    peak_mb: float


@contextmanager
def metered(results: list[Used]) -> Iterator[None]:
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            samples.append(_resident())

    sampler = threading.Thread(target=sample)
    sampler.start()
    cpu, began = _cpu_seconds(), perf_counter()
    try:
        yield
        took = perf_counter() - began
    finally:
        done.set()
        sampler.join()
    peak = max(*samples, _resident())
    results.append(Used(took * 1000, (_cpu_seconds() - cpu) * 1000, peak / 1e6))


def _resident() -> int:
    sizes = set()  # a child that is only just starting reports its parent's memory as its own
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            sizes.add(process.memory_info().rss)
    return int(sum(sizes))


def _cpu_seconds() -> float:
    """That of a process which has ended is in its parent's account."""
    ours = psutil.Process().cpu_times()
    total = ours.children_user + ours.children_system
    for process in psutil.Process().children():
        times = process.cpu_times()
        total += times.user + times.system + times.children_user + times.children_system
    return float(total)
