"""Each run of the pipeline: how it ended, and its trace."""

from datetime import UTC, datetime

import sqlalchemy as sa

from bot.store import codec
from bot.store.tables import turns
from pipeline.evaluation.tally import rules_fired
from pipeline.trace import Span
from pipeline.work import Turn


def record(connection: sa.Connection, owner: str, conversation: str, turn: Turn) -> None:
    connection.execute(
        turns.insert(),
        {
            "owner": owner,
            "conversation": conversation,
            "at": datetime.now(UTC),
            "status": turn.status,
            "rules": sorted(rules_fired(turn)),
            "trace": codec.TRACE.encode(codec.Trace(spans=turn.trace)),
        },
    )


def traces(connection: sa.Connection, conversation: str) -> tuple[tuple[Span, ...], ...]:
    query = sa.select(turns.c.trace).where(turns.c.conversation == conversation)
    stored = connection.scalars(query.order_by(turns.c.id))
    return tuple(trace.spans for trace in map(codec.TRACE.decode_or_none, stored) if trace)


def statuses(connection: sa.Connection, conversation: str) -> set[str]:
    query = sa.select(turns.c.status).where(turns.c.conversation == conversation)
    return set(connection.scalars(query))
