"""With no model, "write to each of them" is an opening like "email Ana", and is not sent."""

from pipeline.note import Note
from pipeline.notes.amend import amend, marks
from pipeline.request import Request
from pipeline.text.wordlists import pattern

_OPENING = (
    r"{to_the_rows}(?:\W*$| ?[:,–—-] +| (?:saying(?: that)?|that|to say) | to (?!the )"
    r"| (?:about|re:?|regarding) (?P<topic>[^:,.]+)(?:[:,.] *|$)| (?=we |our |their |your |the ))"
)


def only_asks_for_each(text: str) -> bool:
    return pattern(r"{to_the_rows}\W*").fullmatch(text.strip()) is not None


def take_opening(request: Request, notes: list[Note]) -> Request:
    for note in notes if request.merge else ():
        if not note.mark and not note.parts and (found := pattern(_OPENING).match(note.text)):
            request = amend(request, *marks(note, found[0].strip(), "context")[:1])
            request = request.but(topic=request.topic or found["topic"] or "")
    return request
