"""Second thoughts: "3pm, actually 4pm" and "sorry, not Cedar, Willow"."""

import re

from pipeline.author import Author
from pipeline.notes import edits
from pipeline.notes.lexicon import content_words, is_a, literal, mask, pattern, trim
from pipeline.request import Note, Request
from pipeline.values import Value, find_values, same_value

_MARKER = (
    r"(?:^|[,;.(…] ?| [-–—]+ |—| (?=actually make|no wait|wait no|i mean |make that|scratch that))"
    r"(?P<marker>{correcting}|no(?=,))(?:[\s,:!.–—-]+{correction_glue})*[\s,:!.–—-]*"
)
_CLAUSE = re.compile(r"(?:(?!, (?!\d{4}\b)|[;)]| [-–—] |[.!?](?: |$)).)*")
_SWAPS = (
    (
        r"(?P<old>(?:the )?[^,;.]{1,20}), (?:it'?s|make it"
        r"|should be) (?P<new>(?:[^,;.)]|[,.]\d){1,30})(?=[,;.)]|$)"
    ),
    (
        r"not (?P<old>[^,;.]{1,30}?)(?:,| but| [-–—]) (?:it'?s |i mean "
        r"|but )?(?P<new>(?:[^,;.)]|[,.]\d){1,30})(?=[,;.)]|$)"
    ),
    (
        r"(?P<new>(?:[^,;.]|[,.]\d){1,60}?),? \(?(?:not|instead of"
        r"|rather than) (?P<old>(?:[^,;.)]|[,.]\d){1,30})(?=[,;.)]|$)"
    ),
)
_MOST_IN_A_NOTE = 8
_LOOK_BACK = 30  # notes
_WEAK = "sorry|wait|actually|no|edit|hang on|hold on"


def apply_corrections(request: Request, author: Author) -> Request:
    """Applies the corrections in the last note, to itself or to the notes before it."""
    note, at = request.notes[-1], 0
    for _ in range(_MOST_IN_A_NOTE):
        if not (marker := pattern(_MARKER).search(mask(note.text), at)):
            break
        before = note.but(text=note.text[: marker.start()].rstrip())
        earlier = request.but(notes=(*request.notes[:-1], before))
        done = correct(
            earlier,
            note.text[marker.end() :],
            author,
            strong=not pattern(_WEAK).fullmatch(marker[0].strip(" ,;.(:–—-!")),
        )
        if done is None and pattern("(?:scratch|strike|scrap) that").search(marker[0]):
            done = _scratch(earlier), note.text[marker.end() :]
        if done is None:
            at = max(marker.end(), at + 1)
            continue
        request, rest = done
        rest = pattern(r"^\)|^[,;] {excuse}[^,;.]*").sub("", rest, count=1)
        text = next((kept.text for kept in request.notes if kept.id == note.id), "")
        note, at = note.but(text=trim(text + rest)), len(text)
        others = tuple(other for other in request.notes if other.id != note.id)
        if not note.text:
            return request.but(notes=others)
        request = request.but(notes=(*others, note))
    return request


def correct(
    request: Request, text: str, author: Author, *, strong: bool
) -> tuple[Request, str] | None:
    """The request as corrected by the opening clause of `text`, and the rest of the text."""
    for template in _SWAPS:
        swap = pattern(template).match(text)
        if swap and (swapped := swap_in(request, swap["old"], swap["new"], author)):
            return swapped, text[swap.end() :]
    clause = found[0] if (found := _CLAUSE.match(text)) else text
    values, rest = find_values(clause, author), text[len(clause) :]
    if labelled := pattern(r"({numbered}) \w{1,4}").fullmatch(clause):
        labels = pattern(rf"\b{labelled[1]} \w+").findall("\n".join(n.text for n in request.notes))
        if labels:
            return edits.replace_words(request, labels[-1], clause), rest
    if not values:
        is_name = clause.istitle() and clause.isalpha()
        return _rename(request, clause, rest) if is_name else None
    words = clause
    for value in reversed(values):
        words = words[: value.start] + words[value.end :]
    # After "correction:", "the price" may name an amount that the notes never called so.
    words = pattern("{names_date}|{names_time}|{names_money}").sub("", words) if strong else words
    about = content_words(words) - {"instead", "better", "work", "sorry"}
    corrected = request
    for value in values:
        needed = about - content_words(value.unit) if strong else about
        old = _corrected_by(value, needed, about, corrected, author)
        if old:
            corrected = edits.replace_value(corrected, old, value.text, author)
    if corrected == request:
        return None
    known = " ".join(note.text for note in corrected.notes)
    said = all(any(same_value(v, k) for k in find_values(known, author)) for v in values)
    if said and len(about - content_words(known)) <= 1:
        return corrected, rest
    return corrected, f", {clause}{rest}"


