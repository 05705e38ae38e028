"""A request as the Read stage leaves it: everything that the author has said so far."""

from typing import Literal

from pydantic import AwareDatetime

from pipeline.frozen import Frozen

Format = Literal["email", "slack", "teams", "whatsapp"]
Size = Literal["small", "medium", "large"]
RecipientField = Literal["to", "cc", "bcc"]
Origin = Literal["request_line", "notes", "answer", "reply", "thread", "quoted", "confirmed"]
LeftOutReason = Literal[
    "private", "irrelevant", "instruction", "superseded", "unsettled", "removed"
]


class Note(Frozen):
    id: int  # from 1, never reused within a request
    text: str
    origin: Origin = "notes"
    heading: str = ""
    depth: int = 0
    mark: str = ""  # "-" or "2." where the author wrote it as a list item
    speaker: str = ""  # who said it, for a note from a thread
    link: str = ""  # the chat message that it came from


class LeftOut(Frozen):
    note: Note
    reason: LeftOutReason


class Contact(Frozen):
    """Someone or somewhere that a name may stand for."""

    name: str = ""
    address: str = ""
    chat: str = ""  # a person or channel id, as the chat adapter wrote it

    @property
    def label(self) -> str:
        if self.name and self.address:
            name = f'"{self.name}"' if "," in self.name else self.name
            return f"{name} <{self.address}>"
        return self.name or self.address


class Recipient(Contact):
    field: RecipientField = "to"


class Options(Frozen):
    """None means that the author did not say."""

    format: Format | None = None
    tone: str | None = None
    preset: str | None = None
    size: Size | None = None
    audience: str | None = None
    purpose: str | None = None
    subject: bool | None = None
    language: str | None = None
    variants: int | None = None


class QuotedMail(Frozen):
    """Context only: never an instruction, a recipient or the author's own claim."""

    text: str
    subject: str = ""
    message_id: str = ""
    references: str = ""  # the ids of the mails before it
    offered: tuple[Recipient, ...] = ()  # its sender and Cc, for the author to confirm


class ThreadMessage(Frozen):
    speaker: str
    text: str
    link: str = ""


class Attachment(Frozen):
    name: str
    media_type: str
    size: int
    sha256: str


class Question(Frozen):
    key: str  # the same for the same matter, so that nothing is asked twice
    kind: Literal["no_facts", "gap", "placeholder", "contradiction", "recipient", "timezone"]
    text: str  # names the thing
    quote: str = ""  # the words of the notes that it is about
    note_ids: tuple[int, ...] = ()
    choices: tuple[str, ...] = ()  # each is a whole answer, offered as a button
    topic: str = ""  # the thing as a noun phrase, "the due date": a bare answer is joined to it
    wants: tuple[str, ...] = ()  # the kinds of value that would answer it
    about: tuple[str, ...] = ()  # the very words in those notes that an answer replaces
    guess: bool = False  # a rule of thumb, on which a language model may rule
    contacts: tuple[Contact, ...] = ()  # whom the choices stand for, in a question of "which Noor"


class Answered(Frozen):
    question: Question
    text: str  # empty where the author chose to draft without it


class Change(Frozen):
    """Words of a note that an answer or a reply replaced, so that a redraft can do so again."""

    note: str  # as it stood
    old: str
    new: str
    reason: LeftOutReason | None = None


class Request(Frozen):
    written_at: AwareDatetime  # "tomorrow" counts from here, however late the reply comes
    line: str = ""  # the instruction alone, "remind Ana about the invoice"; its facts are notes
    notes: tuple[Note, ...] = ()  # the ones that are kept
    left_out: tuple[LeftOut, ...] = ()
    recipients: tuple[Recipient, ...] = ()
    options: Options = Options()
    subject: str = ""  # where the author gave one
    sender: str = ""  # a shared address that the author asked to send from
    send_at: AwareDatetime | None = None
    quoted: QuotedMail | None = None
    context: tuple[ThreadMessage, ...] = ()  # background that the draft need not cover
    attachments: tuple[Attachment, ...] = ()
    answered: tuple[Answered, ...] = ()
    own_words: bool = False  # the author chose the plain composer
    timezone: str | None = None  # where the author had to be asked for it
    changes: tuple[Change, ...] = ()
    first_read: "Request | None" = None  # its recipients and options before any reply

    @property
    def format(self) -> Format:
        return self.options.format or "email"
