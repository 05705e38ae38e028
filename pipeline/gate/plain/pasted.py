"""Other people's words: background, unless the author asks to pass them on."""

from pipeline.gate.plain.asides import lines_of
from pipeline.gate.plain.doubts import Sorted, held
from pipeline.note import Note
from pipeline.notes.amend import amend, marks, whole
from pipeline.request import Request
from pipeline.text.sentences import parse_draft
from pipeline.text.wordlists import pattern


def take_quotations(request: Request, notes: list[Note]) -> Request:
    """A line such as `his message: "…"`."""
    quoted = (
        line for line in lines_of(notes)[1:] if pattern(r"{quoting}: ?[\"“]").match(line[0].text)
    )
    return amend(
        request, *(whole(note, "pasted") for line in quoted for note in line if not note.parts)
    )


def pass_on(request: Request) -> Request:
    """Without a pasted mail's header, greeting and signature."""
    theirs = [note for note in request.typed if note.words("pasted") and note.shape != "header"]
    mail = "\n".join(note.text.lstrip("> ") for note in theirs if note.origin == "quoted")
    framing = {s.text for s in parse_draft(mail).sentences if s.role not in ("body", "heading")}
    said = (
        note for note in theirs if note.origin == "thread" or note.text.lstrip("> ") not in framing
    )
    said = (
        note
        for note in said
        if not pattern(r"(?:(?:{filler}|thank you)\W*){1,3}").fullmatch(note.text)
    )
    return amend(request, *(mark for note in said for mark in marks(note, "", "fact")))


def hold_unsure(state: Sorted) -> Sorted:
    asked = {id_ for each in state.request.answered for id_ in each.question.note_ids}
    unsure = [
        note
        for note in state.request.typed
        if note.shape == "unsure" and note.words("pasted") and note.id not in asked
    ]
    return held(state, "pasted", unsure)
