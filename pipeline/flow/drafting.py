"""From notes to a question or a first draft. The writer starts while the gate still reads."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pipeline.author import Author
from pipeline.draft import Draft
from pipeline.flow.checking import examine
from pipeline.flow.recall import recalled, recalled_plainly
from pipeline.flow.sources import with_sources
from pipeline.flow.writing import Writing
from pipeline.gate import files
from pipeline.gate.call import Verdict, ask_gate, narrowed
from pipeline.gate.plain.first import read_plainly
from pipeline.gate.rules import propose_questions
from pipeline.gate.timezone import ask_timezone
from pipeline.job import Job, started
from pipeline.notes.carry_over import carry_over, carry_over_files, renumbering
from pipeline.notes.columns import with_merge, without_unaddressed
from pipeline.notes.contacts import resolve_recipients
from pipeline.notes.formats import one_for_each
from pipeline.notes.read import read_request
from pipeline.notes.recipients import with_defaults
from pipeline.request import Question, Request
from pipeline.steps import SetNotes
from pipeline.style.message_types import route
from pipeline.table import Merge
from pipeline.text.plural import count
from pipeline.work import Checked, Plan, Turn, Work
from pipeline.write.own import renumbered
from pipeline.write.plain import compose, remarks_on
from pipeline.write.writer import finished

MOST_QUESTIONS = 6
_NOTHING_LEFT = Question(
    key="nothing_left",
    kind="no_facts",
    text="Nothing in these notes seems meant for the reader. What should the message say?",
)


def drafted(work: Work, checked: Checked) -> Turn:
    status = "blocked" if checked.blocked else "draft"
    return Turn(status=status, work=work.but(questions=(), checked=checked))


def asking(work: Work) -> Turn:
    return Turn(status="question", work=work)


async def set_notes(
    job: Job, was: Work | None, step: SetNotes, author: Author, merge: Merge | None = None
) -> Turn:
    """Given again, it keeps the author's answers, changes and edited sentences."""
    author = was.request.clock(author) if was else author
    with job.tracer.span("read", step.text) as span:
        request = await asyncio.to_thread(read_request, step, author, bool(merge))
        span.output, span.decision = request.typed, f"Found {count(len(request.typed), 'note')}."
    request = request.but(own_words=job.own_words)
    request = with_merge(request, merge) if merge else request
    request = carry_over_files(was.request, request) if was else request
    begin = partial(_with_sources, job, partial(_carried_over, was))
    said = "\n".join(n.words("fact") for n in request.typed if n.origin == "notes").strip()
    request = files.by_form(request, said)
    if not (job.models and said and files.undecided(request)):
        return await begin(files.by_kind(request, said))
    # So that a request with a file waits for no more calls in a row than one without.
    guess = files.likeliest(request, said)
    async with started([] if files.undecided(guess) else [begin(guess)]) as early:
        request = files.by_kind((await files.by_model(job, request, said))[0], said)
        if early and request == guess:
            return await early[0]
    return await begin(request)


async def _with_sources(job: Job, as_work: Callable[[Request], Work], request: Request) -> Turn:
    return await first_draft(job, as_work, await with_sources(job, request))


async def first_draft(job: Job, as_work: Callable[[Request], Work], request: Request) -> Turn:
    """`as_work` joins the request with what came before it."""
    if asked := files.ask_about_files(request, has_model=bool(job.models)):
        return asking(as_work(request).but(questions=tuple(asked), unread=True))
    if job.models:
        work = as_work(files.with_forms_marked(request))
        return await _gate_and_write(job, work.but(request=await recalled(job, work.request)))
    author = request.clock(job.author)
    with job.tracer.span("gate", request.notes) as span:
        reading = await asyncio.to_thread(read_plainly, request, author, job.style.types)
        reading = recalled_plainly(job, reading)
        work = as_work(files.with_forms_marked(reading.request))
        questions = reading.questions
        span.output, span.decision = (
            questions,
            f"The rules have {count(len(questions), 'question')}.",
        )
    plan = Plan(message_type=route(work.request, job.style.types).name)
    work = await with_questions(job, work.but(plan=plan), questions)
    return asking(work) if work.questions else await write_afresh(job, work)


async def proposed(job: Job, request: Request) -> list[Question]:
    return await asyncio.to_thread(
        propose_questions, request, request.clock(job.author), job.style.types
    )


