"""A label of privacy, such as `internal:`, holds even where the model overlooks it."""

from collections.abc import Sequence

from pipeline.gate.plain.asides import lines_of, under_labels
from pipeline.note import Note
from pipeline.notes.amend import amend, marks
from pipeline.request import Request


def with_labels_kept(request: Request, notes: Sequence[Note], *, later: bool = False) -> Request:
    """Where the model withheld some of a line, it has ruled on how far the label reaches."""
    for line in lines_of(under_labels([note for note in notes if not note.words("pasted")])):
        current = [request.note(note.id) or note for note in line]
        if not any(note.words("private") for note in current):
            found = (mark for note in current for mark in marks(note, "", "private", later=later))
            request = amend(request, *found)
    return request
