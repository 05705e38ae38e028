"""The word lists of `lexicon.toml`, ready for use."""

import re

from pipeline.text.words import load_words, stem

_LISTS = load_words(__package__, "lexicon.toml")


def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, _LISTS[name].split()))


def _phrases(*names: str) -> re.Pattern[str]:
    either = "|".join(_LISTS[name] for name in names)
    return re.compile(rf"(?:\b|(?=n't|~))(?:{either})(?!\w)")


FILLER = frozenset(_LISTS["filler"].split())
FUNCTION_WORDS = FILLER | frozenset(_LISTS["function_words"].split())
NOT_NAMES = FUNCTION_WORDS | frozenset(_LISTS["not_names"].split())
DIRECTIONS = _stems("directions")
FEELINGS = _stems("feelings")
COURTESY = FEELINGS | _stems("courtesy")
PRIVATE_MARKS = _stems("private_marks")
SHORTHAND: dict[str, str] = _LISTS["shorthand"]
OPPOSITES = [[frozenset(side.split()) for side in pair] for pair in _LISTS["opposites"]]

NEGATION = _phrases("negations")
IMPLIED_NEGATION = _phrases("implied_negations")
NOT_NEGATION = _phrases("not_negations")
HEDGE = _phrases("hedges")
SOFTENER = _phrases("hedges", "softeners")
ABOUT = _phrases("about")
CONDITION = _phrases("conditions")
CONDITION_KEEPER = _phrases("hedges", "softeners", "condition_keepers")
WE_TO_YOU, YOU_TO_US = _phrases("we_to_you"), _phrases("you_to_us")
READERS_TASK, AUTHORS_TASK = _phrases("readers_task"), _phrases("authors_task")
NOT_TO_SAY = _phrases("not_to_say")
TO_COME, DONE = _phrases("to_come"), _phrases("done")
DEADLINE = _phrases("deadlines")
TOTAL, LENGTH = _phrases("totals"), _phrases("lengths")
A_DAY_APART = _phrases("a_day_apart")
VERB = _phrases("verbs")
PROMISE = _phrases("promises", "gifts")
GIFT, PAID_FOR = _phrases("gifts"), _phrases("gifts", "paid_for")
ADDRESS = _phrases("addresses")
ASKING = _phrases("asking")
REFERENCE = _phrases("references")