def swap_in(request: Request, old: str, new: str, author: Author) -> Request | None:
    """`old` as it was typed, or the same value in another spelling. None if it is not there."""
    old, new = old.strip("\"“”'‘’ "), new.strip("\"“”'‘’ ")
    if not old or not new:
        return None
    olds, news = find_values(old, author), find_values(new, author)
    if len(olds) == len(news) == 1 and (
        len(new.split()) > len(old.split()) + 2 or old.removeprefix("the ") == olds[0].text
    ):
        extra = content_words(new.replace(news[0].text, ""))
        known = content_words(" ".join(note.text for note in request.notes))
        for note in request.notes if extra <= known else ():
            for value in edits.single_values(note.text, author):
                if same_value(value, olds[0]):
                    return edits.replace_value(request, value, news[0].text, author)
    swapped = edits.replace_words(request, old, new)
    if swapped == request and old.lower().startswith("the "):
        return swap_in(request, old[4:], new.removeprefix("the "), author)
    people = tuple(
        person.but(name=new, address="", chat="") if literal(old).fullmatch(person.name) else person
        for person in swapped.recipients
    )
    swapped = swapped.but(recipients=people)
    return swapped if swapped != request else None


def _corrected_by(
    new: Value, needed: set[str], about: set[str], request: Request, author: Author
) -> Value | None:
    """The earlier value that `new` replaces: in like words, else of like size, else the nearest."""
    candidates: list[tuple[tuple[int, bool, bool, int], Value]] = []
    for note in (Note(id=0, text=request.line), *request.notes[-_LOOK_BACK:]):
        for value in find_values(note.text, author):
            alike = value.kind == new.kind
            alike |= (
                new.kind == "time"
                and value.kind == "count"
                and note.text[: value.start].endswith(" at ")
            )
            if same_value(value, new) or not (
                alike
                or (
                    new.kind == "count"
                    and not new.unit
                    and value.kind in ("money", "time", "percent", "duration")
                )
            ):
                continue
            near = content_words(note.text[max(0, value.start - 30) : value.end + 20])
            sized = bool(
                value.figure and new.figure and value.figure / 3 <= new.figure <= value.figure * 3
            )
            if needed <= content_words(f"{request.line} {note.text}"):
                candidates.append(((len(about & near), sized, alike, len(candidates)), value))
    return max(candidates, key=lambda pair: pair[0])[1] if candidates else None


def _rename(request: Request, new: str, rest: str) -> tuple[Request, str] | None:
    """As in "ask for Dana, sorry, Dina"."""
    names = re.findall(r"(?<= )[A-Z][a-z]+\b", "".join(n.text[-30:] for n in request.notes[-1:]))
    names = [name for name in names if not is_a("calendar_word", name)]
    if not names or is_a("function_word", new):
        return None
    return edits.replace_words(request, names[-1], new), rest


def _scratch(request: Request) -> Request:
    note = next((note for note in reversed(request.notes) if note.text), None)
    if not note:
        return request
    start = max((found.start() for found in re.finditer(r"[,;.] ", note.text)), default=0)
    return edits.rewrite(request, note, (start, len(note.text)), "", "superseded")
