"""Every version of a draft holds its table of readers. Only the first is stored with the rows."""

from collections.abc import Callable

from bot.domain.state import Conversation
from pipeline.table import Table
from pipeline.work import Work


def packed(conversation: Conversation) -> Conversation:
    stored: set[str] = set()

    def once(table: Table) -> Table:
        is_stored = table.digest in stored
        stored.add(table.digest)
        return table.but(rows=()) if is_stored else table

    return _with_tables(conversation, once)


def unpacked(conversation: Conversation) -> Conversation:
    first: dict[str, Table] = {}
    return _with_tables(conversation, lambda table: first.setdefault(table.digest, table))


def _with_tables(conversation: Conversation, change: Callable[[Table], Table]) -> Conversation:
    def changed(work: Work) -> Work:
        merge = work.request.merge
        if merge is None:
            return work
        return work.but(request=work.request.but(merge=merge.but(table=change(merge.table))))

    if not any(version.request.merge for version in conversation.versions):
        return conversation
    versions = tuple(map(changed, conversation.versions))
    work = conversation.work and changed(conversation.work)
    return conversation.but(versions=versions, work=work)
