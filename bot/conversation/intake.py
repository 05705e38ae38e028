"""Sorts a message's files into notes, a mail to answer, and attachments to send."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath

from adapters.events import File, Message
from bot.domain.effects import KeepFile
from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES, MAX_FILE_BYTES
from pipeline.request import Attachment
from pipeline.text.decode import decode_text

NOTES_SUFFIXES = {".txt", ".md", ".markdown", ".text"}
# "Attach this" sends a text file on; "notes attached" does not.
SAYS_ATTACH = re.compile(r"\battach\b|\bas an attachment\b", re.IGNORECASE)


@dataclass
class Intake:
    notes: str = ""
    mail: bytes = b""
    attachments: list[Attachment] = field(default_factory=list)
    to_keep: list[KeepFile] = field(default_factory=list)


def take_in(message: Message, already: tuple[Attachment, ...] = ()) -> Intake:
    """The attachments that come back include those that were there `already`."""
    intake = Intake(attachments=list(already))
    attach_all = bool(SAYS_ATTACH.search(message.text))
    for file in message.files:
        suffix = PurePath(file.name).suffix.lower()
        if suffix == ".eml" and not intake.mail:
            intake.mail = _content(file, MAX_FILE_BYTES)
        elif suffix in NOTES_SUFFIXES and not attach_all:
            notes = decode_text(file.name, _content(file, MAX_FILE_BYTES))
            intake.notes = joined(intake.notes, notes)
        else:
            _attach(intake, file)
    return intake


def joined(*texts: str) -> str:
    return "\n".join(text for text in texts if text.strip())


def _attach(intake: Intake, file: File) -> None:
    content = _content(file, MAX_ATTACHMENT_BYTES)
    digest = sha256(content).hexdigest()
    media_type = file.media_type or "application/octet-stream"
    intake.attachments = [
        *(earlier for earlier in intake.attachments if earlier.sha256 != digest),
        Attachment(name=file.name, media_type=media_type, size=len(content), sha256=digest),
    ]
    if sum(attachment.size for attachment in intake.attachments) > MAX_ATTACHMENT_BYTES:
        limit = _megabytes(MAX_ATTACHMENT_BYTES)
        raise UserError(f"With {file.name}, the attachments are over the limit of {limit} in all.")
    intake.to_keep.append(KeepFile(sha256=digest, content=content))


def _content(file: File, limit: int) -> bytes:
    if max(file.size, len(file.content)) > limit:
        raise UserError(f"{file.name} is too large: the limit is {_megabytes(limit)}.")
    if file.problem:
        raise UserError(f"I could not read {file.name}: {file.problem}")
    if not file.content:
        raise UserError(f"{file.name} is empty.")
    return file.content


def _megabytes(size: int) -> str:
    return f"{size // 1_000_000} MB"
