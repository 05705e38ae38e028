"""Results that can be shared: every figure, and no text that may hold a private note.

A model may put a private note in other words, which no search would find. So a case that may have
one loses all its texts, but for draftgate's draft where its writer never saw that note.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from pipeline.evaluation.cases import Case
from pipeline.evaluation.metrics import unwanted
from pipeline.evaluation.records import Comparison, Judgement, Outcome, Results, Shortfall
from pipeline.gate.rules.blanks import blanks_in


def shareable(results: Results, hidden: Collection[str] = ()) -> Results:
    """The cases named in `hidden` keep no text at all."""
    by_case = defaultdict(list)
    for outcome in results.outcomes:
        by_case[outcome.case].append(outcome)
    cases, withheld, shown = [], list(results.withheld), []
    for case in results.cases:
        id_ = str(case.id)
        outcomes = by_case[id_]
        if id_ in hidden or (id_ not in withheld and _may_be_private(case, outcomes)):
            safe = [] if id_ in hidden else [o for o in outcomes if _is_safe(case, o, outcomes)]
            cases.append(_bare_case(case, safe))
            withheld += [] if id_ in withheld else [id_]
            shown += [_bare_outcome(o, with_draft=o in safe) for o in outcomes]
        else:
            cases.append(case)
            shown += outcomes
    shown.sort(key=lambda outcome: outcome.repeat)
    return results.but(cases=tuple(cases), outcomes=tuple(shown), withheld=tuple(withheld))


def _may_be_private(case: Case, outcomes: Sequence[Outcome]) -> bool:
    """Also where nothing tells, as when the notes were refused or the model failed."""
    said = "\n".join([case.notes, case.answer or "", *case.answers])
    return (
        any(o.left_out != () for o in outcomes if o.strategy == "gated")
        or any(o.judgement and o.judgement.leaked for o in outcomes)
        or any(not _is_blank(words, said) for words in unwanted(case, said))
    )


def _is_blank(words: str, said: str) -> bool:
    return any(words.casefold() in blank.words.casefold() for blank in blanks_in(said, said))


def _is_safe(case: Case, outcome: Outcome, others: Sequence[Outcome]) -> bool:
    """Whether this draft and its kept notes are free of all that anything marks as private."""
    if outcome.status != "draft" or not outcome.draft or not outcome.still_left_out:
        return False
    left_out = {text for other in others for text in other.left_out or ()}
    leaked = [words for other in others if other.judgement for words in other.judgement.leaked]
    texts = f"{outcome.draft.whole}\n{outcome.kept_notes}"
    return (
        left_out <= set(outcome.still_left_out)
        and not unwanted(case, texts)
        and not (outcome.judgement and outcome.judgement.leaked)
        and not any(words.casefold() in texts.casefold() for words in leaked)
    )


def _bare_case(case: Case, safe: Sequence[Outcome]) -> Case:
    return Case(
        **case.model_dump(include={"id", "kind", "today", "sender", "expect"}),
        notes=safe[0].kept_notes if safe else "",
        answers=("…",) * len(case.answers),
    )


def _bare_outcome(outcome: Outcome, *, with_draft: bool) -> Outcome:
    """Built from the fields that hold no text, so that a new field is withheld by default."""
    figures = {"case", "strategy", "repeat", "first", "status", "answered", "rules", "revisions"}
    return Outcome(
        **outcome.model_dump(include={*figures, "agreement", "seconds"}),
        message=outcome.message if outcome.status == "failed" else "",
        draft=outcome.draft if with_draft else None,
        judgement=outcome.judgement and _bare_judgement(outcome.judgement),
        comparison=outcome.comparison and _bare_comparison(outcome.comparison),
        shortfalls=tuple(dict.fromkeys(Shortfall(what=s.what) for s in outcome.shortfalls or ())),
        trace=tuple(span.but(input=None, output=None, decision="") for span in outcome.trace),
    )


def _bare_judgement(judgement: Judgement) -> Judgement:
    return judgement.but(
        grades={name: grade.but(reason="") for name, grade in judgement.grades.items()},
        sendable=judgement.sendable and judgement.sendable.but(reason=""),
        as_expected=judgement.as_expected and judgement.as_expected.but(reason=""),
        invented=("",) * len(judgement.invented),
        leaked=("",) * len(judgement.leaked),
    )


def _bare_comparison(comparison: Comparison) -> Comparison:
    return comparison.but(votes=tuple(vote.but(reason="") for vote in comparison.votes))
