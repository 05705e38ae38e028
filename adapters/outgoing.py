"""An approved message on its way out, and what became of it."""

import re
from typing import Literal

from adapters.cards import Link
from adapters.events import Person
from pipeline.frozen import Frozen
from pipeline.request import Attachment, Format, Recipient
from pipeline.text.document import Document, Paragraph, parse
from pipeline.text.markup import bold, for_format
from pipeline.text.spans import literal_spans

# All the markup of a chat message that 0.1.0 stored.
TEAMS_LINK = re.compile(r"\[([^\[\]\n]+)\]\((https?://[^\s()]+)\)")
BOLD = {
    "slack": re.compile(r"(?<![\w*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w*])"),
    "teams": re.compile(r"(?<![\w*/])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*(?![\w*])"),
}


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
    references: str = ""  # those of the mail that it answers
    attachments: tuple[Attachment, ...] = ()

    def text_for(self, format: Format) -> str:
        return for_format(self.body, format) if self.markdown else self.body

    @property
    def post(self) -> Document:
        """The body as a chat shows it."""
        if self.markdown:
            return parse(self.body)
        body = TEAMS_LINK.sub(r"\1 (\2)", self.body) if self.format == "teams" else self.body
        parts = BOLD[self.format].split(body) if self.format in BOLD else [body]
        runs = (
            bold(spans) if at % 2 else spans for at, spans in enumerate(map(literal_spans, parts))
        )
        return (Paragraph(tuple(span for spans in runs for span in spans)),)


class Delivery(Frozen):
    """Only what the transport said. Recipients are addresses or chat ids."""

    status: Literal["sent", "partly_sent", "not_sent", "unknown"]
    accepted: tuple[str, ...] = ()
    refused: dict[str, str] = {}  # with the reason for each
    detail: str = ""
    message_id: str = ""  # the header of a mail that went, for a follow-up to answer
    rows: dict[str, "Delivery"] = {}  # of one message each, by address in lower case


class Handed(Frozen):
    where: str  # a sentence that tells the person how to get it
    links: tuple[Link, ...] = ()
    repeated: bool = False  # the second half of a handover that they were told about
