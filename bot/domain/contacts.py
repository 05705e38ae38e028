"""Which known people or addresses a name stands for."""

import re
import unicodedata
from collections.abc import Iterable

from pipeline.request import Contact, Recipient, Request

REMEMBERED = 200


def matching(query: str, contacts: Iterable[Contact]) -> list[Contact]:
    """Whole words only: "Noor" finds both Noors, and "Ann" does not find Anna."""
    wanted = _words(query)
    return _distinct(
        contact
        for contact in contacts
        if query.casefold() == contact.address.casefold()
        or (
            wanted
            and wanted <= _words(contact.name)
            and query.startswith("#") == contact.name.startswith("#")
        )
    )


def choose_contacts(
    query: str, named: Iterable[Contact], earlier: Iterable[Contact], directory: Iterable[Contact]
) -> list[Contact]:
    return matching(query, named) or matching(query, [*directory, *earlier])


def remember(contacts: Iterable[Contact], recipients: Iterable[Recipient]) -> tuple[Contact, ...]:
    fresh = [
        Contact(name=recipient.name, address=recipient.address, chat=recipient.chat)
        for recipient in recipients
        if recipient.name and recipient.address
    ]
    return tuple(_distinct([*fresh, *contacts])[:REMEMBERED])


def offered_recipients(request: Request, own_address: str) -> list[Recipient]:
    """The addresses from pasted text, or in doubt, that the author has not confirmed yet."""
    known = {"", own_address.casefold(), *(each.address.casefold() for each in request.recipients)}
    return [each for each in request.offered if each.address.casefold() not in known]


def _distinct(contacts: Iterable[Contact]) -> list[Contact]:
    first: dict[str, Contact] = {}
    for contact in contacts:
        first.setdefault(contact.address.casefold() or contact.chat, contact)
    return list(first.values())


def _words(name: str) -> frozenset[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    # A channel's name is one word, or #sales would find #sales-leads.
    return frozenset([bare] if bare.startswith("#") else re.findall(r"\w+", bare))
