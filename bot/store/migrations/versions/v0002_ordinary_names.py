"""Renames a column, a phase and a queue. Stored JSON is upgraded as it is read, by the codec."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    with op.batch_alter_table("posts", table_kwargs={"sqlite_autoincrement": True}) as posts:
        posts.drop_constraint("uq_posts_slot", type_="unique")
    op.alter_column("posts", "slot", new_column_name="key")
    op.create_index("uq_posts_key", "posts", ["owner", "key"], unique=True)
    op.execute("UPDATE conversations SET phase = 'second_approval' WHERE phase = 'seconding'")

    connection = op.get_bind()
    schema = None if connection.dialect.name == "sqlite" else "dbos"
    if sa.inspect(connection).has_table("workflow_status", schema):
        queued = sa.table(
            "workflow_status", sa.column("name"), sa.column("queue_name"), schema=schema
        )
        renamed = sa.func.replace(queued.c.queue_name, "-crowds", "-batches")
        op.execute(
            queued.update()
            .where(queued.c.name == "crowds")
            .values(name="batches", queue_name=renamed)
        )
