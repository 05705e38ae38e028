"""Recipients come from the author. Whoever points at an address, code checks where it stands."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import get_args

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_RECIPIENTS
from pipeline.note import Use
from pipeline.notes.addresses import checked_address
from pipeline.notes.amend import amend, is_same, marks
from pipeline.request import (
    Configure,
    Mark,
    Options,
    Readdress,
    Recipient,
    RecipientField,
    Request,
)
from pipeline.text.quotes import as_typed, contains, find_all

FIELDS: dict[str, RecipientField] = {field: field for field in get_args(RecipientField)}
CHANNEL = re.compile(r"(?<![\w/&])#[^\W\d][\w-]*")
NUMBER = re.compile(r"[+(]?\d[\d ().-]{5,18}\d")


def own_words(request: Request, *without: Use) -> str:
    """What the author typed. Nothing below a paste counts, as it could be part of the paste."""
    first = (note for note in request.typed if note.origin in ("notes", "quoted"))
    above = takewhile(lambda note: note.origin == "notes", first)
    later = (note for note in request.typed if note.origin in ("answer", "reply"))
    return "\n".join(
        part.text
        for note in (*above, *later)
        for part in note.pieces
        if part.use not in ("pasted", "instruction", *without)
    )


def stands_in(text: str, address: str) -> bool:
    """Whole: ana@example.com does not stand in diana@example.com or ana@example.com.au."""
    for found in find_all(text, address):
        before, after = text[max(0, found.start() - 2) : found.start()], text[found.end() :][:2]
        joined_before = before[-1:] in (".", "-", "+", "_", "'", "’") and before[:-1].isalnum()
        if not (joined_before or (after[:1] in (".", "-") and after[1:].isalnum())):
            return True
    return False


def readdressed(
    request: Request, people: Iterable[Recipient], said: str, *, later: bool = False
) -> Request:
    """Adds those who stand in what the author `said`. Any other address is only offered."""
    add, offer = [], []
    for person in map(_as_place, people):
        is_cut_short = CHANNEL.fullmatch(person.name) and not stands_in(said, person.name)
        name = "" if "@" in person.name or is_cut_short else as_typed(said, person.name)
        try:
            address = checked_address(person.address) if person.address else ""
        except UserError:
            if contains(said, person.address):
                raise
            address = ""
        if address and not stands_in(said, address):
            if _is_known(request, address, said):
                named = next((o.name for o in request.offered if is_same(o, person)), name)
                offer.append(person.but(name=named, address=address))
                continue
            address = ""
        if address or (name and not any(_is_called(each, name) for each in request.offered)):
            add.append(Recipient(name=name, address=address, field=person.field))
    # "Email Ana" may mean another Ana than the one in `bcc: ana@…`, so a name moves no copy.
    copies = [p for p in (*request.recipients, *add) if p.address and p.field != "to" and not later]
    add = [p for p in add if p.address or not any(_is_namesake(p, copy) for copy in copies)]
    request = amend(request, Readdress(add=tuple(add), offer=tuple(offer), later=later))
    return amend(request, *_address_marks(request, add), *_bcc_name_marks(request, add))


def with_defaults(request: Request, author: Author) -> Request:
    """A channel means a chat message, and an email gets the standing Bcc."""
    to_channel = any(person.name.startswith("#") for person in request.recipients)
    if to_channel and request.format == "email" and not request.formats:
        request = amend(request, Configure(options=Options(format="slack")))
    changes = [each for each in request.amendments if isinstance(each, Readdress) and each.later]
    chosen = [person for person in request.recipients if not person.standing]
    settled = [*chosen, *(person for change in changes for person in change.remove)]
    standing = tuple(
        copy
        for address in author.standing_bcc * (request.format == "email")
        for copy in [Recipient(address=address, field="bcc", standing=True)]
        if not any(is_same(copy, person) for person in settled)
    )
    was = tuple(person for person in request.recipients if person.standing)
    if was != standing:
        request = amend(request, Readdress(remove=was, add=standing))
    if len(request.recipients) > MAX_RECIPIENTS:
        raise UserError(f"That is more than the limit of {MAX_RECIPIENTS} recipients.")
    return request


def _as_place(person: Recipient) -> Recipient:
    """A model may give a channel or a phone number as the address. Those are kept as names."""
    is_place = CHANNEL.fullmatch(person.address) or NUMBER.fullmatch(person.address)
    return person.but(name=person.address, address="") if is_place else person


def _is_namesake(person: Recipient, other: Recipient) -> bool:
    return person.field != other.field and is_same(person, other)


def _is_called(person: Recipient, name: str) -> bool:
    return contains(person.name, name) or contains(name, person.name)


def _is_known(request: Request, address: str, said: str) -> bool:
    """Found in pasted text, or nearly as typed. One that a model made up is not even offered."""
    everything = "\n".join([said, *(note.text for note in request.typed)]).lower()
    offered = any(address.lower() == person.address.lower() for person in request.offered)
    return offered or _letters(address) in _letters(everything)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _address_marks(request: Request, people: Iterable[Recipient]) -> list[Mark]:
    """The message need not repeat its own address, and its writer is not shown a Bcc."""
    return [
        mark
        for person in people
        for note in request.typed
        if person.address and note.words("fact", "context") and not note.words("pasted")
        for mark in marks(note, person.address, "command" if person.field == "bcc" else "context")
    ]


def _bcc_name_marks(request: Request, people: Iterable[Recipient]) -> list[Mark]:
    """Nor its name, where that only says whom to copy."""
    return [
        mark
        for person in people
        for note in request.typed
        if person.field == "bcc" and contains(note.words("context"), person.name)
        if contains(note.text, person.address or "bcc")
        if not contains(note.words("fact", "pasted"), person.name)
        for mark in marks(note, person.name, "command")
    ]
