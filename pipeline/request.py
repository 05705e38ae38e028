"""A request: all that the author has said so far, and the record of how it was amended."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from pipeline.author import Author
from pipeline.frozen import Frozen
from pipeline.note import LeftOut, Note, Use
from pipeline.table import Merge

Format = Literal["email", "slack", "teams", "whatsapp", "sms"]
Size = Literal["small", "medium", "large"]
FileUse = Literal["open", "send", "read", "both", "notes", "removed"]
RecipientField = Literal["to", "cc", "bcc"]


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
    standing: bool = False  # the Bcc that the author's profile always adds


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


class Wanted(Frozen):
    """One of several formats that were asked for at once."""

    format: Format
    readers: str = ""  # the names of those who get it in this format, where the author said


class QuotedMail(Frozen):
    """The mail that is being answered: never an instruction, a recipient or the author's claim."""

    text: str = ""  # as a reader found it; in a request it has become notes
    subject: str = ""
    message_id: str = ""
    references: str = ""  # the ids of the mails before it
    offered: tuple[Recipient, ...] = ()  # its sender and Cc, for the author to confirm


class EarlierMail(Frozen):
    """A message of the author's own, as it went out."""

    id: str
    at: AwareDatetime  # on the author's clock
    subject: str = ""
    body: str = ""  # in a request it has become notes
    recipients: tuple[Recipient, ...] = ()
    sender: str = ""  # a shared address that it was sent from
    format: Format = "email"
    message_id: str = ""
    references: str = ""
    went: bool = True
    status: str = ""  # in plain words, where there is more to say than that it went


class ThreadMessage(Frozen):
    speaker: str
    text: str
    link: str = ""


class Attachment(Frozen):
    name: str
    media_type: str
    size: int
    sha256: str


class GivenFile(Frozen):
    file: Attachment
    use: FileUse = "open"
    fixed: bool = False  # given or settled after the first message, so it outlives an edit of that
    confirmed: bool = False  # settled by a button or an answer
    loaded: bool = False  # its words are among the notes
    partial: bool = False  # only some of them
    looked_at: bool = False
    has_private: bool = False  # a text file with lines marked private
    problem: str = ""  # why it cannot be read
    remark: str = ""  # what of it was not read

    @property
    def is_sent(self) -> bool:
        return self.use in ("send", "both")

    @property
    def is_read(self) -> bool:
        return self.use in ("read", "both", "notes")


class Question(Frozen):
    key: str  # the same for the same matter, so that nothing is asked twice
    kind: Literal[
        "no_facts", "gap", "placeholder", "contradiction", "recipient", "timezone", "doubt", "file"
    ]
    text: str  # names the thing
    quote: str = ""  # the words of the notes that it is about
    note_ids: tuple[int, ...] = ()
    choices: tuple[str, ...] = ()  # each is a whole answer, offered as a button
    topic: str = ""  # the thing as a noun phrase, "the due date": a bare answer is joined to it
    wants: tuple[str, ...] = ()  # the kinds of value that would answer it
    about: tuple[str, ...] = ()  # the very words in those notes that an answer replaces
    guess: bool = False  # a rule of thumb, on which a language model may rule
    contacts: tuple[Contact, ...] = ()  # whom the choices stand for, in a question of "which Noor"
    private: bool = False  # it may reveal a left-out note or a Bcc
    personal: bool = False  # it may reveal a stored fact or an earlier message


class Answered(Frozen):
    question: Question
    text: str  # empty where the author chose to draft without it


class _Amendment(Frozen):
    # Asked for after the first message, so it outlives an edit of that message.
    later: bool = False


class Add(_Amendment):
    kind: Literal["add"] = "add"
    note: Note


class Mark(_Amendment):
    """Leaves words out, puts them back, or takes them as context."""

    kind: Literal["mark"] = "mark"
    note: int
    start: int
    words: str
    use: Use


class Replace(_Amendment):
    kind: Literal["replace"] = "replace"
    note: int
    start: int
    words: str
    new: str


class Readdress(_Amendment):
    kind: Literal["readdress"] = "readdress"
    add: tuple[Recipient, ...] = ()
    remove: tuple[Recipient, ...] = ()
    offer: tuple[Recipient, ...] = ()


class Reschedule(_Amendment):
    kind: Literal["reschedule"] = "reschedule"
    at: AwareDatetime | None


class Configure(_Amendment):
    """None leaves a setting as it is."""

    kind: Literal["configure"] = "configure"
    options: Options = Options()
    subject: str | None = None
    sender: str | None = None
    timezone: str | None = None
    formats: tuple[Wanted, ...] | None = None


Amendment = Annotated[
    Add | Mark | Replace | Readdress | Reschedule | Configure, Field(discriminator="kind")
]


class Request(Frozen):
    written_at: AwareDatetime  # "tomorrow" counts from here, however late the reply comes
    typed: tuple[Note, ...] = ()  # every note, the left-out ones too: for the author's eyes alone
    amendments: tuple[Amendment, ...] = ()
    recipients: tuple[Recipient, ...] = ()
    offered: tuple[Recipient, ...] = ()  # from pasted text or in doubt, for the author to confirm
    options: Options = Options()
    formats: tuple[Wanted, ...] = ()  # until each has been given a request of its own
    one_of_several: bool = False
    subject: str = ""  # where the author gave one
    topic: str = ""  # what the request line says it is about, for a draft with no model
    sender: str = ""  # a shared address that the author asked to send from
    send_at: AwareDatetime | None = None
    quoted: QuotedMail | None = None
    earlier: tuple[EarlierMail, ...] = ()  # the author's messages that it leans on
    follows: str = ""  # the one of them that the author pointed at with a button
    files: tuple[GivenFile, ...] = ()
    attachments: tuple[Attachment, ...] = ()  # those of the files that are sent
    merge: Merge | None = None  # the draft is a template, and each row gets a mail of its own
    answered: tuple[Answered, ...] = ()
    own_words: bool = False  # the author chose the plain composer
    timezone: str | None = None  # where the author had to be asked for it

    @property
    def format(self) -> Format:
        return self.options.format or "email"

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What a writer may see: the notes as amended, without the words that are left out."""
        return tuple(filter(None, (note.kept() for note in self.typed)))

    @cached_property
    def facts(self) -> tuple[Note, ...]:
        """What the draft has to say."""
        return tuple(filter(None, (note.kept("fact") for note in self.typed)))

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        return tuple(left for note in self.typed for left in note.left_out())

    @property
    def settled(self) -> set[str]:
        """The keys of the questions that have been answered."""
        return {each.question.key for each in self.answered}

    def note(self, id_: int) -> Note | None:
        return self._by_id.get(id_)

    @cached_property
    def _by_id(self) -> dict[int, Note]:
        return {note.id: note for note in self.typed}

    def clock(self, author: Author) -> Author:
        """The author as they were when they wrote, which is where "tomorrow" counts from."""
        return author.but(now=self.written_at, timezone=author.timezone or self.timezone)
