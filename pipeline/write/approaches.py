"""How the variants of a draft differ, and what a button asks of a rewrite."""

from typing import Any

from pipeline.frozen import Frozen
from pipeline.prompts import load_prompt
from pipeline.text.words import load_words


class Approach(Frozen):
    prompts: tuple[str, ...]
    asks: str = ""


_ASKED = load_words(__package__, "approaches.toml")
APPROACHES = [Approach(**each) for each in _ASKED["approaches"]]
INSTRUCTIONS: dict[str, str] = _ASKED["instructions"]


def variant_of(system: str, given: dict[str, Any]) -> int:
    """Which variant a call asks for. Any other call counts as the first."""
    asked = (
        at
        for at, each in enumerate(APPROACHES)
        if system.startswith(load_prompt(*each.prompts).text)
        and given.get("approach", "") == each.asks
    )
    return next(asked, 0)
