"""A reply, read by one call. Each amendment rests on the author's own words."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from pipeline.author import Author
from pipeline.gate.labels import with_labels_kept
from pipeline.gate.readdressing import Addressee, with_addressees
from pipeline.gate.reading import Reading
from pipeline.gate.rows import NO_ROW, with_rows_changed
from pipeline.gate.shapes import (
    Query,
    Quote,
    SendAt,
    Setting,
    questions_of,
    scheduled,
    with_settings,
    withheld,
)
from pipeline.job import Job
from pipeline.models.bounds import items, letters
from pipeline.note import Note, Use
from pipeline.notes.amend import amend, is_same, marks, marks_across, next_id, replacements
from pipeline.notes.commands import put_back
from pipeline.notes.files import detached
from pipeline.notes.read import with_text
from pipeline.notes.recipients import stands_in
from pipeline.notes.view import request_view
from pipeline.prompts import load_prompt
from pipeline.request import Answered, Format, Recipient, Replace, Request
from pipeline.text.quotes import as_typed
from pipeline.text.wordlists import terms_of
from pipeline.values import find_values
from pipeline.work import Command, Work


class Omission(Quote):
    why: Literal["private", "removed", "superseded"]


class Correction(BaseModel):
    note: int
    old: str = letters(200)
    new: str = letters(200)


class ReplyReading(BaseModel):
    action: Literal[
        "none",
        "new",
        "undo",
        "restore",
        "draft_without",
        "discard",
        "test",
        "save",
        "ask_second",
        "approve",
    ]
    argument: str = letters(80)
    wish: list[str] = items(4)
    add: list[str] = items(6)
    replace: list[Correction] = items(6)
    omit: list[Omission] = items(6)
    put_back: list[Quote] = items(4)
    recipients: list[Addressee] = items(8)
    settings: list[Setting] = items(6)
    send_at: SendAt | None
    detach: list[str] = items(4)
    unlock: list[int] = items(8)
    settled: list[int] = items(6)
    questions: list[Query] = items(2)
    subjects: list[str] = items(5)
    say: str = letters(1500)


class ReplyAmongDrafts(ReplyReading):
    model_config = ConfigDict(title="ReplyReading")

    about: list[Format] = items(5)


class ReplyToTemplate(ReplyReading):
    model_config = ConfigDict(title="ReplyReading")

    changes_rows: bool = False


def with_reply(
    work: Work, request: Request, text: str, author: Author
) -> tuple[Request, list[Note]]:
    """The request with the reply as notes, and those of them that are still to be understood."""
    first = next_id(request)
    asked = " ".join(question.text for question in work.questions if not question.private)
    request = with_text(request, text, author, "answer" if work.questions else "reply", asked)
    return request, [note for note in request.typed if note.id >= first and note.words("fact")]


async def read_reply(
    job: Job,
    work: Work,
    request: Request,
    said: Sequence[Note],
    now: Author,
    answers: Collection[str] = (),
) -> Reading:
    """`request` and `said` are from `with_reply`. `answers` are the keys that a card answered."""
    text = "".join(note.before + note.text for note in said).strip()
    own = _own_sentences(work)
    given = _view(job, work, now) | {"author_sentences": dict(enumerate(own, 1)), "reply": text}
    prompts, shape, others = ["reply"], ReplyReading, job.history.siblings
    if job.history.may_mean_sibling:
        prompts, shape = [*prompts, "reply_formats"], ReplyAmongDrafts
    elif request.merge:
        prompts, shape = [*prompts, "reply_rows"], ReplyToTemplate
    elif others:
        prompts = [*prompts, "reply_one_format"]
    given |= {"format": request.format, "other_drafts": others} if others else {}
    reply = await job.caller.ask("read", "gate", load_prompt(*prompts), given, shape, _decision)
    named = reply.about if isinstance(reply, ReplyAmongDrafts) and reply.action != "new" else ()
    about = tuple(each for each in dict.fromkeys(named) if each in (request.format, *others))
    if about and request.format not in about:
        return Reading(work.request, work.questions, about=about)
    of_rows = isinstance(reply, ReplyToTemplate) and reply.changes_rows and not job.history.closed
    # A go-ahead that comes with a change is for the changed draft, which has yet to be shown.
    changes = (reply.add, reply.replace, reply.omit, reply.put_back, reply.detach, of_rows)
    if reply.action not in ("none", "draft_without") and not (
        reply.action == "approve" and (any(changes) or _readdresses(request, reply, text))
    ):
        command = Command(name=reply.action, argument=reply.argument.strip())
        return Reading(work.request, work.questions, reply.say.strip(), command, about=about)
    settled = [
        question
        for at, question in enumerate(work.questions, 1)
        if at in reply.settled or question.key in answers
    ]
    before = request
    unseen = [quote for quote in reply.put_back if _is_a_guess(request, quote, reply, text)]
    reply.put_back = [quote for quote in reply.put_back if quote not in unseen]
    request = await _amended(job, request, reply, said, settled=bool(settled))
    about_rows: list[str] = []
    if of_rows:
        request, about_rows = await _with_rows(job, work, request, reply, text)
    request = with_addressees(request, reply.recipients, text)
    offered = "\n".join(subject for exchange in work.talk for subject in exchange.subjects)
    open_words = _open_words(request, work)
    request = with_settings(request, reply.settings, f"{open_words}\n{offered}", later=True)
    request, unclear = scheduled(
        request, reply.send_at, request.clock(now).but(now=now.now), text, later=True
    )
    request = detached(request, reply.detach).but(
        answered=(*request.answered, *(Answered(question=q, text=text) for q in settled)),
    )
    if len(before.typed) == len(work.request.typed) + len(said) and _only_talk(
        request, work.request
    ):
        request = work.request
    still_open = [question for question in work.questions if question not in settled]
    new = await questions_of(job, reply.questions, request)
    subjects = [" ".join(s.split()) for s in reply.subjects if not await job.leaks(s, request)]
    waiting = [
        p.address
        for p in request.offered
        if any(is_same(p, Recipient(name=a.name, address=a.address)) for a in reply.recipients)
    ]
    hint = [f"To add {' or '.join(waiting)}, use its button or type the address."] * bool(waiting)
    hint += ["To include a private note, use Put back beside it."] * bool(unseen)
    listed = (f"{at}. {subject}" for at, subject in enumerate(subjects, 1))
    return Reading(
        request,
        tuple({each.key: each for each in (*still_open, *new, *unclear)}.values()),
        message="\n".join([reply.say.strip(), *about_rows, *hint, *listed]).strip(),
        subjects=tuple(subjects),
        unlocked=tuple(sentence for at, sentence in enumerate(own, 1) if at in reply.unlock),
        draft_without=reply.action == "draft_without",
        about=about,
    )


def _open_words(request: Request, work: Work) -> str:
    """Those of the reply that are the author's own, and no secret."""
    parts = (part for note in request.typed[len(work.request.typed) :] for part in note.pieces)
    return " ".join(part.text for part in parts if part.use not in ("private", "pasted"))


