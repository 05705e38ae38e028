"""What people do in a channel, in terms that no platform owns.

Every id starts with its channel's name and a colon: `slack:`, `teams:`, `web:`, `terminal:`.
"""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, JsonValue

from adapters.cards import Action
from pipeline.frozen import Frozen
from pipeline.request import Contact, Options, ThreadMessage

# With one of these, "invoice\u202efdp.exe" shows as "invoiceexe.pdf".
DIRECTION_MARKS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
FileName = Annotated[str, AfterValidator(lambda name: DIRECTION_MARKS.sub("", name))]


class Person(Frozen):
    id: str
    name: str = ""
    address: str = ""  # from the directory, never typed
    timezone: str | None = None
    locale: str = "en-US"
    standing: Literal["member", "guest", "outsider", "deactivated", "unknown"] = "unknown"


class Place(Frozen):
    thread: str
    audience: Literal["private", "shared", "outsiders"] = "private"
    threaded: bool = True  # false where one chat holds request after request
    route: dict[str, JsonValue] = {}  # whatever else the adapter needs to post here


class File(Frozen):
    name: FileName
    media_type: str = ""
    size: int = 0
    content: bytes = b""
    problem: str = ""  # why it could not be fetched; past a size limit it is simply left empty


class Incoming(Frozen):
    key: str  # the same on redelivery; different for an edit or a second click
    at: AwareDatetime
    actor: Person
    raw: dict[str, JsonValue] = {}  # whatever `Channel.complete` and `show_ephemeral` need


class Message(Incoming):
    kind: Literal["message"] = "message"
    place: Place
    message_id: str  # the same for an edit as for the message that it changes
    text: str = ""  # plain text; a person is "@Name", a channel "#name", a list item "- "
    edited: bool = False
    addressed: bool = True  # false for a reply in a shared thread that does not mention the bot
    loose: bool = False  # opens a thread in a direct message, so may be meant for an earlier one
    threadless: bool = False  # a slash command or message shortcut: it continues privately
    from_thread: bool = False  # a message shortcut: the thread is what to write about
    files: tuple[File, ...] = ()
    mentions: tuple[Contact, ...] = ()
    thread: tuple[ThreadMessage, ...] = ()  # what was said before a mention in an existing thread
    quoting: bool = False  # the person chose that thread, by quoting or forwarding it
    unread: tuple[FileName, ...] = ()  # what came with it and could not be read: "a picture"
    options: Options = Options()
    conversation: str = ""  # set only by the bot, when it hands a message to another thread
    directed: bool = False  # likewise, once it is known which of several formats it is about
    new_notes: str | None = None  # likewise, where a reply turned out to be a request of its own


class Click(Incoming):
    kind: Literal["click"] = "click"
    place: Place | None = None  # None from a dialog or a home page
    action: Action
    values: dict[str, str] = {}


class Arrival(Incoming):
    """The app was installed, or its chat was opened."""

    kind: Literal["arrival"] = "arrival"
    place: Place


ChatEvent = Message | Click | Arrival


def channel_of(identifier: str) -> str:
    return identifier.partition(":")[0]
