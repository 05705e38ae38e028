"""A case through the real pipeline, as `draftgate draft` would run it."""

from collections.abc import Iterator

from pipeline.evaluation.cases import Case
from pipeline.evaluation.conversation import bare_text, play
from pipeline.evaluation.records import Outcome, Response, Shortfall
from pipeline.evaluation.tally import rules_fired
from pipeline.request import Request
from pipeline.text.quotes import contains
from pipeline.thread import Thread


async def run_gated(thread: Thread, case: Case) -> Outcome:
    async def respond(text: str) -> tuple[str, Response]:
        await (thread.reply(text) if thread.turns else thread.start(text))
        now = thread.outcome
        people = now.work.request.recipients if now.work else ()
        return "failed" if now.status == "error" else now.status, Response(
            message=now.message,
            questions=tuple(question.text for question in now.questions),
            draft=now.checked and bare_text(now.checked.draft.subject, now.checked.draft.body),
            recipients=tuple(f"{one.field} {one.label}" for one in people if one.field != "bcc"),
        )

    outcome = await play(case, "gated", respond)
    checked, work = thread.outcome.checked, thread.outcome.work
    outcome = outcome.but(
        findings=checked.findings if checked else (),
        rules=tuple(sorted({rule for turn in thread.turns for rule in rules_fired(turn)})),
        revisions=checked.revisions if checked else None,
        trace=tuple(span for turn in thread.turns for span in turn.trace),
    )
    if work is None:
        return outcome
    if case.to or case.cc:
        outcome = outcome.but(misaddressed=tuple(misaddressed(case, work.request)))
    if any(turn.status == "refused" for turn in thread.turns):
        return outcome  # words that were never read may be private
    requests = [turn.work.request for turn in thread.turns if turn.work]
    return outcome.but(
        left_out=tuple(sorted({text for request in requests for text in _left_out(request)})),
        still_left_out=_left_out(work.request),
        kept_notes="".join(note.before + note.text for note in work.request.notes).strip(),
    )


def misaddressed(case: Case, request: Request) -> Iterator[Shortfall]:
    """An address that stands only in pasted mail is for the author to add, so it is offered."""
    wanted = {address.casefold(): "to" for address in case.to}
    wanted |= {address.casefold(): "cc" for address in case.cc}
    added = {one.address.casefold(): one.field for one in request.recipients if one.address}
    offered = {one.address.casefold() for one in request.offered}
    for address, field in wanted.items():
        if not _only_pasted(address, request) or (case.answers and address in added):
            if added.get(address) != field:
                yield Shortfall(what=f"missing from {field.title()}", words=address)
        elif address in added:
            yield Shortfall(what="added from pasted mail", words=address)
        elif address not in offered:
            yield Shortfall(what="not offered", words=address)
    for address, added_to in added.items():
        if address not in wanted and added_to != "bcc":
            yield Shortfall(what="wrongly added", words=address)


def _only_pasted(address: str, request: Request) -> bool:
    parts = (part for note in request.typed for part in note.pieces)
    return {part.use for part in parts if contains(part.text, address)} == {"pasted"}


def _left_out(request: Request) -> tuple[str, ...]:
    hidden = [one.label for one in (*request.recipients, *request.offered) if one.field == "bcc"]
    return (*(gone.note.text for gone in request.left_out), *hidden)
