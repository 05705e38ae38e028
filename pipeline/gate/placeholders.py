"""Stand-ins that the author left for later: TBD, ???, [DATE], $XX."""

import re
from collections.abc import Iterator

from pipeline.gate.clauses import clause_around, quoted
from pipeline.gate.wanted import KINDS, NAMES_A_FACT, kind_named
from pipeline.notes.lexicon import has, mask, pattern
from pipeline.request import Note, Question, Request

_ONE = (
    r"[$€£]?(?:(?<![\w/])(?P<bracket>\[[^\[\]]{0,60}\](?![(\[])"
    r"|\{\{?[^{}]{1,60}\}\}?|<<?[^<>@]{1,60}>>?)"
    r"|{stand_in}|(?<![\w?!)])\?(?:[-/:]?\?)+"
    r"|(?<=\w )#{2,}(?= [a-z]|$|[,.])|(?<![\w`])_{2,}(?!\w))%?"
    r"|[$€£] ?(?:(?:\d[\d,.]*?(?=[x_#]))?[x?_#]+(?:[.,][x?_#]+)*k?|\.{3}|…)(?!\w)"
    r"|(?<!\w)(?:x+|nn?|\?)%"
    r"|(?<!\w)(?:(?-i:[A-Z]{1,4})-|#|v?\d+[:/.-]?)?x{2,}(?:[:/.,-]x+)*(?:[ap]m|th)?(?![\w-]| \d{4})"
    r"|(?:(?<=: )|(?<= is )|(?<= on )|(?<= at )|(?<= by ))(?:\?|\.{3}|…)(?=$|[,;])"
    r"|\((?P<paren>(?:tb[dca] ?[-–,:]|insert|paste|fill in|look ?(?:it |this |that )?up"
    r"|(?<=[ta][ot] \(|is \(|on \(|by \()(?={stand_in_word}\?+\))"
    r"|check (?:the )?\w+(?=\))(?<=date|rice|ount|time|mber)|add (?:the )?\w+(?: here|(?=\)))"
    r"|need to (?:check|look|find|get|confirm)"
    r"|(?<= is \()[\w ]{0,20}?[-–,]? ?\b(?:ask|check|forgot|will add)\b)[^()]{0,50})\)"
    r"|(?<= )(?-i:X)(?= ?[ap]m)|(?<=ch |il )(?-i:X)\b"
)
_EMPTY_LABEL = rf"(?:\w+ ){{0,2}}(?:{NAMES_A_FACT}|when|where)(:)"
_HINTS = (
    ("money", r"[$€£%]"),
    ("time", r"\bat \0|\0 ?(?:[ap]m|utc)"),
    ("date", r"\b(?:on|by|until|from|starts?|ends?|due|when:?|{month}) \0"),
    ("count", r"\0 (?:days|weeks|months|hours|units|people)"),
)


def stand_ins(note: Note) -> list[tuple[int, int]]:
    """Where they are. "TBD–TBD" is one."""
    text = mask(note.text)
    spans: list[tuple[int, int]] = []
    for found in pattern(_ONE).finditer(text):
        if note.text[found.start() : found.end()] != found[0] or _is_meant(found, text):
            continue
        if spans and re.fullmatch(r" ?[-–] ?| to | ", text[spans[-1][1] : found.start()]):
            spans[-1] = spans[-1][0], found.end()
        else:
            spans.append(found.span())
    if note.mark and not spans and (empty := pattern(_EMPTY_LABEL).fullmatch(text)):
        return [empty.span(1)]
    return spans


def _is_meant(found: re.Match[str], text: str) -> bool:
    if bracket := found["bracket"]:
        inside = bracket.strip("[]{}<> ").replace("_", " ")
        tagged = re.search(r"\d|^/|=", inside) and not pattern("x{2,}|insert").search(inside)
        in_place = pattern(r"(?:\b(?:is|are|at|on|by|to|for|with|from|of|the)|:) $").search(
            text[: found.start()][-8:]
        )
        if in_place and bracket[0] == "[" and " " in inside and not tagged:
            return False
        return bool(tagged) or not (has("stand_in_word", inside) or not inside.strip("?.… xX"))
    if found[0].islower() and set(found[0]) == {"x"} and found.end() == len(text):
        return not pattern(r"(?::|\b(?:is|of|at|on|by|number|code)) $").search(
            text[: found.start()][-9:]
        )
    if pattern("tb[dca]").fullmatch(found[0]):
        # "Venue TBC, I'll confirm next week" tells the reader so.
        telling = pattern(r"\b(?:still|say|is marked|says|listed as|shows)\b[\w' ]{0,12}$").search(
            text[: found.start()][-30:]
        )
        reminding = pattern(r"\b(?:need to|fill|before (?:this|it|sending))\b").search(text)
        return not reminding and bool(
            telling or has("still_open", text) or pattern(r"ask\b").match(text)
        )
    return False


def find_placeholders(request: Request) -> Iterator[Question]:
    parents = {
        a.id for a, b in zip(request.notes, request.notes[1:], strict=False) if b.depth > a.depth
    }
    for note in request.notes:
        for start, end in stand_ins(note)[:6]:
            if note.text[start:end] != ":" or note.id not in parents:
                yield _question(note, start, end)


def _question(note: Note, start: int, end: int) -> Question:
    low, high = clause_around(note.text, start, end)
    token, before, after = note.text[start:end], note.text[low:start], note.text[end:high]
    near = " ".join(before.split()[-5:])
    hinted = (
        kind
        for kind, hint in _HINTS
        if pattern(hint).search(f"{near} \0{after}" if kind != "money" else token)
    )
    kind = kind_named(token.replace("_", " ")) or next(hinted, "") or kind_named(near)
    noun, wants = KINDS.get(kind, ("", ()))
    words = note.text[low:high].strip(" .")
    words = note.text[max(0, start - 60) : end] if words == token else words
    text = f'What {noun} should replace "{token}" in "{words}"?'.replace("What  ", "What ")
    if token == ":":
        text = f'What {noun} goes after "{words}"?'.replace("What  ", "What ")
    # "[Client name]" is one person wherever it stands, but "[date]" may be several dates.
    place = (
        ""
        if "name" in token.lower() and len(token) > len("[name]")
        else f"{note.id}:{near[-20:].lower()}"
    )
    return Question(
        key=f"placeholder:{place}:{token}",
        kind="placeholder",
        text=text,
        quote=quoted(note),
        note_ids=(note.id,),
        topic=f"{near} {token}".strip(),
        wants=wants,
        about=(token,),
    )
