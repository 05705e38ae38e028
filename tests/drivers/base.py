"""A person's view of one channel, so that one conversation suite runs on all of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class User:
    handle: str
    name: str
    address: str
    guest: bool = False
    timezone: str = "America/Los_Angeles"


MIRA = User("mira", "Mira Voss", "mira@example.com")
OSKAR = User("oskar", "Oskar Lind", "oskar@example.com")
IMPOSTOR = User("impostor", "Mira Voss", "other@example.com")
NOOR_H = User("noorh", "Noor Haddad", "noor.h@example.com")
NOOR_B = User("noorb", "Noor Berg", "noor.b@example.com")
GUEST = User("gus", "Gus Reed", "gus@partner.example", guest=True)
DIRECTORY = (MIRA, OSKAR, IMPOSTOR, NOOR_H, NOOR_B, GUEST)


@dataclass(frozen=True)
class Said:
    """A message that a person sent, and the thread that the bot answers it in."""

    thread: Any
    message: Any
    by: User


@dataclass(frozen=True)
class Shown:
    """A card or dialog as it was when read. Its buttons can still be clicked after it changes."""

    text: str  # all that a person can read on it, with the platform's escaping undone
    buttons: tuple[str, ...] = ()  # labels, menu items included
    inputs: dict[str, str] = field(default_factory=dict)  # values by label
    payload: Any = None  # for the driver


class Driver(ABC):
    """Every action returns once the bot has acknowledged it, not once it has answered."""

    name: str
    has_colleagues = True  # false for the terminal: one person, no shared places, no edits

    @abstractmethod
    async def start(self, environment):
        """Starts the bot with these settings added to the channel's own.

        Called again after `stop`, it finds the same fakes with their messages.
        """

    @abstractmethod
    async def stop(self):
        """Stops the bot only."""

    @abstractmethod
    async def close(self):
        """Stops the bot, if it runs, and the fakes."""

    @abstractmethod
    async def say(self, text, *, by=MIRA, after=None, shared=False, files=None) -> Said:
        """Writes to the bot directly, or with `shared` mentions it in the channel #general.

        `after` is a Said to reply to. `files` maps names to bytes. "@Oskar Lind" and "#general"
        become real mentions. All of DIRECTORY belong to #general; only Oskar to #board.
        """

    @abstractmethod
    def cards(self, said) -> list[Shown]:
        """The bot's messages in that thread as they now stand, oldest first."""

    @abstractmethod
    async def click(self, card, label, *, by=MIRA) -> Shown | None:
        """Clicks the first button whose label starts so. Returns the dialog, if one opens."""

    @abstractmethod
    async def submit(self, dialog, values, *, by=MIRA):
        """Fills in the inputs named by label, leaves the others as they are, and submits."""

    async def edit(self, said, text):
        raise NotImplementedError

    async def chatter(self, text, *, by, after=None) -> Said:
        """Writes in #general without mentioning the bot."""
        raise NotImplementedError

    async def draft_from(self, said, *, by=MIRA):
        """Uses the message shortcut or message action on that message."""
        raise NotImplementedError

    def private(self, user) -> list[Shown]:
        """All that the bot showed to this person alone: direct messages and ephemeral ones."""
        raise NotImplementedError

    def posted(self, channel) -> list[Shown]:
        """The bot's top-level posts in "general" or "board"."""
        raise NotImplementedError
