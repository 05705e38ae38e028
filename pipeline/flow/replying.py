"""From a reply or an answer to what follows: talk, a command, a question or a new draft."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from difflib import SequenceMatcher

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.flow.drafting import proposed
from pipeline.flow.revising import Rework, follow, unchanged
from pipeline.gate import files
from pipeline.gate.choices import answer_choice, draft_without
from pipeline.gate.earlier import reveals_recalled
from pipeline.gate.plain.reply import answer_plainly, read_reply_plainly
from pipeline.gate.reading import Reading
from pipeline.gate.reply import read_reply, with_reply
from pipeline.job import Job, started
from pipeline.notes.amend import amend, marks, replacements
from pipeline.notes.commands import exact_reply
from pipeline.notes.files import given_files, with_new_files
from pipeline.notes.mail_files import read_mail
from pipeline.notes.read import checked_text, own_lines, with_mail
from pipeline.preview import Stream
from pipeline.request import Format, Question, Replace, Request
from pipeline.steps import Reply
from pipeline.style.manners import taken_for
from pipeline.work import Command, Exchange, Turn, Work
from pipeline.write.writer import rework

_REMEMBERED = 6  # replies


async def reply(job: Job, work: Work, request: Request, step: Reply, now: Author) -> Turn:
    text = checked_text(step.text).strip()
    if step.mail:
        mail = await asyncio.to_thread(read_mail, "The attached mail", step.mail, now)
        request = with_mail(request, mail, later=True)
    elif not (text or step.files):
        raise UserError("That reply is empty.")
    if (step.files or given_files(request)) and not job.history.closed:
        request, rest = await _about_files(job, work, request, step, text)
        if not rest:
            return await _conclude(job, work, text, Reading(request, work.questions))
        if request.files != work.request.files or files.undecided(request):
            return await _beside_files(job, work, request, text, rest, now)
    elif not text:
        return unchanged("")
    return await _read(job, work, request, text, now, step.replaces)


async def _about_files(
    job: Job, work: Work, request: Request, step: Reply, text: str
) -> tuple[Request, str]:
    """Settles what a reply says of the files. Returns the text too, if it says more."""
    asked = [question for question in work.questions if question.kind == "file"]
    if not step.files and (answered := files.answered(request, asked, text)):
        return answered, ""
    request = with_new_files(request, step.files, later=True)
    said = own_lines(text, job.author)
    rest = files.without_forms(request, text)
    formed = files.by_form(request, said, later=True)
    is_named = formed == request and any(files.speaks_of(f, said) for f in given_files(request))
    request = formed
    if job.models and said and (is_named or files.undecided(request)):
        decided, says_more = await files.by_model(job, request, said, later=True)
        is_done = not says_more and said == text and decided.files != work.request.files
        request, rest = decided, "" if is_done else rest
    return files.by_kind(request, said) if step.files else request, rest


async def _beside_files(
    job: Job, work: Work, request: Request, text: str, rest: str, now: Author
) -> Turn:
    """The rest of the reply is not lost, whatever has to be asked about the files."""
    others = tuple(question for question in work.questions if question.kind != "file")
    if work.unread and not job.models and request.files == work.request.files:
        return unchanged("Please first choose what to do with the file, then say that again.")
    turn = await _read(job, work.but(questions=others), request, rest, now)
    if turn.command:  # a new request takes all of the reply with it
        is_new = turn.command.name == "new"
        return turn.but(
            work=work, command=turn.command.but(argument=text) if is_new else turn.command
        )
    if turn.status in ("unchanged", "answered") and request.files != work.request.files:
        filed = await follow(job, work, Reading(request, others))
        return filed.but(message=turn.message, private=turn.private)
    return turn.but(work=work) if turn.status == "answered" else turn


async def _read(
    job: Job, work: Work, request: Request, text: str, now: Author, replaces: str = ""
) -> Turn:
    exact = _corrected(request, replaces, text) or exact_reply(request, text, job.author)
    if exact or not text:
        return await _conclude(job, work, text, await _by_code(job, work, exact or request))
    for question in work.questions[: len(work.questions) == 1]:
        if chosen := answer_choice(request, question, text):
            return await _conclude(job, work, text, Reading(chosen))
    if job.models:
        return await _by_model(job, work, request, text, now)
    with job.tracer.span("read", text) as span:
        reading = await asyncio.to_thread(
            read_reply_plainly, request, work.questions, text, now, job.style.types
        )
        span.decision = "Read the reply by its form, with no model."
    return await _conclude(job, work, text, await _by_code(job, work, reading.request, reading))


async def answer(
    job: Job, work: Work, request: Request, answers: dict[str, str], now: Author
) -> Turn:
    """From the card, which says what each answer is to."""
    if not work.questions:
        return unchanged("There is no open question.")
    still_open, rest = list[Question](), dict[str, str]()
    for question in work.questions:
        text = checked_text(answers.get(question.key, ""))
        if text and (chosen := answer_choice(request, question, text)):
            request = chosen
        elif text and question.kind == "file" and job.models:
            request, _ = await files.by_model(job, request, text, later=True)
        elif question.kind == "file":
            continue
        else:
            still_open.append(question)
            rest |= {question.key: text} if text else {}
    said = "\n".join(rest.values())
    if rest and job.models:
        return await _by_model(job, work.but(questions=tuple(still_open)), request, said, now, rest)
    reading = Reading(request, tuple(still_open))
    if rest:
        reading = await asyncio.to_thread(
            answer_plainly, request, reading.questions, rest, now, job.style.types
        )
    return await _conclude(job, work, said, await _by_code(job, work, reading.request, reading))


async def skip_questions(job: Job, work: Work, request: Request) -> Turn:
    if not work.questions:
        return unchanged("There is no open question.")
    return await follow(job, work, Reading(draft_without(request, work.questions)))


async def _by_model(
    job: Job, work: Work, request: Request, text: str, now: Author, answers: Collection[str] = ()
) -> Turn:
    """Most replies to a draft are only wishes, so the rewrite starts before that is known."""
    request, said = await asyncio.to_thread(with_reply, work, request, text, now)
    if not said:
        return await _conclude(job, work, text, await _by_code(job, work, request))
    wished = amend(request, *(m for note in said for m in marks(note, "", "context", later=True)))
    shown = None if work.questions or job.history.closed else work.checked
    if shown and await job.leaks(text, work.request):
        shown = None
    stream = Stream()
    changed = [note.id for note in wished.notes if note not in work.request.notes]
    async with started(
        [rework(job, wished, work.plan, shown.draft, changed, stream)] if shown else []
    ) as early:
        reading = await read_reply(job, work, request, said, now, answers)
        if reading.about and request.format not in reading.about:
            return _meant_for_others(work, reading.about)
        if reading.draft_without:
            reading = replace(
                reading, request=draft_without(reading.request, reading.questions), questions=()
            )
        begun = Rework(wished, shown.draft, early[0], stream) if shown else None
        heard = "".join(note.before + note.text for note in said).strip()
        turn = await _conclude(job, work, text, reading, begun, heard)
        return turn.but(about=reading.about)


def _meant_for_others(work: Work, about: tuple[Format, ...]) -> Turn:
    return Turn(status="answered", work=work, message=taken_for(about), about=about)


async def _by_code(job: Job, work: Work, request: Request, read: Reading | None = None) -> Reading:
    """Adds what the rules have to ask of the amended notes, and drops what those have answered."""
    read = read or Reading(request, work.questions)
    if request.notes == work.request.notes:
        return read
    before = {question.key for question in await proposed(job, work.request)}
    after = {question.key: question for question in await proposed(job, request)}
    kept = (q for q in read.questions if q.key in after or q.key not in before)
    new = (q for q in after.values() if q.key not in before and not (job.models and q.guess))
    questions: tuple[Question, ...] = (*kept, *new)
    return replace(read, questions=questions)


async def _conclude(
    job: Job,
    work: Work,
    text: str,
    reading: Reading,
    begun: Rework | None = None,
    heard: str | None = None,
) -> Turn:
    """`heard` is the text without any `private:` line or pasted mail."""
    request, message = reading.request, reading.message
    hidden = request.left_out or any(person.field == "bcc" for person in request.recipients)
    hidden = hidden or reveals_recalled(message, request)
    if command := reading.command:
        command = Command(name="new", argument=text) if command.name == "new" else command
        return Turn(status="command", work=work, command=command)
    same = request == work.request and reading.questions == work.questions and not reading.unlocked
    if job.history.closed and not (same and message):
        return unchanged("")
    said = text if heard is None and request.left_out == work.request.left_out else heard or ""
    exchange = Exchange(said=said, answer=message, subjects=reading.subjects)
    work = work.but(talk=(*work.talk, exchange)[-_REMEMBERED:])
    if same and message:
        return Turn(status="answered", work=work, message=message, private=bool(hidden))
    turn = await follow(job, work, reading, begun)
    return turn.but(message=message, private=bool(hidden)) if message else turn


def _corrected(request: Request, was: str, is_now: str) -> Request | None:
    """An edited reply corrects the words that it had put into the notes."""
    before, after = ([word.rstrip(".,;!?") for word in text.split()] for text in (was, is_now))
    runs = SequenceMatcher(None, before, after).get_opcodes() if was else []
    changed = {each.note for each in request.amendments if isinstance(each, Replace)}
    amended = request
    for change, start, end, new_start, new_end in runs:
        old, new = " ".join(before[start:end]), " ".join(after[new_start:new_end])
        theirs = (n for n in amended.typed if n.id in changed or n.origin in ("answer", "reply"))
        places = [found for note in theirs if (found := replacements(note, old, new))]
        if change == "replace" and places:
            amended = amend(amended, *places[-1])
        elif change != "equal":
            return None
    return amended if amended != request else None
