"""Who may use the bot, send and approve. Asked at approval, and again at the moment of sending."""

from collections.abc import Iterable

from adapters.events import Person
from adapters.outgoing import Outgoing
from bot.domain.situation import Policy
from pipeline.request import Recipient

STANDING_REFUSALS = {
    "guest": "Guests cannot send through draftgate.",
    "outsider": "People from other organisations cannot send through draftgate.",
    "deactivated": "This account has been deactivated.",
    "unknown": "Your account could not be confirmed with the directory.",
}


def in_pilot(person: Person, policy: Policy) -> bool:
    known_as = {person.address.casefold(), person.id.casefold().rpartition(":")[2]} - {""}
    return not policy.pilot or any(entry.casefold() in known_as for entry in policy.pilot)


def may_approve(person: Person, policy: Policy) -> bool:
    eligible = {address.casefold() for address in policy.approval.approvers}
    return person.standing == "member" and (not eligible or person.address.casefold() in eligible)


def by_chat(outgoing: Outgoing) -> bool:
    return outgoing.format in ("slack", "teams")


def outside(recipients: Iterable[Recipient], author: Person, policy: Policy) -> list[Recipient]:
    own = [*policy.own_domains, domain_of(author.address)]
    return [each for each in recipients if each.address and not _within(each.address, own)]


def sending_refusal(outgoing: Outgoing, policy: Policy) -> str:
    """Why this may not go out now, or nothing."""
    author = outgoing.author
    if policy.paused:
        return "An admin has paused all sending."
    if author.standing != "member":
        return STANDING_REFUSALS[author.standing]
    if not in_pilot(author, policy):
        return "You are not on the list of people who may use draftgate."
    if by_chat(outgoing):
        return "Attachments can only go by email." if outgoing.attachments else ""
    return _address_refusal(outgoing, policy)


def domain_of(address: str) -> str:
    return address.rpartition("@")[2].casefold()


def _address_refusal(outgoing: Outgoing, policy: Policy) -> str:
    author = outgoing.author.address
    senders = {sender.address.casefold() for sender in policy.senders if sender.allows(author)}
    if outgoing.sender and outgoing.sender.casefold() not in {*senders, author.casefold()}:
        return f"You may not send from {outgoing.sender}. An admin can add it as a shared sender."
    closed = {entry.address.casefold() for entry in policy.lists if not entry.allows(author)}
    for recipient in outgoing.recipients:
        if recipient.address.casefold() in closed:
            return f"You may not write to the list {recipient.address}."
        if policy.allowed_domains and not _within(recipient.address, policy.allowed_domains):
            return f"{recipient.address} is not in a domain that your admin allows."
    return ""


def _within(address: str, domains: Iterable[str]) -> bool:
    dotted = f".{domain_of(address)}"
    return any(
        dotted.endswith(f".{domain.casefold().lstrip('@.')}") for domain in domains if domain
    )
