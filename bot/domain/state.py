"""What is stored about a conversation and about a person."""

from datetime import date
from functools import cached_property
from typing import Literal

from pydantic import AwareDatetime

from adapters.events import Message, Person, Place
from adapters.outgoing import Delivery
from bot.domain.pending import Pending, PendingCheck, Setup
from pipeline.author import Fact, Voice
from pipeline.frozen import Frozen
from pipeline.request import Contact, Request
from pipeline.steps import SetNotes
from pipeline.work import Checked, Work
from pipeline.write.rows import Row, checked_rows

Phase = Literal[
    "new",
    "offering",
    "working",
    "asking",
    "stalled",
    "review",
    "second_approval",
    "waiting",
    "sending",
    "undelivered",
    "finished",
    "discarded",
    "refused",
]
CLOSED: frozenset[Phase] = frozenset({"finished", "discarded", "refused"})
GONE_OUT: tuple[Phase, ...] = ("sending", "finished")
SENDABLE: tuple[Phase, ...] = ("review", "second_approval", "waiting", "undelivered")
Outcome = Literal["", "blocked", "handed_back", "sent", "partly_sent", "not_sent", "unknown"]


class Summary(Frozen):
    id: str
    thread: str
    title: str
    phase: Phase
    updated_at: AwareDatetime
    outcome: Outcome = ""
    due_at: AwareDatetime | None = None
    to_line: str = ""


class Approval(Frozen):
    person: Person
    version: int
    at: AwareDatetime


class Said(Frozen):
    """A message of the author's, kept so that an edit of it can be told from a repeat."""

    text: str
    at: AwareDatetime
    is_notes: bool = False
    unread: tuple[str, ...] = ()  # what came with it and could not be read


class Conversation(Frozen):
    id: str
    author: Person
    place: Place
    updated_at: AwareDatetime
    touched_at: AwareDatetime  # by the author; in a chat without threads the latest one is active
    phase: Phase = "new"
    title: str = ""
    family: str = ""  # of one message in several formats: the first one's id, which starts each id
    said: dict[str, Said] = {}  # by message id
    notes: SetNotes | None = None
    notes_from_files: str = ""  # only where an earlier release read them
    mentions: tuple[Contact, ...] = ()
    offer: Message | None = None  # held until the author says which request it belongs to

    work: Work | None = None
    versions: tuple[Work, ...] = ()  # only ever appended to; draft 1 first
    setups: dict[int, Setup] = {}  # what each draft is known to follow, by number; 0 for the notes
    pending: tuple[Pending, ...] = ()  # the first is running, or has stalled
    remarks: tuple[str, ...] = ()  # what the live card has to explain

    # Each job, timer and attempt takes the next serial. A result that names another is stale.
    serial: int = 0
    awaited: int = 0
    reading: int = 0  # the job that reads a reply or checks the draft, while the phase stays
    card_id: str = ""  # the card that is live
    reading_card_id: str = ""  # the placeholder for that job's result

    approvals: tuple[Approval, ...] = ()
    terms: str = ""  # what the author's card said that approving would do
    undone_at: AwareDatetime | None = None
    second: Person | None = None
    second_card_id: str = ""
    due_at: AwareDatetime | None = None
    delivery: Delivery | None = None
    delivered_at: AwareDatetime | None = None
    reached: tuple[str, ...] = ()  # by all attempts so far
    remind_at: AwareDatetime | None = None
    row_deliveries: dict[str, Delivery] = {}  # of one message each, over all attempts
    may_have_gone: bool = False  # a restored backup does not know of a later send

    @property
    def version(self) -> int:
        return len(self.versions)

    @property
    def request(self) -> Request:
        return self.versions[-1].request

    @property
    def checked(self) -> Checked:
        return checked_of(self.versions[-1])

    @cached_property
    def rows(self) -> list[Row]:
        """Of one message each, as the current draft would fill them."""
        merge = self.request.merge if self.versions else None
        return checked_rows(merge, self.checked.draft) if merge else []

    @property
    def is_checking(self) -> bool:
        return any(isinstance(each, PendingCheck) for each in self.pending)

    @property
    def outcome(self) -> Outcome:
        """What the phase alone does not say."""
        if self.phase not in ("undelivered", "finished"):
            return "blocked" if self.phase == "review" and self.checked.blocked else ""
        if self.delivery is None:
            return "handed_back"
        status = self.delivery.status
        return "partly_sent" if self.reached and status == "not_sent" else status

    @property
    def summary(self) -> Summary:
        recipients = self.work.request.recipients if self.work else ()
        merge = self.work.request.merge if self.work else None
        to = [f"{len(merge.table.rows)} rows, one message each"] if merge else []
        to += [each.label for each in recipients if each.field == "to"]
        return Summary(
            id=self.id,
            thread=self.place.thread,
            title=self.title,
            phase=self.phase,
            updated_at=self.updated_at,
            outcome=self.outcome,
            due_at=self.due_at,
            to_line=", ".join(to),
        )

    def approved_by(self, person: Person | None) -> bool:
        return person is not None and any(
            approval.person.id == person.id and approval.version == self.version
            for approval in self.approvals
        )


def checked_of(version: Work) -> Checked:
    assert version.checked is not None, "only drafts become versions"
    return version.checked


class Usage(Frozen):
    day: date | None = None
    drafts: int = 0
    mails: int = 0
    last_minute: tuple[AwareDatetime, ...] = ()


class Profile(Frozen):
    person: Person  # as last seen in the directory
    name: str = ""
    signature: str = ""
    tone: str = ""
    language: str = ""
    timezone: str = ""
    standing_bcc: tuple[str, ...] = ()
    voice: Voice = Voice()
    facts: tuple[Fact, ...] = ()
    contacts: tuple[Contact, ...] = ()  # recipients that they approved, latest first
    usage: Usage = Usage()
    welcomed: bool = False
    explained: tuple[str, ...] = ()  # others' conversations in which they were told whose it is
