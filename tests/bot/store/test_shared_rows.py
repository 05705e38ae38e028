from datetime import UTC, datetime

from adapters.events import Person, Place
from bot.domain.state import Conversation
from bot.store.codec import CONVERSATION
from pipeline.request import Request
from pipeline.table import Merge, Table
from pipeline.work import Work

NOW = datetime(2027, 3, 9, tzinfo=UTC)


def with_rows(name):
    table = Table.of(("Email",), tuple((f"{name}{n}@example.com",) for n in range(500)))
    return Work(request=Request(written_at=NOW, merge=Merge(table=table, address=0)))


def test_each_table_is_stored_once_however_many_versions_hold_it():
    first, corrected = with_rows("a"), with_rows("b")
    conversation = Conversation(
        id="c",
        author=Person(id="p"),
        place=Place(thread="t"),
        updated_at=NOW,
        touched_at=NOW,
        versions=(first, first, corrected, first, corrected),
        work=corrected,
    )
    stored = CONVERSATION.encode(conversation)
    assert stored.count("a499@") == stored.count("b499@") == 1
    assert CONVERSATION.decode(stored) == conversation
