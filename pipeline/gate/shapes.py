"""The parts that the gate's and the reply's answers share, and how code checks and applies them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, ValidationError

from pipeline.author import Author
from pipeline.gate.earlier import reveals_recalled
from pipeline.job import Job
from pipeline.models.bounds import items, letters
from pipeline.note import LeftOutReason, Note
from pipeline.notes.addresses import checked_address
from pipeline.notes.amend import amend, marks, marks_across
from pipeline.notes.formats import with_places
from pipeline.notes.recipients import stands_in
from pipeline.request import Configure, Format, Options, Question, Request, Reschedule, Wanted
from pipeline.text.quotes import as_typed, contains
from pipeline.text.wordlists import terms_of

_NOTE_ID = re.compile(r"\[n\d+\]")
_MOST_CHOICES = 4


class Quote(BaseModel):
    note: int
    words: str = letters(400)


class Query(BaseModel):
    ask: str = letters(300)
    notes: list[int] = items(4)
    choices: list[str] = items(_MOST_CHOICES)


class Setting(BaseModel):
    name: Literal["format", "language", "tone", "size", "subject", "from"]
    value: str = letters(150)


class SendAt(BaseModel):
    words: str = letters(100)
    time: str = letters(25)
    zone: str = letters(40)


def withheld(
    request: Request,
    quote: Quote,
    why: LeftOutReason,
    among: Sequence[Note],
    *,
    later: bool = False,
) -> Request:
    """Where the words are not found, their whole note goes: too much is safer than too little."""
    words, note = " ".join(_NOTE_ID.sub("", quote.words).split()), request.note(quote.note)
    found = marks(note, words, why, later=later) if note else []
    notes = [request.note(each.id) or each for each in among]
    if words and (not found or why == "private"):
        elsewhere = marks_across(notes, words, why, later=later)
        # A secret is cut wherever it recurs, but one or two words may recur by chance.
        found = elsewhere if not found or (elsewhere and len(words.split()) > 2) else found
    gone = (left for each in ([note] if note else notes) for left in each.left_out())
    if not found and not contains(" ".join(left.note.text for left in gone), words):
        meant = [each for each in notes if why == "private" and _is_like(each, words)]
        meant += [note] if note else []
        if why == "private" and later and not quote.note:  # the reply itself
            meant = meant or notes
        found = [mark for each in meant for mark in marks(each, "", why, later=later)]
    return amend(request, *found)


def _is_like(note: Note, words: str) -> bool:
    """Whether a quote that is nowhere to be found may be a loose one of this note."""
    ours, quoted = terms_of(note.text), terms_of(words)
    shared = len(ours & quoted)
    return not note.is_recalled and shared >= max(2, min(len(ours), len(quoted)) / 2)


def with_settings(
    request: Request, settings: Iterable[Setting], said: str, *, later: bool = False
) -> Request:
    """A subject or a sender counts only if it stands in what the author `said`."""
    settings = list(settings)
    request = with_places(request, _formats(settings), said, later=later)
    if len({each.format for each in _formats(settings)}) > 1:
        request = amend(request, Configure(formats=_formats(settings)))
        settings = [each for each in settings if each.name != "format"]
    for setting in settings:
        value, change = setting.value.strip(), Configure(later=later)
        if setting.name == "from":
            change = change.but(sender=checked_address(value) if stands_in(said, value) else None)
        elif setting.name == "subject" and value.lower() == "none":
            change = change.but(options=Options(subject=False), subject="")
        elif setting.name == "subject":
            change = change.but(subject=" ".join(as_typed(said, value).split()) or None)
        elif value:
            with suppress(ValidationError):
                word = value if setting.name == "language" else value.lower()
                word = word.partition(":")[0] if setting.name == "format" else word
                change = change.but(options=Options.model_validate({setting.name: word}))
        request = amend(request, change)
    return request


def _formats(settings: Iterable[Setting]) -> tuple[Wanted, ...]:
    given = (each.value.partition(":") for each in settings if each.name == "format")
    return tuple(
        Wanted(format=known, readers=readers.strip())
        for name, _, readers in given
        for known in get_args(Format)
        if name.strip().lower() == known
    )


def scheduled(
    request: Request, asked: SendAt | None, author: Author, said: str, *, later: bool = False
) -> tuple[Request, tuple[Question, ...]]:
    """A time that cannot be used is asked about, so that the message never goes at once instead."""
    if asked is None:
        return request, ()
    if not contains(said, asked.words):
        is_theirs = any(contains(note.text, asked.words) for note in request.typed)
        is_idle = request.send_at or asked.time in ("", "now") or not asked.words.strip()
        return request, () if is_theirs or is_idle else (_when(),)
    # The same words elsewhere, as in "the launch is on Friday", are a fact for the reader.
    own = [note for note in request.typed if not (later or note.words("pasted"))]
    if len(places := marks_across(own, asked.words, "context")) == 1:
        request = amend(request, *places)
    if asked.time == "now":
        return amend(request, Reschedule(at=None, later=later)), ()
    with suppress(ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        at = datetime.fromisoformat(asked.time)
        zone = asked.zone or author.timezone
        at = at if at.tzinfo else at.replace(tzinfo=ZoneInfo(zone) if zone else author.now.tzinfo)
        if at > author.now:
            return amend(request, Reschedule(at=at, later=later)), ()
    return request, (_when(f" “{asked.words}” is not a time that is still to come."),)


def _when(why: str = "") -> Question:
    text = f"When should this go out?{why}"
    return Question(key="send_at", kind="gap", text=text, topic="the send time")


async def questions_of(job: Job, queries: Iterable[Query], request: Request) -> list[Question]:
    """Without any that was asked before. The model saw left-out notes, so its words are checked."""
    questions = []
    for query in queries:
        text, key = query.ask.strip(), f"model:{query.ask.strip().casefold()}"
        if not text or key in request.settled:
            continue
        notes = [note for note in request.notes if note.id in query.notes]
        choices = tuple(dict.fromkeys(filter(None, map(str.strip, query.choices))))[:_MOST_CHOICES]
        questions.append(
            Question(
                key=key,
                kind="no_facts" if not request.facts else "contradiction" if choices else "gap",
                text=text,
                note_ids=tuple(note.id for note in notes),
                choices=choices,
                guess=True,
                private=await job.leaks("\n".join([text, *choices]), request),
                personal=reveals_recalled("\n".join([text, *choices]), request),
            )
        )
    return list({question.key: question for question in questions}.values())
