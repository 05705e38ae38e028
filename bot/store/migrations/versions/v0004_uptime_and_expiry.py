"""When the bot was up, rows that were set aside, and how long a request has been idle."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Moment = sa.DateTime(timezone=True)
Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "uptime",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("group", sa.Text, nullable=False),
        sa.Column("since", Moment, nullable=False),
        sa.Column("until", Moment, nullable=False),
    )
    op.create_table(
        "set_aside",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("at", Moment, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.add_column("inbox", sa.Column("position", sa.BigInteger))
    op.add_column("conversations", sa.Column("idle_since", Moment))
    op.add_column("conversations", sa.Column("warned_at", Moment))
    op.create_index("ix_conversations_idle_since", "conversations", ["idle_since"])

    # Until now open requests were kept for ever, so their time starts with this upgrade.
    table = sa.table(
        "conversations", sa.column("idle_since", Moment), sa.column("closed_at"), sa.column("phase")
    )
    idle = table.c.closed_at.is_(None), table.c.phase.not_in(("working", "waiting", "sending"))
    op.execute(table.update().where(*idle).values(idle_since=datetime.now(UTC)))
