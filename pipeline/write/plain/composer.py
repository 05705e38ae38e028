"""Lays the notes out as a message, as they were typed and in the author's order."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pipeline.author import Author
from pipeline.draft import Draft, Role, Sentence
from pipeline.note import Note
from pipeline.notes.addresses import ADDRESS
from pipeline.notes.people import names_someone
from pipeline.notes.request_line import read_request_line
from pipeline.request import Request
from pipeline.style.languages import ENGLISH, language_of
from pipeline.style.message_types import GENERAL, MessageType
from pipeline.style.signoff import closing_in
from pipeline.text.sentences import parse_draft
from pipeline.text.wordlists import content_words, has, pattern
from pipeline.work import Plan
from pipeline.write.plain.letter import GREETING, SIGN_OFF, asked_for, greeting_for, is_formal
from pipeline.write.plain.openings import turned
from pipeline.write.plain.subject import subject_for, topic_of

_BLOCK = re.compile(r"```|\||[^\t]*\t")


def compose(
    request: Request, plan: Plan, author: Author, types: Mapping[str, MessageType]
) -> Draft:
    notes = [note for note in request.typed if note.words("fact")]
    language = language_of(" ".join(note.text for note in request.facts))
    roles = _typed_roles(notes)
    said = list(_said(request, notes, roles, english=language is ENGLISH))
    letter = [each for each in said if each.role not in ("closing", "signature")]
    topic = _raised(topic_of(request))
    text = " ".join(each.text for each in said)
    if (
        request.format != "email"
        and " " in topic
        and not content_words(topic) <= content_words(text)
    ):
        letter.insert(0, Sentence(text=topic, before="\n\n", role="heading"))
    greeting = asked_for(request, GREETING)
    greets = letter and pattern(r"{greeting_word}(?: [\w.]+){0,3}[,!]").match(letter[0].text)
    if greeting or not (greets or "greeting" in roles.values()):
        greeting = greeting or greeting_for(request, author, language)
        letter = [each for each in letter if each.role != "greeting"]
        letter[:0] = [Sentence(text=_with_comma(greeting), role="greeting")] * bool(greeting)
    ending = [each for each in said if each.role in ("closing", "signature")]
    closing = asked_for(request, SIGN_OFF)
    if request.format == "email" and (closing or not ending):
        closing = closing or closing_in(language, author, formal=is_formal(request, author))
        ending[:1] = [
            Sentence(text=_with_comma(_raised(closing)), before="\n\n", role="closing")
        ] * bool(closing)
    fallback = types.get(plan.message_type, types[GENERAL]).subject
    unsure = plan.message_type == "release_note" or has("correcting", text)
    first = "" if unsure else _first_sentence(request, letter)
    return Draft(
        subject=_raised(subject_for(topic, first, fallback)),
        own_signature="signature" in roles.values(),
        sentences=tuple(_spaced([*letter, *ending])),
    )


def _typed_roles(notes: Sequence[Note]) -> dict[int, Role]:
    """Where the author wrote a greeting or a sign-off of their own."""
    own = [note for note in notes if note.origin == "notes" and "\n" not in note.text]
    text = "\n".join((note.before.strip() and f"- {_words(note)}") or _words(note) for note in own)
    framing = {
        s.text: s.role for s in parse_draft(text).sentences if s.role not in ("body", "heading")
    }
    if "closing" not in framing.values():
        framing = {words: role for words, role in framing.items() if role == "greeting"}
    framing = {
        w: r for w, r in framing.items() if r != "greeting" or pattern("{greeting_word}").match(w)
    }
    return {n.id: framing[_words(n)] for n in own if _words(n) in framing and not n.mark}


def _words(note: Note) -> str:
    if not note.parts:
        return note.text
    # "ask ana@example.com to sign" is turned with its address, which is not a fact.
    line, start, said = read_request_line(note.amended), 0, ""
    opening = range(line.act, line.end) if line and line.act is not None else range(0)
    for part in note.parts:
        is_reader = part.use == "context" and start in opening and ADDRESS.fullmatch(part.text)
        is_said = part.use == "fact" or is_reader
        said, start = said + (part.text if is_said else " "), start + len(part.text)
    joined = re.sub(" {2,}", " ", said)
    return re.sub(r" (?=[,.;](?: |$))", "", joined).strip(" ,;")


def _said(
    request: Request, notes: Sequence[Note], roles: Mapping[int, Role], *, english: bool
) -> Iterator[Sentence]:
    to = [person for person in request.recipients if person.field == "to"]
    readers = {name.lower() for p in to for name in (p.name, p.name.partition(" ")[0], p.address)}
    many = len(to) > 1 or any(has("group", person.name) for person in to)
    befores, above, alone = _befores(request), None, len(to) == 1 and not many
    for at, note in enumerate(notes):
        text, before, following = _words(note), befores[note.id], notes[at + 1 : at + 2]
        role: Role = roles.get(note.id, "body")
        if note.origin == "thread" or (note.origin == "quoted" and note.shape != "unsure"):
            yield from _attributed(request, note, text, above)
        elif role != "body" or _BLOCK.match(text):
            yield Sentence(
                text=text,
                before="\n" if role == "signature" else before,
                role=role,
                cites=(note.id,),
            )
        elif heading := re.fullmatch(r"#{1,6} +(?!of )(.+)", text):
            yield Sentence(text=heading[1], before="\n\n", role="heading", cites=(note.id,))
        else:
            told = pattern("{speech_verb}|{message_noun}").search(note.words("context")) is not None
            text = turned(text, readers, told=told, many=many, alone=alone) if english else text
            alone = alone and not names_someone(text)
            before = (
                "\n\n"
                if _is_no_list(
                    notes, at, befores, asks=text.startswith("please") and text != _words(note)
                )
                else before
            )
            text = _labelled(request, note, text)
            abbreviated = (
                above
                and before == " "
                and pattern(r"\b(?:no|approx|\d+\.\d)\.$").search(above.text[-9:])
            )
            text = text if abbreviated else _raised(text)
            runs_on = bool(following) and "\n" not in befores[following[0].id]
            yield Sentence(
                text=text if before.strip() and not runs_on else _stopped(text),
                before=before,
                cites=(note.id,),
            )
        above = note


def _is_no_list(notes: Sequence[Note], at: int, befores: Mapping[int, str], *, asks: bool) -> bool:
    """A bullet by itself, or a request that ends a list, reads better as a sentence."""
    mark = befores[notes[at].id]
    if (
        len(mark.strip()) != 1
        or mark.lstrip("\n").startswith(" ")
        or (at and notes[at - 1].text.startswith("#"))
    ):
        return False
    others = [note.id for note in notes if befores[note.id].strip() and note is not notes[at]]
    return not others or (asks and max(others) < notes[at].id)


def _befores(request: Request) -> dict[int, str]:
    """A note takes the place in the layout of any that was left out before it on its line."""
    befores, waiting, listed = {}, "", ""
    for note in request.typed:
        before = note.before if "\n" in note.before else waiting or note.before
        if waiting.startswith("\n\n") and not before.startswith("\n\n"):
            before = f"\n{before}"
        if note.origin in ("answer", "reply", "confirmed") and before in ("\n", "\n\n"):
            before = f"\n{listed} " if listed and not listed[0].isdigit() else "\n\n"
        if note.words("fact"):
            befores[note.id], waiting = before, ""
            listed = before.strip() if "\n" in before else listed
        else:
            waiting = before
    return befores


def _attributed(request: Request, note: Note, text: str, above: Note | None) -> Iterator[Sentence]:
    """Someone else's "we" must not be signed by the author."""
    if note.origin == "thread":
        same = above is not None and above.origin == "thread"
        label = f"{note.speaker}: " * bool(note.speaker)
        yield Sentence(text=label + text, before="\n- " if same else "\n\n- ", cites=(note.id,))
        return
    opens = above is None or above.origin != "quoted"
    sender = next((p.name for p in request.offered if p.field == "to"), "")
    if opens and sender:
        yield Sentence(text=f"{sender} wrote:", before="\n\n", role="heading", cites=(note.id,))
    yield Sentence(
        text=text.lstrip("> "),
        before="\n\n> " if opens and not sender else "\n> ",
        cites=(note.id,),
    )


