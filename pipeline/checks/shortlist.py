"""A quick first cut of a long text: the few clauses worth a close comparison."""

from collections import Counter, defaultdict
from collections.abc import Container
from functools import cached_property

import numpy as np

from pipeline.checks.comparison import Comparison, Vectors
from pipeline.checks.passage import Passage

SHORTLIST = 8
_MOST_PLACES = 50  # a word that stands in more clauses than this tells none of them apart


class Shortlist:
    """Any clause is found by its words, and all but the `skipped` ones by their meaning too."""

    def __init__(
        self, clauses: list[Passage], skipped: Container[Passage], compare: Comparison
    ) -> None:
        self._clauses, self._compare = clauses, compare
        self._open = [c for c in clauses if c not in skipped and (c.tokens or c.values)]

    def near(self, clause: Passage) -> list[Passage]:
        if len(self._clauses) <= 2 * SHORTLIST:
            return self._clauses
        shared = Counter(at for mark in clause.marks for at in self._places[mark][:_MOST_PLACES])
        ranked = sorted(shared, key=lambda at: (-shared[at], at))
        chosen = [self._clauses[at] for at in ranked[:SHORTLIST]]
        if self._compare.models and self._open:
            unlikeness = -(self._vectors @ self._compare.vector(clause))
            nearest = np.argpartition(unlikeness, min(SHORTLIST, len(self._open) - 1))
            chosen += [self._open[at] for at in nearest[:SHORTLIST]]
        return list(dict.fromkeys(chosen)) or self._clauses[:1]

    @cached_property
    def _places(self) -> dict[object, list[int]]:
        places = defaultdict(list)
        for at, clause in enumerate(self._clauses):
            for mark in clause.marks:
                places[mark].append(at)
        return places

    @cached_property
    def _vectors(self) -> Vectors:
        return np.array([self._compare.vector(clause) for clause in self._open])
