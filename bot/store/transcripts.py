"""Conversations as they are shown, for the web chat and for `draftgate trace`."""

from contextlib import suppress

import sqlalchemy as sa

from adapters.ports import Search, ThreadSummary, Transcript
from bot.cards.lists import status_of
from bot.domain.state import Conversation, Summary
from bot.store import codec, conversations, posts, tables, turns
from pipeline.errors import UserError

MOST_WORDS = 20


def threads(connection: sa.Connection, owner: str | None = None) -> list[ThreadSummary]:
    """The latest conversations of one person, or of everyone."""
    return [_listed(summary) for summary in conversations.recent(connection, owner)]


def search(connection: sa.Connection, owner: str, wanted: Search) -> list[ThreadSummary]:
    """The latest first."""
    row, post = tables.conversations.c, tables.posts.c
    query = sa.select(*(row[name] for name in Summary.model_fields)).where(row.owner == owner)
    if wanted.only_open:
        query = query.where(row.closed_at.is_(None))
    for word in wanted.words.split()[:MOST_WORDS]:
        in_title, in_to_line, in_post = (
            column.icontains(word, autoescape=True)
            for column in (row.title, row.to_line, post.text)
        )
        typed = sa.exists().where(post.conversation == row.id, post.owner == owner, in_post)
        query = query.where(in_title | in_to_line | typed)
    page = query.order_by(row.updated_at.desc(), row.id).offset(wanted.skip).limit(wanted.most)
    return [_listed(found) for found in conversations.summaries(connection.execute(page))]


def of_thread(connection: sa.Connection, owner: str, thread: str) -> Transcript:
    with suppress(codec.UnreadableError):
        if conversation := conversations.latest_in(connection, owner, thread):
            return _transcript(connection, conversation)
    return Transcript(posts=posts.in_thread(connection, owner, thread))


def by_id(connection: sa.Connection, start_of_id: str) -> Transcript:
    column = tables.conversations.c.id
    query = sa.select(column).where(column.startswith(start_of_id, autoescape=True))
    found = connection.scalars(query.order_by(column).limit(2)).all()
    if len(found) > 1 and found[0] != start_of_id:
        raise UserError(f"Several conversations start with {start_of_id!r}. Give more of the id.")
    try:
        conversation = conversations.load(connection, found[0]) if found else None
    except codec.UnreadableError:
        raise UserError(f"The stored conversation {found[0]} cannot be read.") from None
    if conversation is None:
        raise UserError(f"No stored conversation has the id {start_of_id!r}.")
    return _transcript(connection, conversation)


def _listed(summary: Summary) -> ThreadSummary:
    return ThreadSummary(
        conversation=summary.id,
        thread=summary.thread,
        title=summary.title,
        status=status_of(summary),
        updated_at=summary.updated_at,
        to_line=summary.to_line,
    )


def _transcript(connection: sa.Connection, conversation: Conversation) -> Transcript:
    return Transcript(
        conversation=conversation.id,
        title=conversation.title,
        settled=turns.statuses(connection, conversation.id) <= {"question", "draft", "blocked"},
        refused=conversation.phase == "refused",
        posts=posts.in_thread(connection, conversation.author.id, conversation.place.thread),
        versions=conversation.versions,
        work=conversation.work,
        traces=turns.traces(connection, conversation.id),
    )
