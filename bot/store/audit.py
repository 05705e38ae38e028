"""Who approved which version for whom, and what became of it. It holds no message text."""

import hashlib
from datetime import UTC, datetime

import sqlalchemy as sa

from adapters.outgoing import Delivery, Outgoing
from bot.domain.effects import Audit, Send
from bot.store import codec
from bot.store.rows import insert_new
from bot.store.tables import audit

HANDED_BACK = "handed_back"
INTERRUPTED = Delivery(status="unknown", detail="I was interrupted while sending it.")


def text_hash(outgoing: Outgoing) -> str:
    return hashlib.sha256(f"{outgoing.subject}\n\n{outgoing.body}".encode()).hexdigest()


def claim(connection: sa.Connection, conversation: str, send: Send, token: str) -> bool:
    """The send guard: true for one token only, however often an attempt is run.

    The record says "unknown" until the transport has answered, which is also true after a kill.
    """
    _record(connection, conversation, send, "unknown", token)
    ours = sa.exists().where(audit.c.id == send.outgoing.id, audit.c.claim == token)
    return bool(connection.scalar(sa.select(ours)))


def is_claimed(connection: sa.Connection, attempt: str) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(audit.c.id == attempt))))


def record_outcome(connection: sa.Connection, attempt: str, token: str, result: Delivery) -> None:
    connection.execute(
        audit.update().where(audit.c.id == attempt, audit.c.claim == token),
        {"status": result.status, "delivery": codec.DELIVERY.encode(result)},
    )


def outcome(connection: sa.Connection, attempt: str) -> Delivery:
    stored = connection.scalar(sa.select(audit.c.delivery).where(audit.c.id == attempt))
    return codec.DELIVERY.decode_or_none(stored) or INTERRUPTED


def record_hand_back(connection: sa.Connection, conversation: str, approved: Audit) -> None:
    _record(connection, conversation, approved, HANDED_BACK, "")


def _record(
    connection: sa.Connection, conversation: str, approved: Send | Audit, status: str, token: str
) -> None:
    outgoing = approved.outgoing
    insert_new(
        connection,
        audit,
        id=outgoing.id,
        claim=token,
        at=datetime.now(UTC),
        owner=outgoing.author.id,
        address=outgoing.author.address.lower(),
        conversation=conversation,
        version=max((approval.version for approval in approved.approvals), default=0),
        test=isinstance(approved, Send) and approved.test,
        approvals=[
            {"id": given.person.id, "address": given.person.address, "at": given.at.isoformat()}
            for given in approved.approvals
        ],
        recipients=[
            {"field": recipient.field, "address": recipient.address or recipient.chat}
            for recipient in outgoing.recipients
        ],
        sha256=text_hash(outgoing),
        status=status,
    )