async def with_questions(job: Job, work: Work, questions: Sequence[Question]) -> Work:
    """Completes the recipients, and adds the questions that only code can have."""
    request, which = with_defaults(work.request, job.author), list[Question]()
    request = without_unaddressed(request)
    if job.find_contacts:
        request, which = await resolve_recipients(request, job.find_contacts)
    settled = request.settled
    others = (each for each in questions if each.kind not in ("recipient", "timezone", "file"))
    found = [*others, *which, *ask_timezone(request, request.clock(job.author))]
    still_open = list({each.key: each for each in found if each.key not in settled}.values())
    still_open[:0] = files.ask_about_files(request, has_model=bool(job.models))
    given = [note for note in request.notes if note.origin != "known"]
    if not still_open and not (given if job.models else request.facts):
        still_open = [_NOTHING_LEFT]
    return work.but(request=request, questions=tuple(still_open[:MOST_QUESTIONS]))


async def write_each(
    job: Job, work: Work, write_first: Callable[[Work], Coroutine[Any, Any, Turn]]
) -> Turn:
    """A draft for each of the formats that were asked for, all written at once."""
    requests = one_for_each(work.request, job.history.siblings, has_draft=bool(work.checked))
    first, *others = (with_defaults(each, job.author) for each in requests)
    unseen = replace(job, on_preview=None)
    further = (write_afresh(unseen, Work(request=each, plan=work.plan)) for each in others)
    async with started([write_first(work.but(request=first)), *further]) as tasks:
        turn, *rest = await asyncio.gather(*tasks)
    return turn.but(siblings=tuple(each.work for each in rest if each.work))


async def write_afresh(job: Job, work: Work) -> Turn:
    if work.request.formats:
        return await write_each(job, work, partial(write_afresh, job))
    request, plan, earlier = work.request, work.plan, _earlier(work)
    if job.models:
        async with Writing(job, earlier) as writing:
            return drafted(work, await writing.finish(request, plan))
    with job.tracer.span("write", request.notes) as span:
        composed = compose(request, plan, job.author, job.style.types)
        span.output = draft = finished(job, composed, request, plan, earlier)
        span.decision = "Set out the author's own words, with no model."
    checked = await examine(job, request, plan, draft)
    return drafted(work, checked.but(remarks=(*checked.remarks, *remarks_on(draft, request))))


async def _gate_and_write(job: Job, work: Work) -> Turn:
    request, verdict = work.request, asyncio.Queue[Verdict | None]()
    likely = Plan(message_type=route(request, job.style.types).name)
    async with Writing(job, _earlier(work)) as writing:
        await writing.start(request, likely)
        # Whether other people's words are enough to write from is no matter for a rule.
        has_sources = any(note.words("pasted") for note in request.notes if note.origin != "known")
        doubts = [
            q for q in await proposed(job, request) if q.kind != "no_facts" or not has_sources
        ]
        async with started([ask_gate(job, request, doubts, verdict.put_nowait)]) as [gate]:
            gate.add_done_callback(lambda _: verdict.put_nowait(None))
            early = await verdict.get()
            if early and not early.questions and len(set(early.dismiss)) >= len(doubts):
                kept, guidance = await narrowed(job, request, early)
                await writing.show(kept, likely.but(guidance=guidance))
            ruling, plan = await gate
        if ruling.message:
            return Turn(status="answered", work=None, message=ruling.message, private=True)
        work = await with_questions(
            job, work.but(request=ruling.request, plan=plan), ruling.questions
        )
        if work.questions:
            return asking(work)
        if not work.request.formats:
            return drafted(work, await writing.finish(work.request, plan))
    return await write_afresh(job, work)  # the early writer took it for one message


def _carried_over(was: Work | None, request: Request) -> Work:
    if was is None:
        return Work(request=request)
    request = carry_over(was.request, request)
    if was.request.one_of_several:
        options = request.options.but(format=was.request.format)
        request = request.but(options=options, one_of_several=True)
    ids = renumbering(was.request, request)
    shown = was.checked and was.checked.but(draft=renumbered(was.checked.draft, ids))
    return Work(request=request, checked=shown, talk=was.talk)


def _earlier(work: Work) -> Draft | None:
    return work.checked.draft if work.checked else None
