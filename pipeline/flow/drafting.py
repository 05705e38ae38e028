"""From a request to a question or a first draft. The writer starts while the gate still reads."""

import asyncio

from pipeline.draft import Draft
from pipeline.flow.checking import best_of, examine
from pipeline.gate.coverage import cover, handed_back, missing_notes
from pipeline.gate.model import Ruling, ask_gate
from pipeline.gate.questions import merge_questions
from pipeline.gate.rules import find_questions
from pipeline.job import Job, started
from pipeline.notes import unanswered
from pipeline.request import Question, Request
from pipeline.style.message_types import route
from pipeline.text.plural import count
from pipeline.work import Checked, Plan, Turn, Work
from pipeline.write.writer import compose_plain, write_variants

_NOTHING_LEFT = Question(
    key="nothing_left",
    kind="no_facts",
    text="Nothing in these notes seems meant for the reader. What should the message say?",
)


def drafted(work: Work, checked: Checked) -> Turn:
    status = "blocked" if checked.blocked else "draft"
    return Turn(status=status, work=work.but(questions=(), checked=checked))


def asking(work: Work, questions: tuple[Question, ...]) -> Turn:
    return Turn(status="question", work=work.but(questions=questions))


async def gate_and_draft(job: Job, work: Work, *, model_may_ask: bool = True) -> Turn:
    """`work` holds the request as it now stands, the questions still open, and any old draft."""
    work = work.but(plan=plan_by_code(job, work.request))
    questions = await questions_by_code(job, work)
    if questions and (job.models is None or not all(question.guess for question in questions)):
        return asking(work, questions)
    if job.models is None:
        missing_notes(job, Ruling(work.request, work.plan, (), ()))
        return await write_afresh(job, work)
    return await _gate_by_model(job, work, questions, model_may_ask)


async def write_afresh(job: Job, work: Work, instruction: str = "") -> Turn:
    request, plan, earlier = work.request, work.plan, _earlier(work)
    if job.models is None:
        draft = compose_plain(job, request, plan, earlier)
        return drafted(work, await examine(job, request, plan, draft, plain=True))
    async with started(write_variants(job, request, plan, earlier, instruction)) as writing:
        return drafted(work, await best_of(job, request, plan, writing))


def plan_by_code(job: Job, request: Request) -> Plan:
    return Plan(
        intent=request.line,
        message_type=route(request, job.style.types).name,
        outline=(tuple(note.id for note in request.notes),),
        unanswered=tuple(unanswered(request)),
    )


async def questions_by_code(job: Job, work: Work) -> tuple[Question, ...]:
    request = work.request
    with job.tracer.span("gate", request.notes) as span:
        found = await asyncio.to_thread(find_questions, request, job.author, job.style.types)
        questions = tuple(merge_questions(found, work.questions, request))
        span.output, span.decision = (
            questions,
            f"The rules have {count(len(questions), 'question')}.",
        )
    return questions


async def _gate_by_model(
    job: Job, work: Work, guesses: tuple[Question, ...], may_ask: bool
) -> Turn:
    request, unplanned = work.request, work.plan.but(outline=())
    early = [] if guesses else write_variants(job, request, unplanned, _earlier(work))
    async with started(early) as writing:
        ruling = await ask_gate(job, request, work.plan, guesses)
        questions = _questions(ruling, may_ask)
        if not questions:
            ruling, missing = await cover(job, ruling)
            questions = _questions(ruling, may_ask)
        work = work.but(request=ruling.request, plan=ruling.plan)
        if questions:
            return asking(work, questions)
        if missing:
            handed = work.but(questions=(), checked=None)
            return Turn(status="blocked", work=handed, message=handed_back(missing))
        # A writer that saw what the gate then left out is dropped, unread.
        if writing and ruling.request == request:
            return drafted(work, await best_of(job, request, ruling.plan, writing))
    return await write_afresh(job, work)


def _questions(ruling: Ruling, may_ask: bool) -> tuple[Question, ...]:
    request = ruling.request
    kept = {note.id for note in request.notes}
    upheld = [q for q in ruling.upheld if not q.note_ids or kept.intersection(q.note_ids)]
    questions = tuple(merge_questions(upheld, ruling.questions if may_ask else (), request))
    return questions or (() if request.notes else (_NOTHING_LEFT,))


def _earlier(work: Work) -> Draft | None:
    return work.checked.draft if work.checked else None
