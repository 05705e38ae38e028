"""The Read stage: the author's words as a request, and their replies as changes to it."""

from pipeline.notes.contacts import resolve_recipients
from pipeline.notes.context import unanswered
from pipeline.notes.edits import clock
from pipeline.notes.reader import asks_about_thread, has_request_line, read_request
from pipeline.notes.reply import Revision, read_reply

__all__ = [
    "Revision",
    "asks_about_thread",
    "clock",
    "has_request_line",
    "read_reply",
    "read_request",
    "resolve_recipients",
    "unanswered",
]
