"""Takes a table of readers out of a message, so that the rest is drafted as one template."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.flow.drafting import asking
from pipeline.flow.revising import follow, unchanged
from pipeline.gate import files
from pipeline.gate import table as gate
from pipeline.gate.choices import recorded
from pipeline.gate.plain.rows import only_asks_for_each
from pipeline.gate.reading import Reading
from pipeline.gate.rows import with_rows_changed
from pipeline.job import Job
from pipeline.limits import MAX_CHARACTERS, MAX_MERGE_CHARACTERS, MAX_MERGE_COLUMNS, MAX_MERGE_ROWS
from pipeline.notes.columns import with_merge, with_rows_skipped
from pipeline.notes.documents import read_table
from pipeline.notes.files import NOTES_SUFFIXES, suffix_of, with_new_files
from pipeline.notes.pasted import find_pasted
from pipeline.notes.read import checked_text, own_lines
from pipeline.notes.table import Found, address_columns, find_table, table_of
from pipeline.request import Attachment, Question, Request
from pipeline.steps import Answer, DraftWithout, Reply, SetNotes, Step
from pipeline.table import Merge, Table
from pipeline.text.decode import decode_text
from pipeline.work import Turn, Work

Take = Callable[[Work | None, Step, Merge | None], Awaitable[Turn]]
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")


@dataclass(frozen=True)
class _Given:
    table: Table
    rest: SetNotes | Reply  # the step without it
    file: Attachment | None = None


async def with_tables(job: Job, work: Work | None, step: Step, take: Take) -> Turn:
    """`take` carries out a step, with the table that its first notes go with."""
    if work and work.held and (asked := _open_question(work)) and not isinstance(step, SetNotes):
        resumed = await _resumed(job, work, work.held, asked, step)
        if isinstance(resumed, Turn):
            return resumed
        work, step = resumed
    if work and isinstance(step, Reply) and not (step.files or job.history.closed):
        fewer = with_rows_skipped(work.request, step.text)
        if fewer is not None:
            return await follow(job, work, Reading(fewer, work.questions))
    given = await _given(job, step) if isinstance(step, SetNotes | Reply) else None
    earlier = work.request.merge if work else None
    is_later = earlier is not None and earlier.instead_of is not None
    if given is None or not isinstance(step, SetNotes | Reply):
        return await take(work, step, earlier if is_later else None)
    if job.history.closed:
        return _whole_if_new(await take(work, given.rest, None), step)
    settled = await _settled(job, work, step, given)
    if isinstance(settled, Question):
        work = work or Work(request=Request(written_at=job.author.now, own_words=job.own_words))
        return asking(work.but(questions=(settled,), held=step))
    if settled is None:
        return await take(work, step, earlier if is_later else None)
    if work and isinstance(given.rest, Reply):
        return _whole_if_new(await _in_a_reply(job, work, given.rest, settled, take), step)
    # An edit of the first message's words brings back no replaced table and no skipped row.
    if earlier and given.table.digest in (earlier.instead_of, earlier.table.digest):
        skipped = tuple(sorted({*earlier.skipped, *settled.skipped}))
        settled = earlier if is_later else earlier.but(private=settled.private, skipped=skipped)
    return await take(work, given.rest, settled)


def _open_question(work: Work) -> Question | None:
    return next((each for each in work.questions if each.key.startswith(gate.KEY)), None)


async def _resumed(
    job: Job, work: Work, held: SetNotes | Reply, asked: Question, step: Step
) -> tuple[Work, Step] | Turn:
    """The message that waited for an answer about its table."""
    text = step.text if isinstance(step, Reply) else ""
    text = step.answers.get(asked.key, "") if isinstance(step, Answer) else text
    new_files = step.files if isinstance(step, Reply) else ()
    work = work.but(questions=(), held=None)
    choice = gate.ONE if isinstance(step, DraftWithout) else gate.choice_in(asked, text)
    if choice and not new_files:
        return work.but(request=recorded(work.request, asked, choice)), held
    if await _given(job, Reply(text=text, files=new_files)):
        old = await _given(job, held)
        held = old.rest if old else held
    elif not (job.models and text):
        return unchanged(f"Please answer this first: {asked.text}")
    return work, held.but(text=f"{held.text}\n\n{text}", files=(*held.files, *new_files))


async def _given(job: Job, step: SetNotes | Reply) -> _Given | None:
    if len(step.text) <= 2 * MAX_MERGE_CHARACTERS and "\0" not in step.text:
        found = await asyncio.to_thread(_table_in, step.text, job.author)
        if found and gate.may_be_readers(found.table, found.rest):
            return _Given(found.table, step.but(text=found.rest))
    request = with_new_files(Request(written_at=job.author.now), step.files)
    for each in files.undecided(files.by_form(request, step.text)):
        if found := await _in_file(job, each.file):
            text = f"{step.text}\n{found.rest}".strip()
            if gate.may_be_readers(found.table, text):
                others = tuple(file for file in step.files if file != each.file)
                return _Given(found.table, step.but(text=text, files=others), each.file)
    return None


def _table_in(text: str, author: Author) -> Found | None:
    """A pasted mail's header can have tabs, commas and addresses too, but names no readers."""
    found = find_table(text)
    if found is None or len(text) > MAX_CHARACTERS:
        return found
    header = find_pasted(text.replace("\r\n", "\n").split("\n"), author).header
    return find_table(text, header) if header else found


