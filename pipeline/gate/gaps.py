"""Facts that a message needs, or that its notes point at, and that are not there."""

import re
from collections.abc import Iterator, Mapping

from pipeline.author import Author
from pipeline.gate.clauses import quoted
from pipeline.gate.wanted import KINDS, NAMES_A_FACT, kind_named, supplies, verb_for
from pipeline.notes.lexicon import has, mask, pattern
from pipeline.request import Note, Question, Request
from pipeline.style.message_types import GENERAL, MessageType, Need, any_cue, phrase, route

_OWNER = r"(?:the|our|my|his|her|their|\b\w+'s)"
_THING = (
    rf"(?P<thing>{_OWNER} (?P<fresh>{{fresh}} )?(?:(?!{{function_word}})\w+ )??"
    rf"(?:{NAMES_A_FACT})(?: and (?:{NAMES_A_FACT})(?=\W*$|[,.;]| so | for ))?)"
    r"(?= {function_word}|\W*$|[,.;:)]| -)"
)
_OTHER = (
    r"(?P<verb>)(?<=\bat |\bto |\bon |\bin )(?P<thing>an? (?P<fresh>different"
    r"|lower|higher|reduced|new|later|earlier) "
    rf"(?:{NAMES_A_FACT}))(?= {{function_word}}| starting|\W*$|[,.;:)])(?P<is>)"
)
_POINTERS = (
    _OTHER,
    (
        rf"(?P<verb>{{supplying}}) (?:what )?{_THING}(?P<is> (?:is|are"
        r"|will be)(?=\W*$|[,.;]| and| so))?"
    ),
    rf"(?P<verb>)(?={_OWNER} {{fresh}} ){_THING}(?P<is>)",
)
# What follows "tell Ana" in the request line.
_TOLD = rf"^(?P<verb>here is |with |){_THING}(?P<is>)"
_CHANGED = (
    rf"(?P<verb>)(?P<thing>{NAMES_A_FACT}) (?:(?:(?:has|have)(?: been)? )?changed"
    r"|(?:is|are|will be) (?:changing|different)|will change)(?! to| from (?!next|{calendar_word}))"
)
_OPEN_WORD = (
    r"(?:{telling} |^(?=\w+(?: time)? to |\w+(?: \w+)? (?:the|his|her|their|our|he|she"
    r"|they) [^,]*?(?:$|\b(?:is|are|starts?|will be),)))"
    r"(?P<word>when|where|what time|how much|how many|how long|how big|who(?= to )"
    r"|which \w+)(?:(?<=one)|(?: (?!and |so )(?:[^\s,;.()]|[,.]\d)+){1,14})"
)
_ALSO_TELL = (
    r"(?:^|(?<= and ))(?P<word>when(?= to )|where(?= to | and )|what time"
    r"|(?:by )?how much|how many|what(?= (?:{determiner}|he|she|they) ))"
    r"(?: (?!so )[\w']+){0,12}(?=$|,)"
)
_OPEN_KINDS = {
    "when": "date",
    "where": "place",
    "what time": "time",
    "how much": "money",
    "how big": "money",
    "by how much": "count",
    "who": "name",
    "how many": "count",
    "how long": "date",
    "which day": "date",
    "which room": "place",
}


_DETAIL = "detail"  # of no kind that code can tell, as in "tell her which one"
_OLD_VALUES = r"{calendar_word}'s|{past_time}|(?:starting|from|as of) next (?:week|month)"
_NEWS = r"(?!(?:an? )?(?:different|changing|new (?!(?-i:[A-Z]))))\S"
_ASKS = {
    "money": "The notes do not say how much: I need the amount.",
    "date": "The notes do not say when: I need the date.",
    "time": "The notes do not say when: I need the day and time.",
    "place": "The notes do not say where: I need the place or address.",
    "count": "The notes do not say how many: I need the number.",
}


def no_facts(request: Request) -> Question:
    reader = next((person.name for person in request.recipients if person.field == "to"), "")
    text = (
        f"What should the message to {reader} say?"
        if reader
        else "What should the message say, and who is it for?"
    )
    return Question(
        key="no_facts",
        kind="no_facts",
        text=f"{text} Tell me what it is about, with the details that they need.",
        quote=" … ".join(filter(None, [request.line, quoted(*request.notes[:3])])),
    )


def everything_said(request: Request) -> str:
    notes = (
        f"{note.heading}: {note.text}" if note.heading else note.text for note in request.notes
    )
    return "\n".join([request.line, request.subject, *notes])


def find_unmet_needs(
    request: Request, types: Mapping[str, MessageType], author: Author
) -> Iterator[Question]:
    said, kind = everything_said(request), route(request, types)
    for need in dict.fromkeys((*kind.needs, *types[GENERAL].needs)):
        cues = need.when or kind.cues
        if (need.when and not any_cue(cues, said)) or _is_met(
            need, f"{said}\n{_background(request)}", author
        ):
            continue
        note = next((note for note in request.notes if any_cue(cues, note.text)), None)
        yield Question(
            key=f"gap:{need.topic}",
            kind="gap",
            text=need.question,
            quote=quoted(note) if note else request.line,
            note_ids=(note.id,) if note else (),
            topic=need.topic,
            wants=need.kinds,
            guess=True,
        )


def _background(request: Request) -> str:
    """What the reader already has before them."""
    return f"{request.quoted.subject}\n{request.quoted.text}" if request.quoted else ""


def _is_met(need: Need, text: str, author: Author) -> bool:
    text = phrase("|".join(need.besides)).sub(" ", text) if need.besides else text
    return bool(any_cue(need.words, text)) or supplies(text, need.kinds, author)


