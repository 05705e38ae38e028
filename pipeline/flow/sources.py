"""Brings the notes in line with the files: reads those to be read, and forgets the others."""

import asyncio
from itertools import chain

from pydantic import BaseModel

from pipeline.errors import UserError
from pipeline.gate.plain.asides import take_planted
from pipeline.job import Job
from pipeline.limits import MAX_SOURCE_CHARACTERS
from pipeline.models.base import Image, ModelError
from pipeline.models.bounds import letters
from pipeline.note import Note, Part
from pipeline.notes.amend import amend, marks, next_id
from pipeline.notes.documents import read_document
from pipeline.notes.documents.kinds import Unreadable
from pipeline.notes.files import PICTURES, is_mail, is_text, suffix_of, with_files
from pipeline.notes.forms import private_lines
from pipeline.notes.mail_files import not_read, read_attached, read_mail
from pipeline.notes.read import checked_text, with_mail, with_text
from pipeline.notes.split import split_lines
from pipeline.prompts import load_prompt
from pipeline.request import Add, Attachment, GivenFile, Readdress, Request
from pipeline.text.decode import decode_text
from pipeline.text.passages import PICTURE, Passage, gathered
from pipeline.text.search import Index
from pipeline.text.wordlists import is_a, words_of

_FOR_A_REPLY = 2_000  # characters
_CITATION = 40  # characters, for the id and the place of a passage
_NEEDS_EYES = "only a language model that sees can read a picture. Type the words that you need."
_NO_MODEL = "Without a model nothing can be picked from it, so type what the message should say."
_IN_PART = "It is long, so only the parts that match your notes were used."
_COPIED = "The draft was checked against a model's copy of it, so compare the figures yourself."


class Transcript(BaseModel):
    text: str = letters(8000)


async def with_sources(job: Job, request: Request) -> Request:
    """A file that cannot be read, or must not go unasked, is open to question again."""
    # Notes first, since they say what to look for in the others.
    for each in sorted(request.files, key=lambda each: each.use != "notes"):
        if each.loaded and not each.is_read and each.use != "open":
            request = _forgotten(request, each)
            each = each.but(loaded=False, remark="", partial=False)
        try:
            if each.is_read and not each.loaded:
                request, each = await _loaded(job, request, each)
            each = await _looked_at(job, each)
        except Unreadable as error:
            each = each.but(use="send" if each.is_sent else "open", problem=str(error))
        request = with_files(request, [each])
    return request


async def with_more_passages(job: Job, old: Request, request: Request) -> Request:
    """A reply may ask for what the first notes did not."""
    new = (note.text for note in request.notes if not old.note(note.id) and not note.file)
    query = " ".join(word for word in words_of(" ".join(new)) if not is_a("function_word", word))
    for each in request.files if query and job.models else ():
        if each.partial and each.loaded and suffix_of(each.file) not in PICTURES:
            index = await asyncio.to_thread(Index, await _passages(job, each.file))
            best = index.best(query, _FOR_A_REPLY, overhead=_CITATION)
            request = _with_passages(request, each.file, best)
    return request


async def _looked_at(job: Job, each: GivenFile) -> GivenFile:
    """Finds what the author should know before choosing."""
    if each.looked_at or not (each.use == "open" or is_text(each.file)):
        return each
    if is_text(each.file):
        content = await job.load_file(each.file)
        private = await asyncio.to_thread(_has_private_lines, each.file.name, content)
        asks = private and each.is_sent and not each.confirmed
        each = each.but(has_private=private, use="open" if asks else each.use)
    elif not is_mail(each.file) and not (job.models and suffix_of(each.file) in PICTURES):
        try:
            await _passages(job, each.file)
        except Unreadable as error:
            each = each.but(problem=str(error))
    return each.but(looked_at=True)


def _has_private_lines(name: str, content: bytes) -> bool:
    try:
        text = decode_text(name, content, batch=True)
    except UserError:
        return False
    return any(True for _ in private_lines(split_lines(text.split("\n"))))


async def _loaded(job: Job, request: Request, each: GivenFile) -> tuple[Request, GivenFile]:
    file, first = each.file, next_id(request)
    if each.use == "notes":
        text = checked_text(decode_text(file.name, await job.load_file(file)))
        request = await asyncio.to_thread(with_text, request, text, job.author, "notes")
    elif is_mail(file):
        request, each = await _with_saved_mail(job, request, each)
    else:
        request, each = await _with_document(job, request, each, await _passages(job, file))
    typed = (note.but(file=file.sha256) if note.id >= first else note for note in request.typed)
    return request.but(typed=tuple(typed)), each.but(loaded=True, problem="")


