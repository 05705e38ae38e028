"""When the author edits their first message, what they asked for since still holds."""

from pipeline.note import KEPT, Note
from pipeline.notes.amend import amend, next_id
from pipeline.notes.files import given_files, with_files
from pipeline.request import Add, Configure, Mark, QuotedMail, Replace, Request
from pipeline.text.quotes import find_all


def carry_over(earlier: Request, request: Request) -> Request:
    """`request` is the edited message, freshly read."""
    now = _counterparts(earlier, request)
    for amendment in (each for each in earlier.amendments if each.later):
        if isinstance(amendment, Add):
            now[amendment.note.id] = id_ = next_id(request)
            request = amend(request, amendment.but(note=amendment.note.but(id=id_)))
        elif isinstance(amendment, Configure) and _subject(request) not in ("", _subject(earlier)):
            request = amend(request, amendment.but(subject=None))
        elif not isinstance(amendment, Mark | Replace):
            request = amend(request, amendment)
        elif note := request.note(now.get(amendment.note, 0)):
            request = amend(request, *_moved(amendment, earlier.note(amendment.note), note))
    answered = (each for each in earlier.answered if set(each.question.note_ids) <= set(now))
    return request.but(answered=tuple(answered), quoted=request.quoted or _later_mail(earlier))


def carry_over_files(earlier: Request, request: Request) -> Request:
    """They are read afresh. What the first message said of them is for its new words to say."""
    kept = (each for each in given_files(earlier) if each.fixed)
    return with_files(request, (each.but(loaded=False) for each in kept))


def renumbering(earlier: Request, request: Request) -> dict[int, int]:
    """The present id of each earlier note that is still there, word for word."""
    ids = {note.text: note.id for note in request.typed}
    return {note.id: ids[note.text] for note in earlier.typed if note.text in ids}


def _counterparts(earlier: Request, request: Request) -> dict[int, int]:
    """Also the note that is most like one that was edited."""
    now = renumbering(earlier, request)
    new = [note for note in request.typed if note.id not in now.values()]
    for note in earlier.typed:
        if note.id not in now and note.origin == "notes" and new:
            best = max(new, key=lambda other: _likeness(note, other))
            now |= {note.id: best.id} if _likeness(note, best) >= 0.5 else {}
    return now


def _subject(request: Request) -> str:
    """The one that the first message gives."""
    given = (each for each in request.amendments if isinstance(each, Configure) and not each.later)
    return next((each.subject for each in given if each.subject), "")


def _likeness(a: Note, b: Note) -> float:
    words = [set(note.text.lower().split()) for note in (a, b)]
    return len(words[0] & words[1]) / max(map(len, words))


def _moved(amendment: Mark | Replace, was: Note | None, note: Note) -> list[Mark | Replace]:
    """Where the edit changed the very words, the edit is the later word and wins."""
    start, words = amendment.start, amendment.words
    # An edited note may be private now, so it is not put back for having been put back before.
    if (
        isinstance(amendment, Mark)
        and was
        and (was.text, was.sealed) != (note.text, note.sealed)
        and (amendment.use in KEPT or not any(was.left_out()))
    ):
        return []
    if note.amended[start : start + len(words)] == words and was and was.text == note.text:
        return [amendment.but(note=note.id)]
    if isinstance(amendment, Mark) and was and words in (was.text, was.amended):
        return [amendment.but(note=note.id, start=0, words=note.amended)]
    return [
        amendment.but(note=note.id, start=at.start(), words=note.amended[at.start() : at.end()])
        for at in find_all(note.amended, words)[:1]
    ]


def _later_mail(earlier: Request) -> QuotedMail | None:
    added = (each.note for each in earlier.amendments if isinstance(each, Add) and each.later)
    return earlier.quoted if any(note.origin == "quoted" for note in added) else None
