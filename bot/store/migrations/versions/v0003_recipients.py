"""Keeps each conversation's To line beside its title, for lists and for searching."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"
BATCH = 500


def upgrade() -> None:
    op.add_column("conversations", sa.Column("to_line", sa.Text, nullable=False, server_default=""))
    table = sa.table("conversations", *map(sa.column, ("id", "state", "to_line")))
    batch = sa.select(table.c.id, table.c.state).order_by(table.c.id).limit(BATCH)
    fill = table.update().where(table.c.id == sa.bindparam("which"))
    connection, last = op.get_bind(), ""
    while rows := connection.execute(batch.where(table.c.id > last)).all():
        connection.execute(fill, [{"which": row.id, "to_line": _to(row.state)} for row in rows])
        last = rows[-1].id


def _to(state: str) -> str:
    try:
        recipients = json.loads(state)["work"]["request"]["recipients"]
        line = ", ".join(_label(one) for one in recipients if one["field"] == "to")
    except (ValueError, LookupError, TypeError):
        return ""  # it has no request yet, or cannot be read
    return line.replace("\0", "").encode(errors="replace").decode()


def _label(recipient: dict[str, str]) -> str:
    name, address = recipient["name"], recipient["address"]
    return f"{name} <{address}>" if name and address else name or address
