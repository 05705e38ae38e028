"""What came of reading the author's words, with a model or without."""

from dataclasses import dataclass

from pipeline.request import Format, Question, Request
from pipeline.work import Command


@dataclass(frozen=True)
class Reading:
    request: Request  # as amended
    questions: tuple[Question, ...] = ()  # all that are open now
    message: str = ""  # for the author
    command: Command | None = None
    subjects: tuple[str, ...] = ()  # offered in the message, to pick from
    unlocked: tuple[str, ...] = ()  # sentences that the author typed, and now wants changed
    draft_without: bool = False  # the author wants the open questions skipped
    about: tuple[Format, ...] = ()  # which of several drafts the reply names
