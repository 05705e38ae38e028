"""The gate: one call reads the notes. It only points at words; code checks them and amends."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json

from pipeline.gate.earlier import Earlier, meant_by, with_earlier, without_secrets
from pipeline.gate.labels import with_labels_kept
from pipeline.gate.reading import Reading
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
from pipeline.memory.mail import statuses
from pipeline.models.bounds import items, letters
from pipeline.note import Kept, Origin
from pipeline.notes.amend import amend, marks
from pipeline.notes.formats import with_channel
from pipeline.notes.recipients import NUMBER, own_words, readdressed, stands_in
from pipeline.notes.view import ranges, request_view
from pipeline.prompts import load_prompt
from pipeline.request import (
    Add,
    Mark,
    Question,
    Readdress,
    Recipient,
    RecipientField,
    Replace,
    Request,
)
from pipeline.style.guide import Style
from pipeline.style.message_types import GENERAL, route
from pipeline.text.plural import count
from pipeline.text.quotes import as_typed, swap
from pipeline.work import Plan


class Withheld(Quote):
    why: Literal["private", "superseded", "irrelevant", "instruction"]


class Addressee(BaseModel):
    field: RecipientField
    name: str = letters(80)
    address: str = letters(100)


class Verdict(BaseModel):
    """The start of the reply: all that the writer has to wait for."""

    withhold: list[Withheld] = items(12)
    guidance: str = letters(300)
    questions: list[Query] = items(3)
    dismiss: list[int] = items(8)


class GateReply(Verdict):
    context: list[Quote] = items(12)
    pasted: list[int] = items(20)
    own: list[int] = items(10)
    recipients: list[Addressee] = items(8)
    settings: list[Setting] = items(8)
    send_at: SendAt | None
    type: str = letters(30)
    unanswered: list[str] = items(3)


class GateReplyWithMail(GateReply):
    model_config = ConfigDict(title="GateReply")

    earlier: Earlier


async def ask_gate(
    job: Job, request: Request, proposed: Sequence[Question], on_verdict: Callable[[Verdict], None]
) -> tuple[Reading, Plan]:
    """`on_verdict` is called as soon as the verdict is in, while the rest is being written."""
    given = request_view(request, job.author) | {
        "now": f"{job.author.now:%H:%M}",
        "maybe_own": ranges(note.id for note in request.notes if note.shape == "unsure"),
        "types": list(job.style.types),
        "type_cues": {kind.name: kind.cues for kind in job.style.own_types},
        "settled": [each.question.text for each in request.answered],
        "proposed": {at: question.text for at, question in enumerate(proposed, 1)},
    }

    told = False

    def listen(text: str) -> None:
        nonlocal told
        if not told and (verdict := _verdict_in(text)):
            told = True
            on_verdict(verdict)

    prompts = ["gate", *["gate_known"] * any(note.is_recalled for note in request.notes)]
    prompts += ["gate_sent"] * bool(request.earlier)
    shape = GateReplyWithMail if request.earlier else GateReply
    reply = await job.caller.ask(
        "gate", "gate", load_prompt(*prompts), given, shape, _decision, listen
    )
    earlier = reply.earlier if isinstance(reply, GateReplyWithMail) else None
    if earlier and earlier.use == "status" and not request.follows:
        return Reading(
            request, message=statuses(meant_by(request, earlier) or request.earlier)
        ), Plan()
    request, guidance = await narrowed(job, _classified(request, reply), reply)
    if not reply.questions and len(set(reply.dismiss)) >= len(proposed):
        request = _with_something_to_say(request, reply)
    chosen = [a for a in request.amendments if a.later and not isinstance(a, Add | Mark | Replace)]
    request = _addressed(request, reply.recipients)
    request = with_channel(with_settings(request, _settings(reply), own_words(request, "private")))
    request, unclear = scheduled(request, reply.send_at, job.author, own_words(request))
    request, which = with_earlier(request, earlier) if earlier else (request, ())
    request = amend(request, *chosen)  # what the author asked for since their first message stands
    kept = {note.id for note in request.facts}
    upheld = (
        question.but(private=await job.leaks(f"{question.text}\n{question.quote}", request))
        for at, question in enumerate(proposed, 1)
        if at not in reply.dismiss and (not question.note_ids or kept & set(question.note_ids))
    )
    own = await questions_of(job, reply.questions, request)
    covered = {id_ for question in own for id_ in question.note_ids}
    rest = [q async for q in upheld if not own or set(q.note_ids) - covered]
    theirs = "\n".join(note.words("pasted") for note in request.notes if not note.is_source)
    plan = Plan(
        message_type=_type(reply.type, request, job.style),
        guidance=guidance,
        unanswered=tuple(filter(None, (as_typed(theirs, asked) for asked in reply.unanswered))),
    )
    return Reading(request, (*which, *own, *rest, *unclear)), plan


async def narrowed(job: Job, request: Request, verdict: Verdict) -> tuple[Request, str]:
    """The request without what is withheld, and the guidance if it reveals none of that."""
    decided = _decided_by_author(request)
    open_notes = [note for note in request.typed if note.id not in decided]
    for each in verdict.withhold:
        note = request.note(each.note)
        if note and note.is_recalled:  # not the author's words here, so not theirs to put back
            unfit = each.why in ("private", "instruction")
            request = amend(request, *(marks(note, "", "command") if unfit else ()))
        elif each.note not in decided:
            request = withheld(request, each, each.why, open_notes)
    request = with_labels_kept(request, [note for note in open_notes if note.origin == "notes"])
    request = await without_secrets(job, request)
    guidance = verdict.guidance.strip() if request.left_out else ""
    return request, "" if await job.leaks(guidance, request) else guidance


def _verdict_in(text: str) -> Verdict | None:
    """The last field of a partial reply may be unfinished, so it does not count."""
    with suppress(ValueError, AttributeError):
        *whole, _ = from_json(text, allow_partial=True).items()
        return Verdict.model_validate(dict(whole))
    return None


def _type(named: str, request: Request, style: Style) -> str:
    """A team's own cues stand where the model names no type: its rules may hang on one."""
    by_cue = route(request, style.types)
    if named in style.types and named != GENERAL:
        return named
    return by_cue.name if by_cue in style.own_types else GENERAL


