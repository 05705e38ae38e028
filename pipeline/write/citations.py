"""Citations as a model writes them: a short mark such as [n1,3] after each sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from pipeline.draft import Draft, Sentence
from pipeline.request import Request
from pipeline.text.sentences import parse_draft

_IDS = r"\d{1,4}(?:[,; –-]{1,3}n?\d{1,4})*"
_MARK = re.compile(rf"((?i:[\[【](?:n|notes?) ?{_IDS}[\]】])(?!\()|\(n{_IDS}\))")
_ESCAPE = re.compile(r"\\([*_#$.\[\]])")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def read_cited(body: str, subject: str, request: Request) -> Draft:
    """A mark belongs to the sentence that it follows or stands in. Unknown ids are dropped."""
    if "\n" not in body and not any("\\n" in note.text for note in request.notes):
        body = body.replace("\\n", "\n")  # some models escape their line breaks twice
    # Markdown's escapes are the author's characters here, so the writer's own have to go.
    body = _ESCAPE.sub(
        lambda at: at[0] if any(at[0] in n.text for n in request.notes) else at[1], body
    )
    text, marks = _lift_marks(body, request)
    draft = parse_draft(text, " ".join(_lift_marks(subject, request)[0].split()))
    draft = draft.but(sentences=tuple(_parted(draft, {position for position, _ in marks})))
    ends = list(accumulate(_weight(s.before + s.text) for s in draft.sentences))
    known = {note.id for note in request.notes}
    cites: list[set[int]] = [set() for _ in ends]
    for position, ids in marks if ends else ():
        cites[min(bisect_left(ends, position), len(ends) - 1)] |= ids & known
    return draft.but(sentences=tuple(map(_citing, draft.sentences, cites)))


def show_cited(draft: Draft) -> str:
    written = (s for s in draft.sentences if s.role not in ("signature", "footer"))
    return "".join(sentence.before + sentence.text + mark(sentence) for sentence in written)


def mark(sentence: Sentence) -> str:
    return f"[n{','.join(map(str, sentence.cites))}]" if sentence.cites else ""


def _parted(draft: Draft, marked: set[int]) -> Iterator[Sentence]:
    """A mark after a full stop ends a sentence, also where the stop could be an initial's."""
    position = 0
    for sentence in draft.sentences:
        position += _weight(sentence.before)
        text, before, start = sentence.text, sentence.before, 0
        for gap in re.finditer(r"(?<=[.!?]) +(?=\w)", text):
            if text[gap.end()].isupper() and position + _weight(text[: gap.start()]) in marked:
                yield sentence.but(text=text[start : gap.start()], before=before)
                before, start = " ", gap.end()
        yield sentence.but(text=text[start:], before=before)
        position += _weight(text)


def _citing(sentence: Sentence, ids: set[int]) -> Sentence:
    before = sentence.before if sentence.before.strip(" ") else sentence.before[:1]
    return sentence.but(cites=tuple(sorted(ids)), before=before)


def _lift_marks(marked: str, request: Request) -> tuple[str, list[tuple[int, set[int]]]]:
    """Returns the bare text, and each mark's ids with the weight of the text before it."""
    typed = {found for note in request.notes for found in _MARK.findall(note.text)}
    pieces: list[str] = []
    marks: list[tuple[int, set[int]]] = []
    position = 0
    for at, piece in enumerate(_MARK.split(_CONTROL.sub("", marked))):
        if at % 2 and piece not in typed:
            pieces[-1] = pieces[-1].rstrip()
            marks.append((position, _ids(piece)))
        else:
            pieces.append(piece)
            position += _weight(piece)
    return "".join(pieces).strip(), marks


def _ids(found: str) -> set[int]:
    ranges = re.findall(r"(\d+)(?: ?[–-] ?[nN]?(\d+))?", found)
    return {id_ for first, last in ranges for id_ in range(int(first), int(last or first) + 1)}


def _weight(text: str) -> int:
    """Counts what is not space, because splitting into sentences may tidy the spacing."""
    return len("".join(text.split()))
