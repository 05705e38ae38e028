"""Which kind of value a word asks for, and whether a text has one."""

from collections.abc import Sequence

from pipeline.author import Author
from pipeline.notes.edits import single_values
from pipeline.notes.lexicon import has, pattern

# For the nouns listed as names_KIND: the word that a question uses, and the kinds that will do.
KINDS = {
    "email": ("email address", ("email",)),
    "id": ("number or code", ("id", "count", "phone", "version", "link")),
    "link": ("link", ("link",)),
    "phone": ("number", ("phone", "count", "id")),
    "money": ("amount", ("money", "percent", "count", "duration")),
    "date": ("date", ("date", "period", "duration")),
    "time": ("day and time", ("time", "date")),
    "place": ("place or address", ("place",)),
    "count": ("number", ("count", "duration", "percent")),
    "name": ("name", ("name",)),
}
NAMES_A_FACT = "|".join(f"{{names_{kind}}}" for kind in KINDS)


def kind_named(words: str) -> str:
    """The kind that the last such noun in the words stands for, or ""."""
    found = [
        (match.end(), len(match[0]), -order, kind)
        for order, kind in enumerate(KINDS)
        for match in pattern(f"{{names_{kind}}}").finditer(words)
    ]
    return max(found)[3] if found else ""


def verb_for(topic: str) -> str:
    return "are" if pattern("[^su]s$| and ").search(topic) else "is"


def supplies(text: str, kinds: Sequence[str], author: Author) -> bool:
    if "place" in kinds and has("place", text):
        return True
    if "name" in kinds and any(word.istitle() for word in text.split()):
        return True
    return any(value.kind in kinds for value in single_values(text, author))
