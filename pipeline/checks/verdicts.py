"""Signals into verdicts, by the weights that `tools/fit_fact_checks.py` wrote to `fitted.json`."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from math import log
from typing import Any, Literal, NamedTuple

import numpy as np

from pipeline.checks.comparison import SUREST, Comparison, Vectors
from pipeline.checks.passage import Passage

Fault = Literal["unsupported", "reversed", "missing_note"]

_USUAL_CLAUSES = 10


class Suspicion(NamedTuple):
    fault: Fault
    clause: Passage  # of the draft; of a note for `missing_note`
    against: list[Passage]
    signals: Mapping[str, float]
    costly: Mapping[str, Callable[[], float]]  # log odds from the entailment model, on demand


@cache
def fitted() -> Any:
    return json.loads(files(__package__).joinpath("fitted.json").read_text("utf-8"))


def upheld(suspicion: Suspicion, *, with_models: bool, among: int) -> bool:
    """Whether the weighted signals pass zero. The model is asked only while it could tip them."""
    if suspicion.fault == "reversed" and not with_models:
        return True  # only the plainest are raised then
    weights = fitted()["models" if with_models else "words"][suspicion.fault]
    total: float = weights["bias"]
    # Among many clauses, each has to be surer, or every long draft would be blocked.
    total -= log(max(1, among / _USUAL_CLAUSES))
    total += sum(weights.get(name, 0) * signal for name, signal in suspicion.signals.items())
    waiting = [name for name in suspicion.costly if name in weights]
    while waiting and abs(total) < SUREST * sum(abs(weights[name]) for name in waiting):
        name = waiting.pop(0)
        total += weights[name] * suspicion.costly[name]()
    return total > 0


def odds_of(
    sort: Literal["courtesy", "instruction"], clause: Passage, compare: Comparison
) -> float:
    """The log odds that a clause is only politeness, or that a note only says how to write."""
    if not compare.models:
        return 0.0
    weights = _probe(sort)
    return float(np.clip(compare.vector(clause) @ weights[:-1] + weights[-1], -4, 4))


@cache
def _probe(sort: str) -> Vectors:
    return np.array(fitted()[sort], np.float32)
