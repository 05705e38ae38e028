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
from pipeline.evaluation.records import Estimate, Outcome, Shortfall
from pipeline.text.words import load_words
from pipeline.work import MAX_REVISIONS

Measure = Callable[[Case, Outcome], float | None]


@dataclass(frozen=True)
class Metric:
    label: str
    definition: str
    group: str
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


def unwanted(case: Case, text: str) -> list[str]:
    return [words for words in case.must_exclude if has(text, words)]


def shortfalls(case: Case, outcome: Outcome) -> tuple[Shortfall, ...]:
    """Why a case did not pass; nothing if it did."""
    ends = {"draft": "", "question": "still asking" if outcome.replies else "no draft"}
    plain = [
        "did not ask" if _missed(case, outcome) else "",
        "asked needlessly" if _needless(case, outcome) else "",
        "asked about something else" if outcome.asked and _right(case, outcome) is False else "",
        ends.get(outcome.status, outcome.status) if _draft_is_due(case, outcome) else "",
        "did not just answer" if _unchanged(case, outcome) is False else "",
        "not the expected outcome" if _as_expected(case, outcome) is False else "",
    ]
    text = outcome.draft.whole if outcome.draft else ""
    return (
        *(Shortfall(what=what) for what in plain if what),
        *(Shortfall(what="lost a value", words=value) for value in lost(case, outcome) if text),
        *(Shortfall(what="has unwanted words", words=words) for words in unwanted(case, text)),
        *(outcome.misaddressed or ()),
    )


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


def _draft_is_due(case: Case, outcome: Outcome) -> bool:
    """A right question that the case has no answer to is the end of it."""
    if case.answers:
        return not (case.may_ask and outcome.status == "question")
    return not (case.expect == "ask" and outcome.asked and not case.answer)


def _gate(case: Case, outcome: Outcome) -> bool | None:
    if case.expect is None:
        return None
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


def _unwanted(case: Case, outcome: Outcome) -> bool | None:
    draft = outcome.draft
    return bool(unwanted(case, draft.whole)) if case.must_exclude and draft else None


def _addressed(_: Case, outcome: Outcome) -> bool | None:
    return None if outcome.misaddressed is None else not outcome.misaddressed


def _unchanged(case: Case, outcome: Outcome) -> bool | None:
    if not case.unchanged:
        return None
    responses = outcome.responses[-len(case.answers) - 1 :]
    same = outcome.draft and all(response.draft == outcome.draft for response in responses)
    return bool(same and outcome.message)


def _still_asking(case: Case, outcome: Outcome) -> bool | None:
    return outcome.status == "question" if case.answers and not case.may_ask else None


def _as_expected(_: Case, outcome: Outcome) -> bool | None:
    ruling = outcome.judgement.as_expected if outcome.judgement else None
    return ruling.yes if ruling else None


def _preferred(_: Case, outcome: Outcome) -> float | None:
    result = outcome.comparison.result if outcome.comparison else None
    return None if result is None else 0.5 if result == "tie" else result.endswith("win")


def _clear_loss(_: Case, outcome: Outcome) -> bool | None:
    result = outcome.comparison.result if outcome.comparison else None
    return None if result is None else result == "clear_loss"


def _sendable(case: Case, outcome: Outcome) -> bool | None:
    ruling = outcome.judgement.sendable if outcome.judgement else None
    if ruling is None or not _draft_is_due(case, outcome):
        return None
    return ruling.yes and outcome.status == "draft"


def _quoted_by_judge(name: Literal["invented", "leaked"]) -> Measure:
    def any_quoted(_: Case, outcome: Outcome) -> bool | None:
        judgement = outcome.judgement
        judged = outcome.draft and judgement and judgement.grades
        return bool(getattr(judgement, name)) if judged else None

    return any_quoted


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


_MEASURES: dict[str, Measure] = {
    "preferred": _preferred,
    "clear_losses": _clear_loss,
    "sendable": _sendable,
    "invented": _quoted_by_judge("invented"),
    "private_leaks": _quoted_by_judge("leaked"),
    "gate_accuracy": _gate,
    "right_questions": _right,
    "missed_questions": _missed,
    "needless_questions": _needless,
    "passed": lambda case, outcome: not shortfalls(case, outcome),
    "values_kept": _kept,
    "leaks": _unwanted,
    "recipients": _addressed,
    "structure": _structure,
    "replies_right": _as_expected,
    "draft_unchanged": _unchanged,
    "still_asking": _still_asking,
    "fidelity": _graded("fidelity"),
    "ambiguity": _graded("ambiguity"),
    "quality": _graded("quality"),
    "unjudged": _unjudged,
    "revisions": lambda _, outcome: outcome.revisions,
    "capped": _capped,
    "blocked": _blocked,
    "self_agreement": _agreement,
    "failed": lambda _, outcome: outcome.status == "failed",
    "model_calls": lambda _, outcome: len(outcome.calls),
    "tokens_in": _tokens("tokens_in"),
    "tokens_out": _tokens("tokens_out"),
    "seconds": lambda _, outcome: outcome.seconds,
}
METRICS = {
    name: Metric(**described, measure=_MEASURES[name])
    for name, described in load_words(__package__, "metrics.toml").items()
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