async def _with_rows(
    job: Job, work: Work, request: Request, reply: ReplyReading, text: str
) -> tuple[Request, list[str]]:
    """Also what to tell the author. A row's address must not become a recipient of every mail."""
    assert request.merge is not None
    merge, lines = await with_rows_changed(job, request.merge, text, _open_words(request, work))
    readers = "\n".join(merge.table.cells(merge.address))
    unplaced = (
        f"{each.address} is in no row, and I did not add it."
        for each in reply.recipients
        if each.field == "to" and stands_in(text, each.address)
        if not stands_in(readers, each.address)
    )
    lines = [*([NO_ROW] if merge == request.merge else lines), *unplaced]
    reply.recipients = [each for each in reply.recipients if each.field != "to"]
    return request.but(merge=merge), lines


def _view(job: Job, work: Work, now: Author) -> dict[str, Any]:
    """It sees left-out notes, as it answers the author alone, but never a sealed one."""
    request, checked, history = work.request, work.checked, job.history
    return request_view(request, job.author) | {
        "now": f"{now.now:%A %Y-%m-%d %H:%M}",
        "to": [f"{person.field}: {person.label}" for person in request.recipients],
        "offered": [person.label for person in request.offered],
        "send_at": request.send_at and request.send_at.isoformat(),
        "left_out": [
            f"[n{left.note.id}] ({left.reason}) {'hidden' if left.note.sealed else left.note.text}"
            for left in request.left_out
        ],
        "open_questions": {at: question.text for at, question in enumerate(work.questions, 1)},
        "draft": checked and "\n\n".join(checked.draft.text).strip(),
        "worked_out": checked and checked.worked_out,
        "held_back_for": checked
        and [f"{f.span}: {f.reason}" for f in checked.findings if f.blocks],
        "versions": {at: draft.model_dump() for at, draft in enumerate(history.drafts, 1)}
        if len(history.drafts) > 1
        else None,
        "talk": [{"author": each.said, "you": each.answer} for each in work.talk],
        "status": history.status,
    }


def _own_sentences(work: Work) -> list[str]:
    if work.checked is None:
        return []
    draft = work.checked.draft
    return [*(s.text for s in draft.sentences if s.own), *[draft.subject] * draft.own_subject]


