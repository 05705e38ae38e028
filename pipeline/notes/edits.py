"""Small changes to a request. Whatever leaves the notes is listed as left out."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from pipeline.author import Author
from pipeline.notes.lexicon import literal, trim
from pipeline.request import Change, LeftOut, LeftOutReason, Note, Options, Recipient, Request
from pipeline.values import Value, find_values, same_value


def clock(request: Request, author: Author) -> Author:
    """The author as they were when they wrote, which is where "tomorrow" counts from."""
    return author.but(now=request.written_at, timezone=author.timezone or request.timezone)


def spell_date(day: date, author: Author) -> str:
    if author.locale.replace("_", "-") in ("en", "en-US", "en-CA"):
        return f"{day:%A}, {day:%B} {day.day}"
    return f"{day:%A} {day.day} {day:%B}"


def next_id(request: Request) -> int:
    notes = [*request.notes, *(left.note for left in request.left_out)]
    return 1 + max((note.id for note in notes), default=0)


def add_note(request: Request, text: str, **fields: Any) -> Request:
    if not any(letter.isalnum() or letter == "?" for letter in text):
        return request
    return request.but(notes=(*request.notes, Note(id=next_id(request), text=text, **fields)))


def set_aside(request: Request, text: str, reason: LeftOutReason, **fields: Any) -> Request:
    if not text or any(left.note.text == text for left in request.left_out):
        return request
    left = LeftOut(note=Note(id=next_id(request), text=text, **fields), reason=reason)
    return request.but(left_out=(*request.left_out, left))


def rewrite(
    request: Request, note: Note, span: tuple[int, int], new: str, reason: LeftOutReason | None
) -> Request:
    """Puts `new` in place of part of a note. With a reason, the old words are listed."""
    if not note.text:
        return request
    old = note.text[span[0] : span[1]]
    text = note.text[: span[0]] + new + note.text[span[1] :]
    text = text if new else trim(" ".join(text.split()).replace(" ,", ",").replace(",,", ","))
    change = Change(note=note.text, old=old, new=new, reason=reason)
    request = request.but(changes=(*request.changes, change))
    if not any(letter.isalnum() for letter in text):
        return request.but(
            notes=tuple(other for other in request.notes if other.id != note.id),
            left_out=(*request.left_out, LeftOut(note=note, reason=reason or "removed")),
        )
    notes = tuple(other.but(text=text) if other.id == note.id else other for other in request.notes)
    request = request.but(notes=notes)
    return set_aside(request, trim(old), reason, origin=note.origin) if reason else request


def remove(request: Request, note: Note, reason: LeftOutReason) -> Request:
    return rewrite(request, note, (0, len(note.text)), "", reason)


def note_by_id(request: Request, note_id: int) -> Note:
    """An empty note where it has just been removed."""
    return next((note for note in request.notes if note.id == note_id), Note(id=note_id, text=""))


def replace_words(request: Request, old: str, new: str) -> Request:
    words = literal(old)
    for note in request.notes:
        for found in reversed(list(words.finditer(note.text))):
            request = rewrite(
                request, note_by_id(request, note.id), found.span(), new, "superseded"
            )
    return _replace_outside_notes(request, old, new)


def replace_value(request: Request, old: Value, new: str, author: Author) -> Request:
    """Everywhere, however it is spelt."""
    for note in request.notes:
        for value in reversed(single_values(note.text, author)):
            if value.kind == old.kind and value.meaning == old.meaning and same_value(value, old):
                if value.kind == "count" and value.unit and old.unit not in ("", value.unit):
                    continue
                span = (value.start, value.end)
                current = note_by_id(request, note.id)
                request = rewrite(
                    request, current, span, _in_place_of(value, new, author), "superseded"
                )
    return _replace_outside_notes(request, old.text, _in_place_of(old, new, author))


def single_values(text: str, author: Author) -> list[Value]:
    return [end for value in find_values(text, author) for end in value.ends or (value,)]


def _in_place_of(old: Value, new: str, author: Author) -> str:
    """A bare figure keeps the old unit, and a bare day the old month."""
    values = find_values(new, author)
    if len(values) != 1 or values[0].text != new.removeprefix("the "):
        return new
    (value,) = values
    digits = [at for at, letter in enumerate(old.text) if letter.isdigit()]
    if value.kind == "count" and digits and old.kind in ("money", "percent", "duration", "time"):
        suffix = old.text[digits[-1] + 1 :]
        scaled = suffix[:1].lower() in ("k", "m") and not suffix[1:2].isalpha()
        return old.text[: digits[0]] + new + (suffix[1:] if scaled and len(new) > 3 else suffix)
    if value.stated == "day" and isinstance(old.meaning, date) and old.stated == "":
        day = int("".join(filter(str.isdigit, value.text)) or 0)
        try:
            meant = old.meaning.replace(day=day)
        except ValueError:
            return new
        if value.weekday in (None, meant.weekday()):
            spelt = spell_date(meant, author)
            return spelt.partition(" ")[2] if value.weekday is old.weekday is None else spelt
    return new


def _replace_outside_notes(request: Request, old: str, new: str) -> Request:
    words = literal(old)

    def swap(text: str) -> str:
        return words.sub(lambda _: new, text)

    notes = tuple(note.but(heading=swap(note.heading)) for note in request.notes)
    return request.but(line=swap(request.line), subject=swap(request.subject), notes=notes)


def with_options(request: Request, options: Options) -> Request:
    return request.but(options=request.options.but(**options.model_dump(exclude_none=True)))


def with_recipients(request: Request, people: Iterable[Recipient]) -> Request:
    """Naming someone again moves them. A bare address goes to the one name that lacks one."""
    recipients = list(request.recipients)
    for person in people:
        same = [known for known in recipients if is_same(known, person)]
        lacking = [k for k in recipients if k.field == person.field and not (k.address or k.chat)]
        if not same and not person.name and len(lacking) == 1 and person.field == "to":
            same = lacking
        if not same:
            recipients.append(person)
            continue
        given = {field: value for field, value in person.model_dump().items() if value}
        recipients[recipients.index(same[0])] = same[0].but(**given)
    return request.but(recipients=tuple(recipients))


def is_same(a: Recipient, b: Recipient) -> bool:
    if a.address and b.address:
        return a.address.lower() == b.address.lower()
    names = {a.name.lower(), a.address.partition("@")[0].lower()} - {""}
    return bool(names & {b.name.lower(), b.address.partition("@")[0].lower()})
