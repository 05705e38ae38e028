"""When the author edits their first message, what they said since then still holds."""

from difflib import SequenceMatcher

from pipeline.notes import edits
from pipeline.notes.lexicon import literal
from pipeline.request import Change, Note, Options, Request

_LATER = ("answer", "reply", "confirmed")
_ALIKE = 0.6  # of their words, for an edited note to count as the same note


def carry_over(earlier: Request, request: Request) -> Request:
    """Where the edit and a later reply changed the same thing, the edit wins."""
    first = earlier.first_read or earlier
    fresh = request
    answered = earlier.answered
    for change in earlier.changes:
        request = _again(request, change)
    request = _with_earlier_ids(earlier, request)
    options = {
        name: getattr(earlier.options, name)
        for name in Options.model_fields
        if getattr(fresh.options, name) == getattr(first.options, name)
    }
    unedited = {
        name: getattr(earlier, name)
        for name in ("subject", "sender", "send_at")
        if getattr(fresh, name) == getattr(first, name)
    }
    dropped = [person for person in first.recipients if person not in fresh.recipients]
    kept = tuple(
        person
        for person in earlier.recipients
        if not any(
            edits.is_same(person, gone) or (gone.name and gone.name in person.name)
            for gone in dropped
        )
    )
    added = [person for person in fresh.recipients if person not in first.recipients]
    request = request.but(
        notes=(*request.notes, *(note for note in earlier.notes if note.origin in _LATER)),
        left_out=(
            *request.left_out,
            *(left for left in earlier.left_out if left.note.origin in _LATER),
        ),
        options=fresh.options.but(**options),
        recipients=kept,
        attachments=tuple(dict.fromkeys((*earlier.attachments, *fresh.attachments))),
        quoted=fresh.quoted or (earlier.quoted if not first.quoted else None),
        answered=tuple(a for a in answered if a.question.kind != "recipient" or not dropped),
        own_words=earlier.own_words,
        timezone=earlier.timezone,
        **unedited,
    )
    return edits.with_recipients(request, added)


def _again(request: Request, change: Change) -> Request:
    def likeness(note: Note) -> float:
        return SequenceMatcher(None, note.text.split(), change.note.split(), autojunk=False).ratio()

    holding = [
        note
        for note in request.notes
        if change.old.strip() and literal(change.old).search(note.text)
    ]
    note = max(holding, key=likeness, default=None)
    found = note and literal(change.old).search(note.text)
    if not note or not found or likeness(note) < _ALIKE:
        return request
    return edits.rewrite(request, note, found.span(), change.new, change.reason)


def _with_earlier_ids(earlier: Request, request: Request) -> Request:
    """An unchanged note keeps its id, which edited sentences may cite. No id is used again."""
    known = (*earlier.notes, *(left.note for left in earlier.left_out))
    ids = {note.text: note.id for note in known if note.origin not in _LATER}
    offset = edits.next_id(earlier)

    def renumbered(note: Note) -> Note:
        return note.but(id=ids.pop(note.text, note.id + offset))

    return request.but(
        notes=tuple(map(renumbered, request.notes)),
        left_out=tuple(left.but(note=renumbered(left.note)) for left in request.left_out),
    )
