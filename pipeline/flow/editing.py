"""The author's own hand on a draft: an edit, a sentence removed, a finding confirmed."""

from pipeline.draft import SIGN_OFF, Draft
from pipeline.errors import UserError
from pipeline.findings import SUBJECT, Finding
from pipeline.flow.checking import examine, recheck
from pipeline.flow.drafting import drafted
from pipeline.flow.revising import unchanged
from pipeline.job import Job
from pipeline.limits import MAX_CHARACTERS
from pipeline.notes.amend import add_note, amend, marks, next_id
from pipeline.request import Configure, Request
from pipeline.style.finish import with_footer
from pipeline.work import Checked, Turn, Work
from pipeline.write.own import read_edit

# A draft runs longer than its notes, and must stay editable.
_LONGEST_EDIT = 2 * MAX_CHARACTERS


async def edit(job: Job, work: Work, shown: Checked, subject: str, body: str) -> Turn:
    subject, body = " ".join(subject.split()), body.replace("\r\n", "\n").rstrip().lstrip("\n")
    if not body:
        raise UserError("The message is empty. Discard it if you no longer need it.")
    if len(subject) + len(body) > _LONGEST_EDIT:
        raise UserError(f"An edited message can have at most {_LONGEST_EDIT:,} characters.")
    if (subject, body) == shown.draft.text:
        return unchanged("That is the same text, so nothing changed.")
    waived = tuple(note.id for note in work.request.notes)
    return await _take(job, work, shown, read_edit(shown.draft, subject, body), waived)


async def remove_sentence(job: Job, work: Work, shown: Checked, index: int) -> Turn:
    sentences = shown.draft.sentences
    if index == SUBJECT:
        return await _take(job, work, shown, shown.draft.but(subject=""), shown.waived)
    if not 0 <= index < len(sentences):
        raise UserError("That sentence is no longer in the draft.")
    draft = shown.draft.replacing(index)
    if all(sentence.role in ("greeting", *SIGN_OFF) for sentence in draft.sentences):
        raise UserError("That would leave nothing to say. Edit or revise it instead.")
    return await _take(job, work, shown, draft, (*shown.waived, *sentences[index].cites))


async def confirm(job: Job, work: Work, shown: Checked, index: int) -> Turn:
    if not 0 <= index < len(shown.findings):
        raise UserError("That point is no longer open.")
    finding, request, draft = shown.findings[index], work.request, shown.draft
    if finding.about == "style" and finding.blocks:
        raise UserError("The house style requires this, so the text itself has to change.")
    if finding.sentence is not None:
        request, draft = _adopt(request, draft, finding.sentence)
    elif finding.note_ids:
        request = _let_go(request, draft, finding)
    still_open = tuple(other for other in shown.findings if not _is_settled(other, finding))
    confirmed = shown.but(draft=draft, variants=())
    checked = await recheck(job, request, work.plan, confirmed, still_open)
    findings = (f for f in checked.findings if not _is_settled(f, finding) or f.blocks)
    return drafted(work.but(request=request), checked.but(findings=tuple(findings)))


async def _take(
    job: Job, work: Work, shown: Checked, draft: Draft, waived: tuple[int, ...]
) -> Turn:
    draft = with_footer(draft, work.request, job.style, work.plan.message_type)
    if draft.text == shown.draft.text:
        return unchanged("Nothing changed: the house style requires that footer.")
    checked = await examine(job, work.request, work.plan, draft, shown, waived)
    return drafted(work, checked.but(writer=shown.writer))


def _adopt(request: Request, draft: Draft, index: int) -> tuple[Request, Draft]:
    """The sentence becomes the author's note."""
    if index == SUBJECT:
        return amend(request, Configure(subject=draft.subject, later=True)), draft.but(
            own_subject=True
        )
    sentence = draft.sentences[index]
    cites = (*sentence.cites, next_id(request))
    request = add_note(request, sentence.text, "confirmed")
    return request, draft.replacing(index, sentence.but(own=True, cites=cites))


def _let_go(request: Request, draft: Draft, finding: Finding) -> Request:
    """What is missing is listed as left out: the whole note, or just the value that it lacks."""
    cited = draft.cited
    for note in filter(None, map(request.note, finding.note_ids)):
        part = marks(note, finding.span, "removed", later=True) if note.id in cited else []
        request = amend(request, *part or marks(note, "", "removed", later=True))
    return request


def _is_settled(other: Finding, confirmed: Finding) -> bool:
    same_place = other.sentence == confirmed.sentence and other.about != "style"
    same_notes = confirmed.sentence is not None or other.note_ids == confirmed.note_ids
    return other == confirmed or (same_place and same_notes)
