"""Lays the notes out as a message: greeting, sentences and lists, in the author's order."""

from dataclasses import dataclass
from itertools import groupby

from pipeline.author import Author
from pipeline.draft import Draft, Sentence
from pipeline.notes.edits import clock
from pipeline.notes.lexicon import content_words, is_a, pattern
from pipeline.notes.people import is_group
from pipeline.notes.request_line import RequestLine, read_request_line
from pipeline.request import Note, Recipient, Request
from pipeline.style.manners import resolve_options, tones_in
from pipeline.style.message_types import GENERAL, load_types
from pipeline.text.sentences import detect_language
from pipeline.work import Plan
from pipeline.write.plain.subject import subject_for, title_of, topic_of
from pipeline.write.plain.turning import Turner
from pipeline.write.plain.wording import (
    as_sentence,
    capitalised,
    spelt_out,
    with_true_dates,
    wording,
)

_PARAGRAPH = 320  # characters, after which prose starts a new paragraph

# A kind of message, the words that show the notes say so, and what to open with if they do not.
_IMPLIED = (
    ("sorry|apolog", "sorry|apolog", "I'm sorry", "about"),
    ("thank", "thank", "Thank you", "for"),
    ("invit", "invit", "You're invited", "to"),
)


@dataclass(frozen=True)
class _Said:
    note: Note
    sentences: list[str]
    in_list: bool


def compose(request: Request, plan: Plan, author: Author) -> Draft:
    line = read_request_line(request.line) or RequestLine()
    language = detect_language("\n".join(note.text for note in request.notes))
    said = _say(request, author, english=language == "en")
    body = [*_opening(request, line, said, english=language == "en"), *_laid_out(said)]
    types = load_types()
    fallback = types.get(plan.message_type, types[GENERAL]).subject
    first = (
        said[0].sentences[0]
        if said and not (said[0].in_list and plan.message_type == "release_note")
        else ""
    )
    greeting = _greeting(request, author, language)
    sentences = [Sentence(text=greeting, role="greeting"), *body] if greeting else body
    if sentences:
        sentences[0] = sentences[0].but(before=sentences[0].before.lstrip())
    return Draft(subject=subject_for(line, first, fallback), sentences=tuple(sentences))


def _say(request: Request, author: Author, *, english: bool) -> list[_Said]:
    turner, written = Turner(request), clock(request, author)
    today = author.now.astimezone(request.written_at.tzinfo).date()
    outlined = any(note.depth or note.heading or note.mark[:1].isdigit() for note in request.notes)
    said = []
    for note in request.notes:
        sentences, turned = turner.sentences(note) if english else ([note.text], False)
        sentences = [with_true_dates(text, written, today) for text in sentences if text]
        sentences = sentences or [note.text]
        speaks_for_self = (
            pattern(r"\b(?:i|my|me)\b").search(note.text) and note.speaker != author.name
        )
        if note.speaker and speaks_for_self:
            sentences = [f"{note.speaker}: {text}" for text in sentences]
        asks = note is request.notes[-1] and pattern(r"^(?:please|pls) |\?$").search(note.text)
        apart = turned or asks or _is_courtesy(note.text)
        said.append(_Said(note, sentences, bool(note.mark) and (outlined or not apart)))
    return said if outlined else _without_short_lists(said)


def _is_courtesy(text: str) -> bool:
    return (
        pattern(r"(?:thanks|thank you|sorry|apologies|let (?:me|us) know|hope|happy to)\b").match(
            text
        )
        is not None
    )


def _without_short_lists(said: list[_Said]) -> list[_Said]:
    """One bullet is no list, and two read better as sentences."""
    result: list[_Said] = []
    for in_list, run in groupby(said, key=lambda each: each.in_list):
        items = list(run)
        stated = all(
            pattern(r"{finite_verb}|\w'(?:re|ll|m|ve)\b").search(each.sentences[0])
            for each in items
        )
        keep = in_list and (len(items) > 2 or (len(items) == 2 and not stated))
        result += [_Said(each.note, each.sentences, keep) for each in items]
    return result


