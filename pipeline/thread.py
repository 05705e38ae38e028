"""A request and its replies with no chat and no store, for `draft` and `eval`. Nothing is sent."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pipeline.author import Author
from pipeline.gate.files import CHOICES
from pipeline.preview import Show
from pipeline.request import Attachment, Options, Question
from pipeline.run import Pipeline
from pipeline.steps import Answer, DraftWithout, Polish, Reply, SetNotes, Step
from pipeline.text.markup import for_format
from pipeline.work import Checked, Command, History, Turn, Work

NEVER_SENT = "Nothing was sent: this command only drafts."
# Gives the name and argument of a phrase that speaks to the bot itself, such as "restore draft 1".
PhraseReader = Callable[[str], tuple[str, str] | None]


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


@dataclass
class Thread:
    pipeline: Pipeline
    author: Author
    phrase_in: PhraseReader
    files: dict[Attachment, bytes] = field(default_factory=dict)  # given with the notes
    on_preview: Show | None = None
    outcome: Outcome = field(default_factory=lambda: Outcome("refused"))
    turns: list[Turn] = field(default_factory=list)

    async def start(self, notes: str, options: Options | None = None) -> None:
        self.outcome = Outcome("refused")
        await self._take(
            SetNotes(text=notes, options=options or Options(), files=tuple(self.files))
        )
        # Nothing is sent from here, so a file that is in doubt can only be for reading.
        read = CHOICES["read"]
        if doubts := {each.key: read for each in self.outcome.questions if read in each.choices}:
            await self._take(Answer(answers=doubts))

    async def reply(self, text: str) -> None:
        """After a refusal or a failure there is nothing to reply to."""
        so_far = self.outcome
        if so_far.work is None:
            return
        asked = dict.fromkeys((*so_far.asked, *(question.text for question in so_far.questions)))
        self.outcome = replace(so_far, asked=tuple(asked))
        meant = self._exact(text)
        if isinstance(meant, Command):
            self.outcome = _obey(self.outcome, meant)
        else:
            await self._take(meant)

    def _exact(self, text: str) -> Step | Command:
        match self.phrase_in(text):
            case ("restore", number):
                return Command(name="restore", argument=number)
            case ("back", _):
                return Command(name="undo")
            case ("without", _) if self.outcome.questions:
                return DraftWithout()
            case ("polish", _) if self.outcome.checked:
                return Polish()
        return Reply(text=text)

    async def _file(self, digest: str) -> bytes | None:
        return next(
            (content for file, content in self.files.items() if file.sha256 == digest), None
        )

    async def _take(self, step: Step) -> None:
        history = History.of(self.outcome.versions, NEVER_SENT)
        turn = await self.pipeline.advance(
            self.outcome.work,
            step,
            self.author,
            history=history,
            find_file=self._file,
            on_preview=self.on_preview,
        )
        self.turns.append(turn)
        if turn.command and turn.command.name == "new":
            self.files = {}
            await self.start(turn.command.argument)
        else:
            self.outcome = _after(self.outcome, turn)


def _after(so_far: Outcome, turn: Turn) -> Outcome:
    if turn.status == "failed":
        return Outcome("error", message=turn.message, asked=so_far.asked)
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