def _labelled(request: Request, note: Note, text: str) -> str:
    """A bare answer says what it is: "New deadline: March 19"."""
    asked = next((e.question for e in request.answered if e.question.text == note.question), None)
    if not asked or not asked.topic or "\n" not in note.before:
        return text
    is_sentence = pattern("{finite_verb}|{subject_pronoun}").search(text)
    if content_words(asked.topic) <= content_words(text) or (is_sentence and asked.kind == "gap"):
        return text
    return text if asked.kind == "contradiction" else f"{asked.topic.removeprefix('the ')}: {text}"


def _first_sentence(request: Request, letter: Sequence[Sentence]) -> str:
    """Further sentences on the request line are never the subject."""
    further, on_line = set(), bool(request.typed and request.typed[0].words("context"))
    for note in request.typed[1:]:
        on_line = on_line and "\n" not in note.before
        further |= {note.id} if on_line or note.origin in ("quoted", "thread") else set()
    body = (s for s in letter if s.role == "body" and further.isdisjoint(s.cites))
    return next((each.text for each in body), "")


def _spaced(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """A blank line sets the greeting, the closing, a block and a list apart."""
    line_mark = ""
    for above, each in zip([None, *sentences], sentences, strict=False):
        before = each.before
        if above is None:
            before = before.lstrip("\n ")
        elif above.role == "greeting" or each.role == "closing":
            before = "\n\n" + before.lstrip("\n ")
        elif "\n" in before and above.role != "heading" and each.role != "signature":
            changes = bool(before.strip()) != bool(line_mark) and not above.text.endswith(":")
            is_block = bool(_BLOCK.match(each.text)) != bool(_BLOCK.match(above.text))
            before = "\n\n" + before.lstrip("\n") if changes or is_block else before
        line_mark = before.strip() if "\n" in before or above is None else line_mark
        yield each.but(before=before)


def _raised(text: str) -> str:
    first = text.partition(" ")[0].rstrip(",.:;!?")
    is_word = re.fullmatch(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*", first) and not pattern(
        "{lower_case_name}"
    ).fullmatch(first)
    return text[0].upper() + text[1:] if is_word else text


def _stopped(text: str) -> str:
    """Not after a link or an address, of which the full stop would seem a part."""
    last = text.rpartition(" ")[2]
    safe = (last[-1:].isalnum() or last[-1:] in ")%") and not re.search(
        r"@|://|www\.|[\u3040-\ud7af]", last
    )
    return f"{text}." if safe and not text.isupper() and text[0] != "(" else text


def _with_comma(text: str) -> str:
    return f"{text}," if text[-1:].isalnum() and "," not in text else text
