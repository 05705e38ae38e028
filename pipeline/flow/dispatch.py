"""Reads a step of the author's, and hands it to the part that carries it out."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, assert_never

from pipeline import steps
from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.flow.drafting import asking, gate_and_draft
from pipeline.flow.editing import confirm, edit, remove_sentence
from pipeline.flow.revising import pick_variant, polish, revise_draft, unchanged
from pipeline.flow.updating import update
from pipeline.gate.answers import Progress, apply_answers, apply_reply, draft_without
from pipeline.job import Job
from pipeline.notes import read_reply, read_request
from pipeline.notes.edits import with_options
from pipeline.notes.quotes import contains, reword, substitutions
from pipeline.request import Question, Request
from pipeline.text.plural import count
from pipeline.work import Checked, Turn, Work
from pipeline.write.own import follow_notes

T = TypeVar("T")


async def take_step(job: Job, work: Work | None, step: steps.Step, author: Author) -> Turn:
    """`author` is on today's clock. The job's is on the clock of the notes."""
    if isinstance(step, steps.SetNotes):
        return await _set_notes(job, work, step, author)
    if work is None:
        raise UserError("There are no notes yet. Send me what the message should say.")
    request = work.request.but(own_words=job.own_words)
    match step:
        case steps.Reply():
            return await _reply(job, work, request, step, author)
        case steps.Answer():
            answers = step.answers
            progress = await _read(
                job, answers, lambda: apply_answers(request, work.questions, answers, author)
            )
            return await _answered(job, work, progress)
        case steps.DraftWithout():
            progress = await _read(job, None, lambda: draft_without(request, work.questions))
            return await _answered(job, work, progress, model_may_ask=False)
        case steps.Restyle():
            return await _change(job, work, with_options(request, step.options))
        case steps.SetRecipients():
            return await _change(job, work, request.but(recipients=step.recipients))
        case steps.SetAttachments():
            return await _change(job, work, request.but(attachments=step.attachments))
        case steps.Edit():
            return await edit(job, work.but(request=request), _shown(work), step.subject, step.body)
        case steps.Confirm():
            return await confirm(job, work, _shown(work), step.finding)
        case steps.RemoveSentence():
            return await remove_sentence(job, work, _shown(work), step.sentence)
        case steps.Polish():
            return await polish(job, work, _shown(work))
        case steps.PickVariant():
            return await pick_variant(job, work, _shown(work), step.index)
        case steps.Recheck():
            return await update(job, work, _shown(work), step.former_bcc)
        case _:
            assert_never(step)


async def _set_notes(job: Job, was: Work | None, step: steps.SetNotes, author: Author) -> Turn:
    earlier = was.request if was else None
    request = await _read(job, step.text, lambda: read_request(step, author, earlier))
    with job.tracer.span("validate", request.options) as span:
        span.decision = f"{count(len(request.notes), 'note').capitalize()}, within the limits."
    request = request.but(own_words=job.own_words)
    return await _redraft(job, was or Work(request=request), request, ())


async def _reply(job: Job, work: Work, request: Request, step: steps.Reply, author: Author) -> Turn:
    text = step.text
    if not text.strip() and not step.mail:
        raise UserError("That reply is empty.")
    if step.replaces and (amended := _amended(request, step.replaces, text)) != request:
        return await _change(job, work, amended)
    if work.questions:
        progress = await _read(job, text, lambda: _answer(request, work.questions, step, author))
        return await _answered(job, work, progress)
    guess = job.models is None or work.checked is None
    revision = await _read(
        job, text, lambda: read_reply(request, text, author, step.mail, guess=guess)
    )
    return await _change(job, work, revision.request, revision.instruction)


async def _answered(job: Job, work: Work, progress: Progress, model_may_ask: bool = True) -> Turn:
    if not work.questions:
        return unchanged("There is no open question.")
    still_open = tuple(q for q in progress.questions if model_may_ask or not q.guess)
    if still_open and progress.request == work.request:
        return asking(work, still_open)
    return await _redraft(job, work, progress.request, still_open, model_may_ask)


async def _change(job: Job, work: Work, request: Request, instruction: str = "") -> Turn:
    if work.checked and not work.questions:
        resolved, unsure = await job.resolved(request)
        if not unsure:
            return await revise_draft(job, work, work.checked, resolved, instruction)
    return await _redraft(job, work, request, work.questions)


async def _redraft(
    job: Job,
    was: Work,
    request: Request,
    still_open: tuple[Question, ...],
    model_may_ask: bool = True,
) -> Turn:
    request, unsure = await job.resolved(request)
    shown = was.checked and was.checked.but(
        draft=follow_notes(was.checked.draft, was.request, request)
    )
    others = (question for question in still_open if question.kind != "recipient")
    work = Work(request=request, questions=(*others, *unsure), checked=shown)
    return await gate_and_draft(job.on_clock_of(request), work, model_may_ask=model_may_ask)


async def _read(job: Job, given: object, read: Callable[[], T]) -> T:
    with job.tracer.span("read", given) as span:
        try:
            span.output = result = await asyncio.to_thread(read)
        except UserError as error:
            span.decision = f"Refused: {error}"
            raise
        span.decision = "Read the author's words into notes, recipients and options."
    return result


def _answer(
    request: Request, questions: tuple[Question, ...], reply: steps.Reply, author: Author
) -> Progress:
    if reply.mail:
        request = read_reply(request, "", author, reply.mail).request
    return apply_reply(request, questions, reply.text, author)


def _amended(request: Request, was: str, is_now: str) -> Request:
    """An edited reply corrects the words that it had put into the notes."""
    answered = {id_ for answer in request.answered for id_ in answer.question.note_ids}
    for old, new in substitutions(was, is_now):
        holders = [note for note in request.notes if contains(note.text, old)]
        from_reply = [n for n in holders if n.origin in ("answer", "reply") or n.id in answered]
        for note in from_reply[-1:] or holders[: len(holders) == 1]:
            request = reword(request, note.id, old, new)
    return request


def _shown(work: Work) -> Checked:
    if work.questions:
        raise UserError("Answer the open question first.")
    if work.checked is None:
        raise UserError("There is no draft yet.")
    return work.checked
