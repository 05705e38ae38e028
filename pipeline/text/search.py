"""Finds the passages that match a request, so that a model need not read them all."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pipeline.text.passages import Passage
from pipeline.text.words import stem

# Chinese, Japanese and Thai have no spaces, so each pair of their characters is a term.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|(\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+)")
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # BM25's usual k1 and b


class Index:
    """Ranks by BM25, over a passage's words and those of its place ("page 3")."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        counts = [Counter(_terms(f"{each.place} {each.text}")) for each in passages]
        mean = sum(count.total() for count in counts) / max(1, len(counts)) or 1
        self._weights: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for at, count in enumerate(counts):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / mean)
            for term, times in count.items():
                self._weights[term].append((at, times / (times + damping)))

    def ranked(self, query: str) -> list[int]:
        """The places in `passages` of those that share a term with the query, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(_terms(query)):
            found = self._weights.get(term, [])
            rarity = math.log(1 + (len(self.passages) - len(found) + 0.5) / (len(found) + 0.5))
            for at, weight in found:
                scores[at] += rarity * weight
        return sorted(sorted(scores), key=scores.__getitem__, reverse=True)  # ties stay in order

    def best(
        self, query: str, budget_chars: int, *, fill: bool = False, overhead: int = 0
    ) -> list[Passage]:
        """The best that fit, in their own order. With `fill`, any room left goes to the opening
        passages, so that a short document comes whole. `overhead` is what citing each one costs."""
        chosen: set[int] = set()
        for at in (*self.ranked(query), *(range(len(self.passages)) if fill else ())):
            if (
                at not in chosen
                and (size := len(self.passages[at].text) + overhead) <= budget_chars
            ):
                chosen.add(at)
                budget_chars -= size
        return [self.passages[at] for at in sorted(chosen)]


def _terms(text: str) -> list[str]:
    found = _TERM.findall(text.casefold())
    return [pair or stem(word.replace(",", "")) for pair, word in found]