async def _with_saved_mail(
    job: Job, request: Request, each: GivenFile
) -> tuple[Request, GivenFile]:
    name, content = each.file.name, await job.load_file(each.file)
    mail = await asyncio.to_thread(read_mail, name, content, job.author)
    wanted = job.models and not_read(mail)
    if documents := await asyncio.to_thread(read_attached, name, content) if wanted else {}:
        mail = await asyncio.to_thread(read_mail, name, content, job.author, list(documents))
    answered = request.quoted if any(f.loaded and is_mail(f.file) for f in request.files) else None
    request = with_mail(request, mail)
    request = request.but(quoted=answered or request.quoted)
    if not documents:
        return request, each.but(remark=not_read(mail))
    request, each = await _with_document(job, request, each, [*chain(*documents.values())])
    also = f"Read with it: {', '.join(documents)}."[:300]
    return request, each.but(remark=" ".join(filter(None, (also, each.remark, not_read(mail)))))


async def _with_document(
    job: Job, request: Request, each: GivenFile, passages: list[Passage]
) -> tuple[Request, GivenFile]:
    if not job.models:
        return request, each.but(remark=_NO_MODEL)
    unread = [passage.place for passage in passages if passage.text == PICTURE]
    passages = [passage for passage in passages if passage.text != PICTURE]
    query = " ".join(note.text for note in request.notes if note.origin != "file")
    budget = MAX_SOURCE_CHARACTERS // sum(f.use in ("read", "both") for f in request.files)
    index = await asyncio.to_thread(Index, passages)
    best = index.best(query, budget, fill=True, overhead=_CITATION)
    partial = len(best) < len(passages)
    pictures = f"Pictures, and not read: {', '.join(unread[:10])}{'…' if unread[10:] else '.'}"
    copied = [_COPIED] * (suffix_of(each.file) in PICTURES)
    remark = " ".join(copied + [_IN_PART] * partial + [pictures] * bool(unread))
    return _with_passages(request, each.file, best), each.but(partial=partial, remark=remark)


def _with_passages(request: Request, file: Attachment, passages: list[Passage]) -> Request:
    known = {note.text for note in request.typed if note.file == file.sha256 and note.kept()}
    known |= {note.text for note in request.typed if any(note.left_out())}
    new = (passage for passage in passages if passage.text not in known)
    notes = tuple(
        Note(
            id=id_,
            text=text,
            origin="file",
            speaker=", ".join(filter(None, (file.name, place))),
            file=file.sha256,
            parts=(Part(text=text, use="pasted"),),
        )
        for id_, (text, place) in enumerate(new, next_id(request))
    )
    planted = take_planted(Request(written_at=request.written_at, typed=notes)).amendments
    return amend(request, *(Add(note=note) for note in notes), *planted)


async def _passages(job: Job, file: Attachment) -> list[Passage]:
    content = await job.load_file(file)
    if is_mail(file):
        return [*chain(*(await asyncio.to_thread(read_attached, file.name, content)).values())]
    if (media_type := PICTURES.get(suffix_of(file))) is None:
        return await asyncio.to_thread(read_document, file.name, content)
    if not job.models:
        raise Unreadable(file.name, _NEEDS_EYES)
    try:
        seen = await job.caller.ask(
            "read",
            "gate",
            load_prompt("picture"),
            {"file": file.name},
            Transcript,
            lambda _: "Read a picture.",
            images=[Image(media_type, content)],
        )
    except ModelError as error:
        if error.fault not in ("rejected", "too_long", "refusal"):
            raise
        cause = "the model did not take it. It may not see, or the picture may be too large."
        raise Unreadable(file.name, cause) from None
    return list(gathered(seen.text.split("\n"), ""))


def _forgotten(request: Request, each: GivenFile) -> Request:
    theirs = (note for note in request.typed if note.file == each.file.sha256)
    request = amend(request, *(mark for note in theirs for mark in marks(note, "", "command")))
    if is_mail(each.file) and not any(note.origin == "quoted" for note in request.notes):
        unwanted = [p for p in request.offered if request.quoted and p in request.quoted.offered]
        request = amend(request, Readdress(remove=tuple(unwanted))).but(quoted=None)
    return request
