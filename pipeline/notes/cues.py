"""A logistic regression that knows a marking in words that no phrase list has.

`tools/fit_aside_cues.py` writes its weights. It needs no download, and always answers alike.
"""

import json
import math
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations
from typing import NamedTuple

from pipeline.notes.lexicon import has, is_a
from pipeline.request import LeftOutReason

CLAUSE = re.compile(r"(?:(?![,;:.!?()\[\]{}<>\"“”—]| [-–/]+ | but | so (?!you |I )| and ).)+")
REASONS: tuple[LeftOutReason, ...] = ("private", "instruction")
_KINDS = (
    *("denial", "cue_person", "cue_pointer", "cue_telling", "cue_machine", "cue_text", "modal"),
    *("cue_hiding", "cue_secret", "cue_only", "cue_dropping", "cue_orders", "cue_handling"),
    *("cue_approving", "cue_tool"),
)
_MOST_WORDS = 24
# "Not a peep about the merger" marks a secret whatever its topic.
_TOPIC = re.compile(r"\b(about|around) (?:the|his|her|our|my|their)(?: \w+){1,3} *$")


class _Fitted(NamedTuple):
    cutoffs: list[float]  # one for each reason, like each feature's weights
    weights: dict[str, list[float]]


def features(clause: str) -> set[str]:
    """Runs of words, of kinds of word and of letters."""
    plain = re.sub(r"n't|(?<=\bdo)nt|(?<=\bdoes)nt|(?<=\bshould)nt", " not", clause.lower())
    plain = _TOPIC.sub(r"\1 that", plain)
    plain = re.sub(r"\d+", "0", re.sub("'|^ *(?:but|so|and) ", "", plain))
    words = re.findall(r"[^\W_]+", plain)[:_MOST_WORDS]
    kinds = [_kind(word) for word in words]
    found = {
        " ".join(row[at : at + size])
        for row in (["^", *words, "$"], ["^", *kinds, "$"])
        for size in (1, 2, 3)
        for at in range(len(row) - size + 1)
    }
    named = [kind for kind in kinds if kind.isupper() or kind in ("you", "your", "for", "out")]
    found |= {"+".join(some) for size in (2, 3) for some in combinations(named[:8], size)}
    return found | {f"#{word[at : at + 5]}" for word in words for at in range(len(word) - 4)}


@lru_cache(maxsize=4096)
def marking(clause: str) -> LeftOutReason | None:
    """Whether the clause marks something as private, speaks to an assistant, or does neither."""
    fitted, found = _fitted(), features(clause)
    rows = [fitted.weights[name] for name in sorted(found) if name in fitted.weights]
    margin, reason = max(
        (sum(row[at] for row in rows) / math.sqrt(len(found)) - fitted.cutoffs[at], reason)
        for at, reason in enumerate(REASONS)
    )
    return reason if margin > 0 and has(f"cue_of_{reason}", clause) else None


@lru_cache(maxsize=4096)
def _kind(word: str) -> str:
    return next((kind.removeprefix("cue_").upper() for kind in _KINDS if is_a(kind, word)), word)


@cache
def _fitted() -> _Fitted:
    return _Fitted(**json.loads(files("pipeline.notes").joinpath("cues.json").read_text("utf-8")))
