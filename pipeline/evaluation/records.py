"""What a run keeps: every output, and its summary. `results.json` is a `Results`."""

from typing import Literal

from pydantic import AwareDatetime, Field, JsonValue

from pipeline.evaluation.cases import Case
from pipeline.findings import Check, Finding
from pipeline.frozen import Frozen
from pipeline.text.markup import plain_text
from pipeline.trace import Span

Strategy = Literal["baseline", "gated"]
STRATEGIES: tuple[Strategy, ...] = ("baseline", "gated")
Result = Literal["clear_win", "slight_win", "tie", "slight_loss", "clear_loss"]


class Text(Frozen):
    subject: str
    body: str

    @property
    def whole(self) -> str:
        """The words that a reader sees."""
        return f"{self.subject}\n{plain_text(self.body)}"


class Response(Frozen):
    """Where things stood after one message of the author's."""

    said: str = ""  # that message; empty for the notes
    message: str = ""
    questions: tuple[str, ...] = ()
    draft: Text | None = None
    recipients: tuple[str, ...] = ()  # "cc ana@example.com"; never a Bcc


class Shortfall(Frozen):
    what: str
    words: str = ""


class Grade(Frozen):
    score: int
    reason: str


class Ruling(Frozen):
    yes: bool
    reason: str


class Judgement(Frozen):
    model: str
    prompt_version: str
    grades: dict[str, Grade] = Field(default_factory=dict)  # none where the judge failed
    sendable: Ruling | None = None
    invented: tuple[str, ...] = ()  # quoted from the draft
    leaked: tuple[str, ...] = ()
    as_expected: Ruling | None = None  # against the case's `right`
    error: str = ""


class Vote(Frozen):
    """The judge's choice with the two messages in one order."""

    first: Strategy
    prefers: Strategy | None  # None is a tie
    clear: bool
    reason: str


class Comparison(Frozen):
    prompt_version: str
    votes: tuple[Vote, ...] = ()  # one for each order, or none where the judge failed
    error: str = ""

    @property
    def result(self) -> Result | None:
        """For the gated side. Opposite votes cancel, and a result is clear only if both are."""
        if not self.votes:
            return None
        sides = {vote.prefers for vote in self.votes} - {None}
        if len(sides) != 1:
            return "tie"
        clear = all(vote.prefers and vote.clear for vote in self.votes)
        if "gated" in sides:
            return "clear_win" if clear else "slight_win"
        return "clear_loss" if clear else "slight_loss"


class Outcome(Frozen):
    """One strategy's handling of one case, once."""

    case: str = ""
    strategy: Strategy
    repeat: int = 1
    first: str  # the status of the first reply, and `status` that of the last
    status: str
    message: str = ""
    questions: tuple[str, ...] = ()  # those of the first reply
    answered: bool = False
    later_questions: tuple[str, ...] = ()
    draft: Text | None = None
    responses: tuple[Response, ...] = ()
    misaddressed: tuple[Shortfall, ...] | None = None  # None where recipients were not checked
    left_out: tuple[str, ...] | None = None  # at any turn, with Bcc; None where it is not known
    still_left_out: tuple[str, ...] = ()  # at the end
    kept_notes: str = ""
    findings: tuple[Finding, ...] = ()
    rules: tuple[str, ...] = ()  # that fired, even where a revision then satisfied them
    revisions: int | None = None  # None where there is no draft, or nothing that revises
    checklist: tuple[Check, ...] = ()
    agreement: dict[str, bool] = Field(default_factory=dict)  # by checker: the same verdict twice?
    judgement: Judgement | None = None
    comparison: Comparison | None = None  # on a gated outcome: with the baseline's draft
    shortfalls: tuple[Shortfall, ...] | None = None  # kept, as the texts may be withheld
    seconds: float = 0
    trace: tuple[Span, ...] = ()

    @property
    def asked(self) -> bool:
        return self.first == "question"

    @property
    def replies(self) -> list[str]:
        """What the author said after the notes."""
        return [response.said for response in self.responses[1:]]

    @property
    def calls(self) -> list[Span]:
        return [span for span in self.trace if span.prompt_version]


class Estimate(Frozen):
    """A figure with its 95% interval, where there is one."""

    value: float
    low: float | None = None
    high: float | None = None
    cases: int


class PreferenceCount(Frozen):
    """Pairs of drafts, by how the gated one fared."""

    wins: int
    losses: int
    ties: int
    clear_wins: int
    clear_losses: int
    order_decided: int  # ties in which the judge chose by position
    not_compared: dict[str, int]  # by reason

    @property
    def pairs(self) -> int:
        return self.wins + self.losses + self.ties


class Results(Frozen):
    created: AwareDatetime
    models: dict[str, str]  # by role; empty with no model
    prompt_versions: tuple[str, ...]
    setup: dict[str, JsonValue]
    repeats: int
    preference: PreferenceCount | None = None  # None with no judge
    development_cases: int | None = None  # how many were in view while draftgate was built
    summary: dict[Strategy, dict[str, float | None]]  # None: not run
    intervals: dict[Strategy, dict[str, Estimate]]
    difference: dict[str, Estimate]  # gated less baseline
    checker_agreement: dict[str, Estimate]
    rules: dict[str, int]
    errors: tuple[dict[str, JsonValue], ...]  # the rows that could not be read
    fingerprints: dict[str, str] = Field(default_factory=dict)  # by id, of the whole case
    withheld: tuple[str, ...] = ()  # the ids of the cases whose texts are not all here
    cases: tuple[Case, ...]
    outcomes: tuple[Outcome, ...]
