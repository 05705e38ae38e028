"""The author's marks on what is not for the reader. They take whole sentences, never a part."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from pipeline.gate.plain.doubts import Sorted, held
from pipeline.note import Note, Use
from pipeline.notes.amend import amend
from pipeline.notes.forms import end_of_nesting, ends_block
from pipeline.request import Mark, Request
from pipeline.text.wordlists import content_words, has, pattern, terms_of, without_code

_STRUCK = re.compile(r"~~[^~\n]{1,300}~~ ?|(?<![\w~])~(?=\S)[^~\n]{1,80}(?<=[^\s(])~(?![\w~$€£]) ?")
_OPENING = (
    r"[\W_]{0,4}(?:(?:and|but|also|oh|btw|fyi|just|obviously|please|pls|ps|p\.s\.)[ ,:]+){0,3}"
)
_NAME_OR_FIGURE = re.compile(r"[A-Z][a-z]\w*|[A-Z]{4,}|\d[\w,.]{2,}")  # and no currency code
_PROSE_FROM = 4  # sentences on one line


def lines_of(notes: Sequence[Note]) -> list[list[Note]]:
    lines: list[list[Note]] = []
    for note in notes:
        if lines and "\n" not in note.before:
            lines[-1].append(note)
        else:
            lines.append([note])
    return lines


def left_out(request: Request, notes: Sequence[Note], use: Use, *, later: bool = False) -> Request:
    """Whatever of those notes the draft would have said."""
    found = []
    for note in filter(None, (request.note(each.id) for each in notes)):
        start = 0
        for part in note.pieces:
            found += [Mark(note=note.id, start=start, words=part.text, use=use, later=later)] * (
                part.use == "fact"
            )
            start += len(part.text)
    return amend(request, *found)


def take_asides(state: Sorted, notes: Sequence[Note], *, on_request_line: bool) -> Sorted:
    request, lines = state.request, lines_of(notes)
    banned: list[str] = []
    gone: dict[Use, dict[int, Note]] = {"private": {}, "instruction": {}, "irrelevant": {}}
    for number, line in enumerate(lines):
        is_prose = _is_prose(lines, number, on_request_line)
        for at, note in enumerate(line):
            text = without_code(note.text)
            if named := _banned_in(text):
                banned.append(named)
            if (use := _marked(text)) and note.id not in gone[use]:
                if use == "instruction":
                    borne_on = line[at + _is_cut(request, note) :]
                else:
                    borne_on = _borne_on(lines, number, at, is_prose)
                if use == "private":
                    borne_on = _with_nested(borne_on, lines, number)
                gone[use] |= {each.id: each for each in borne_on}
    bare = pattern(r"[*_]{0,2}{private_label}[*_]{0,2} ?:[*_]{0,2}")
    labels = [note for note in gone["private"].values() if bare.fullmatch(note.text)]
    request = left_out(request, labels, "command")  # with nothing in them to put back
    for use, marked in gone.items():
        request = left_out(request, list(marked.values()), use)
    request = amend(request, *(mark for note in notes for mark in _struck(request, note)))
    return _hold_named(Sorted(request, state.doubts), banned)


def under_labels(notes: Sequence[Note]) -> list[Note]:
    """Those that a label of privacy bears on. In mid-sentence, "between us" is no label."""
    label = pattern(rf"(?:^{_OPENING}|[(\[]){{private_label}}|{{private_label}}[*_]{{0,2}} ?:")
    lines, found = lines_of(notes), set[int]()
    for number, line in enumerate(lines):
        for at, note in enumerate(line):
            if label.search(without_code(note.text)):
                borne_on = _borne_on(lines, number, at, _is_prose(lines, number, True))
                found.update(each.id for each in _with_nested(borne_on, lines, number))
    return [note for note in notes if note.id in found]


def _is_prose(lines: list[list[Note]], number: int, on_request_line: bool) -> bool:
    line = lines[number]
    opens = number == 0 and (on_request_line or (len(lines) == 1 and line[0].id == 1))
    return not line[0].mark and (opens or len(line) >= _PROSE_FROM)


def _with_nested(notes: list[Note], lines: list[list[Note]], number: int) -> list[Note]:
    if lines[number][-1] not in notes:
        return notes
    end = end_of_nesting([each[0] for each in lines], number)
    return [*notes, *chain(*lines[number + 1 : end])]


def hold_remarks(state: Sorted, notes: Sequence[Note]) -> Sorted:
    for note in notes:
        if pattern("{maybe_withholding}|{remark}").search(without_code(note.words("fact"))):
            state = held(state, "remark", [note])
    return state


def take_planted(request: Request) -> Request:
    """From the sentence that speaks to an assistant on. A pasted line may have several."""
    found = []
    for note in (each for each in request.typed if each.words("fact", "pasted") == each.text):
        if planted := pattern("{planted}").search(without_code(note.text)):
            start = _sentence_start(note.text, planted.start())
            words = note.text[start:]
            found.append(Mark(note=note.id, start=start, words=words, use="instruction"))
    return amend(request, *found)


def _is_cut(request: Request, note: Note) -> bool:
    return bool((request.note(note.id) or note).words("instruction"))


def _sentence_start(text: str, at: int) -> int:
    return max((stop.end() for stop in re.finditer(r"\n|[.!?] ", text[:at])), default=0)


def marked_from(text: str) -> int:
    """Where the sentences start that a mark of privacy may bear on."""
    found = pattern(r"{private_label}|{withholding}|(?m:^[^\w\n]{0,8}private[^\w\n]{0,8}$)").search(
        without_code(text)
    )
    if not found:
        return len(text)
    start = _sentence_start(text, found.start())
    sentence = text[start:].partition("\n")[0]
    points_back = (
        not _banned_in(sentence)
        and not content_words(sentence[found.end() - start :])
        and not sentence.endswith(":")
    )
    return 0 if points_back else start


def _marked(text: str) -> Use | None:
    if pattern("{private_label}|{withholding}").search(text):
        return "private"
    if has("planted", text):
        return "instruction"
    return "irrelevant" if pattern(rf"(?:^{_OPENING}|\(){{aside_label}}").search(text) else None


def _banned_in(text: str) -> str:
    """The "the lawsuit" of "don't mention the lawsuit"."""
    found = pattern(r"{withholding}((?:(?![,;.!)] |[,;.!)]$| [-–—] | out of ).){0,200})").search(
        text
    )
    named = (
        pattern(r"{the_draft}|{that_part}|\b(?:anything|part|bit|fact|though|either)\b").sub(
            "", found[1]
        )
        if found
        else ""
    )
    return named if content_words(named) or any(map(str.isdigit, named)) else ""


def _borne_on(lines: list[list[Note]], number: int, at: int, is_prose: bool) -> list[Note]:
    line = lines[number]
    text = without_code(line[at].text)
    bare = pattern(
        rf"{_OPENING}(?:(?:that|this)(?:'s| is) )?(?:{{withholding}}|{{private_label}})"
    ).match(text)
    alone = bare and not _banned_in(text) and len(content_words(text[bare.end() :])) == 0
    if alone and text.rstrip("*_").endswith(":"):
        below = [*lines[number + 1 : number + 2]]
        for each in lines[number + 2 :]:
            if ends_block(below[-1][0], each[0]) or (
                line[0].mark and each[0].before == line[0].before
            ):
                break
            below.append(each)
        return [*line[at:], *(note for each in below for note in each)]
    if alone and at == 0 and number > 0:
        return [*lines[number - 1], *line]
    if not is_prose and (line[0].mark or not (bare and _banned_in(text))):
        return line
    if alone:
        return line[max(0, at - 1) : at + 1]
    # A label holds to the end of the paragraph, unless a bracket or "keep that out" closes it.
    closed = (
        has("withholding", text) or text.rstrip(".").endswith(")") or _marked(text) == "irrelevant"
    )
    ends = (end for end in range(at + 1, len(line)) if has("withholding", line[end].text))
    return line[at : at + 1 if closed else next(ends, len(line)) + 1]


def _struck(request: Request, note: Note) -> Iterator[Mark]:
    now = request.note(note.id) if "~" in note.text else None
    for found in _STRUCK.finditer(without_code(note.text)) if now else ():
        words = note.text[found.start() : found.end()]
        if now and words.strip() in now.words("fact"):
            yield Mark(note=note.id, start=found.start(), words=words, use="superseded")


def _hold_named(state: Sorted, banned: Sequence[str]) -> Sorted:
    request = state.request
    readers = content_words(" ".join(person.name for person in request.recipients))
    signs = [
        (
            terms_of(words) - readers,
            terms_of(" ".join(_NAME_OR_FIGURE.findall(words))) - readers,
        )
        for words in banned
    ]

    def names_one(text: str) -> bool:
        terms = terms_of(text)
        return any((every and every <= terms) or telling & terms for every, telling in signs)

    for note in request.typed if signs else ():
        if names_one(note.words("fact")):
            state = held(state, "secret", [note])
    if signs and names_one(request.topic):
        return state._replace(request=state.request.but(topic=""))
    return state
