"""Everything that a decision can be about: what people did, and what jobs and timers report."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from adapters.events import Arrival, Click, Message, Person, Place
from adapters.outgoing import Delivery, Handed
from pipeline.findings import FactReport
from pipeline.frozen import Frozen
from pipeline.note import Note
from pipeline.request import Format
from pipeline.steps import Share
from pipeline.work import Turn, Work


class Report(Frozen):
    """Repeats the conversation and serial of the effect that it answers."""

    key: str
    at: AwareDatetime
    owner: str  # the person whose queue it joins
    conversation: str = ""
    serial: int = 0


class Drafted(Report):
    kind: Literal["drafted"] = "drafted"
    turn: Turn


class TextChecked(Report):
    kind: Literal["text_checked"] = "text_checked"
    card_id: str
    place: Place | Person
    report: FactReport | None = None
    notes: tuple[Note, ...] = ()
    problem: str = ""


class Found(Report):
    kind: Literal["found"] = "found"
    query: str
    people: tuple[Person, ...]


class Due(Report):
    kind: Literal["due"] = "due"


class Idle(Report):
    kind: Literal["idle"] = "idle"


class Restored(Report):
    """The database is a copy, and may not know what became of this conversation."""

    kind: Literal["restored"] = "restored"


class Reminder(Report):
    kind: Literal["reminder"] = "reminder"


class Delivered(Report):
    kind: Literal["delivered"] = "delivered"
    delivery: Delivery
    test: bool = False


class Saved(Report):
    kind: Literal["saved"] = "saved"
    version: int
    mailbox: str = ""  # where that was tried
    stored: Delivery | None = None  # what it answered; "sent" means that it took the draft
    handed: Handed | None = None
    problem: str = ""  # why there is no file


class Forked(Report):
    """A draft in a further format, made by the conversation that this names."""

    kind: Literal["forked"] = "forked"
    id: str
    work: Work


class SiblingChanged(Report):
    kind: Literal["sibling_changed"] = "sibling_changed"
    source: Format
    change: Share | None = None  # None where the author's change there is still unsettled


class NotShown(Report):
    kind: Literal["not_shown"] = "not_shown"
    card_id: str
    reason: str


Event = Annotated[
    Message
    | Click
    | Arrival
    | Drafted
    | TextChecked
    | Found
    | Due
    | Idle
    | Restored
    | Reminder
    | Delivered
    | Saved
    | Forked
    | SiblingChanged
    | NotShown,
    Field(discriminator="kind"),
]
