"""The first message, read without a model."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from pipeline.author import Author
from pipeline.gate.plain.asides import hold_remarks, left_out, lines_of, take_asides, take_planted
from pipeline.gate.plain.doubts import Sorted, held
from pipeline.gate.plain.envelope import take_addresses, take_request_line, take_settings
from pipeline.gate.plain.pasted import hold_unsure, pass_on, take_quotations
from pipeline.gate.plain.rows import take_opening
from pipeline.gate.reading import Reading
from pipeline.gate.rules import propose_questions
from pipeline.gate.timezone import ask_timezone
from pipeline.note import Note
from pipeline.notes.people import is_group, names_someone
from pipeline.notes.request_line import RequestLine, asks_about_thread
from pipeline.request import Question, Request
from pipeline.style.message_types import MessageType
from pipeline.text.wordlists import has, pattern


def read_plainly(request: Request, author: Author, types: Mapping[str, MessageType]) -> Reading:
    notes = [note for note in request.typed if note.origin == "notes"]
    request, doubts = sort_notes(request, notes, author)
    return Reading(request, open_questions(request, doubts, author, types))


def open_questions(
    request: Request, doubts: Iterable[Question], author: Author, types: Mapping[str, MessageType]
) -> tuple[Question, ...]:
    settled = request.settled
    unsettled = {left.note.id for left in request.left_out if left.reason == "unsettled"}
    still = [q for q in doubts if q.key not in settled and unsettled.intersection(q.note_ids)]
    proposed = propose_questions(request, author, types)
    # What is held back may be the very thing that is missing.
    rules = [q for q in proposed if not still or q.kind not in ("no_facts", "gap")]
    return (*still, *rules, *ask_timezone(request, author))


def sort_notes(
    request: Request, notes: list[Note], author: Author, *, opening: bool = True
) -> Sorted:
    """Decides the use of notes that were just added. An `opening` may have a request line."""
    author, line = request.clock(author), None
    request = take_opening(request, notes)
    request = take_quotations(request, _current(request, notes))
    own = [note for note in _current(request, notes) if not note.words("pasted")]
    first = next(iter(_facts(request, own)), None)
    if opening and first and not first.mark and not first.parts:
        request, line = take_request_line(request, first, author)
    state = take_asides(Sorted(take_planted(request)), own, on_request_line=bool(line))
    if opening:
        state = take_settings(state, [n for n in _facts(state.request, own) if not n.parts], author)
        state = state._replace(request=take_addresses(state.request, _current(state.request, own)))
    if opening and first and first.origin == "notes":
        state = _about_the_reader(state, own[own.index(first) :], line)
    state = hold_remarks(state, _facts(state.request, own))
    for note in _facts(state.request, own):
        # A Bcc that was not understood must not be mailed to the reader as a note.
        if "@" in note.words("fact") and "bcc" in note.words("fact").lower():
            state = held(state, "option", [note])
    if not (opening and _passes_on(state.request, first)):
        return hold_unsure(state)
    request = pass_on(state.request)
    passed = [note for note in request.typed if note.origin in ("quoted", "thread")]
    state = state._replace(request=request)
    return take_asides(state, _facts(request, passed), on_request_line=False)


def _current(request: Request, notes: list[Note]) -> list[Note]:
    ids = {note.id for note in notes}
    return [note for note in request.typed if note.id in ids]


def _facts(request: Request, notes: list[Note]) -> list[Note]:
    return [note for note in _current(request, notes) if note.words("fact")]


def _passes_on(request: Request, first: Note | None) -> bool:
    if not request.facts and any(note.origin == "thread" for note in request.typed):
        return True
    return first is not None and (has("passing_on", first.text) or asks_about_thread(first.text))


def _about_the_reader(state: Sorted, notes: list[Note], line: RequestLine | None) -> Sorted:
    """On the request line, "he's furious" is left out. Elsewhere it takes a question."""
    further = _facts(state.request, lines_of(notes)[0][1:])
    readers = [person for person in state.request.recipients if person.field == "to"]
    if not line:
        doubtful = [] if readers else further
    else:
        asides = [note for note in further if pattern(r"\W{0,2}{of_the_reader}").match(note.text)]
        state = state._replace(request=left_out(state.request, asides, "irrelevant"))
        is_one = len(readers) == 1 and not is_group(readers[0].name)
        is_one = is_one and not names_someone(notes[0].text[line.end :].lstrip(" ,:"))
        below = _facts(state.request, notes[1:]) if is_one else []
        doubtful = list(takewhile(lambda n: _opens_with_he(n) or not names_someone(n.text), below))
    for note in filter(_opens_with_he, doubtful):
        state = held(state, "reader", [note])
    return state


def _opens_with_he(note: Note) -> bool:
    return pattern("{he_or_she}").match(note.text) is not None
