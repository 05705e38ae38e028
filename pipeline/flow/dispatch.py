"""Hands a step of the author's to the part that carries it out."""

from functools import partial
from typing import assert_never

from pipeline import steps
from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.flow import editing, replying
from pipeline.flow.drafting import set_notes
from pipeline.flow.merging import with_tables
from pipeline.flow.revising import follow, pick_variant, polish
from pipeline.flow.updating import update
from pipeline.gate.reading import Reading
from pipeline.job import Job
from pipeline.notes import commands
from pipeline.notes.amend import amend
from pipeline.notes.files import chosen_use, given_files, with_files
from pipeline.notes.sharing import shared
from pipeline.request import Configure, GivenFile, Readdress, Request, Reschedule
from pipeline.table import Merge
from pipeline.work import Checked, Turn, Work


async def take_step(job: Job, work: Work | None, step: steps.Step, author: Author) -> Turn:
    """`author` is on today's clock. The job's is on the clock of the notes."""
    turn = await with_tables(job, work, step, partial(_take, job, author))
    if turn.work and turn.status in ("draft", "blocked"):
        return turn.but(work=turn.work.but(previous=len(job.history.drafts)))
    return turn


async def _take(
    job: Job, author: Author, work: Work | None, step: steps.Step, merge: Merge | None
) -> Turn:
    if isinstance(step, steps.SetNotes):
        return await set_notes(job, work, step, author, merge)
    if work is None:
        raise UserError("There are no notes yet. Send me what the message should say.")
    request = work.request.but(own_words=job.own_words)

    async def change(amended: Request) -> Turn:
        return await follow(job, work, Reading(amended, work.questions))

    match step:
        case steps.Reply():
            return await replying.reply(job, work, request, step, author)
        case steps.Answer():
            return await replying.answer(job, work, request, step.answers, author)
        case steps.DraftWithout():
            return await replying.skip_questions(job, work, request)
        case steps.Restyle():
            return await change(amend(request, Configure(options=step.options, later=True)))
        case steps.SetRecipients():
            gone = tuple(person for person in request.recipients if person not in step.recipients)
            return await change(
                amend(request, Readdress(remove=gone, add=step.recipients, later=True))
            )
        case steps.SetAttachments():
            sent = (GivenFile(file=file, use="send", fixed=True) for file in step.attachments)
            return await change(with_files(request, sent))
        case steps.UseFile():
            if not 0 <= step.index < len(files := given_files(request)):
                raise UserError("That file is no longer part of this request.")
            return await change(chosen_use(request, files[step.index].file.sha256, step.use))
        case steps.LeaveOut():
            return await change(commands.leave_out(request, step.note))
        case steps.PutBack():
            if not 0 <= step.index < len(request.left_out):
                raise UserError("That note is no longer left out.")
            return await change(commands.put_back(request, request.left_out[step.index]))
        case steps.SetSendTime():
            return await change(amend(request, Reschedule(at=step.moment(author), later=True)))
        case steps.Edit():
            return await editing.edit(
                job, work.but(request=request), _shown(work), step.subject, step.body
            )
        case steps.Confirm():
            return await editing.confirm(job, work, _shown(work), step.finding)
        case steps.RemoveSentence():
            return await editing.remove_sentence(job, work, _shown(work), step.sentence)
        case steps.Share():
            turn = await change(shared(request, step))
            return turn.but(message="") if turn.status == "unchanged" else turn
        case steps.Recheck():
            return await update(job, work, _shown(work))
        case steps.Polish():
            return await polish(job, work, _shown(work))
        case steps.PickVariant():
            return await pick_variant(job, work, _shown(work), step.index)
        case _:
            assert_never(step)


def _shown(work: Work) -> Checked:
    if work.questions:
        raise UserError("Answer the open question first.")
    if work.checked is None:
        raise UserError("There is no draft yet.")
    return work.checked
