"""The greeting and the closing line, where the author typed none."""

import re

from pipeline.author import Author
from pipeline.notes.columns import name_column
from pipeline.notes.people import is_group
from pipeline.request import Recipient, Request
from pipeline.style.languages import ENGLISH, Language
from pipeline.style.manners import resolve_options, tones_in
from pipeline.style.samples import greetings_of
from pipeline.table import field
from pipeline.text.wordlists import has, is_a

# What a note answers, where the author replied "change the sign-off to …".
GREETING, SIGN_OFF = "the greeting", "the sign-off"
_MOST_NAMES = 3


def is_formal(request: Request, author: Author) -> bool:
    return any(tone.formal for tone in tones_in(resolve_options(request.options, author).tone))


def asked_for(request: Request, part: str) -> str:
    return next((note.text for note in reversed(request.notes) if note.question == part), "")


def greeting_for(request: Request, author: Author, language: Language | None) -> str:
    people = [person for person in request.recipients if person.field == "to"]
    if request.quoted:
        people = people or [person for person in request.offered if person.field == "to"][:1]
    formal = is_formal(request, author)
    names = [name for person in people if (name := _called(person, formal))]
    names = names if len(names) == len(people) <= _MOST_NAMES else []
    if request.merge and (column := name_column(request)) is not None:
        names = [field(request.merge.table.headers[column])]
    if not names and request.format != "email":
        return ""
    if language is not ENGLISH:
        word = next(iter(language.greetings), "") if language else ""
        return f"{word} {', '.join(names)},".replace(" ,", ",") if word else ""
    if not names:
        crowd = len(people) > 1 or any(has("crowd", person.name) for person in people)
        return "Hi all," if crowd and not formal else "Hello,"
    titled = any(is_a("title", name.split()[0].rstrip(".")) for name in names)
    in_full = not request.merge and any(" " in name for name in names)
    own = author.voice.greeting or next(iter(greetings_of(author)), "")
    word = own or ("Dear" if formal or titled else "Hello" if in_full else "Hi")
    return f"{word} {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))},"


def _called(person: Recipient, formal: bool) -> str:
    """How to greet someone. An address does not say what its owner is called."""
    words = person.name.split()
    if not words or is_group(person.name) or (len(words) > 1 and is_a("group", words[-1])):
        return ""
    words = [word[0].upper() + word[1:] for word in words] if person.name.islower() else words
    if is_a("title", words[0].rstrip(".")):
        return " ".join(words)
    mailbox, _, domain = person.address.lower().partition("@")
    first = re.sub(r"\W", "", words[0].lower())
    is_company = has("company_word", person.name) or (len(words) > 1 and is_a("mailbox", mailbox))
    if person.address and (is_company or (domain.startswith(first) and first not in mailbox)):
        return ""
    # Without a contact behind it, "Ardent Studio" looks just like "Ana Silva".
    return words[0] if (person.address or person.chat) and not formal else " ".join(words)
