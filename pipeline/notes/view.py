"""All that a model is shown of a request. Left-out notes, addresses and Bcc are not in it."""

from typing import Any

from pipeline.author import Author
from pipeline.draft import ADDED_BY_CODE, Draft
from pipeline.findings import SUBJECT
from pipeline.notes.quotes import cut
from pipeline.request import Note, Request


def request_view(request: Request, author: Author) -> dict[str, Any]:
    return {
        "today": f"{request.written_at:%A %Y-%m-%d}",
        "author": author.name,
        "to": reader_names(request),
        "request": screened(request.line, request),
        "subject": screened(request.subject, request),
        "notes": [_note_view(note, request) for note in request.notes],
        "attachments": [attachment.name for attachment in request.attachments],
        "quoted_mail": screened(request.quoted.text, request) if request.quoted else "",
        "background": [
            f"{message.speaker}: {text}"
            for message in request.context
            if (text := screened(message.text, request))
        ],
    }


def reader_names(request: Request) -> list[str]:
    return [to.name for to in request.recipients if to.field == "to" and to.name]


def screened(text: str, request: Request) -> str:
    """Context may repeat a left-out note. A word or two is cut only where it is a secret."""
    for gone in request.left_out:
        is_withheld = gone.reason not in ("superseded", "unsettled")
        if gone.reason == "private" or (is_withheld and len(gone.note.text.split()) > 2):
            text = cut(text, gone.note.text)
    return text


def numbered(draft: Draft) -> dict[int, str]:
    """The subject is 0, and sentences count from 1."""
    sentences = {
        number(index): sentence.text
        for index, sentence in enumerate(draft.sentences)
        if sentence.role not in ADDED_BY_CODE or sentence.own
    }
    return ({number(SUBJECT): draft.subject} if draft.subject else {}) | sentences


def number(index: int) -> int:
    return index + 1


def index_of(number: int) -> int:
    return number - 1


def _note_view(note: Note, request: Request) -> dict[str, Any]:
    details = {
        "heading": screened(note.heading, request),
        "nested": note.depth > 0,
        "said_by": note.speaker,
        "pasted": note.origin == "quoted",
        "said_later": note.origin in ("answer", "reply"),
    }
    return {"id": note.id, "text": note.text} | {k: v for k, v in details.items() if v}
