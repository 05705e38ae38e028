"""What the author can ask for exactly, by a button or a fixed form. None of it needs a model."""

import re

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.note import LeftOut
from pipeline.notes.addresses import checked_address
from pipeline.notes.amend import amend, marks, replacements
from pipeline.notes.forms import command_in
from pipeline.notes.split import PRIVATE_LABEL
from pipeline.request import Mark, Readdress, Replace, Request
from pipeline.text.quotes import contains
from pipeline.values import find_values

_CHANGE = re.compile(r"(?:change|replace) (\S[^\n]{0,99}?) (?:to|with) (\S[^\n]{0,99}?)\.?", re.I)


def exact_reply(request: Request, text: str, author: Author) -> Request | None:
    """None for all but `cc a@b`, `subject: …`, and a change of one value or address to another."""
    if "\n" in text:
        return None
    if command := command_in(text, later=True):
        return amend(request, command)
    found = _CHANGE.fullmatch(text)
    if not found:
        return None
    old, new = found.groups()
    if person := next((p for p in request.recipients if p.address.lower() == old.lower()), None):
        if "@" not in new or " " in new:
            return None
        moved = person.but(address=checked_address(new), chat="", standing=False)
        request = amend(request, Readdress(remove=(person,), add=(moved,), later=True))
        stated = (note for note in request.typed if contains(note.words("fact"), old))
        return amend(request, *(each for note in stated for each in replacements(note, old, new)))
    places = _everywhere(request, old, new)
    if len(places) == 1 and _kind(old, author) and _kind(old, author) == _kind(new, author):
        return amend(request, *places)
    return None


def leave_out(request: Request, note_id: int) -> Request:
    note = request.note(note_id)
    if note is None or not note.kept():
        raise UserError("That note is no longer in the message.")
    return amend(request, *marks(note, "", "removed", later=True))


def put_back(request: Request, left: LeftOut) -> Request:
    note, start, words = left.note.id, left.start, left.note.text
    use = "pasted" if left.note.origin == "quoted" and left.reason == "instruction" else "fact"
    request = amend(request, Mark(note=note, start=start, words=words, use=use, later=True))
    if label := PRIVATE_LABEL.match(words):
        return amend(
            request, Mark(note=note, start=start, words=label[0], use="command", later=True)
        )
    return request


def _everywhere(request: Request, old: str, new: str) -> list[Replace]:
    own = (note for note in request.typed if not note.words("pasted"))
    return [place for note in own for place in replacements(note, old, new)]


def _kind(text: str, author: Author) -> str:
    """The kind of value that the whole text is, if it is one."""
    return next((value.kind for value in find_values(text, author) if value.text == text), "")