async def _amended(
    job: Job, request: Request, reply: ReplyReading, said: Sequence[Note], *, settled: bool
) -> Request:
    """Of the reply itself, a writer sees only the facts and the wishes."""
    text = " ".join(note.text for note in said)
    for quote in reply.put_back:
        request = _put_back(request, quote)
    request, lost = _corrected(request, reply.replace, text, job.author)
    for omission in reply.omit:
        among = request.typed if omission.note else said
        request = withheld(request, omission, omission.why, among, later=True)
    said = [request.note(note.id) or note for note in said]
    facts = [marks_across(said, words, "fact", later=True) for words in reply.add]
    wishes = [marks_across(said, words, "context", later=True) for words in reply.wish]
    # Words that were misquoted are not guessed at: the writer gets the whole reply.
    if lost or not all(facts):
        uses = await _uses(job, request, reply, said)
        facts = [marks(note, "", uses[note.id], later=True) for note in said]
    if not all(wishes) or (settled and not (facts or reply.replace or reply.omit)):
        wishes = [marks(note, "", "context", later=True) for note in said]
    request = amend(request, *(m for note in said for m in marks(note, "", "command", later=True)))
    stated = amend(request, *(mark for found in facts for mark in found))
    for wish in wishes:
        if not await job.leaks(" ".join(mark.words for mark in wish), stated):
            request = amend(request, *wish)
    request = amend(request, *(mark for found in facts for mark in found))
    return with_labels_kept(request, said, later=True)


async def _uses(
    job: Job, request: Request, reply: ReplyReading, said: Sequence[Note]
) -> dict[int, Use]:
    """Each sentence of the reply is a fact, unless it repeats what the reply takes out."""
    why = next((each.why for each in reply.omit if each.why != "superseded"), None)
    rest = amend(request, *(m for note in said for m in marks(note, "", "command")))
    return {
        note.id: why if why and await job.leaks(note.words("fact"), rest) else "fact"
        for note in said
    }


def _corrected(
    request: Request, asked: Sequence[Correction], text: str, author: Author
) -> tuple[Request, bool]:
    """All at once, so that two values can change places. Also says whether any was not made."""
    places: list[Replace] = []
    lost = False
    for each in asked:
        note, new = request.note(each.note), as_typed(text, each.new)
        found = replacements(note, each.old, new) if note and new else []
        clash = any(_overlap(place, other) for place in found for other in places)
        clash |= bool(note and _are_unlike(note, found, author))
        places += [] if clash else found
        lost |= clash or not found
    return amend(request, *sorted(places, key=lambda place: -place.start)), lost


def _are_unlike(note: Note, places: Sequence[Replace], author: Author) -> bool:
    """As the two in "40 seats at $40" are: only one of them can be meant."""
    values = find_values(note.amended, author) if len(places) > 1 else []
    return len({(v.kind, v.unit) for v in values for p in places if v.start <= p.start < v.end}) > 1


def _overlap(a: Replace, b: Replace) -> bool:
    return (
        a.note == b.note and a.start < b.start + len(b.words) and b.start < a.start + len(a.words)
    )


def _is_a_guess(request: Request, quote: Quote, reply: ReplyReading, text: str) -> bool:
    """The model cannot read a sealed note, so the reply must name it or leave no other choice."""
    sealed = {left.note.id: left.note.text for left in request.left_out if left.note.sealed}
    said = terms_of(text) - terms_of("private")
    shared = {id_: len(said & terms_of(words)) for id_, words in sealed.items()}
    if quote.note not in sealed:
        return False
    others = [count for id_, count in shared.items() if id_ != quote.note]
    return shared[quote.note] <= max(others, default=0) and bool(others or reply.wish)


def _put_back(request: Request, quote: Quote) -> Request:
    for left in (each for each in request.left_out if each.note.id == quote.note):
        words = as_typed(left.note.text, quote.words)
        if words:
            start = left.start + left.note.text.index(words)
            return put_back(request, left.but(note=left.note.but(text=words), start=start))
    for left in (each for each in request.left_out if each.note.id == quote.note):
        request = put_back(request, left) if not quote.words or left.note.sealed else request
    return request


def _readdresses(request: Request, reply: ReplyReading, text: str) -> bool:
    return with_addressees(request, reply.recipients, text).recipients != request.recipients


def _only_talk(request: Request, was: Request) -> bool:
    """Whether nothing came of the reply but its own record."""
    earlier = request.typed[: len(was.typed)]
    unchanged = request.but(typed=earlier, amendments=was.amendments) == was
    return unchanged and (request.notes, request.left_out) == (was.notes, was.left_out)


def _decision(reply: ReplyReading) -> str:
    if reply.action != "none":
        return f"The reply asks for: {reply.action.replace('_', ' ')}."
    done = reply.model_dump(exclude={"action", "argument", "say", "subjects"})
    return "The reply changes the request." if any(done.values()) else "The reply changes nothing."
