"""A mail that the author attached, as `.eml` or Outlook's `.msg`."""

from collections.abc import Sequence
from contextlib import suppress

from pipeline.author import Author
from pipeline.limits import MAX_CHARACTERS
from pipeline.notes.addresses import people_in
from pipeline.notes.documents.isolation import isolated
from pipeline.notes.documents.kinds import Unreadable
from pipeline.notes.headers import Head, offered_by, sender_in
from pipeline.request import QuotedMail
from pipeline.text.passages import Passage

MAIL_SUFFIXES = (".eml", ".msg")
_ATTACHED = "(Attached to it, and not read: "
CUT_SHORT = "(The rest of this mail was not read.)"


def read_mail(name: str, content: bytes, author: Author, read: Sequence[str] = ()) -> QuotedMail:
    """Blocks until it is done. A mail inside it follows its text, under who wrote it.

    `read` names those of its attachments that the caller reads.
    """
    mails: list[tuple[dict[str, str], str]] = isolated("mail", name, content)
    heads = [_head(headers) for headers, _ in mails]
    parts = []
    for head, (headers, text) in zip(heads, mails, strict=True):
        if head is not heads[0]:
            parts.append(f"(A mail inside it, from {head.sender.label}: {head.subject})")
        parts.append(text)
        unread = f", {headers['attachments']}, "
        for file in read if head is heads[0] else ():
            unread = unread.replace(f", {file}, ", ", ", 1)
        if unread := unread.strip(", "):
            parts.append(f"{_ATTACHED}{unread})")
    text = "\n\n".join(filter(None, parts))
    room = MAX_CHARACTERS - len(CUT_SHORT) - 1
    return QuotedMail(
        text=text if len(text) <= MAX_CHARACTERS else f"{text[:room]}\n{CUT_SHORT}",
        subject=heads[0].subject,
        message_id=mails[0][0].get("message-id", ""),
        references=mails[0][0].get("references", ""),
        offered=offered_by(heads, author),
    )


def read_attached(name: str, content: bytes) -> dict[str, list[Passage]]:
    """The documents that came with a mail, by name. The mail can be answered without them."""
    documents: dict[str, list[Passage]] = {}
    with suppress(Unreadable):
        for file, passages in isolated("attached", name, content):
            placed = (Passage(text, f"{file[:100]}, {at}".rstrip(", ")) for text, at in passages)
            documents.setdefault(file, list(placed))
    return documents


def not_read(mail: QuotedMail) -> str:
    lines = mail.text.split("\n")
    return " ".join(line for line in lines if line.startswith((_ATTACHED, CUT_SHORT)))[:300]


def _head(headers: dict[str, str]) -> Head:
    to, cc, reply_to = (
        [person for person in people_in(headers.get(name, "")[:MAX_CHARACTERS]) if person.address]
        for name in ("to", "cc", "reply-to")
    )
    sender = sender_in(headers.get("from", "")[:MAX_CHARACTERS])
    return Head(sender, to, cc, headers.get("subject", "")[:1000], reply_to)
