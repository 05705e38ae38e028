"""A conversation with the pipeline, with no model."""

import asyncio
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.run import build_pipeline
from pipeline.steps import Reply, SetNotes

ZONE = "America/Los_Angeles"
MIRA = Author(now=datetime(2027, 3, 9, 19, tzinfo=ZoneInfo(ZONE)), name="Mira Voss", timezone=ZONE)


@cache
def _pipeline():
    return build_pipeline(wait_for_models=True, drafts_only=True)


def converse(notes, *replies, author=MIRA, work=None, **options):
    """The last turn. Each of `notes` and `replies` is a text or a step."""
    steps = [
        SetNotes(text=notes) if isinstance(notes, str) else notes,
        *(Reply(text=each) if isinstance(each, str) else each for each in replies),
    ]
    for step in steps:
        turn = asyncio.run(_pipeline().advance(work, step, author, **options))
        work = turn.work
    return turn


def facts(turn):
    return [note.text for note in turn.work.request.facts]


def left_out(turn):
    return [(left.note.text, left.reason) for left in turn.work.request.left_out]


def people(turn):
    return [(each.field, each.address or each.name) for each in turn.work.request.recipients]


def asked(turn):
    return [question.text for question in turn.work.questions]


def mail(turn):
    assert turn.status == "draft", (turn.message, turn.work and turn.work.checked, asked(turn))
    draft = turn.work.checked.draft
    return f"{draft.subject}\n\n{draft.body}"


def letter(turn):
    """What stands between the greeting and the closing."""
    return mail(turn).split("\n\n", 2)[2].rpartition("\n\n")[0]
