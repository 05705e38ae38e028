"""The reader of a rambling request, who may be named anywhere in it."""

from pipeline.notes.lexicon import is_a, pattern
from pipeline.notes.people import read_people
from pipeline.request import Recipient

_BY_PRONOUN = r"\b(?:you (?:write to|e-?mail|message|ask|tell)|[,.] (?:tell|ask)) (?:him|her)\b"
_NAME = r"\b(?:is|with|w/|to|by|from|called|named) (?!{calendar_word})((?-i:[A-Z][a-z]+))\b(?!')"


def addressed_within(text: str) -> Recipient | None:
    """Only by name: an address deep in a paragraph is just a mention."""
    for cue in pattern(r"\b{addressing} ").finditer(text):
        if found := read_people(text, cue.end()):
            person = found.people[0]
            named = person.name[:1].isupper() and not is_a("function_word", person.name)
            if named and person.name in text and not person.address:
                return person
    pronoun = pattern(_BY_PRONOUN).search(text)
    names = set(pattern(_NAME).findall(text[: pronoun.start()])) if pronoun else set()
    return Recipient(name=names.pop()) if len(names) == 1 else None
