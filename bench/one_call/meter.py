"""The pace of the loopback model, and what its calls would cost."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pipeline.recording import FIRST_TOKEN_SECONDS, TOKEN_CHARACTERS, TOKENS_A_SECOND

OUTPUT_PRICE, CACHED_PRICE = 5, 0.1
CACHE_SECONDS = 300
# Anthropic caches no shorter prefix, in tokens. These are its figures for Sonnet 4.6 and Haiku 4.5.
LEAST_CACHED = {"sonnet": 1024, "haiku": 4096}


def tokens(text: str) -> float:
    return len(text) / TOKEN_CHARACTERS


def seconds_for(reply: str) -> float:
    return FIRST_TOKEN_SECONDS + tokens(reply) / TOKENS_A_SECOND


@dataclass
class Meter:
    _ended: dict[int, float] = field(default_factory=dict)
    _cached: dict[tuple[str, str], list[float]] = field(default_factory=dict)

    def watch(self, call: Any) -> None:
        """From the fake's own task for that call, which ends when the caller hangs up."""
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task is not None
        task.add_done_callback(lambda _: self._ended.update({id(call): loop.time()}))
        self._cached.setdefault(_prefix(call), []).append(call.started + FIRST_TOKEN_SECONDS)

    def costs(self, calls: list[Any]) -> Counter[str]:
        """In hundredths of a token of input, by kind of call and direction."""
        costs = Counter[str]()
        for call in calls:
            role = call.role if call.finished else f"{call.role}, dropped"
            costs[f"{role}: in"] += round(100 * self._input(call))
            costs[f"{role}: out"] += round(100 * OUTPUT_PRICE * self._output(call))
        return costs

    def _input(self, call: Any) -> float:
        model, prefix = _prefix(call)
        least = next(size for family, size in LEAST_CACHED.items() if family in model)
        is_warm = any(0 < call.started - at < CACHE_SECONDS for at in self._cached[model, prefix])
        price = CACHED_PRICE if is_warm and tokens(prefix) >= least else 1
        return price * tokens(prefix) + tokens(call.user)

    def _output(self, call: Any) -> float:
        if call.finished:
            return tokens(call.reply)
        writing: float = self._ended[id(call)] - call.started - FIRST_TOKEN_SECONDS
        return min(tokens(call.reply), max(0, writing) * TOKENS_A_SECOND)


def _prefix(call: Any) -> tuple[str, str]:
    return call.body["model"], json.dumps(call.schema, separators=(",", ":")) + call.system
