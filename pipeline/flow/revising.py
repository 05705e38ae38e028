"""A new version of a draft that was shown, with as little rewriting as is safe."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from pipeline.draft import Draft
from pipeline.errors import UserError
from pipeline.findings import SUBJECT
from pipeline.flow.checking import recheck, settle
from pipeline.flow.drafting import (
    asking,
    drafted,
    first_draft,
    with_questions,
    write_afresh,
    write_each,
)
from pipeline.flow.recall import recalled_again
from pipeline.flow.sources import with_more_passages, with_sources
from pipeline.flow.verify import verify
from pipeline.gate.plain.first import open_questions, sort_notes
from pipeline.gate.reading import Reading
from pipeline.job import Job
from pipeline.notes.amend import amend, is_same, marks
from pipeline.notes.view import seen_by_writer
from pipeline.preview import Stream
from pipeline.request import Request
from pipeline.style.finish import with_subject
from pipeline.text.quotes import contains
from pipeline.work import Checked, Turn, Variant, Work
from pipeline.write.approaches import INSTRUCTIONS
from pipeline.write.own import follow_amendments, release
from pipeline.write.writer import Letter, as_draft, rework

NEEDS_A_MODEL = (
    "That needs a language model, and this draft is in your own words. Without one I can do "
    "“change X to Y”, “add …”, “remove …” and changes of recipient, or you can use Edit."
)
NOTHING_CHANGED = "Nothing changed. Try saying it another way, or use Edit."
STILL_OPEN = "I still need an answer to the question above."


@dataclass(frozen=True)
class Rework:
    """A rewrite that was begun on a guess at what the request would be."""

    request: Request
    shown: Draft
    task: asyncio.Task[Letter]
    stream: Stream


def unchanged(message: str) -> Turn:
    return Turn(status="unchanged", work=None, message=message)


async def follow(job: Job, was: Work, reading: Reading, begun: Rework | None = None) -> Turn:
    """Brings the work in line with the amended request."""
    if reading.request.files:
        request = await with_sources(job, reading.request)
        loaded = _loaded(request) - _loaded(was.request)
        if was.unread or (job.models and loaded):  # the gate has yet to see it all
            return await first_draft(job, lambda read: was.but(request=read, unread=False), request)
        new = [n for n in request.typed if n.file in loaded and n.origin == "notes"]
        if new:
            request, doubts = sort_notes(request, new, job.author, opening=not was.request.facts)
            asked = open_questions(
                request, (*reading.questions, *doubts), job.author, job.style.types
            )
            reading = replace(reading, questions=asked)
        reading = replace(reading, request=await with_more_passages(job, was.request, request))
    request = await recalled_again(job, was.request, reading.request)
    work = await with_questions(job, was.but(request=request), reading.questions)
    if work.request.formats and not work.questions:
        return await write_each(
            job, work, lambda own: follow(job, was, replace(reading, request=own.request), begun)
        )
    old, request, job = was.request, work.request, job.on_clock_of(work.request)
    if request == old and work.questions == was.questions and not reading.unlocked:
        return unchanged(STILL_OPEN if work.questions else NOTHING_CHANGED)
    if len(request.facts) > len(old.facts):  # they have seen what was unanswered, and added to it
        work = work.but(plan=work.plan.but(unanswered=()))
    if was.checked:
        draft = follow_amendments(was.checked.draft, request.amendments[len(old.amendments) :])
        if _heading(request) != _heading(old):
            draft = draft.but(own_subject=False)
        work = work.but(checked=was.checked.but(draft=release(draft, reading.unlocked)))
    if work.questions:
        return asking(work)
    wants_variants = request.options.variants != old.options.variants
    afresh = was.questions or wants_variants or _loaded(old) - _loaded(request)
    if was.checked is None or work.checked is None or afresh:
        return await write_afresh(job, work)
    also = _implied(old, request, was.checked.draft)
    if not also and _substance(request) == _substance(old) and not reading.unlocked:
        shown = was.checked
        if request.subject != old.subject:
            shown = shown.but(draft=with_subject(shown.draft, request, job.author), variants=())
        return drafted(work, await recheck(job, request, work.plan, shown, shown.findings))
    turn = await _rewrite(job, work, work.checked, old, also, begun)
    same_text = (
        turn.work and turn.work.checked and turn.work.checked.draft.text == was.checked.draft.text
    )
    if same_text and _envelope(request) == _envelope(old) and request.facts == old.facts:
        return unchanged(NOTHING_CHANGED if job.models else NEEDS_A_MODEL)
    return turn


async def polish(job: Job, work: Work, shown: Checked) -> Turn:
    if job.models is None:
        return unchanged(NEEDS_A_MODEL)
    turn = await _rewrite(job, work, shown, work.request, [INSTRUCTIONS["polish"]])
    same_text = turn.work and turn.work.checked and turn.work.checked.draft.text == shown.draft.text
    return unchanged("I found nothing to polish.") if same_text else turn


async def pick_variant(job: Job, work: Work, shown: Checked, index: int) -> Turn:
    if not 0 <= index < len(shown.variants):
        raise UserError("That version is no longer on offer.")
    if job.models is None:
        raise UserError("That version can no longer be checked, as no model is set up.")
    others = list(shown.variants)
    picked = others[index].draft
    others[index] = Variant(
        draft=shown.draft, score=0, checklist=shown.checklist, passed=not shown.blocked
    )
    checked = await _checked(job, work, picked)
    return drafted(work, checked.but(variants=tuple(others), writer=shown.writer))


async def _rewrite(
    job: Job,
    work: Work,
    shown: Checked,
    old: Request,
    also: Sequence[str],
    begun: Rework | None = None,
) -> Turn:
    request = _without_deleted(work.request, shown, old)
    work, gone = work.but(request=request), set(request.left_out) - set(old.left_out)
    # A secret may have coloured all of the old draft, so nothing of that is reused.
    if job.models is None or any(
        left.reason == "private" and old.note(left.note.id) for left in gone
    ):
        return await write_afresh(job, work)
    draft = await _without(job, shown.draft, request, {left.note.id for left in gone})
    writing: Awaitable[Letter]
    if (
        begun
        and not also
        and (draft, seen_by_writer(request)) == (begun.shown, seen_by_writer(begun.request))
    ):
        stream, writing = begun.stream, begun.task
    else:
        stream, changed = Stream(), (note.id for note in request.notes if note not in old.notes)
        writing = rework(job, request, work.plan, draft, changed, stream, also)
    async with job.previewing(stream, request):
        letter = await writing
        rewritten = as_draft(job, letter, request, work.plan, shown.draft)
        if rewritten.text == shown.draft.text and request.facts == old.facts:
            return drafted(work, await recheck(job, request, work.plan, shown, shown.findings))
        # What was cleared against the old notes may be wrong by the new ones.
        reviewed = shown if request.facts == old.facts else None
        return drafted(work, await _checked(job, work, rewritten, reviewed))


async def _checked(job: Job, work: Work, draft: Draft, reviewed: Checked | None = None) -> Checked:
    verified = await verify(job, work.request, work.plan, draft)
    return (await settle(job, work.request, work.plan, [verified], reviewed))[1]


async def _without(job: Job, draft: Draft, request: Request, gone: set[int]) -> Draft:
    """The draft as its next writer may see it: with no sentence that rests on what is left out."""
    suspects = _may_rest_on(draft, gone)
    for at in reversed(range(len(draft.sentences))):
        if at in suspects or await job.leaks(draft.sentences[at].text, request):
            draft = draft.replacing(at).but(working=())
    leaks = await job.leaks(draft.subject, request)
    return draft.but(subject="") if leaks and not draft.is_own(SUBJECT) else draft


def _may_rest_on(draft: Draft, notes: set[int]) -> set[int]:
    """An uncited sentence may go on from its paragraph, or state a note that none cites."""
    paragraphs = list(accumulate("\n\n" in each.before for each in draft.sentences))
    citing = {at for at, each in enumerate(draft.sentences) if notes & each.stands_for}
    is_untraced = notes.difference(*(each.stands_for for each in draft.sentences))
    near = set(paragraphs) if is_untraced else {paragraphs[at] for at in citing}
    return citing | {
        at
        for at, each in enumerate(draft.sentences)
        if paragraphs[at] in near and each.role == "body" and not (each.cites or each.own)
    }


def _without_deleted(request: Request, shown: Checked, old: Request) -> Request:
    """Notes whose sentences the author took out by hand. A rewrite must not bring them back."""
    written = {id_ for s in shown.draft.sentences for id_ in s.stands_for}
    missing = {id_ for f in shown.findings if f.sentence is None for id_ in f.note_ids}
    deleted = (
        note
        for note in request.typed
        if note.id in missing.intersection(shown.waived) - written and note == old.note(note.id)
    )
    return amend(request, *(m for note in deleted for m in marks(note, "", "removed", later=True)))


def _implied(old: Request, new: Request, draft: Draft) -> list[str]:
    was, now = ([p for p in each.recipients if p.field == "to"] for each in (old, new))
    names = {person.name for person in now}
    left = [p for p in was if p.name not in names and not any(is_same(p, q) for q in now)]
    came = [p for p in now if p.name and not any(is_same(p, q) for q in (*was, *old.offered))]
    new_reader = any(p.name for p in left) or any(
        not contains(draft.body, p.name.split()[0]) for p in came
    )
    return [
        *[INSTRUCTIONS["new_reader"]] * new_reader,
        *[INSTRUCTIONS["new_brief"]] * (old.options != new.options),
    ]


def _loaded(request: Request) -> set[str]:
    return {each.file.sha256 for each in request.files if each.loaded}


def _heading(request: Request) -> tuple[object, ...]:
    """What the subject depends on."""
    return request.subject, request.format, request.options.subject, request.quoted


def _substance(request: Request) -> tuple[object, ...]:
    return seen_by_writer(request), request.quoted, request.own_words


def _envelope(request: Request) -> tuple[object, ...]:
    """What may change while the text stays the same."""
    sending = (
        request.recipients,
        request.merge,
        request.files,
        request.attachments,
        request.send_at,
        request.sender,
    )
    return *sending, request.offered, request.format, request.quoted, request.own_words