def _opening(
    request: Request, line: RequestLine, said: list[_Said], *, english: bool
) -> list[Sentence]:
    """Says what the message is about, where only the request line did."""
    topic, title = topic_of(line), title_of(line)
    everything = " ".join(text for each in said for text in each.sentences)
    if not english:
        return []
    for kind, words, courtesy, joint in _IMPLIED:
        if pattern(kind).search(line.kind) and not pattern(words).search(everything):
            return [
                Sentence(
                    text=f"{courtesy} {joint} {topic}." if topic else f"{courtesy}.", before="\n\n"
                )
            ]
    if topic and said and content_words(topic) <= content_words(said[0].note.text):
        return []
    if request.format != "email":
        return (
            [Sentence(text=title, before="\n\n", role="heading")]
            if title and (topic or " " in title)
            else []
        )
    if topic.endswith("release") and said and said[0].in_list:
        return [Sentence(text=f"Here is what changed in {topic}.", before="\n\n")]
    return [Sentence(text=f"I'm writing about {topic}.", before="\n\n")] if topic else []


def _laid_out(said: list[_Said]) -> list[Sentence]:
    sentences: list[Sentence] = []
    heading, length = "", 0
    for previous, each, following in zip([None, *said], said, [*said[1:], None], strict=False):
        note = each.note
        headed = bool(note.heading) and note.heading != heading
        if headed:
            sentences.append(
                Sentence(text=capitalised(spelt_out(note.heading)), before="\n\n", role="heading")
            )
        runs_on = (
            previous is not None and note.heading == heading and previous.in_list == each.in_list
        )
        heading = note.heading
        if each.in_list:
            before = ("\n" if headed or runs_on else "\n\n") + "  " * note.depth + f"{note.mark} "
        else:
            block = any("\n" in n.note.text for n in (previous, each) if n)
            before = (
                "\n" if headed else " " if runs_on and length < _PARAGRAPH and not block else "\n\n"
            )
        length = length if before == " " else 0
        for at, text in enumerate(each.sentences):
            leads_list = (
                following
                and following.in_list
                and note.origin == "request_line"
                and _is_label(text)
            )
            fragment = each.in_list and len(each.sentences) == 1
            text = (
                capitalised(text)
                if fragment
                else capitalised(text).rstrip(".:") + ":"
                if leads_list
                else as_sentence(text)
            )
            if (
                text.endswith(":")
                and not (following and following.in_list)
                and at + 1 == len(each.sentences)
                and not following
            ):
                text = text[:-1] + "."
            sentences.append(Sentence(text=text, before=" " if at else before, cites=(note.id,)))
            length += len(text)
    return sentences


def _is_label(text: str) -> bool:
    stated = pattern(r"{finite_verb}|{subject_pronoun}|[?!]|please|thank").search(text)
    return text.lower().startswith("here is") or (not stated and len(text.split()) <= 6)


def _greeting(request: Request, author: Author, language: str) -> str:
    people = [person for person in request.recipients if person.field == "to"]
    if not people and request.quoted:
        people = [person for person in request.quoted.offered if person.field == "to"]
    formal = any(tone.formal for tone in tones_in(resolve_options(request.options, author).tone))
    names = [name for person in people if (name := _called(person, formal))]
    named = names and len(names) == len(people) <= 3
    if not named and request.format != "email":
        return ""
    if language != "en":
        word = wording()["greetings"].get(language)
        return f"{word} {', '.join(names)},".replace(" ,", ",") if word else ""
    if named:
        titled = any(is_a("title", name.split()[0].rstrip(".")) for name in names)
        word = author.voice.greeting or ("Dear" if formal or titled else "Hi")
        return f"{word} {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))},"
    crowd = len(people) > 1 or any(pattern("{crowd}|s$").search(p.name) for p in people)
    return (
        "Hi all,"
        if crowd
        and not formal
        and not pattern("customers|clients|subscribers|users|suppliers").search(people[0].name)
        else "Hello,"
    )


def _called(person: Recipient, formal: bool) -> str:
    """How to greet someone. An address does not say what its owner is called."""
    name = person.name
    family = pattern(r"the (?!{group})((?-i:[A-Z][a-z]+s))").fullmatch(name)
    if family:
        return family[1]
    if (
        not name
        or (is_group(name) and not pattern(r"(?-i:[A-Z][a-z]+) .*").fullmatch(name))
        or name.split()[-1].islower()
    ):
        return ""
    if "," in name:
        surname, _, given = name.partition(",")
        name = f"{given.strip()} {surname}"
    words = name.split()
    if is_a("title", words[0].rstrip(".")) or formal or len(words) == 1:
        return name
    # Without a contact behind it, "Ardent Studio" looks just like "Ana Silva".
    known = (person.address or person.chat) and not pattern("{company_suffix}|{group}").search(name)
    return words[0] if known else name