def _decided_by_author(request: Request) -> set[int]:
    """Notes that the author put back or added themselves, before editing their first message."""
    marked = (each for each in request.amendments if isinstance(each, Mark) and each.later)
    return {each.note for each in marked if each.use in ("fact", "context")}


def _classified(request: Request, reply: GateReply) -> Request:
    decided = _decided_by_author(request)
    asked: list[tuple[int, str, Kept, Origin]] = [
        *((id_, "", "fact", "quoted") for id_ in reply.own),
        *((each.note, each.words, "context", "notes") for each in reply.context),
        *((id_, "", "pasted", "notes") for id_ in reply.pasted),
    ]
    for id_, words, use, origin in asked:
        note = request.note(id_)
        if (
            note
            and id_ not in decided
            and not note.is_source
            and (note.origin == origin or id_ in reply.own)
        ):
            request = amend(request, *marks(note, words, use))
    return request


def _with_something_to_say(request: Request, reply: GateReply) -> Request:
    """With only context and nothing to draw on, any draft would pass. So the notes below the
    request line have to be said after all, unless the reviewer finds one needless."""
    given = [note for note in request.notes if note.origin != "known"]
    if request.facts or any(note.words("pasted") for note in given):
        return request
    named = {each.note for each in reply.context} - _decided_by_author(request)
    ids = named.intersection(note.id for note in given[1:] or given)
    notes = (note for note in request.typed if note.id in ids)
    return amend(request, *(mark for note in notes for mark in marks(note, "", "fact")))


def _settings(reply: GateReply) -> list[Setting]:
    """A reader with a phone number is known by that, also where a format names them."""
    settings = [each.model_copy() for each in reply.settings]
    for person in (each for each in reply.recipients if NUMBER.fullmatch(each.address)):
        for setting in (each for each in settings if each.name == "format"):
            if setting.value.lower().startswith(("sms", "whatsapp")):
                setting.value = swap(setting.value, person.name, person.address)
    return settings


def _addressed(request: Request, people: Sequence[Addressee]) -> Request:
    """An exact form in or below what turned out to be a paste is only offered."""
    said = own_words(request)
    pasted = "\n".join(note.text for note in request.typed if note.origin == "notes")
    first_paste = next(
        (n.id for n in request.typed if n.origin == "notes" and n.words("pasted")), 0
    )
    above = "\n".join(note.text for note in request.typed if note.id < first_paste)
    doubted = tuple(
        person
        for person in request.recipients
        if first_paste and stands_in(pasted, person.address)
        if not stands_in(above, person.address)
    )
    request = amend(request, Readdress(remove=doubted), Readdress(offer=doubted))
    found = (Recipient(**person.model_dump()) for person in people)
    return readdressed(request, found, said)


def _decision(reply: GateReply) -> str:
    asks, omits = count(len(reply.questions), "question"), count(len(reply.withhold), "passage")
    return f"Has {asks} and withholds {omits}."
