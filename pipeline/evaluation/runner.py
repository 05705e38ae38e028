"""Runs every case through both strategies, several at a time, and resumes where it stopped."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

from pipeline.author import Author
from pipeline.evaluation.baseline import run_baseline
from pipeline.evaluation.cases import Case
from pipeline.evaluation.gated import run_gated
from pipeline.evaluation.inspection import self_agreement, structure
from pipeline.evaluation.journal import Journal, code_version, digest
from pipeline.evaluation.judge import Judge
from pipeline.evaluation.pairs import why_not_comparable
from pipeline.evaluation.parallel import in_parallel
from pipeline.evaluation.records import STRATEGIES, Outcome, Strategy
from pipeline.run import Pipeline
from pipeline.thread import PhraseReader, Thread

# These change how long a run takes, and not what it finds.
_PACE = {"draftgate_model_concurrency", "draftgate_model_timeout", "draftgate_draft_timeout"}


def models_of(pipeline: Pipeline) -> dict[str, str]:
    return {role: m.label for role, m in vars(pipeline.models).items()} if pipeline.models else {}


def setup_of(pipeline: Pipeline) -> dict[str, JsonValue]:
    """All that shapes an outcome besides its case. It holds no key and no address."""
    settings = pipeline.settings.model_dump(mode="json", exclude=_PACE)
    return {
        "settings": {k: v for k, v in settings.items() if k.startswith("draftgate_") and v != ""},
        "endpoints": digest([models_of(pipeline), settings]),
        "style": digest(pipeline.style),
        "weights": pipeline.weights.model_dump(),
        "local_models": pipeline.checker.models.ready,
        "code": code_version(),
    }


def is_complete(outcome: Outcome) -> bool:
    unjudged = outcome.judgement and outcome.judgement.error
    uncompared = outcome.comparison and outcome.comparison.error
    return not (outcome.status == "failed" or unjudged or uncompared)


class _Trial(NamedTuple):
    case: Case
    author: Author
    strategy: Strategy
    repeat: int
    key: str


@dataclass(frozen=True)
class Runner:
    pipeline: Pipeline
    judge: Judge | None  # None leaves out the checkers' second run too
    author: Author  # for the cases that name no day or sender
    phrase_in: PhraseReader
    journal: Journal
    progress: Callable[[int], AbstractContextManager[Callable[[], None]]]

    async def run(self, cases: Sequence[Case], repeats: int, jobs: int) -> list[Outcome]:
        """The judging comes last, so that it takes nothing from the strategies' time."""
        rounds = range(1, repeats + 1)
        trials = [self._trial(c, s, repeat) for repeat in rounds for c in cases for s in STRATEGIES]
        with self.progress(len(trials) * 5 // 2 if self.judge else len(trials)) as tick:
            outcomes = await in_parallel(map(self._attempt, trials), jobs, tick)
            if self.judge:
                outcomes = await in_parallel(map(self._assess, trials, outcomes), jobs, tick)
                pairs = map(self._compare, trials[1::2], outcomes[::2], outcomes[1::2])
                outcomes[1::2] = await in_parallel(pairs, jobs, tick)
        return outcomes

    def _trial(self, case: Case, strategy: Strategy, repeat: int) -> _Trial:
        author = case.author(self.author)
        key = self.journal.key(case, author, strategy, repeat)
        return _Trial(case, author, strategy, repeat, key)

    async def _attempt(self, trial: _Trial) -> Outcome:
        case, author = trial.case, trial.author
        if (kept := self.journal.find(trial.key)) and kept.status != "failed":
            return kept if self.judge else kept.but(judgement=None, comparison=None, agreement={})
        started = time.perf_counter()
        if trial.strategy == "gated":
            outcome = await run_gated(Thread(self.pipeline, author, self.phrase_in), case)
        else:
            outcome = await run_baseline(self.pipeline, case, author)
        seconds = round(time.perf_counter() - started, 3)
        checklist = structure(case, outcome, author, self.pipeline.style)
        outcome = outcome.but(
            case=case.id or "", repeat=trial.repeat, seconds=seconds, checklist=checklist
        )
        self.journal.keep(trial.key, outcome)
        return outcome

    async def _assess(self, trial: _Trial, outcome: Outcome) -> Outcome:
        judged = outcome.judgement and outcome.judgement.grades
        if judged or outcome.status == "failed" or not (self.judge and self.pipeline.models):
            return outcome
        case = trial.case
        judgement, agreement = await asyncio.gather(
            self.judge.grade(
                case.notes, trial.author, outcome.draft, outcome.responses, case.right
            ),
            self_agreement(self.pipeline.models.checker, outcome, self.pipeline.style),
        )
        outcome = outcome.but(judgement=judgement, agreement=agreement)
        self.journal.keep(trial.key, outcome)
        return outcome

    async def _compare(self, trial: _Trial, baseline: Outcome, gated: Outcome) -> Outcome:
        done = gated.comparison and gated.comparison.votes
        if done or why_not_comparable(baseline, gated) or not self.judge:
            return gated
        drafts = {each.strategy: each.draft for each in (baseline, gated) if each.draft}
        comparison = await self.judge.compare(trial.case.notes, gated.replies, trial.author, drafts)
        gated = gated.but(comparison=comparison)
        self.journal.keep(trial.key, gated)
        return gated
