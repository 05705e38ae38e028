"""A request and its replies with no chat and no store, for the `draft` command. Nothing is sent."""

from dataclasses import dataclass, replace

from pydantic import BaseModel

from bot.domain.phrases import reply_in
from pipeline.author import Author
from pipeline.request import Options, Question
from pipeline.run import Pipeline
from pipeline.steps import DraftWithout, Polish, Reply, SetNotes, Step
from pipeline.text.markup import for_format
from pipeline.work import Checked, Command, History, Work

NEVER_SENT = "Nothing was sent: this command only drafts."


class Case(BaseModel):
    notes: str
    answers: list[str] | None = None


@dataclass(frozen=True)
class Outcome:
    status: str  # question, draft, blocked, refused or error
    work: Work | None = None
    message: str = ""  # what was said to the last reply
    asked: tuple[str, ...] = ()  # the questions that an answer was given to
    versions: tuple[Work, ...] = ()

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.work.questions if self.work else ()

    @property
    def checked(self) -> Checked | None:
        return self.work.checked if self.work and not self.questions else None

    @property
    def body(self) -> str:
        """As it would be pasted into the format's own app."""
        assert self.work and self.checked
        return for_format(self.checked.draft.body, self.work.request.format)


async def converse(pipeline: Pipeline, case: Case, options: Options, author: Author) -> Outcome:
    """The notes, then each answer as the next reply in the thread."""
    first = SetNotes(text=case.notes, options=options)
    outcome = await _take(pipeline, Outcome("refused"), first, author)
    for text in case.answers or ():
        if outcome.work is None:
            break
        asked = dict.fromkeys((*outcome.asked, *(question.text for question in outcome.questions)))
        outcome = replace(outcome, asked=tuple(asked))
        meant = _exact(text, outcome)
        if isinstance(meant, Command):
            outcome = _obey(outcome, meant)
        else:
            outcome = await _take(pipeline, outcome, meant, author)
    return outcome


def _exact(text: str, so_far: Outcome) -> Step | Command:
    match reply_in(text):
        case ("restore", number):
            return Command(name="restore", argument=number)
        case ("undo", _) if text.strip().lower().startswith("undo"):
            return Command(name="undo")
        case ("without", _) if so_far.questions:
            return DraftWithout()
        case ("polish", _) if so_far.checked:
            return Polish()
    return Reply(text=text)


async def _take(pipeline: Pipeline, so_far: Outcome, step: Step, author: Author) -> Outcome:
    history = History.of(so_far.versions, NEVER_SENT)
    turn = await pipeline.advance(so_far.work, step, author, history=history)
    if turn.status == "failed":
        return Outcome("error", message=turn.message, asked=so_far.asked)
    if turn.command and turn.command.name == "new":
        return await _take(
            pipeline, Outcome("refused"), SetNotes(text=turn.command.argument), author
        )
    if turn.command:
        return _obey(so_far, turn.command)
    if turn.work and turn.status in ("draft", "blocked"):
        so_far = replace(so_far, versions=(*so_far.versions, turn.work))
    # A reply that is only answered, or is refused, leaves the request as it was.
    status = turn.status if turn.status in ("question", "draft", "blocked") else so_far.status
    return replace(so_far, status=status, work=turn.work, message=turn.message)


def _obey(so_far: Outcome, command: Command) -> Outcome:
    versions = so_far.versions
    if command.name not in ("undo", "restore"):
        return replace(so_far, message=NEVER_SENT)
    if command.name == "restore":
        number = int(command.argument) if command.argument.isdecimal() else 0
    else:
        number = len(versions) if so_far.questions or not versions else versions[-1].previous
    if not 1 <= number <= len(versions):
        return replace(so_far, message="There is no such draft to go back to.")
    work = versions[number - 1]
    status = "blocked" if work.checked and work.checked.blocked else "draft"
    return Outcome(status, work, f"Back to draft {number}.", so_far.asked, (*versions, work))
