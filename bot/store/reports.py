"""What an admin can ask of the store."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from bot.store import codec, memory, posts, tables
from bot.store.audit import HANDED_BACK
from bot.store.tables import audit, conversations, files, inbox, profiles, turns
from pipeline.errors import UserError

TOP_RULES = 10


def stats(connection: sa.Connection, since: datetime) -> dict[str, Any]:
    """Each count is of requests, except the outcomes of sending, which are of attempts."""
    recent = turns.c.at >= since
    real = audit.c.at >= since, ~audit.c.test

    def requests(table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
        distinct = sa.func.count(table.c.conversation.distinct())
        return connection.scalar(sa.select(distinct).where(*where)) or 0

    by_status = sa.select(audit.c.status, sa.func.count()).where(*real).group_by(audit.c.status)
    outcomes = {row[0]: row[1] for row in connection.execute(by_status)}
    rules = Counter(
        rule
        for fired in connection.scalars(sa.select(turns.c.rules).where(recent))
        for rule in fired
    )
    approved, revised = requests(audit, *real), requests(audit, *real, audit.c.version > 1)
    return {
        "requests": requests(turns, recent),
        "asked": requests(turns, recent, turns.c.status == "question"),
        "drafted": requests(turns, recent, turns.c.status.in_(("draft", "blocked"))),
        "blocked": requests(turns, recent, turns.c.status == "blocked"),
        "failed": requests(turns, recent, turns.c.status == "failed"),
        "approved_unchanged": approved - revised,
        "revised": revised,
        **{
            status: outcomes.get(status, 0)
            for status in ("sent", "partly_sent", "not_sent", "unknown", HANDED_BACK)
        },
        **_tokens(connection, recent),
        "rules": dict(rules.most_common(TOP_RULES)),
    }


def _tokens(connection: sa.Connection, recent: sa.ColumnElement[bool]) -> dict[str, int]:
    """All that models were paid for, questions and replies too, over the drafts that they wrote."""
    tokens_in = tokens_out = drafts = 0
    query = sa.select(turns.c.status, turns.c.trace).where(recent)
    for status, stored in connection.execute(query.execution_options(yield_per=200)):
        spans = trace.spans if (trace := codec.TRACE.decode_or_none(stored)) else ()
        tokens_in += sum(span.tokens_in for span in spans)
        tokens_out += sum(span.tokens_out for span in spans)
        drafts += status in ("draft", "blocked") and any(span.tokens_out for span in spans)
    return {
        "tokens_in_per_draft": round(tokens_in / drafts) if drafts else 0,
        "tokens_out_per_draft": round(tokens_out / drafts) if drafts else 0,
    }


def approvals(
    connection: sa.Connection, since: datetime | None = None, person: str = ""
) -> Iterator[dict[str, Any]]:
    """The audit records, oldest first."""
    query = sa.select(audit).order_by(audit.c.at).execution_options(yield_per=1000)
    if since:
        query = query.where(audit.c.at >= since)
    if person:
        query = query.where(_is(audit, person))
    for row in connection.execute(query):
        delivery = codec.DELIVERY.decode_or_none(row.delivery)
        yield {
            "at": row.at.isoformat(timespec="seconds"),
            "author": row.owner,
            "author_address": row.address,
            "conversation": row.conversation,
            "version": row.version,
            "approvals": row.approvals,
            "recipients": row.recipients,
            "sha256": row.sha256,
            "status": row.status,
            "accepted": list(delivery.accepted) if delivery else [],
            "test": row.test,
        }


def export(connection: sa.Connection, person: str) -> dict[str, Any]:
    """All that is stored about a person, who may have an account on more than one platform."""
    holders = (
        sa.select(one.c.owner).where(_is(one, person)) for one in (profiles, audit, tables.posts)
    )
    owners = set(connection.scalars(sa.union(*holders)))
    if not owners:
        raise UserError(f"Nothing is stored about {person}. Give an address or a user id.")

    def theirs(table: sa.Table) -> sa.CursorResult[Any]:
        query = sa.select(table).where(table.c.owner.in_(owners))
        return connection.execute(query.order_by(*table.primary_key))

    remembered = sa.select(tables.memory).where(sa.or_(*map(memory.about, owners)))
    return {
        "profiles": [_data(row.profile) for row in theirs(profiles)],
        "conversations": [_data(row.state) for row in theirs(conversations)],
        "posts": [
            {"conversation": row.conversation, **dict(posts.as_post(row))}
            for row in theirs(tables.posts)
        ],
        "traces": [
            {"conversation": row.conversation, "at": row.at, **_data(row.trace)}
            for row in theirs(turns)
        ],
        "attachments": [dict(row) for row in theirs(files).mappings()],
        "waiting_events": [_data(row.event) for row in theirs(inbox) if row.event],
        "set_aside": [dict(row) for row in theirs(tables.set_aside).mappings()],
        "routes": {row.key: row.value for row in connection.execute(remembered)},
        "audit": [
            record for owner in sorted(owners) for record in approvals(connection, None, owner)
        ],
    }


def _data(stored: str) -> dict[str, Any]:
    """As it was written, whatever its format, and also where it is damaged."""
    try:
        return dict(from_json(stored))
    except (ValueError, TypeError):
        return {"unreadable": stored}


def _is(table: sa.Table, person: str) -> sa.ColumnElement[bool]:
    """By address, by id, or by the platform's own user id."""
    by_id = (table.c.owner == person) | table.c.owner.endswith(f":{person}", autoescape=True)
    return by_id | (table.c.address == person.lower()) if person and "address" in table.c else by_id
