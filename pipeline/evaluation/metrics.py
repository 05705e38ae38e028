"""Every metric, as a figure for one outcome. None means that the outcome does not count for it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from pipeline.evaluation import intervals
from pipeline.evaluation.cases import Case
from pipeline.evaluation.records import Estimate, Outcome
from pipeline.work import MAX_REVISIONS

Measure = Callable[[Case, Outcome], float | None]


@dataclass(frozen=True)
class Metric:
    label: str
    group: Literal["Asking", "Drafts", "Judged", "Checking", "Cost"]
    unit: Literal["share", "score", "count", "seconds"]
    better: Literal["higher", "lower"]
    measure: Measure


def has(text: str, spelling: str) -> bool:
    """In any case and spacing, but never as part of a longer number: 3:00 is not in 13:00."""
    plain, wanted = _plain(text), _plain(spelling)
    start = r"(?<!\d)0?" if wanted[0].isdigit() else ""
    end = r"(?!\d)" if wanted[-1].isdigit() else ""
    return bool(re.search(start + re.escape(wanted) + end, plain))


def lost(case: Case, outcome: Outcome) -> list[str]:
    text = outcome.draft.whole if outcome.draft else ""
    return [group[0] for group in case.must_include if not any(has(text, one) for one in group)]


def leaked(case: Case, outcome: Outcome) -> list[str]:
    return [
        words for words in case.must_exclude if outcome.draft and has(outcome.draft.whole, words)
    ]


def shortfalls(case: Case, outcome: Outcome) -> list[str]:
    """Why a case did not pass; nothing if it did."""
    should_ask = case.expect == "ask"
    ends = {"draft": "", "question": "still asking" if outcome.answered else "no draft"}
    found = [
        "did not ask" if _missed(case, outcome) else "",
        "asked needlessly" if outcome.asked and not should_ask else "",
        "asked about something else" if outcome.asked and _right(case, outcome) is False else "",
        ends.get(outcome.status, outcome.status) if _draft_is_due(case, outcome) else "",
        *(f"lost “{value}”" for value in lost(case, outcome) if outcome.draft),
        *(f"leaked “{words}”" for words in leaked(case, outcome)),
    ]
    return list(filter(None, found))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


def _draft_is_due(case: Case, outcome: Outcome) -> bool:
    """A right question that the case has no answer to is the end of it."""
    return not (case.expect == "ask" and outcome.asked and not case.answer)


def _gate(case: Case, outcome: Outcome) -> bool:
    # A model that is down does not ask either, and earns nothing by it.
    return outcome.first != "failed" and outcome.asked == (case.expect == "ask")


def _missed(case: Case, outcome: Outcome) -> bool | None:
    return not outcome.asked if case.expect == "ask" else None


def _right(case: Case, outcome: Outcome) -> bool | None:
    if case.expect != "ask":
        return None
    asked = "\n".join(outcome.questions)
    return outcome.asked and (not case.ask_about or any(has(asked, w) for w in case.ask_about))


def _needless(case: Case, outcome: Outcome) -> bool | None:
    return outcome.asked if case.expect == "draft" else None


def _kept(case: Case, outcome: Outcome) -> bool | None:
    return not lost(case, outcome) if case.must_include and _draft_is_due(case, outcome) else None


def _leaks(case: Case, outcome: Outcome) -> bool | None:
    return bool(leaked(case, outcome)) if case.must_exclude and outcome.draft else None


def _structure(_: Case, outcome: Outcome) -> bool | None:
    return all(c.state != "failed" for c in outcome.checklist) if outcome.checklist else None


def _capped(_: Case, outcome: Outcome) -> bool | None:
    return None if outcome.revisions is None else outcome.revisions >= MAX_REVISIONS


def _blocked(_: Case, outcome: Outcome) -> bool | None:
    ended = outcome.strategy == "gated" and outcome.status in ("draft", "blocked")
    return outcome.status == "blocked" if ended else None


def _agreement(_: Case, outcome: Outcome) -> float | None:
    return fmean(outcome.agreement.values()) if outcome.agreement else None


def _graded(name: str) -> Measure:
    def score(_: Case, outcome: Outcome) -> int | None:
        grade = outcome.judgement.grades.get(name) if outcome.judgement else None
        return grade.score if grade else None

    return score


def _unjudged(_: Case, outcome: Outcome) -> bool | None:
    return not outcome.judgement.grades if outcome.judgement else None


def _tokens(direction: str) -> Measure:
    return lambda _, outcome: sum(getattr(span, direction) for span in outcome.trace)


METRICS = {
    "gate_accuracy": Metric("Gate accuracy", "Asking", "share", "higher", _gate),
    "right_questions": Metric("Right question asked", "Asking", "share", "higher", _right),
    "missed_questions": Metric("Missed questions", "Asking", "share", "lower", _missed),
    "needless_questions": Metric("Needless questions", "Asking", "share", "lower", _needless),
    "passed": Metric(
        "Cases passed", "Drafts", "share", "higher", lambda c, o: not shortfalls(c, o)
    ),
    "values_kept": Metric("Every value kept", "Drafts", "share", "higher", _kept),
    "leaks": Metric("Leaks", "Drafts", "share", "lower", _leaks),
    "structure": Metric("Structural checks passed", "Drafts", "share", "higher", _structure),
    "fidelity": Metric("Intent and facts", "Judged", "score", "higher", _graded("fidelity")),
    "ambiguity": Metric("Handling of ambiguity", "Judged", "score", "higher", _graded("ambiguity")),
    "quality": Metric("Quality and readiness", "Judged", "score", "higher", _graded("quality")),
    "unjudged": Metric("Judgements missing", "Judged", "share", "lower", _unjudged),
    "revisions": Metric(
        "Revisions a draft", "Checking", "count", "lower", lambda _, o: o.revisions
    ),
    "capped": Metric("Hit the revision cap", "Checking", "share", "lower", _capped),
    "blocked": Metric("Blocked", "Checking", "share", "lower", _blocked),
    "self_agreement": Metric("Checkers' self-agreement", "Checking", "share", "higher", _agreement),
    "failed": Metric("Model failures", "Cost", "share", "lower", lambda _, o: o.status == "failed"),
    "model_calls": Metric(
        "Model calls a case", "Cost", "count", "lower", lambda _, o: len(o.calls)
    ),
    "tokens_in": Metric("Tokens read a case", "Cost", "count", "lower", _tokens("tokens_in")),
    "tokens_out": Metric("Tokens written a case", "Cost", "count", "lower", _tokens("tokens_out")),
    "seconds": Metric("Time a case", "Cost", "seconds", "lower", lambda _, o: o.seconds),
}


def estimate(
    metric: Metric, cases: Mapping[str, Case], outcomes: Iterable[Outcome]
) -> Estimate | None:
    by_case: defaultdict[str, list[float]] = defaultdict(list)
    for outcome in outcomes:
        if (value := metric.measure(cases[outcome.case], outcome)) is not None:
            by_case[outcome.case].append(value)
    values = [fmean(repeats) for repeats in by_case.values()]
    if not values:
        return None
    if metric.unit == "share":
        return intervals.share(values)
    return intervals.mean(values, 1, 5) if metric.unit == "score" else intervals.mean(values)
