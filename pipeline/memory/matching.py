"""Which of many passages bear on some notes, by their words and by their meaning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pipeline.checks.local.models import LocalModels
from pipeline.text.passages import Passage
from pipeline.text.search import Index
from pipeline.text.wordlists import content_words, is_a, words_of

if TYPE_CHECKING:
    from pipeline.checks.local.networks import Vectors

MOST_BY_MEANING = 300  # passages; more would take too long to embed
_MOST_LINES, _SHORTLIST, _BEST_OF_A_LINE = 12, 20, 3
_ALIKE, _UNLIKE = 0.24, 0.1  # cosines: enough alone, and too little even with words in common


class Finder:
    """Each line of the notes is a query of its own, as a long note would drown a short one."""

    def __init__(self, passages: Sequence[Passage], models: LocalModels) -> None:
        self._passages, self._models = passages, models
        self._index = Index(passages)
        self._words: dict[int, tuple[set[str], set[str]]] = {}
        self._vectors: dict[Passage, Vectors] = {}

    def over(self, passages: Sequence[Passage]) -> "Finder":
        """One for these passages, which does not embed again those that this one has."""
        finder = Finder(passages, self._models)
        finder._vectors = {each: self._vectors[each] for each in self._vectors.keys() & passages}
        return finder

    def find(self, lines: Sequence[str], most: int) -> list[int]:
        """Places among the passages. Every line's best comes before any line's second."""
        found = [self._for_line(line)[:_BEST_OF_A_LINE] for line in lines[:_MOST_LINES]]
        ranked = sorted(
            (rank, -score, at) for each in found for rank, (score, at) in enumerate(each)
        )
        return list(dict.fromkeys(at for _, _, at in ranked))[:most]

    def _for_line(self, line: str) -> list[tuple[float, int]]:
        words, likeness = content_words(line), self._likeness(line)
        scores = {at: alike for at, alike in enumerate(likeness) if alike >= _ALIKE}
        query = " ".join(word for word in words_of(line) if not is_a("function_word", word))
        for rank, at in enumerate(self._index.ranked(query)[:_SHORTLIST]):
            shared = sum(len(words & each) for each in self._words_of(at))
            if shared >= 2 and not (likeness and likeness[at] < _UNLIKE):
                scores[at] = scores.get(at, 0) + min(shared, 5) / 20 + 0.1 / (rank + 1)
        return sorted(((score, at) for at, score in scores.items()), reverse=True)

    def _words_of(self, at: int) -> tuple[set[str], set[str]]:
        """Those of its title are in both, so that one of them is enough."""
        if at not in self._words:
            text, file = self._passages[at]
            title = content_words(f"{file} {text[:60].splitlines()[0]}")
            self._words[at] = title, title | content_words(text)
        return self._words[at]

    def _likeness(self, line: str) -> list[float]:
        if not (self._models.ready and 0 < len(self._passages) <= MOST_BY_MEANING):
            return []
        new = [each for each in self._passages if each not in self._vectors]
        wanted, *theirs = self._models.embed([line[:300], *(f"{p.place} {p.text}" for p in new)])
        self._vectors.update(zip(new, theirs, strict=True))
        return [float(self._vectors[each] @ wanted) for each in self._passages]
