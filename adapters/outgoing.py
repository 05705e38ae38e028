"""An approved message on its way out, and what became of it."""

from typing import Literal

from adapters.events import Person
from pipeline.frozen import Frozen
from pipeline.request import Attachment, Format, Recipient


class Outgoing(Frozen):
    id: str  # one attempt to send
    author: Person
    author_name: str  # as the author signs, which may differ from the directory
    sender: str = ""  # a shared address that the author may use, in place of the usual From
    recipients: tuple[Recipient, ...]  # as approved; the headers show these
    skip: tuple[str, ...] = ()  # addresses or chat ids that an earlier attempt reached
    format: Format = "email"
    subject: str = ""
    body: str
    markdown: bool = False
    in_reply_to: str = ""
    attachments: tuple[Attachment, ...] = ()


class Delivery(Frozen):
    """Only what the transport said. Recipients are addresses or chat ids."""

    status: Literal["sent", "partly_sent", "not_sent", "unknown"]
    accepted: tuple[str, ...] = ()
    refused: dict[str, str] = {}  # with the reason for each
    detail: str = ""
