"""The two sides of an adapter: what the bot gives it, and what the bot asks of it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from pydantic import AwareDatetime, JsonValue

from adapters.cards import Action, Card
from adapters.events import ChatEvent, Click, File, Message, Person, Place
from adapters.outgoing import Delivery, Handed, Outgoing
from pipeline.frozen import Frozen
from pipeline.request import Contact
from pipeline.trace import Span
from pipeline.work import Work

if TYPE_CHECKING:
    from aiohttp import web


class Inbox(Protocol):
    async def submit(self, event: ChatEvent) -> None:
        """Returns once the event is stored, and only then may it be acknowledged.

        A key that was seen before is ignored. Raises where the store is down.
        """


class ThreadSummary(Frozen):
    conversation: str
    thread: str
    title: str
    status: str
    updated_at: AwareDatetime
    to_line: str = ""


class Search(Frozen):
    words: str = ""  # each must be in the title, the To line or what the author typed
    only_open: bool = False
    skip: int = 0
    most: int = 30


class Post(Frozen):
    """One entry of a thread: the author's text, or a card as it now stands."""

    id: str
    at: AwareDatetime
    text: str = ""
    files: tuple[str, ...] = ()  # the names of those that came with the text
    card: Card | None = None


class Transcript(Frozen):
    conversation: str = ""
    title: str = ""
    refused: bool = False  # the notes were not taken
    settled: bool = True  # every run of the pipeline ended in a question or a draft
    posts: tuple[Post, ...] = ()
    versions: tuple[Work, ...] = ()  # draft 1 first
    work: Work | None = None  # as it stands, which may be a question
    traces: tuple[tuple[Span, ...], ...] = ()  # one for each run of the pipeline


class View(Protocol):
    """Read-only, quick, and never another person's data."""

    async def dialog(self, person: str, action: Action) -> Card:
        """What a button with `opens` shows this person; it may be an explanation."""

    async def home(self, person: str) -> Card: ...

    async def follows(self, thread: str) -> bool:
        """Whether the bot has a conversation in this thread, so that replies concern it."""

    async def threads(self, person: str) -> Sequence[ThreadSummary]: ...

    async def search(self, person: str, search: Search) -> Sequence[ThreadSummary]: ...

    async def objection(self, event: Message | Click) -> str:
        """Why its files or profile values would be refused, for a form that can stay open."""

    async def transcript(self, person: str, thread: str) -> Transcript: ...

    async def unsent_file(self, person: str, action: Action) -> File:
        """The draft that a Save to Drafts action names. Raises UserError where it is gone."""


class Handover(Frozen):
    """A file for one person alone."""

    person: Person
    place: Place  # which others may be able to read
    file: File
    action: Action  # asks for the same file again
    raw: dict[str, JsonValue] = {}  # of the event that asked for it


class ChannelError(Exception):
    """The platform did not take a call. The message is fit to show and holds no user text."""

    def __init__(self, reason: str, *, passing: bool) -> None:
        super().__init__(reason)
        self.passing = passing  # trying again may help


class Preview(Protocol):
    """Unchecked text on show to its author. It has no buttons."""

    reference: str = ""  # set where it would outlive this process
    pause: float = 0.1  # seconds from one write to the next

    async def ready(self) -> None:
        """Returns once the platform will take a write."""
        return None

    async def write(self, text: str, stage: str) -> None:
        """All the text so far. Raises ChannelError to give the preview up."""


class Channel(Protocol):
    """Adapters subclass this, and so inherit the hooks that they have no use for."""

    name: str

    def mount(self, app: "web.Application") -> None:
        """Adds routes."""
        return None

    async def start(self) -> None:
        return None

    async def stop(self) -> None:
        return None

    async def complete(self, event: ChatEvent) -> ChatEvent:
        """Fills in, after the event was stored, all that needs the platform's API.

        That is the actor, mentions, files, the earlier thread, and who can read the place.
        """
        return event

    async def show(self, place: Place, card: Card, replaces: str | None) -> str:
        """Posts a card, or updates the one whose reference is given. Returns its reference.

        A card that needs several messages gets its buttons only after all its text is posted.
        """

    async def find(self, to: Place | Person, key: str) -> tuple[Place, str] | None:
        """The thread and reference of a card that was posted although no answer said so."""
        return None

    async def show_ephemeral(self, person: Person, place: Place | None, card: Card) -> None:
        """Shows a card to one person alone, near `place` where the platform can."""

    async def open_private(self, person: Person, card: Card) -> tuple[Place, str]:
        """Posts a card in the person's direct chat. Returns its thread and its reference."""

    async def person(self, person_id: str) -> Person | None:
        """As the directory has them now, never from a cache. None where it is not a person."""

    async def find_contacts(self, asker: Person, place: Place, query: str) -> Sequence[Contact]:
        """People, or for "#name" channels, whose name or address may be meant."""
        return ()

    async def deliver(self, outgoing: Outgoing) -> Delivery:
        """Posts to each recipient's `chat`, naming the author, who must belong there.

        Never repeats a call whose outcome is unclear, and never raises.
        """
        return Delivery(status="not_sent", detail="This channel cannot post messages.")

    async def hand_over(self, handover: Handover) -> Handed:
        raise ChannelError("this channel cannot hand over files", passing=False)

    async def progress(self, place: Place, stage: str) -> None:
        """A stage has begun. Best effort."""
        return None

    async def open_preview(self, place: Place) -> Preview | None:
        """An empty one, in a private place. None where the channel has none to spare."""
        return None

    async def remove_preview(self, place: Place, reference: str) -> None:
        """Also after a restart, and more than once."""
        return None

    async def settled(self, event: ChatEvent) -> None:
        """The event has been decided and its cards shown. Best effort."""
        return None

    async def probe(self) -> str:
        """For `doctor`: says what works, or raises UserError with the setting to fix."""
        return "ready"


class Mailer(Protocol):
    async def send(self, outgoing: Outgoing, files: Mapping[str, bytes]) -> Delivery:
        """`files` holds the attachments by digest. Tries once, and never raises."""

    async def probe(self) -> str: ...
