"""What a decision asks the runtime to do, once the new state is stored."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, JsonValue

from adapters.cards import Action, Card
from adapters.events import Message, Person, Place
from adapters.outgoing import Outgoing
from bot.domain.events import Due, Forked, Idle, Reminder, SiblingChanged
from bot.domain.state import Approval
from pipeline.author import Author
from pipeline.frozen import Frozen
from pipeline.request import Contact
from pipeline.steps import Step
from pipeline.table import Table
from pipeline.work import History, Work


class Show(Frozen):
    """Posts a card, or updates the one with that id. A lasting failure comes back as NotShown."""

    kind: Literal["show"] = "show"
    card_id: str
    to: Place | Person  # for a person, their direct chat
    card: Card


class Ephemeral(Frozen):
    kind: Literal["ephemeral"] = "ephemeral"
    person: Person
    place: Place | None
    card: Card


class Advance(Frozen):
    """Runs one step of the pipeline. Always answered by Drafted."""

    kind: Literal["advance"] = "advance"
    serial: int
    work: Work | None
    step: Step
    author: Author
    history: History = History()
    own_words: bool = False
    asker: Person
    place: Place
    named: tuple[Contact, ...] = ()  # mentions and lists, which settle a name outright
    earlier: tuple[Contact, ...] = ()  # weighed together with the directory


class CheckText(Frozen):
    """Always answered by TextChecked."""

    kind: Literal["check_text"] = "check_text"
    card_id: str
    place: Place | Person
    source: str
    text: str
    author: Author


class FindPeople(Frozen):
    """Looks for a second approver by name, address or id. Always answered by Found."""

    kind: Literal["find_people"] = "find_people"
    serial: int
    asker: Person
    place: Place
    query: str


class RowToSend(Frozen):
    number: int
    address: str
    skip: tuple[str, ...] = ()


class Each(Frozen):
    """One message each: the rows to send, and whom an earlier attempt at each has reached."""

    table: Table
    rows: tuple[RowToSend, ...]


class Send(Frozen):
    """At most once for each `outgoing.id`. Always answered by Delivered."""

    kind: Literal["send"] = "send"
    serial: int
    outgoing: Outgoing
    approvals: tuple[Approval, ...]
    test: bool = False
    each: Each | None = None  # `outgoing` is then the template, and each row has an id of its own


class SaveDraft(Frozen):
    """Into the author's Drafts folder, or to them as a file. Always answered by Saved."""

    kind: Literal["save_draft"] = "save_draft"
    outgoing: Outgoing
    place: Place
    action: Action
    raw: dict[str, JsonValue] = {}


class Schedule(Frozen):
    """At `event.at`, puts the event in the inbox behind all that was stored before then."""

    kind: Literal["schedule"] = "schedule"
    event: Annotated[Due | Idle | Reminder, Field(discriminator="kind")]
    seconds: float | None = None  # where what counts is the length of the wait, not the hour


class Forward(Frozen):
    """Puts a message that is already complete in the inbox, for the conversation that it names."""

    kind: Literal["forward"] = "forward"
    message: Message


class Relay(Frozen):
    """Like Forward, it is decided before anything that was stored later."""

    kind: Literal["relay"] = "relay"
    event: Annotated[Forked | SiblingChanged, Field(discriminator="kind")]


class KeepFile(Frozen):
    kind: Literal["keep_file"] = "keep_file"
    sha256: str
    content: bytes


class Audit(Frozen):
    """An approval that was handed back as text, so that no Send records it."""

    kind: Literal["audit"] = "audit"
    outgoing: Outgoing
    approvals: tuple[Approval, ...]


class Forget(Frozen):
    """Erases the owner's data and cancels their pending sends."""

    kind: Literal["forget"] = "forget"
    at: AwareDatetime


Effect = Annotated[
    Show
    | Ephemeral
    | Advance
    | CheckText
    | FindPeople
    | Send
    | SaveDraft
    | Schedule
    | Forward
    | Relay
    | KeepFile
    | Audit
    | Forget,
    Field(discriminator="kind"),
]
