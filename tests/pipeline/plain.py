"""Notes to questions or a plain draft, by code alone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.gate.answers import apply_reply
from pipeline.gate.questions import merge_questions
from pipeline.gate.rules import find_questions
from pipeline.notes import read_request
from pipeline.steps import SetNotes
from pipeline.style.message_types import load_types, route
from pipeline.work import Plan
from pipeline.write.plain import compose

ZONE = "America/Los_Angeles"
MIRA = Author(now=datetime(2027, 3, 9, 19, tzinfo=ZoneInfo(ZONE)), name="Mira Voss", timezone=ZONE)
TYPES = load_types()


def read(text, author=MIRA, earlier=None, **step):
    return read_request(SetNotes(text=text, **step), author, earlier)


def texts(request):
    return [note.text for note in request.notes]


def people(request):
    return [(person.field, person.address or person.name) for person in request.recipients]


def questions(request, still_open=(), author=MIRA):
    return merge_questions(find_questions(request, author, TYPES), still_open, request)


def converse(text, *replies, author=MIRA):
    request = read(text, author)
    asked = questions(request, author=author)
    for reply in replies:
        request, still_open = apply_reply(request, asked, reply, author)
        asked = questions(request, still_open, author)
    return request, asked


def draft(request, author=MIRA):
    return compose(request, Plan(message_type=route(request, TYPES).name), author)
