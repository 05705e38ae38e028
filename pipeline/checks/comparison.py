"""How alike two passages are, and whether one follows from the other. Nothing is asked twice."""

import re
from bisect import bisect_left
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from pipeline.checks import lexicon
from pipeline.checks.local.models import LocalModels
from pipeline.checks.passage import TOKEN, Passage, Vocabulary

Vectors = NDArray[np.float32]

SUREST = 5.0  # log odds; the model is no more to be trusted beyond this

_SECOND_PERSON = {"he": "you", "she": "you", "him": "you", "his": "your", "her": "your"}
_SECOND_PERSON |= {"they": "you", "them": "you", "their": "your"}


class Comparison:
    """Without models, likeness is shared words and every entailment is undecided."""

    def __init__(self, models: LocalModels | None) -> None:
        self.models = models
        self._encoded: dict[Passage, tuple[Vectors, Vectors]] = {}
        self._encode_text = cache(models.encode) if models else None
        self._judged: dict[tuple[str, str], tuple[float, float]] = {}

    def vector(self, passage: Passage) -> Vectors:
        return self._encode(passage)[0]

    def word_vectors(self, passage: Passage) -> Vectors:
        return self._encode(passage)[1]

    def similarity(self, a: Passage, b: Passage) -> float:
        return float(self.vector(a) @ self.vector(b))

    def closeness(self, a: Passage, b: Passage) -> float:
        """For finding a passage's counterpart: meaning, words and values together."""
        size = min(len(each.stems) + len(each.firm_values) for each in (a, b))
        overlap = len(a.shared_with(b)) / (size + 1)
        return overlap + (self.similarity(a, b) if self.models else overlap)

    def echoes(self, passage: Passage, others: list[Passage]) -> list[float]:
        """For each of a passage's words, from 0 to 1, how nearly the others have it."""
        vocabulary = Vocabulary(others)
        same = [float(word in vocabulary) for word in passage.words]
        if not self.models or all(same) or not any(other.words for other in others):
            return same
        theirs = np.concatenate([self._encode(other)[1] for other in others])
        nearest = (self._encode(passage)[1] @ theirs.T).max(1).clip(0, 1)
        return [max(pair) for pair in zip(same, nearest.tolist(), strict=True)]

    def follows(self, note: list[Passage], written: Passage) -> tuple[float, float]:
        """The log odds that the notes entail what was written, and that they contradict it."""
        return self._judge(" ".join(restate(each, written) for each in note), written.text)

    def conveys(self, written: list[Passage], note: Passage) -> tuple[float, float]:
        """The same, the other way round."""
        return self._judge(" ".join(each.text for each in written), restate(note, written[0]))

    def _judge(self, premise: str, claim: str) -> tuple[float, float]:
        if not self.models:
            return 0.0, 0.0
        if (premise, claim) not in self._judged:
            [chances] = self.models.entail([(premise, claim)])
            self._judged[premise, claim] = _odds(chances.entailment), _odds(chances.contradiction)
        return self._judged[premise, claim]

    def _encode(self, passage: Passage) -> tuple[Vectors, Vectors]:
        if passage not in self._encoded:
            assert self._encode_text
            worded = passage.tokens or passage.values  # a run of quotes or stars means nothing
            whole, tokens, starts = self._encode_text(passage.text if worded else "")
            words = np.zeros((len(passage.words), len(whole)), np.float32)
            for row, word in zip(words, passage.words, strict=True):
                row += tokens[bisect_left(starts, word.start) : bisect_left(starts, word.end)].sum(
                    0
                )
            words /= np.linalg.norm(words, axis=1, keepdims=True) + 1e-9
            self._encoded[passage] = whole, words
        return self._encoded[passage]


def restate(note: Passage, written: Passage) -> str:
    """A note as a sentence in the draft's own spellings, so that the model weighs meaning alone."""
    text = note.text
    for value in reversed(note.firm_values):
        if twin := written.index.twin(value):
            text = text[: value.start] + twin.text + text[value.end :]
    used = {word.plain for word in written.tokens}
    words = dict(lexicon.SHORTHAND)
    if used & {"you", "your", "please"}:  # notes speak of the reader, and drafts to them
        words |= {third: you for third, you in _SECOND_PERSON.items() if third not in used}
    text = TOKEN.sub(lambda token: words.get(token[0], token[0]), text)
    return text[:1].upper() + text[1:] + ("" if re.search(r"[.!?]$", text) else ".")


def _odds(chance: float) -> float:
    return max(-SUREST, min(SUREST, log((chance + 1e-9) / (1 - chance + 1e-9))))
