"""What the head of someone's mail says, and whom a reply to it could go to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_RECIPIENTS
from pipeline.notes.addresses import ADDRESS, given_name_first, people_in, recipient_of
from pipeline.request import Contact, Recipient, RecipientField


class Head(NamedTuple):
    sender: Contact = Contact()
    to: Sequence[Contact] = ()
    cc: Sequence[Contact] = ()
    subject: str = ""
    reply_to: Sequence[Contact] = ()


def sender_in(value: str) -> Contact:
    if ADDRESS.search(value):
        return next(person for person in people_in(value) if person.address)
    return Contact(name=given_name_first(value[:80]))


def is_author(person: Contact, author: Author) -> bool:
    if author.address and person.address.lower() == author.address.lower():
        return True
    theirs, ours = person.name.lower().split(), author.name.lower().split()
    if not ours or (author.address and person.address and len(ours) == 1):
        return False
    if not theirs:
        return not author.address and person.address.lower().partition("@")[0] == ours[0]
    return theirs[: len(ours)] == ours or (not person.address and theirs == ours[:1])


def offered_by(heads: Sequence[Head], author: Author) -> tuple[Recipient, ...]:
    """The first head is that of the mail being answered, and the rest are of mails inside it."""
    first, *inner = heads
    senders = first.reply_to or [first.sender]
    own = is_author(first.sender, author) and not all(is_author(one, author) for one in first.to)
    copied = [one for head in heads for one in (head.sender, *head.to, *head.cc)]
    if not own and is_author(first.sender, author) and inner:
        senders = [inner[0].sender]
    found: dict[str, Recipient] = {}
    for one in (*_valid(first.to if own else senders, "to"), *_valid(copied, "cc")):
        if not is_author(one, author) and (one.address or one.field == "to"):
            found.setdefault(one.address.lower() or one.name, one)
    return tuple(found.values())[:MAX_RECIPIENTS]


def _valid(people: Iterable[Contact], field: RecipientField) -> list[Recipient]:
    valid = []
    for person in list(dict.fromkeys(people))[: 2 * MAX_RECIPIENTS]:
        try:
            valid += [recipient_of(person, field)] if person.label else []
        except UserError:
            continue  # Someone else's bad header is no reason to refuse the author's notes.
    return valid
