"""The one way in which a request changes. Each amendment is recorded, and typed words stay."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import assert_never

from pipeline.note import KEPT, Note, Origin, Part, Use
from pipeline.request import (
    Add,
    Amendment,
    Configure,
    Mark,
    Readdress,
    Recipient,
    Replace,
    Request,
    Reschedule,
)
from pipeline.text.quotes import find_all


def amend(request: Request, *amendments: Amendment) -> Request:
    """One that changes nothing is not recorded, unless it is the author's word on a note."""
    notes = {note.id: note for note in request.typed}
    recorded = []
    for amendment in amendments:
        if isinstance(amendment, Add):
            notes[amendment.note.id] = amendment.note
        elif isinstance(amendment, Mark | Replace):
            was = notes[amendment.note]
            notes[was.id] = _amended(was, amendment)
            if notes[was.id].pieces == was.pieces and not amendment.later:
                continue
        elif (changed := _readdressed_or_set(request, amendment)) != request:
            request = changed
        else:
            continue
        recorded.append(amendment)
    return request.but(typed=tuple(notes.values()), amendments=(*request.amendments, *recorded))


def add_note(
    request: Request, text: str, origin: Origin, use: Use = "fact", question: str = ""
) -> Request:
    if not text.strip():
        return request
    parts = () if use == "fact" else (Part(text=text.strip(), use=use),)
    note = Note(
        id=next_id(request), text=text.strip(), origin=origin, question=question, parts=parts
    )
    return amend(request, Add(note=note, later=True))


def whole(note: Note, use: Use, *, later: bool = False) -> Mark:
    return Mark(note=note.id, start=0, words=note.amended, use=use, later=later)


def marks(note: Note, words: str, use: Use, *, later: bool = False) -> list[Mark]:
    """Wherever those words stand in what is kept of the note. Without words: all that is kept."""
    kept = masked(note)
    spans = _quoted_spans(kept, words) if words else _kept_spans(note)
    return [
        Mark(note=note.id, start=start, words=kept[start:end], use=use, later=later)
        for start, end in spans
    ]


def _quoted_spans(kept: str, words: str) -> list[tuple[int, int]]:
    """A model may quote across the “…” that it is shown where words were left out."""
    found = [find_all(kept, words)]
    if not found[0] and "\0" in kept:
        found = [find_all(kept, part) for part in words.split("…") if part.strip()]
    return [each.span() for part in found for each in part] if all(found) else []


def marks_across(notes: Sequence[Note], words: str, use: Use, *, later: bool = False) -> list[Mark]:
    """The same, for a quote that may run over several notes."""
    kept = [masked(note) for note in notes]
    starts = list(accumulate((len(text) + 1 for text in kept), initial=0))
    return [
        Mark(note=note.id, start=start, words=text[start:end], use=use, later=later)
        for found in find_all(" ".join(kept), words)
        for note, text, at in zip(notes, kept, starts, strict=False)
        if (start := max(0, found.start() - at)) < (end := min(len(text), found.end() - at))
    ]


def replacements(note: Note, old: str, new: str) -> list[Replace]:
    """One for each place in what is kept of the note, the last first so that the rest hold."""
    kept = masked(note)
    return [
        Replace(
            note=note.id, start=at.start(), words=kept[at.start() : at.end()], new=new, later=True
        )
        for at in reversed(find_all(kept, old))
    ]


def masked(note: Note, uses: Sequence[Use] = KEPT, filler: str = "\0") -> str:
    """The words with those uses, each at its place in the whole note."""
    return "".join(p.text if p.use in uses else filler * len(p.text) for p in note.pieces)


def next_id(request: Request) -> int:
    return 1 + max((note.id for note in request.typed), default=0)


def is_same(a: Recipient, b: Recipient) -> bool:
    if a.address and b.address:
        return a.address.lower() == b.address.lower()
    return not _names(a).isdisjoint(_names(b))


def _names(person: Recipient) -> set[str]:
    return {person.name.lower(), person.address.partition("@")[0].lower(), person.chat} - {""}


def _kept_spans(note: Note) -> list[tuple[int, int]]:
    spans, start = [], 0
    for part in note.pieces:
        spans += [(start, start + len(part.text))] * (part.use in KEPT)
        start += len(part.text)
    return spans


def _amended(note: Note, amendment: Mark | Replace) -> Note:
    start, end = amendment.start, amendment.start + len(amendment.words)
    if note.amended[start:end] != amendment.words:
        raise ValueError("an amendment names words that are not there")
    letters = [(letter, part.use) for part in note.pieces for letter in part.text]
    if isinstance(amendment, Mark):
        letters[start:end] = [(letter, amendment.use) for letter in amendment.words]
    elif amendment.words:
        letters[start:end] = [(letter, letters[start][1]) for letter in amendment.new]
    parts = [
        Part(text="".join(letter for letter, _ in run), use=use)
        for use, run in groupby(letters, key=lambda each: each[1])
    ]
    return note.but(parts=tuple(parts) or (Part(text=""),))


def _readdressed_or_set(request: Request, amendment: Readdress | Reschedule | Configure) -> Request:
    match amendment:
        case Readdress():
            recipients = _with(_without(request.recipients, amendment.remove), amendment.add)
            offered = _with(amendment.offer, _without(request.offered, amendment.offer))
            taken = [person for person in recipients if person.address]
            offered = _without(offered, (*amendment.remove, *taken))
            return request.but(recipients=recipients, offered=offered)
        case Reschedule():
            return request.but(send_at=amendment.at)
        case Configure():
            options = request.options.but(**amendment.options.model_dump(exclude_none=True))
            given = amendment.model_dump(
                include={"subject", "sender", "timezone", "formats"}, exclude_none=True
            )
            return request.but(options=options, **given)
        case _:
            assert_never(amendment)


def _without(people: Iterable[Recipient], gone: Iterable[Recipient]) -> tuple[Recipient, ...]:
    return tuple(person for person in people if not any(is_same(person, each) for each in gone))


def _with(people: Iterable[Recipient], added: Iterable[Recipient]) -> tuple[Recipient, ...]:
    """Naming someone again moves them, and fills in what was not known of them."""
    merged = list(people)
    for person in added:
        at = next((at for at, known in enumerate(merged) if is_same(known, person)), None)
        if at is None:
            merged.append(person)
        else:
            given = {k: v for k, v in person.model_dump().items() if v or k == "standing"}
            merged[at] = merged[at].but(**given)
    return tuple(merged)
