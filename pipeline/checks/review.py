"""Review: one call chooses among the variants, rules on each doubt, and looks for faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from pipeline.checks.rulings import Receipt, outcome_of, receipts
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Check, Finding
from pipeline.models.base import ModelError
from pipeline.models.bounds import items, letters
from pipeline.models.caller import Caller
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.style.guide import Rubric
from pipeline.text.markup import inline_text
from pipeline.text.plural import count
from pipeline.text.quotes import contains

PASS = "PASS"
FACT_REVIEW = "fact_review"
RUBRICS = "rubrics"
ABSENT = "missing_point"
_MOST_FAULTS = 20


class Fault(BaseModel):
    words: str = letters(200)
    reason: str = letters(200)


class Clearance(BaseModel):
    doubt: int
    quote: str = letters(120)


class RubricReview(BaseModel):
    faults: list[Fault] = items(4)
    verdict: str = letters(4)

    @property
    def passed(self) -> bool:
        return self.verdict == PASS and not self.faults


class FactReview(BaseModel):
    best: int
    cleared: list[Clearance] = items(12)
    faults: list[Fault] = items(4)
    verdict: str = letters(4)

    @property
    def passed(self) -> bool:
        return self.verdict == PASS and not self.faults


@dataclass(frozen=True)
class Opinions:
    """What the reviewers said of one text."""

    cleared: tuple[Finding, ...] = ()  # the local checks' doubts that were overruled
    background: tuple[str, ...] = ()  # the words of those that were missing, and not needed
    findings: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()
    receipts: tuple[Receipt, ...] = ()

    def __add__(self, other: "Opinions") -> "Opinions":
        return Opinions(*(mine + vars(other)[name] for name, mine in vars(self).items()))


Entry = tuple[Draft, Sequence[Finding]]  # a draft and the doubts about it


async def review_facts(
    caller: Caller, view: dict[str, Any], request: Request, entries: Sequence[Entry]
) -> tuple[int, Opinions]:
    """The place of the chosen entry, and what was said of it."""
    drafts = {
        at: {"text": as_text(draft)}
        | ({"doubts": {n: _doubt(each) for n, each in enumerate(doubts, 1)}} if doubts else {})
        for at, (draft, doubts) in enumerate(entries, 1)
    }
    given = view | {"drafts": drafts}
    try:
        reply = await caller.ask(
            "review", "checker", load_prompt("review"), given, FactReview, _decision
        )
    except ModelError:
        label = "Not reviewed: the model gave no answer"
        return 0, Opinions(checks=(Check(name=FACT_REVIEW, state="not_run", label=label),))
    chosen = reply.best - 1 if reply.best in drafts else 0
    draft, doubts = entries[chosen]
    # Rulings on a draft that is not there are rulings on nothing.
    numbered = dict(enumerate(doubts, 1)) if reply.best in drafts or len(drafts) == 1 else {}
    ruled = [(numbered[each.doubt], each.quote) for each in reply.cleared if each.doubt in numbered]
    outcomes = [(doubt, outcome_of(doubt, quote, draft, request)) for doubt, quote in ruled]
    # A name that recurs is shown once.
    settled = {(doubt.kind, doubt.span) for doubt, outcome in outcomes if outcome != "open"}
    shown = (each for each, (_, end) in zip(ruled, outcomes, strict=True) if end == "cleared")
    found = _findings(reply, draft, FACT_REVIEW, "fact", "The reviewer")
    label = "Reviewed" if reply.passed else "The review found a fault"
    return chosen, Opinions(
        cleared=tuple(doubt for doubt, _ in ruled if (doubt.kind, doubt.span) in settled),
        background=tuple(dict.fromkeys(d.span for d, outcome in outcomes if outcome == "unsaid")),
        findings=tuple(_tied_to_its_note(finding, request) for finding in found),
        checks=(
            Check(name=FACT_REVIEW, state="passed" if reply.passed else "failed", label=label),
        ),
        receipts=tuple(each for ruling in shown for each in receipts(*ruling, draft, request)),
    )


async def review_rubric(
    caller: Caller, view: dict[str, Any], draft: Draft, rubric: Rubric
) -> Opinions:
    given = view | {"draft": as_text(draft), "rubric": rubric.text}
    try:
        reply = await caller.ask(
            "review", "checker", load_prompt("rubric"), given, RubricReview, _decision
        )
    except ModelError:
        return unchecked([rubric], "the model gave no answer")
    found = _findings(reply, draft, rubric.name, "style", f"The check of {_name_of(rubric)}")
    return Opinions(findings=tuple(finding.but(blocks=rubric.required) for finding in found))


def unchecked(rubrics: Sequence[Rubric], why: str) -> Opinions:
    labels = (f"{_name_of(rubric)} not checked: {why}" for rubric in rubrics)
    return Opinions(checks=tuple(Check(name=RUBRICS, state="not_run", label=x) for x in labels))


def _name_of(rubric: Rubric) -> str:
    return f"“{rubric.name.replace('_', ' ')}”"


def as_text(draft: Draft) -> str:
    body = draft.without_footer
    return f"Subject: {draft.subject}\n\n{body}" if draft.subject else body


def locate(words: str, draft: Draft) -> tuple[int | None, str]:
    """The sentence that holds the words, or the first that they hold, and the words in it."""
    places = [*((at, s.text) for at, s in enumerate(draft.sentences)), (SUBJECT, draft.subject)]
    for at, text in places:
        if contains(text, words) or contains(inline_text(text), words):
            return at, words
    within = ((at, text) for at, text in places if " " in text and contains(words, text))
    return next(within, (None, words))


def _doubt(finding: Finding) -> str:
    if finding.sentence is None:
        return f"missing: {finding.span}"
    return f"{finding.span} ({finding.reason.rstrip('.')})"


def _findings(
    reply: FactReview | RubricReview,
    draft: Draft,
    kind: str,
    about: Literal["fact", "style"],
    who: str,
) -> list[Finding]:
    if reply.passed:
        return []
    findings = []
    for fault in reply.faults[:_MOST_FAULTS] or [Fault(words="", reason="")]:
        sentence, span = locate(fault.words, draft)
        reason = fault.reason.strip() or f"{who} did not pass this draft, and gave no reason."
        findings.append(
            Finding(kind=kind, about=about, span=span, reason=reason, sentence=sentence)
        )
    return findings


def _tied_to_its_note(finding: Finding, request: Request) -> Finding:
    """So that the author can leave out what is reported as absent."""
    absent = [note.id for note in request.notes if contains(note.text, finding.span)]
    if finding.sentence is None and absent:
        return finding.but(kind=ABSENT, note_ids=tuple(absent[:1]))
    return finding


def _decision(reply: FactReview | RubricReview) -> str:
    return "Passed." if reply.passed else f"Not passed: {count(len(reply.faults), 'fault')}."
