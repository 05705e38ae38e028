"""A new version of a draft that was shown: after a reply, a restyle, a polish or a pick."""

from pipeline.checks.verify import verify
from pipeline.draft import Draft
from pipeline.errors import UserError
from pipeline.flow.checking import recheck, settle
from pipeline.flow.drafting import asking, drafted, questions_by_code, write_afresh
from pipeline.gate.instruction import read_instruction
from pipeline.job import Job, started
from pipeline.notes import unanswered
from pipeline.notes.quotes import leave_out
from pipeline.notes.view import reader_names
from pipeline.request import Request
from pipeline.work import Checked, Plan, Turn, Variant, Work
from pipeline.write.own import follow_notes, release
from pipeline.write.writer import rework

NEEDS_A_MODEL = (
    "That needs a language model, and this draft is in your own words. Without one I can do "
    "“change X to Y”, “add …”, “remove …” and changes of recipient, or you can use Edit."
)
NOTHING_CHANGED = "Nothing changed. Try saying it another way, or use Edit."
_POLISH = (
    "Give it a last edit: mend grammar, awkward wording and repetition. Keep the meaning, the "
    "tone and the order, and leave good sentences alone."
)
_NEW_READER = "The recipients are now those in `to`. Address the message to them."
_NEW_MANNER = "Rewrite it to fit the brief."


def unchanged(message: str) -> Turn:
    return Turn(status="unchanged", work=None, message=message)


async def revise_draft(
    job: Job, work: Work, shown: Checked, request: Request, instruction: str = ""
) -> Turn:
    """`request` has what code made of the author's step, and `instruction` the rest."""
    if not instruction or job.models is None:
        turn = await _follow(job, work, shown, request, "")
        if instruction and turn.status == "unchanged":
            return unchanged(NEEDS_A_MODEL)
        skipped = f"Not done, as it needs a language model: “{instruction}”." if instruction else ""
        return turn.but(message=turn.message or skipped)
    # Most instructions are only about wording, so the rewrite starts before that is known.
    same_notes = request.notes == work.request.notes
    early = [_follow(job, work, shown, request, instruction)] if same_notes else []
    async with started(early) as rewriting:
        read = await read_instruction(job, request, shown.draft, instruction)
        if rewriting and read.request == request and not read.unlocked:
            return await rewriting[0]
    shown = shown.but(draft=release(shown.draft, read.unlocked))
    wording = read.wording if read.request.left_out != work.request.left_out else instruction
    return await _follow(job, work, shown, read.request, wording)


async def polish(job: Job, work: Work, shown: Checked) -> Turn:
    if job.models is None:
        return unchanged(NEEDS_A_MODEL)
    turn = await _follow(job, work, shown, work.request, _POLISH)
    return unchanged("I found nothing to polish.") if turn.status == "unchanged" else turn


async def pick_variant(job: Job, work: Work, shown: Checked, index: int) -> Turn:
    if not 0 <= index < len(shown.variants):
        raise UserError("That version is no longer on offer.")
    others = list(shown.variants)
    picked = others[index].draft
    others[index] = Variant(
        draft=shown.draft, score=0, checklist=shown.checklist, passed=not shown.blocked
    )
    checked = await _checked(job, work, picked)
    return drafted(work, checked.but(variants=tuple(others), writer=shown.writer))


async def _follow(job: Job, was: Work, shown: Checked, request: Request, instruction: str) -> Turn:
    """Brings the draft in line with the request, with as little rewriting as is safe."""
    old = was.request
    followed = shown.but(draft=follow_notes(shown.draft, old, request))
    if job.models:
        request = _corrected_in_place(old, request)
    work = was.but(request=request, checked=followed, plan=_replanned(was.plan, old, request))
    if request.notes != old.notes or request.send_at != old.send_at:
        if certain := tuple(q for q in await questions_by_code(job, work) if not q.guess):
            return asking(work, certain)
        if not request.notes:
            raise UserError("That would leave nothing to say.")
    instruction = "\n".join(filter(None, [instruction, *_implied(old, request)]))
    if not instruction and _substance(request) == _substance(old):
        if request == old:
            return unchanged(NOTHING_CHANGED)
        return drafted(work, await recheck(job, request, work.plan, shown, shown.findings))
    for id_ in _deleted_by_hand(shown, old, request):
        old, request = (leave_out(each, id_, "", "removed") for each in (old, request))
    work = work.but(request=request)
    checked = await _rewrite(job, work, followed, old, instruction)
    if checked is None or checked.draft.text == shown.draft.text:
        if _envelope(request) == _envelope(old):
            return unchanged(NOTHING_CHANGED if job.models else NEEDS_A_MODEL)
        checked = checked or await recheck(job, request, work.plan, shown, shown.findings)
    return drafted(work, checked)


async def _rewrite(
    job: Job, work: Work, shown: Checked, old: Request, instruction: str
) -> Checked | None:
    """None where the model gave the same text back."""
    request = work.request
    if job.models is None or set(request.left_out) - set(old.left_out):
        # The old draft's writer saw what is now left out, so nothing of its work is reused.
        plan = work.plan.but(outline=(), intent=request.line)
        turn = await write_afresh(job, work.but(plan=plan), instruction)
        return turn.work.checked if turn.work else None
    changed = [note.id for note in request.notes if note not in old.notes]
    draft = await rework(job, request, work.plan, shown.draft, instruction, changed)
    if draft.text == shown.draft.text and _substance(request) == _substance(old):
        return None
    return await _checked(job, work, draft)


async def _checked(job: Job, work: Work, draft: Draft) -> Checked:
    verified = await verify(job, work.request, work.plan, draft)
    return await settle(job, work.request, work.plan, verified)


def _corrected_in_place(old: Request, new: Request) -> Request:
    """A corrected value changes its note and leaves none out, so the rest of the draft can stay."""
    whole = {note.id for note in old.notes}
    left_out = (
        gone
        for gone in new.left_out
        if gone in old.left_out or gone.reason != "superseded" or gone.note.id in whole
    )
    return new.but(left_out=tuple(left_out))


def _replanned(plan: Plan, old: Request, new: Request) -> Plan:
    """A reply may bring a mail to answer, or answer what the mail asks."""
    if (new.notes, new.quoted) == (old.notes, old.quoted):
        return plan
    was_open, is_open = unanswered(old), unanswered(new)
    still = (asked for asked in plan.unanswered if asked in is_open or asked not in was_open)
    return plan.but(unanswered=tuple(still if new.quoted == old.quoted else is_open))


def _deleted_by_hand(shown: Checked, old: Request, new: Request) -> list[int]:
    """Notes whose sentences the author took out. A rewrite must not bring them back."""
    written = {id_ for sentence in shown.draft.sentences for id_ in sentence.cites}
    untouched = (note.id for note in new.notes if note in old.notes)
    return [id_ for id_ in untouched if id_ in shown.waived and id_ not in written]


def _implied(old: Request, new: Request) -> list[str]:
    return [
        *[_NEW_READER] * (reader_names(old) != reader_names(new)),
        *[_NEW_MANNER] * (old.options != new.options),
    ]


def _substance(request: Request) -> tuple[object, ...]:
    return request.notes, request.subject, request.quoted, request.own_words


def _envelope(request: Request) -> tuple[object, ...]:
    """What may change while the text stays the same."""
    sending = request.recipients, request.attachments, request.send_at, request.sender
    return *sending, request.format, request.quoted, request.own_words
