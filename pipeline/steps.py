"""Everything that an author can do to a request, whatever the channel."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.frozen import Frozen
from pipeline.note import Note
from pipeline.request import Attachment, FileUse, Options, Recipient, ThreadMessage


class SetNotes(Frozen):
    """The first step. Given again, it redrafts and keeps answers and edited sentences."""

    kind: Literal["set_notes"] = "set_notes"
    text: str
    files: tuple[Attachment, ...] = ()  # not yet known to be for reading or for sending
    mail: bytes = b""  # an .eml, in a step that an earlier release stored
    thread: tuple[ThreadMessage, ...] = ()
    from_thread: bool = False  # the thread's messages are the notes, not only background
    options: Options = Options()  # flags and menus; the author's words win over them
    attachments: tuple[Attachment, ...] = ()  # already chosen for sending
    follows: str = ""  # the id of the author's earlier message that this follows up


class Reply(Frozen):
    """Answers the open questions, or else revises the draft."""

    kind: Literal["reply"] = "reply"
    text: str
    replaces: str = ""  # what this reply said before the author edited it
    files: tuple[Attachment, ...] = ()
    mail: bytes = b""  # as in SetNotes


class Answer(Frozen):
    kind: Literal["answer"] = "answer"
    answers: dict[str, str]  # by question key


class DraftWithout(Frozen):
    kind: Literal["draft_without"] = "draft_without"


class Edit(Frozen):
    kind: Literal["edit"] = "edit"
    subject: str
    body: str


class Confirm(Frozen):
    """The author stands by what a finding points at: it becomes their note, or stays left out."""

    kind: Literal["confirm"] = "confirm"
    finding: int  # an index into the current findings


class RemoveSentence(Frozen):
    kind: Literal["remove_sentence"] = "remove_sentence"
    sentence: int


class Restyle(Frozen):
    kind: Literal["restyle"] = "restyle"
    options: Options


class Polish(Frozen):
    kind: Literal["polish"] = "polish"


class PickVariant(Frozen):
    kind: Literal["pick_variant"] = "pick_variant"
    index: int


class SetRecipients(Frozen):
    kind: Literal["set_recipients"] = "set_recipients"
    recipients: tuple[Recipient, ...]


class UseFile(Frozen):
    kind: Literal["use_file"] = "use_file"
    index: int  # into the request's files
    use: FileUse


class SetAttachments(Frozen):
    """As an earlier release stored it."""

    kind: Literal["set_attachments"] = "set_attachments"
    attachments: tuple[Attachment, ...]


class LeaveOut(Frozen):
    kind: Literal["leave_out"] = "leave_out"
    note: int


class PutBack(Frozen):
    kind: Literal["put_back"] = "put_back"
    index: int  # into the request's left-out notes


class SetSendTime(Frozen):
    kind: Literal["set_send_time"] = "set_send_time"
    at: datetime | None  # with no zone it is in the author's; None clears it

    def moment(self, author: Author) -> datetime | None:
        at = self.at and self.at.replace(tzinfo=self.at.tzinfo or author.now.tzinfo)
        if at and at <= author.now:
            raise UserError("That time has passed. Pick a later one.")
        return at


class Share(Frozen):
    """The notes of the same message in another format have changed."""

    kind: Literal["share"] = "share"
    was: tuple[Note, ...]
    now: tuple[Note, ...]
    corrections_only: bool = False  # what was added or removed is meant for that draft alone


class Recheck(Frozen):
    """Applies the present house style, signature and standing Bcc. It calls no model."""

    kind: Literal["recheck"] = "recheck"


Step = Annotated[
    SetNotes
    | Reply
    | Answer
    | DraftWithout
    | Edit
    | Confirm
    | RemoveSentence
    | Restyle
    | Polish
    | PickVariant
    | SetRecipients
    | SetSendTime
    | LeaveOut
    | PutBack
    | Recheck
    | Share
    | UseFile
    | SetAttachments,
    Field(discriminator="kind"),
]
