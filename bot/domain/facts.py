"""A person's saved facts: adding one, and finding the one that some words mean."""

import re
from collections.abc import Sequence
from hashlib import sha256

from pipeline.author import Fact
from pipeline.errors import UserError
from pipeline.text.wordlists import is_a, words_of

MOST_FACTS, LONGEST_FACT = 50, 500
_TOPIC = re.compile(r"((?:my|our|the) .{1,60}?)(?: is | are |: | = )", re.IGNORECASE)


def with_fact(facts: Sequence[Fact], new: Fact, old: Fact | None) -> tuple[Fact, ...]:
    if len(new.text) > LONGEST_FACT:
        raise UserError(f"Not saved: a fact takes at most {LONGEST_FACT} characters. Split it up.")
    if old:
        return tuple(new if each == old else each for each in facts)
    if len(facts) >= MOST_FACTS:
        raise UserError(f"Not saved: I keep at most {MOST_FACTS} facts. Forget one first.")
    return (*facts, new)


def replaced_by(facts: Sequence[Fact], text: str) -> Fact | None:
    """A second "my booking link is …" takes the place of the one before."""
    topic = _topic(text).casefold()
    same = (f for f in facts if f.text == text or (topic and _topic(f.text).casefold() == topic))
    return next(same, None)


def meant(facts: Sequence[Fact], words: str) -> list[Fact]:
    """By "fact 2", by its topic, or else by having all the words."""
    if number := re.fullmatch(r"fact #?(\d{1,4})", words, re.IGNORECASE):
        return [fact for at, fact in enumerate(facts, 1) if at == int(number[1])]
    wanted = _bare(words)
    return about(facts, words) or [f for f in facts if wanted and wanted <= _bare(f.text)]


def about(facts: Sequence[Fact], topic: str) -> list[Fact]:
    return [fact for fact in facts if _bare(topic) and _bare(_topic(fact.text)) == _bare(topic)]


def changed(fact: Fact, value: str) -> str:
    """The fact's new text. Without a topic to keep, the value is all of it."""
    opening = _TOPIC.match(fact.text)
    return opening[0] + value if opening and not _TOPIC.match(value) else value


def token_of(fact: Fact) -> str:
    """For a button, since a fact's number changes when another is forgotten."""
    return sha256(fact.text.encode(errors="replace")).hexdigest()[:16]


def _topic(text: str) -> str:
    found = _TOPIC.match(text)
    return found[1] if found else ""


def _bare(text: str) -> set[str]:
    return {word for word in words_of(text) if not is_a("function_word", word)}
