"""A request and its replies with no chat and no store, for `draft` and `eval`. Nothing is sent."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pipeline.author import Author
from pipeline.gate.files import CHOICES
from pipeline.gate.plain.formats import named_draft
from pipeline.notes.sharing import shared
from pipeline.preview import Show
from pipeline.request import Attachment, Format, Options, Question
from pipeline.run import Pipeline
from pipeline.steps import Answer, DraftWithout, Polish, Reply, SetNotes, Share, Step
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
    siblings: tuple["Outcome", ...] = ()  # the drafts in further formats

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
    family: tuple[Outcome, ...] = ()  # where this is a further format: all of the drafts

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
        """It is for the first draft, unless it names another format."""
        first, others, seen = self.outcome, self._siblings(), len(self.turns)
        threads = {
            each.outcome.work.request.format: each for each in (*others, self) if each.outcome.work
        }
        named = others and not self.pipeline.models and named_draft(text, threads)
        about: tuple[Format, ...] = ()
        if named:
            about, text = (named[0],), named[1]
        else:
            await self._reply(text, may_mean_sibling=bool(others))
            about = self.turns[-1].about if self.turns[seen:] else ()
            await self._share(first, others, corrections_only=bool(about))
        for thread in (threads[name] for name in about if named or threads[name] is not self):
            was = thread.outcome
            await thread._reply(text)
            rest = [each for each in (self, *others) if each is not thread]
            await thread._share(was, rest, corrections_only=True)
        if self.outcome.work and not any(
            each.command and each.command.name == "new" for each in self.turns[seen:]
        ):
            new = self.outcome.siblings[len(others) :]
            self.outcome = replace(
                self.outcome, siblings=(*(each.outcome for each in others), *new)
            )

    def _siblings(self) -> list["Thread"]:
        family = (self.outcome, *self.outcome.siblings)
        return [replace(self, outcome=each, turns=[], family=family) for each in family[1:]]

    async def _share(self, was: Outcome, others: list["Thread"], *, corrections_only: bool) -> None:
        if not (was.work and self.outcome.work):
            return
        change = Share(
            was=was.work.request.typed,
            now=self.outcome.work.request.typed,
            corrections_only=corrections_only,
        )
        for other in others:
            if (work := other.outcome.work) and shared(work.request, change) != work.request:
                await other._take(change)

    async def _reply(self, text: str, *, may_mean_sibling: bool = False) -> None:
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
            await self._take(meant, may_mean_sibling=may_mean_sibling)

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

    async def _take(self, step: Step, *, may_mean_sibling: bool = False) -> None:
        own = self.outcome.work and self.outcome.work.request.format
        drafts = (each.work for each in (*self.family, *self.outcome.siblings))
        history = History.of(self.outcome.versions, NEVER_SENT).but(
            siblings=tuple(w.request.format for w in drafts if w and w.request.format != own),
            may_mean_sibling=may_mean_sibling,
        )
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
    new = (Outcome(_status_of(work), work, versions=(work,)) for work in turn.siblings)
    so_far = replace(so_far, siblings=(*so_far.siblings, *new))
    return replace(so_far, status=status, work=turn.work, message=turn.message)


def _status_of(work: Work) -> str:
    return "blocked" if work.checked and work.checked.blocked else "draft"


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
    return Outcome(
        _status_of(work), work, f"Back to draft {number}.", so_far.asked, (*versions, work)
    )