def find_unstated(request: Request, author: Author) -> Iterator[Question]:
    """As in "tell him the new time", with no time anywhere."""
    said = everything_said(request)
    if request.attachments or has("elsewhere", said):
        return
    stated: dict[str, bool] = {}
    for note in request.notes:
        for found, kind, topic in _pointers(note):
            if not kind or (topic and kind == "name"):
                continue
            noun, wants = KINDS.get(kind, (_DETAIL, ()))
            if kind not in stated:
                stated[kind] = _is_stated(kind, pattern(_OLD_VALUES).sub(" ", said), author)
            if stated[kind]:
                continue
            question = (
                f"What {verb_for(topic)} {topic}? {_ASKS.get(kind, f'I need the {noun}.')}"
                if topic
                else f'The notes say "{found[0]}", but not {found["word"]}. What is the {noun}?'
            )
            short = noun.split(" or ")[0].removeprefix("day and ")
            yield Question(
                key=f"gap:{topic or kind}",
                kind="gap",
                text=question,
                quote=quoted(note),
                note_ids=(note.id,),
                topic=topic or (f"the {short}" if wants else "it"),
                wants=wants,
                about=(found[0],) if _is_an_order(found, topic) else (),
                guess=True,
            )


def _is_an_order(found: re.Match[str], topic: str) -> bool:
    """Whether the words only tell the writer to give the fact, so that it takes their place."""
    if found.re is pattern(_CHANGED):
        return False
    return not topic or not found.start() or found["verb"].lower() not in ("", "with")


def _is_stated(kind: str, said: str, author: Author) -> bool:
    if kind == _DETAIL:
        notes = said.partition("\n")[2].strip()
        return "\n" in notes or ":" in notes or supplies(notes, ["id"], author)
    if kind == "name":
        return has("named_person", said.partition("\n")[2])
    if kind in ("date", "time") and pattern(r"\bat \d|\d ?(?:-|to) ?\d").search(said):
        return True
    if kind == "place":
        return has("street_or_room", said) or bool(
            pattern(r"(?:(?:address|location|venue)(?: is|:)|mov(?:ed|ing) to) " + _NEWS).search(
                said
            )
        )
    if kind == "id" and pattern(
        r"(?-i:\b[A-Z]{5,}\b)|(?:code|password|pin)(?: is|:) " + _NEWS
    ).search(said):
        return True
    return supplies(said, KINDS[kind][1], author)


def _pointers(note: Note) -> Iterator[tuple[re.Match[str], str, str]]:
    text = mask(note.text)
    if has("still_open", text) or note.origin in ("quoted", "thread", "answer"):
        return
    told = pattern(_TOLD).match(text) if note.origin == "request_line" else None
    if told and pattern(r"\W*$|[,.]| (?:so|for|and|to|of) (?![^,]*{finite_verb}(?<!can))").match(
        text, told.end()
    ):
        yield _pointing(told)
    for template in _POINTERS:
        for found in pattern(template).finditer(text):
            if _is_for_the_writer(found, text, note):
                yield _pointing(found)
    for found in pattern(_CHANGED).finditer(text):
        if not has("asking", text) and not pattern(r"\b(?:no|not|if|nothing)\b").search(
            text[: found.start()][-30:]
        ):
            yield found, kind_named(found["thing"]), f"the new {found['thing']}"
    also = _ALSO_TELL if note.origin == "request_line" and not has("act_verb", text[:9]) else "(?!)"
    for found in (*pattern(_OPEN_WORD).finditer(text), *pattern(also).finditer(text)):
        word = found["word"].lower()
        kind = _OPEN_KINDS.get(word) or kind_named(found[0]) or (word[:5] == "which" and _DETAIL)
        if (
            kind
            and (found.start() or note.origin == "request_line" or found.start("word"))
            and not _is_asked(text[: found.start()], found[0])
            and not pattern(r"how much (?:i|we)\b").search(found[0])
        ):
            yield found, kind, ""


def _is_asked(before: str, words: str) -> bool:
    """In "ask her to come, tell her the time", the asking ends at the comma."""
    anew = pattern(r"(?:tell|give|send|let) ").match(words)
    return has("asking", before.rpartition(",")[2] if anew else before)


def _pointing(found: re.Match[str]) -> tuple[re.Match[str], str, str]:
    thing = found["thing"]
    return found, kind_named(thing.partition(" and ")[0]), re.sub(r"^\S+", "the", thing)


def _is_for_the_writer(found: re.Match[str], text: str, note: Note) -> bool:
    before, after, verb = (
        text[max(0, found.start() - 120) : found.start()],
        text[found.end() :],
        found["verb"].lower(),
    )
    if pattern(" {finite_verb}").match(after) or text.endswith("?"):
        return False  # "The new rate applies" may be all that there is to say.
    sentence = re.split(r"[.;] ", before)[-1]
    if not verb or verb == "with":
        seeking = pattern(
            r"{asking}.{0,40}$|\b(?:thanks?|love|like|happy with|got"
            r"|received|confirm|for|not|no)\b.{0,12}$"
        ).search(sentence)
        return bool(found["fresh"]) and not (
            seeking and not pattern(r"\b(?:update|use|change|pay|note)\b").search(seeking[0])
        )
    if _is_asked(sentence, verb) or pattern(
        r"(?:please|pls|to|must|should|will|'ll|not|n't) $"
    ).search(sentence):
        return False
    to_writer = (
        " " in verb
        or note.origin == "request_line"
        or verb in ("mention", "say", "include", "give", "quote")
    )
    return to_writer and not pattern(
        r" (?:in|on|with|when|at) (?:you|the (?:form|door|desk|gate))"
    ).match(after)
