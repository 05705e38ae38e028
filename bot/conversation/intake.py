"""Takes in a message's files. The pipeline decides whether each is read or sent."""

from dataclasses import dataclass

from adapters.events import File, Message
from bot.domain.effects import KeepFile
from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES, MAX_FILES
from pipeline.notes.files import described, is_text
from pipeline.request import Attachment

_LIMIT = f"{MAX_ATTACHMENT_BYTES // 1_000_000} MB"


@dataclass(frozen=True)
class Intake:
    files: tuple[Attachment, ...]
    to_keep: tuple[KeepFile, ...]


def take_in(message: Message) -> Intake:
    if len(message.files) > MAX_FILES:
        raise UserError(f"That is more than the limit of {MAX_FILES} files a request.")
    files: dict[Attachment, bytes] = {}
    for each in message.files:
        file = described(each.name, _content(each), each.media_type)
        # A long paste can arrive both as the message and as a file.
        if not (is_text(file) and _is_in(message.text, each.content)):
            files[file] = each.content
        if sum(file.size for file in files) > MAX_ATTACHMENT_BYTES:
            raise UserError(f"With {each.name}, the files are over the limit of {_LIMIT} in all.")
    kept = (KeepFile(sha256=file.sha256, content=content) for file, content in files.items())
    return Intake(tuple(files), tuple(kept))


def joined(*texts: str) -> str:
    return "\n".join(text for text in texts if text.strip())


def _is_in(text: str, content: bytes) -> bool:
    return "\n" in text and content.strip() in text.encode(errors="replace")


def _content(file: File) -> bytes:
    if max(file.size, len(file.content)) > MAX_ATTACHMENT_BYTES:
        raise UserError(f"{file.name} is too large: the limit is {_LIMIT}.")
    if file.problem:
        raise UserError(f"I could not read {file.name}: {file.problem}")
    if not file.content:
        raise UserError(f"{file.name} is empty.")
    return file.content
