"""Whether the promises held, judged from what the mail server and the people saw."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from bench.chaos.stories import OUTCOMES, Story
from bot.store import inbox
from bot.store.opening import open_database
from bot.store.tables import conversations
from tests.fakes.office import Office
from tests.fakes.slack.workspace import Post
from tests.fakes.smtp import Mail

SETTLE_SECONDS = 90


async def unfinished_in_store(office: Office) -> list[str]:
    """Waits for the replicas to finish, so that a late second mail is seen too."""
    busy = sa.select(conversations.c.id, conversations.c.phase).where(
        conversations.c.phase.in_(("working", "waiting", "sending"))
    )
    deadline = time.monotonic() + SETTLE_SECONDS
    with open_database(office.database_url) as database:
        while True:
            rows = await database.run(lambda connection: connection.execute(busy).all())
            problems = [f"Stuck: conversation {row.id} is {row.phase}" for row in rows]
            if backlog := await database.run(inbox.backlog):
                problems.append(f"Stuck: {backlog} events are unfinished")
            if not problems or time.monotonic() > deadline:
                return problems
            await asyncio.sleep(0.5)


def broken_promises(stories: Sequence[Story], mails: Sequence[Mail]) -> list[str]:
    received: dict[tuple[str, ...], list[Mail]] = defaultdict(list)
    for mail in mails:
        received[tuple(mail.recipients)].append(mail)
    problems = [
        f"{problem}: order {story.order} ({story.plot})"
        for story in stories
        for problem in _faults_of(story, received.pop((story.recipient,), []))
    ]
    return problems + [f"Sent to the wrong people: {strangers}" for strangers in received]


def _faults_of(story: Story, mails: list[Mail]) -> Iterator[str]:
    if story.ending == "stuck":
        cards = [post.text[:200] for post in story.slack.replies(story.notes)]
        yield f"Stuck or lost, showing {cards}"
    live = [post for post in story.slack.replies(story.notes) if _is_live(post)]
    if len(live) > (story.ending not in OUTCOMES.values()):
        yield f"A card was left behind: {[post.text[:80] for post in live]}"
    if len(mails) > 1:
        yield "Sent twice"
    if mails and not story.may_send:
        yield "Sent without approval"
    if any(not _is_as_shown(mail, story.approved) for mail in mails):
        yield f"Not the approved version {story.approved!r}: {[mail.text for mail in mails]}"
    if (story.ending == "sent" and not mails) or (story.ending in ("undone", "missed") and mails):
        yield f"The card wrongly says {story.ending}"


def _is_live(post: Post) -> bool:
    acts = any(label.startswith(("Approve", "Undo")) for label in post.buttons)
    return acts or post.text.startswith(("Reading your", "Working on it"))


def _is_as_shown(mail: Mail, card: str) -> bool:
    """On the card the subject's line is followed by the whole body, and then by the checks."""
    return f"{mail.subject}\n{_as_read(mail.text)}\n✓" in _as_read(card)


def _as_read(text: str) -> str:
    """Slack draws a list with its own bullets and spacing."""
    return re.sub(r"\n+[-•] ", "\n- ", re.sub(r"\n\n+", "\n\n", text))
