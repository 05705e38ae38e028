"""A note that only its meaning could place is held out of the draft, and asked about."""

from typing import Literal, NamedTuple

from pipeline.gate.rules.mentions import excerpt
from pipeline.note import Note
from pipeline.notes.amend import amend, marks
from pipeline.request import Question, Request

Doubt = Literal["secret", "remark", "reader", "option", "pasted"]
KEEP, LEAVE_OUT, DO_THAT = "Keep it as typed", "Leave it out", "Do that"
MINE, THEIRS = "My own note", "Part of the mail"
_ASKS: dict[Doubt, str] = {
    "secret": '"{}" names what must not be mentioned, so I held it back. What should it say?',
    "remark": 'Is "{}" meant for the reader? If so, keep it or give me the words to use.',
    "reader": '"{}" seems to speak of the reader. How should it read, said to them?',
    "option": 'Is "{}" about sending this message, or meant for the reader?',
    "pasted": 'Is "{}" your own note, or part of the pasted mail?',
}


class Sorted(NamedTuple):
    request: Request
    doubts: tuple[Question, ...] = ()


def held(
    state: Sorted, doubt: Doubt, notes: list[Note], *, can_do: bool = False, asks: str = ""
) -> Sorted:
    text = " ".join(note.words("fact", "pasted") for note in notes)
    if not text.strip():
        return state
    question = Question(
        key=f"held:{doubt}:{text[:80]}",
        kind="doubt",
        text=asks or _ASKS[doubt].format(excerpt(text)),
        quote=excerpt(text),
        note_ids=tuple(note.id for note in notes),
        choices=(MINE, THEIRS) if doubt == "pasted" else (*[DO_THAT] * can_do, KEEP, LEAVE_OUT),
        private=True,
    )
    request = state.request
    for note in notes:
        words = "" if not note.words("context") else note.words("fact")
        request = amend(request, *marks(note, words, "unsettled"))
    return Sorted(request, (*state.doubts, question))


def doubt_of(question: Question) -> str:
    return question.key.split(":")[1] if question.key.startswith("held:") else ""