async def _in_file(job: Job, file: Attachment) -> Found | None:
    """A file with no table is left to be read or sent like any other, which names its faults."""
    if (suffix := suffix_of(file)) not in (*NOTES_SUFFIXES, *_SHEETS):
        return None
    content = await job.load_file(file)
    try:
        if not suffix.startswith(".xl"):
            text = decode_text(file.name, content)
            found = await asyncio.to_thread(_table_in, text, job.author)
            if suffix in NOTES_SUFFIXES or (found and not found.rest.strip()):
                return found
        return Found(table_of(*await asyncio.to_thread(read_table, file.name, content)), "")
    except UserError:
        return None


async def _settled(
    job: Job, work: Work | None, step: SetNotes | Reply, given: _Given
) -> Merge | Question | None:
    """None where the table is for one message."""
    table, request = given.table, work.request if work else None
    answers = {each.question.key: each.text for each in (request.answered if request else ())}
    chosen = {text for key, text in answers.items() if key.startswith(gate.KEY)}
    if given.file is None:
        _check_limits(table)  # before any call: it is too long for notes as well
    # As notes of a template, these addresses would reach every reader.
    is_update = request and request.merge and isinstance(step, Reply) and address_columns(table)
    if gate.ONE in chosen and not is_update:
        return None
    said = await asyncio.to_thread(own_lines, checked_text(given.rest.text), job.author)
    if request and isinstance(step, Reply):
        own = (note.text for note in request.notes if not note.words("pasted"))
        said = "\n".join([*own, said])
    use, private, only_some = await gate.ruling(job, table, said)
    if use != "each" and gate.EACH not in chosen and not is_update:
        return None if use == "one" else gate.ask_use(table)
    _check_limits(table)
    if (other := _table_in(given.rest.text, job.author)) and address_columns(other.table):
        raise UserError("There are two tables of addresses here. Send them as one, or one by one.")
    columns = address_columns(table)
    picked = [at for at in columns if table.headers[at] in chosen] or columns
    if len(picked) != 1:
        return gate.ask_column(table)
    merge = Merge(table=table, address=picked[0], private=tuple(set(private) - {picked[0]}))
    if only_some:
        merge, _ = await with_rows_changed(job, merge, said)
    return merge


def _check_limits(table: Table) -> None:
    sizes = (
        (len(table.rows), MAX_MERGE_ROWS, "rows"),
        (len(table.headers), MAX_MERGE_COLUMNS, "columns"),
        (sum(len(cell) for row in table.rows for cell in row), MAX_MERGE_CHARACTERS, "characters"),
    )
    for size, limit, what in sizes:
        if size > limit:
            raise UserError(f"That table has {size:,} {what}; the limit is {limit:,}. Split it up.")


async def _in_a_reply(job: Job, work: Work, rest: Reply, merge: Merge, take: Take) -> Turn:
    """It takes the place of any earlier table."""
    earlier = work.request.merge
    request = with_merge(work.request, merge.but(instead_of=earlier.first if earlier else ""))
    # What was asked before may have been for what the table now gives.
    reading = Reading(request, work.questions if earlier else ())
    turn = await follow(job, work, reading)
    is_lead_in = rest.text.strip().endswith(":") and "\n" not in rest.text.strip()
    says_more = job.models or not (is_lead_in or only_asks_for_each(rest.text))
    if not ((says_more and rest.text.strip()) or rest.files):
        return turn
    after = await take(turn.work or work, rest, None)
    if turn.work and after.status in ("unchanged", "answered"):
        return turn
    return after.but(work=work) if after.command else after


def _whole_if_new(turn: Turn, step: SetNotes | Reply) -> Turn:
    """A reply that is a request of its own takes its table along."""
    if turn.command and turn.command.name == "new":
        return turn.but(command=turn.command.but(argument=step.text))
    return turn
