"""A person's earlier messages, read from their conversations, so they last as long as those."""

from contextlib import suppress

import sqlalchemy as sa

from bot.cards.standing import full_status
from bot.domain.people import zone_of
from bot.domain.state import Conversation, Phase, Profile, Summary
from bot.store import conversations
from bot.store.set_aside import UnreadableRowError
from pipeline.memory.mail import matching_mail
from pipeline.request import EarlierMail, Recipient

APPROVED: tuple[Phase, ...] = ("waiting", "sending", "undelivered", "finished")
UNAPPROVED: tuple[Phase, ...] = ("asking", "review", "second_approval", "stalled", "discarded")


def for_notes(
    connection: sa.Connection, owner: str, words: str, follows: str
) -> tuple[EarlierMail, ...]:
    """Those that the notes may mean."""
    if follows:
        return _opened(connection, owner, [follows])
    listed = map(_headers, conversations.addressed(connection, owner, APPROVED))
    return _opened(connection, owner, [each.id for each in matching_mail(words, listed)])


def asked_about(connection: sa.Connection, owner: str, words: str) -> tuple[EarlierMail, ...]:
    """For "did my mail to Gus go?", which may be about one that was never approved."""
    listed = map(_headers, conversations.addressed(connection, owner, (*APPROVED, *UNAPPROVED)))
    found = matching_mail(words, listed, named_only=True)
    return _opened(connection, owner, [each.id for each in found])


def _headers(summary: Summary) -> EarlierMail:
    to = (Recipient(name=summary.to_line),)
    return EarlierMail(id=summary.id, at=summary.updated_at, subject=summary.title, recipients=to)


def _opened(connection: sa.Connection, owner: str, ids: list[str]) -> tuple[EarlierMail, ...]:
    mails = []
    for id_ in ids:
        with suppress(UnreadableRowError):  # its own next event sets it aside
            conversation = conversations.load(connection, id_)
            profile = conversations.load_profile(connection, owner)
            if conversation and profile and conversation.author.id == owner:
                mails.append(_as_mail(conversation, profile))
    return tuple(mails)


def _as_mail(conversation: Conversation, profile: Profile) -> EarlierMail:
    """Only what its readers saw: never the notes, and never a Bcc."""
    at = (conversation.delivered_at or conversation.updated_at).astimezone(zone_of(profile))
    work, delivery = conversation.work, conversation.delivery
    people = work.request.recipients if work else ()
    mail = EarlierMail(
        id=conversation.id,
        at=at,
        subject=conversation.title,
        recipients=tuple(each for each in people if each.field != "bcc"),
        status=full_status(conversation, profile),
        went=False,
    )
    if delivery is None or conversation.outcome not in ("sent", "partly_sent"):
        return mail
    request, draft = conversation.request, conversation.checked.draft
    quoted = request.quoted
    return mail.but(
        went=True,
        subject=draft.subject,
        body=draft.without_footer,
        recipients=tuple(
            p for p in mail.recipients if (p.address or p.chat) not in delivery.refused
        ),
        sender=request.sender,
        format=request.format,
        message_id=delivery.message_id,
        references=f"{quoted.references} {quoted.message_id}".strip() if quoted else "",
    )
