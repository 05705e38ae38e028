"""Attachments, kept by digest for as long as their conversation."""

import sqlalchemy as sa

from adapters.outgoing import Outgoing
from bot.domain.effects import KeepFile
from bot.store.rows import insert_new
from bot.store.tables import files


def keep(connection: sa.Connection, owner: str, conversation: str, file: KeepFile) -> None:
    key = {"owner": owner, "sha256": file.sha256, "conversation": conversation}
    insert_new(connection, files, **key, content=file.content)


def content_of(connection: sa.Connection, owner: str, digest: str) -> bytes | None:
    query = sa.select(files.c.content).where(files.c.owner == owner, files.c.sha256 == digest)
    content: bytes | None = connection.scalar(query.limit(1))
    return content


def attached_to(connection: sa.Connection, outgoing: Outgoing) -> dict[str, bytes]:
    wanted = [attachment.sha256 for attachment in outgoing.attachments]
    query = sa.select(files).where(files.c.owner == outgoing.author.id, files.c.sha256.in_(wanted))
    return {row.sha256: row.content for row in connection.execute(query)}
