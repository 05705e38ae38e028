"""The schema as it stands. A change here needs a migration."""

from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy import Column


class Moment(sa.TypeDecorator[datetime]):
    """SQLite drops the offset, so everything is stored in UTC."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Words(sa.TypeDecorator[str]):
    """PostgreSQL refuses NUL, and both databases refuse half a surrogate pair."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd").encode(errors="replace").decode()


Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
metadata = sa.MetaData()

# Once an event is finished only its key and time remain, to recognise a redelivery.
inbox = sa.Table(
    "inbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Words, nullable=False, unique=True),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("queue", Words, index=True),  # the owner's digest, which is all that the engine sees
    Column("owner", Words),
    Column("thread", Words, index=True),
    Column("conversation", Words),
    Column("event", Words),
    Column("tasks", Words),  # null until the event is decided
    Column("done", sa.Integer, nullable=False, default=0),  # how many of the tasks
    Column("position", sa.BigInteger),  # a forwarded message keeps the turn of its first entry
    sqlite_autoincrement=True,
)

# A row is deleted in the transaction that puts its answer in the inbox.
jobs = sa.Table(
    "jobs",
    metadata,
    Column("id", Words, primary_key=True),
    Column("owner", Words, nullable=False, index=True),
    Column("conversation", Words, nullable=False, index=True),
    Column("task", Words, nullable=False),
    Column("starts", sa.Integer, nullable=False, default=0),
)

profiles = sa.Table(
    "profiles",
    metadata,
    Column("owner", Words, primary_key=True),
    Column("address", Words, nullable=False, index=True),
    Column("profile", Words, nullable=False),
)

conversations = sa.Table(
    "conversations",
    metadata,
    Column("id", Words, primary_key=True),
    Column("owner", Words, nullable=False),
    Column("thread", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("phase", Words, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("touched_at", Moment, nullable=False),
    Column("closed_at", Moment, index=True),
    Column("outcome", Words, nullable=False, server_default=""),
    Column("due_at", Moment),
    Column("state", Words, nullable=False),
    Column("idle_since", Moment, index=True),  # only while it waits for a person
    Column("warned_at", Moment),  # that it will be deleted
    Column("to_line", Words, nullable=False, server_default=""),
    sa.Index("ix_conversations_owner", "owner", "updated_at"),
    sa.Index("ix_conversations_thread", "thread", "touched_at"),
)

# The authors' messages, and each card as it should now look.
posts = sa.Table(
    "posts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("owner", Words, nullable=False),
    Column("key", Words, nullable=False),  # the id of the card, or of the message
    Column("conversation", Words, nullable=False),
    Column("thread", Words, nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("text", Words),
    Column("show", Words),
    Column("shown", sa.Boolean, nullable=False, default=False),
    Column("place", Words),
    Column("reference", Words),
    Column("file_names", Words),  # of a message, one a line
    sa.Index("uq_posts_key", "owner", "key", unique=True),
    sa.Index("ix_posts_conversation", "conversation", "at"),
    sqlite_autoincrement=True,
)

turns = sa.Table(
    "turns",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("owner", Words, nullable=False, index=True),
    Column("conversation", Words, nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("status", Words, nullable=False),
    Column("rules", sa.JSON, nullable=False),
    Column("trace", Words, nullable=False),
    sqlite_autoincrement=True,
)

files = sa.Table(
    "files",
    metadata,
    Column("owner", Words, primary_key=True),
    Column("sha256", Words, primary_key=True),
    Column("conversation", Words, primary_key=True, index=True),
    Column("content", sa.LargeBinary, nullable=False),
)

# Also the send guard: whoever inserts an attempt's row is the only one who sends.
audit = sa.Table(
    "audit",
    metadata,
    Column("id", Words, primary_key=True),
    Column("claim", Words, nullable=False),
    Column("at", Moment, nullable=False, index=True),
    Column("owner", Words, nullable=False, index=True),
    Column("address", Words, nullable=False),
    Column("conversation", Words, nullable=False),
    Column("version", sa.Integer, nullable=False),
    Column("test", sa.Boolean, nullable=False),
    Column("approvals", sa.JSON, nullable=False),
    Column("recipients", sa.JSON, nullable=False),
    Column("sha256", Words, nullable=False),
    Column("status", Words, nullable=False),
    Column("delivery", Words),
)

# The pause switch, and what a channel needs to remember.
memory = sa.Table(
    "memory",
    metadata,
    Column("key", Words, primary_key=True),
    Column("value", Words, nullable=False),
)

replicas = sa.Table(
    "replicas",
    metadata,
    Column("id", Words, primary_key=True),
    Column("beats", sa.BigInteger, nullable=False),
)

uptime = sa.Table(
    "uptime",
    metadata,
    Column("id", Words, primary_key=True),
    Column("group", Words, nullable=False),
    Column("since", Moment, nullable=False),
    Column("until", Moment, nullable=False),
)

set_aside = sa.Table(
    "set_aside",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("owner", Words, nullable=False, index=True),
    Column("conversation", Words, nullable=False),  # only where that itself was set aside
    Column("at", Moment, nullable=False),
    Column("source", Words, nullable=False),  # the table and column
    Column("content", Words, nullable=False),
)
