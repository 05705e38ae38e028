"""Finds the address behind a name. Two matches are a question, never a guess."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from pipeline.request import Contact, Question, Recipient, Request

FindContacts = Callable[[str], Awaitable[Sequence[Contact]]]
_MOST_CHOICES = 5


async def resolve_recipients(
    request: Request, find_contacts: FindContacts
) -> tuple[Request, list[Question]]:
    settled = request.settled

    async def matches(person: Recipient) -> list[Contact]:
        if person.address or person.chat or _key(person) in settled:
            return []
        found = await find_contacts(person.name)
        distinct = {c.address.lower() or c.chat: c for c in found if c.address or c.chat}
        return list(distinct.values())

    found = await asyncio.gather(*map(matches, request.recipients))
    people, questions = [], []
    for person, contacts in zip(request.recipients, found, strict=True):
        if len(contacts) == 1:
            (contact,) = contacts
            name = (
                person.name if person.name.startswith("#") else _fuller(person.name, contact.name)
            )
            person = person.but(name=name, address=contact.address, chat=contact.chat)
        elif contacts:
            questions.append(_which(person, contacts))
        people.append(person)
    return request.but(recipients=tuple(people)), questions


def _fuller(typed: str, listed: str) -> str:
    """ "Noor" becomes "Noor Berg", but "Dr. Berg" is how the author wants her greeted."""
    return listed if listed.lower().startswith(typed.lower()) else typed


def _key(person: Recipient) -> str:
    return f"recipient:{person.name.lower()}"


def label(contact: Contact) -> str:
    return f"{contact.name} <{contact.address or contact.chat}>".strip()


def _which(person: Recipient, contacts: list[Contact]) -> Question:
    shown = contacts[:_MOST_CHOICES]
    more = " Or give the address." if len(contacts) > len(shown) else ""
    return Question(
        key=_key(person),
        kind="recipient",
        text=f"Which {person.name} do you mean: {' or '.join(map(label, shown))}?{more}",
        quote=person.name,
        choices=tuple(map(label, shown)),
        contacts=tuple(shown),
        private=person.field == "bcc",
    )
