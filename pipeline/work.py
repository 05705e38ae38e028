"""A request's progress through the pipeline, and what one step did to it."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from pipeline.draft import Draft
from pipeline.findings import Check, Finding
from pipeline.frozen import Frozen
from pipeline.request import EarlierMail, Format, Question, Request
from pipeline.steps import Reply, SetNotes
from pipeline.trace import Span

MAX_REVISIONS = 2


class Plan(Frozen):
    """What the gate settled."""

    message_type: str = "general"
    guidance: str = ""  # for the writer, in place of what was withheld
    unanswered: tuple[str, ...] = ()  # what the quoted mail asks and the notes do not answer


class Variant(Frozen):
    draft: Draft
    score: float
    scores: dict[str, float] = Field(default_factory=dict)  # by criterion, 0 to 1
    checklist: tuple[Check, ...] = ()
    passed: bool = True


class Checked(Frozen):
    """A draft with the outcome of every check on exactly this text."""

    draft: Draft
    findings: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()  # the card's line of ticks
    checklist: tuple[Check, ...] = ()  # readiness to send, point by point
    writer: str = ""  # the model's id; empty for the plain composer
    changes: tuple[str, ...] = ()  # '"amazing" removed (unverified superlative)'
    remarks: tuple[str, ...] = ()  # for the author: "Their mail also asks about delivery."
    variants: tuple[Variant, ...] = ()  # the others that were written
    revisions: int = 0
    worked_out: tuple[str, ...] = ()  # "$4,800 = $4,200 + $600"
    assumed: tuple[str, ...] = ()  # "£ (your notes name no currency)"
    background: tuple[str, ...] = ()  # words of the notes that the reviewer found no need to repeat
    waived: tuple[int, ...] = ()  # notes whose absence is the author's own doing

    @property
    def blocked(self) -> bool:
        return any(finding.blocks for finding in self.findings)


class Exchange(Frozen):
    """A reply of the author's, and what was said to it."""

    said: str
    answer: str = ""
    subjects: tuple[str, ...] = ()  # offered in that answer, to pick from


class Work(Frozen):
    request: Request
    plan: Plan = Plan()
    questions: tuple[Question, ...] = ()  # open, most important first
    checked: Checked | None = None  # the latest draft; it outlives a later question
    talk: tuple[Exchange, ...] = ()  # the latest replies, oldest first
    unread: bool = False  # the gate waits until it is known what the files are for
    held: SetNotes | Reply | None = None  # a message that waits for an answer about its table
    previous: int = 0  # the number of the draft that this one was made from, for `undo`


class EarlierDraft(Frozen):
    asked: str  # the reply that led to it
    opening: str
    words: int


class History(Frozen):
    """What only the caller knows of a request: its versions, and whether it has gone."""

    drafts: tuple[EarlierDraft, ...] = ()  # draft 1 first; the last is the current one
    status: str = ""  # in plain words: "Sent on Monday 8 March, 09:12."
    closed: bool = False  # it can no longer change, so a reply can only be answered
    mail: tuple[EarlierMail, ...] = ()  # the author's other messages, for new notes to lean on
    siblings: tuple[Format, ...] = ()  # the other formats that this message has drafts in
    may_mean_sibling: bool = False  # nothing says yet which of the drafts this reply is about

    @classmethod
    def of(cls, versions: Iterable[Work], status: str = "", *, closed: bool = False) -> "History":
        drafts = (
            EarlierDraft(
                asked=version.talk[-1].said[:200] if version.talk else "",
                opening=version.checked.draft.body[:120],
                words=len(version.checked.draft.body.split()),
            )
            for version in versions
            if version.checked
        )
        return cls(drafts=tuple(drafts), status=status, closed=closed)


class Command(Frozen):
    """What a reply asks of the caller. `approve` only ever brings the button back into view."""

    name: Literal["undo", "restore", "discard", "test", "save", "ask_second", "approve", "new"]
    argument: str = ""  # a draft's number, a colleague's name, or the new request's notes


class Turn(Frozen):
    """Only `question`, `draft` and `blocked` change the request or its draft."""

    status: Literal[
        "question", "draft", "blocked", "answered", "command", "unchanged", "refused", "failed"
    ]
    work: Work | None
    message: str = ""  # for the author: an answer, why it was refused, why nothing changed
    private: bool = False  # the message may speak of left-out notes or Bcc
    command: Command | None = None
    siblings: tuple[Work, ...] = ()  # new drafts in further formats, each a request of its own
    about: tuple[Format, ...] = ()  # the drafts that the reply names; the caller passes it on
    trace: tuple[Span, ...] = ()
