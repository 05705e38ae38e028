"""Adds what is already known to the notes, as sources that a draft may cite and need not cover."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import date

from pipeline.author import Fact
from pipeline.gate.earlier import without_secrets
from pipeline.gate.plain.asides import take_planted
from pipeline.gate.reading import Reading
from pipeline.job import Job
from pipeline.memory import mail
from pipeline.memory.matching import Finder
from pipeline.note import Note, Part
from pipeline.notes.amend import amend, marks, next_id
from pipeline.notes.recipients import own_words
from pipeline.request import Add, EarlierMail, Mark, Request
from pipeline.text.passages import Passage
from pipeline.text.plural import count

FEW_FACTS = 12  # up to this many are all shown: "send him my link" shares no word with its fact
_PERSONAL, _TEAM = "personal", "team"


async def recalled(job: Job, request: Request) -> Request:
    """For a first draft. Where nothing matches, the request is as it was."""
    if not (job.author.facts or job.team or job.history.mail):
        return request
    with job.tracer.span("read", "") as span:
        request = await asyncio.to_thread(_with_facts, job, request, request.notes)
        if not request.earlier and (mails := _mails(job, request)):
            request = mail.with_mails(request, mails)
            if request.follows:
                request = mail.following(request, mails[0], in_thread=True)
        request = await without_secrets(job, request)
        span.output = found = [note for note in request.notes if note.is_recalled]
        span.decision = f"Looked up {count(len(found), 'passage')}."
    return request


async def recalled_again(job: Job, old: Request, request: Request) -> Request:
    """A reply may call for another fact, and a fact may have been changed or forgotten since."""
    request = await without_secrets(job, request)
    new = [note for note in request.notes if not old.note(note.id)]
    if not (new and job.models):
        return request
    held = {fact.text for fact in job.author.facts}
    gone = (note for note in request.typed if note.file == _PERSONAL and note.text not in held)
    request = amend(request, *(mark for note in gone for mark in marks(note, "", "command")))
    # A mere wish is not looked up, or the rewrite that began beside its reading would be wasted.
    new = [note for note in new if note.words("fact")]
    if not new:
        return request
    return await without_secrets(job, await asyncio.to_thread(_with_facts, job, request, new))


def recalled_plainly(job: Job, reading: Reading) -> Reading:
    """With no model, only a follow-up and a bare "chase Ivan" can lean on earlier mail."""
    request = reading.request
    mails = [each for each in _mails(job, request) if each.went]
    if mails and len(request.typed) == 1 and mail.only_chases(own_words(request), mails[0]):
        return Reading(mail.with_plain_chase(request, mails[0]))
    if mails and request.follows:
        return Reading(mail.following(request, mails[0], in_thread=True), reading.questions)
    return reading


def _mails(job: Job, request: Request) -> list[EarlierMail]:
    if request.follows:
        return [each for each in job.history.mail if each.id == request.follows]
    return mail.matching_mail(own_words(request), job.history.mail)


def _with_facts(job: Job, request: Request, asking: Sequence[Note]) -> Request:
    """The author's words are looked up first, then those of a mail that they are answering."""
    typed = (note for note in asking if not note.is_recalled and note.origin != "file")
    ordered = sorted(typed, key=lambda note: bool(note.words("pasted")))
    lines = [note.text for note in ordered if note.shape != "header"]
    known = {note.text for note in request.typed if note.origin == "known"}
    found = [each for each in _found(job, lines) if each[0] not in known]
    notes = tuple(
        Note(
            id=id_,
            text=text,
            origin="known",
            speaker=source,
            file=kind,
            parts=(Part(text=text, use="pasted"),),
        )
        for id_, (text, source, kind) in enumerate(found, next_id(request))
    )
    team = tuple(note for note in notes if note.file == _TEAM)
    planted = take_planted(Request(written_at=request.written_at, typed=team)).amendments
    unseen = (mark.but(use="command") for mark in planted if isinstance(mark, Mark))
    return amend(request, *(Add(note=note) for note in notes), *unseen)


def _found(job: Job, lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    for fact in _personal(job, lines):
        yield fact.text, f"Your saved fact{_dated(fact.saved)}", _PERSONAL
    for each in job.team.find(lines) if job.team and not job.author.is_guest else ():
        yield each.text, f"{each.source}{_dated(each.changed)}", _TEAM


def _personal(job: Job, lines: Sequence[str]) -> Sequence[Fact]:
    facts = job.author.facts
    if len(facts) <= FEW_FACTS:
        return facts
    finder = Finder([Passage(fact.text, "") for fact in facts], job.checker.models)
    return [facts[at] for at in sorted(finder.find(lines, FEW_FACTS))]


def _dated(day: date | None) -> str:
    return f" ({day.day} {day:%B %Y})" if day else ""
