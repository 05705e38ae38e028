"""The documented replies that change a value or take a note out."""

from collections.abc import Iterable

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.gate.rules.mentions import excerpt
from pipeline.note import Note
from pipeline.notes.amend import amend, marks, masked, replacements
from pipeline.notes.commands import put_back
from pipeline.request import Replace, Request
from pipeline.text.quotes import contains
from pipeline.text.wordlists import content_words, has, is_a, pattern, words_of
from pipeline.values import Value, find_values, same_value

BEFORE_A_VALUE = r"^(?:{filler}[ ,!.]+){0,3}(?:{value_lead} )?"
_QUOTES = "\"“”'‘’"
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}
_PART = r"(?:bit|part|line|sentence|note|point|bullet|mention)"


class Unclear(UserError):
    """The form is known, but not what it points at. The request stays as it was."""


def just_a_value(text: str, author: Author, known: str = "") -> str:
    """The value of "it's $40", or of "the fee is $40" where `known` has the word fee."""
    text = pattern(BEFORE_A_VALUE).sub("", text.strip().rstrip(".!"))
    if (
        (
            label := pattern(r"([^\d:]{1,40}?)(?: is| are| should be| will be|:) (.+)").fullmatch(
                text
            )
        )
        and content_words(label[1]) - {"new"} <= content_words(known)
        and not has("subject_pronoun", label[1])
    ):
        text = label[2]
    rest, values = text, find_values(text, author, loose=True)
    for value in reversed(values):
        rest = rest[: value.start] + rest[value.end :]
    words = [word for word in words_of(rest) if not is_a("value_glue", word)]
    counted = len(words) == 1 and any(
        words[0] == value.unit or value.unit.startswith(words[0][:4])
        for value in values
        if value.unit
    )
    return text if values and (not words or counted) else ""


def changed(request: Request, old: str, new: str, author: Author) -> Request:
    """`old` is the very words, a value in any spelling, or what the notes call the value."""
    quoted, old, new = old[0] in _QUOTES, old.strip(_QUOTES), new.strip(_QUOTES)
    was, now = (_value_of(text, author) for text in (old, new))
    if was and not quoted:
        places = [(n, v) for n, v in _values(request, author) if _is_meant(was, v, n, old)]
        if len({(v.kind, v.unit, v.per) for _, v in places}) > 1:
            raise Unclear(f'"{old}" stands for more than one thing. Quote the words around it too.')
        if places:
            return swapped(request, places, new, author)
    elif now and not quoted:
        return _changed_by_name(request, old, new, now, author)
    edits = [edit for note in _own(request) for edit in replacements(note, old, new)]
    if not edits:
        raise Unclear(f'The notes do not say "{old}".')
    if len(edits) > 1 and not content_words(old):
        raise Unclear(f'"{old}" is there more than once. Quote the words around it too.')
    return amend(request, *edits)


def swapped(
    request: Request, places: Iterable[tuple[Note, Value]], new: str, author: Author
) -> Request:
    """A bare number keeps the unit that it had."""
    edits = []
    for note, value in reversed(list(places)):
        start, words, text = value.start, value.text, note.amended
        figures = list(pattern(r"\d(?:[\d,.:]*\d)?").finditer(words))
        if (
            pattern(r"[\d,.]+").fullmatch(new)
            and len(figures) == 1
            and not pattern(r"\d ?(?:k|m|st|nd|rd|th)\b").search(words)
        ):
            start, words = start + figures[0].start(), figures[0][0]
        elif " " in new and contains(text[value.end :][: len(tail := new[new.index(" ") :])], tail):
            words = text[start : value.end + len(tail)]
        elif value.per and not any(each.per for each in find_values(new, author)):
            words = pattern(r" ?/.*| (?:a|an|per|each)\b.*").sub("", words)
        edits.append(Replace(note=note.id, start=start, words=words, new=new, later=True))
    return amend(request, *edits)


def removed(request: Request, what: str) -> Request:
    """The notes that name it go whole. Words in quotation marks go alone."""
    quoted = what[0] in _QUOTES
    what = (
        pattern(rf"^(?:the )?(?:{_PART} (?:about|on|of|with) )?| {_PART}$")
        .sub("", what)
        .strip(_QUOTES)
    )
    facts, wanted = request.facts, content_words(what)
    if what.lower() in _PLACES:
        found = [note for note in facts if note.mark] or list(facts)
        found = found[_PLACES[what.lower()] :][:1]
    else:
        found = [
            n
            for n in facts
            if contains(n.text, what) and (wanted or any(map(str.isdigit, what)) or quoted)
        ]
        found = found or [
            n for n in facts if wanted and not quoted and wanted <= content_words(n.text)
        ]
    if not found:
        raise Unclear(f'No note says "{what}".')
    notes = filter(None, (request.note(each.id) for each in found))
    words = {
        note.id: what if quoted else note.text if " … " not in note.text else "" for note in found
    }
    return amend(request, *(m for n in notes for m in marks(n, words[n.id], "removed", later=True)))


def restored(request: Request, what: str) -> Request:
    wanted = content_words(pattern(_PART).sub("", what))
    found = [
        left
        for left in request.left_out
        if contains(left.note.text, what.strip(_QUOTES))
        or (wanted <= content_words(left.note.text) and (wanted or not any(map(str.isdigit, what))))
    ]
    if len(found) != 1:
        how = "more than one left-out note" if found else "nothing that was left out"
        raise Unclear(f'"{excerpt(what)}" fits {how}. Use Put back beside the note.')
    return put_back(request, found[0])


def _own(request: Request) -> list[Note]:
    return [note for note in request.typed if note.words("fact", "context")]


def _values(request: Request, author: Author) -> list[tuple[Note, Value]]:
    """In what is kept, at their places in the whole note."""
    return [
        (note, end)
        for note in _own(request)
        for value in find_values(masked(note, ("fact", "context")), author)
        for end in value.ends or (value,)
    ]


def _value_of(text: str, author: Author) -> Value | None:
    values = find_values(text, author)
    return values[0] if len(values) == 1 and just_a_value(text, author) else None


def _is_meant(was: Value, value: Value, note: Note, old: str) -> bool:
    if was.kind == "count" and " " in old:
        return contains(note.amended[value.start :][: len(old)], old)
    return same_value(was, value) and (was.kind == value.kind or was.kind == "count")


def _changed_by_name(request: Request, name: str, new: str, now: Value, author: Author) -> Request:
    """ "the price" is the one amount in the note that says price, or else the only amount."""
    kinds = ("count", "money", "percent") if now.kind == "count" else (now.kind,)
    places = [(note, value) for note, value in _values(request, author) if value.kind in kinds]
    wanted = content_words(name)
    named = [(n, v) for n, v in places if wanted and wanted <= content_words(n.amended)]
    counted = [(n, v) for n, v in named if content_words(v.unit) & wanted]
    is_general = (
        not wanted or pattern(f"{{names_{now.kind}}}").search(name)
        if now.kind in ("money", "date", "time")
        else False
    )
    places = counted or named or (places if is_general else [])
    if len({value.meaning for _, value in places}) != 1:
        raise Unclear(f'I cannot tell which value "{name}" is. Say `change <old value> to {new}`.')
    return swapped(request, places, new, author)
