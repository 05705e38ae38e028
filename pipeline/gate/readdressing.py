"""The recipients that a reply adds, moves or removes."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from pipeline.models.bounds import letters
from pipeline.notes.amend import amend, is_same
from pipeline.notes.recipients import FIELDS, own_words, readdressed, stands_in
from pipeline.request import Readdress, Recipient, Request
from pipeline.text.quotes import contains, swap
from pipeline.text.wordlists import terms_of


class Addressee(BaseModel):
    field: Literal["to", "cc", "bcc", "remove"]
    name: str = letters(80)
    address: str = letters(100)


def with_addressees(request: Request, people: Sequence[Addressee], text: str) -> Request:
    known = [*request.recipients, *request.offered]
    asked = [(p.field, Recipient(name=p.name, address=p.address)) for p in people]
    gone = [k for k in known if any(f == "remove" and _is_meant(k, p) for f, p in asked)]
    added = [person.but(field=FIELDS[field]) for field, person in asked if field != "remove"]
    # Someone who is a recipient already may be moved, and half of an address may be corrected.
    vouched = [person.label for person in request.recipients]
    vouched += [person.label for person in added if any(_corrects(person, g, text) for g in gone)]
    said = "\n".join([own_words(request), *vouched])
    # An address that earlier notes only mention is offered, unless this reply names its owner.
    for person in added:
        if not stands_in("\n".join([text, *vouched]), person.address):
            said = said if _is_named(person, request, text) else swap(said, person.address, "")
    request = amend(request, Readdress(remove=tuple(gone), later=True))
    return readdressed(request, added, said, later=True)


def _is_named(person: Recipient, request: Request, text: str) -> bool:
    beside = " ".join(note.text for note in request.typed if stands_in(note.text, person.address))
    names = terms_of(person.name) & terms_of(beside) | terms_of(person.address.partition("@")[0])
    return not names.isdisjoint(terms_of(text))


def _is_meant(known: Recipient, person: Recipient) -> bool:
    return is_same(known, person) or (not person.address and contains(known.name, person.name))


def _corrects(new: Recipient, old: Recipient, text: str) -> bool:
    halves = zip(new.address.lower().split("@"), old.address.lower().split("@"), strict=False)
    changed = [half for half, was in halves if half != was]
    return "@" in old.address and len(changed) == 1 and stands_in(text, changed[0])
