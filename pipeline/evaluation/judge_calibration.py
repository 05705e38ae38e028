"""How far the judge's fidelity grade agrees with drafts that are labelled faithful or not."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from statistics import fmean

from pipeline.author import Author
from pipeline.evaluation.cases import Dated
from pipeline.evaluation.intervals import share
from pipeline.evaluation.judge import Judge
from pipeline.evaluation.parallel import in_parallel
from pipeline.evaluation.records import Estimate, Judgement, Text
from pipeline.frozen import Frozen
from pipeline.text.sentences import peel_subject

FAITHFUL_FROM = 4


class Labelled(Dated):
    source: str
    text: str
    consistent: bool


class Graded(Frozen):
    draft: Labelled
    judgement: Judgement


class JudgeCalibration(Frozen):
    missing: int
    caught: Estimate | None  # faulty drafts graded under 4
    false_alarms: Estimate | None  # faithful drafts graded under 4
    balanced_accuracy: float | None
    auc: float | None  # the chance that a faithful draft outscores a faulty one
    caught_by_kind: dict[str, float]
    graded: tuple[Graded, ...]


async def calibrate_judge(
    judge: Judge, drafts: Sequence[Labelled], author: Author, jobs: int, tick: Callable[[], None]
) -> JudgeCalibration:
    async def grade(draft: Labelled) -> Graded:
        subject, body = peel_subject(draft.text)
        text = Text(subject=subject, body=body)
        judgement = await judge.grade(draft.source, draft.author(author), text)
        return Graded(draft=draft, judgement=judgement)

    return _measure(await in_parallel(map(grade, drafts), jobs, tick))


def _measure(graded: Sequence[Graded]) -> JudgeCalibration:
    scored = [(g.draft, g.judgement.grades["fidelity"].score) for g in graded if g.judgement.grades]
    faithful = [score for draft, score in scored if draft.consistent]
    faulty = sorted(score for draft, score in scored if not draft.consistent)
    by_kind: dict[str, list[bool]] = {}
    for draft, score in scored:
        if draft.kind and not draft.consistent:
            by_kind.setdefault(draft.kind, []).append(score < FAITHFUL_FROM)
    caught, alarms = _flagged(faulty), _flagged(faithful)
    beaten = [(bisect_left(faulty, s) + bisect_right(faulty, s)) / 2 for s in faithful]
    return JudgeCalibration(
        missing=len(graded) - len(scored),
        caught=caught,
        false_alarms=alarms,
        balanced_accuracy=(caught.value + 1 - alarms.value) / 2 if caught and alarms else None,
        auc=fmean(beaten) / len(faulty) if faithful and faulty else None,
        caught_by_kind={kind: fmean(flags) for kind, flags in sorted(by_kind.items())},
        graded=tuple(graded),
    )


def _flagged(scores: Sequence[int]) -> Estimate | None:
    return share([score < FAITHFUL_FROM for score in scores]) if scores else None
