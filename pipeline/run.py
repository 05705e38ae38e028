"""The pipeline as others use it: one step of an author in, one turn out."""

import asyncio
import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass

from pipeline.author import Author
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels
from pipeline.errors import UserError
from pipeline.findings import FactReport
from pipeline.flow.dispatch import take_step
from pipeline.flow.outside import check_outside
from pipeline.flow.warm_up import warm_up_in_background
from pipeline.job import FindFile, Job
from pipeline.memory.team import TeamFacts
from pipeline.models import limiter as fairness
from pipeline.models.base import ModelError
from pipeline.models.roles import Models, build_models
from pipeline.models.settings import ModelSettings
from pipeline.notes.contacts import FindContacts
from pipeline.preview import Show
from pipeline.steps import Step
from pipeline.style.guide import Style, load_style
from pipeline.style.scores import Weights, load_weights
from pipeline.trace import Tracer
from pipeline.values import remembering_values
from pipeline.work import History, Turn, Work

log = logging.getLogger(__name__)


@dataclass
class Pipeline:
    style: Style
    weights: Weights
    checker: FactChecker
    settings: ModelSettings
    models: Models | None
    team: TeamFacts | None = None

    @property
    def model_label(self) -> str:
        return self.models.writer.label if self.models else ""

    async def advance(
        self,
        work: Work | None,
        step: Step,
        author: Author,
        *,
        history: History | None = None,
        own_words: bool = False,
        find_contacts: FindContacts | None = None,
        find_file: FindFile | None = None,
        on_stage: Callable[[str], None] | None = None,
        on_preview: Show | None = None,
        person: str = "",
    ) -> Turn:
        """Never raises for bad input or a model's fault. Model calls are shared out by `person`.

        `on_preview` is handed all of the unchecked text so far, for the author alone.
        """
        own_words = own_words or bool(work and work.request.own_words)
        job = self._job(
            author,
            own_words=own_words,
            history=history,
            find_contacts=find_contacts,
            find_file=find_file,
            on_preview=on_preview,
        )
        job = job.on_clock_of(work.request) if work else job
        job.tracer.on_stage = on_stage or job.tracer.on_stage
        try:
            with fairness.acting_for(person), remembering_values():
                async with asyncio.timeout(self.settings.draftgate_draft_timeout):
                    turn = await take_step(job, work, step, author)
        except UserError as error:
            turn = Turn(status="refused", work=None, message=str(error))
        except ModelError as error:
            turn = Turn(status="failed", work=None, message=str(error))
        except TimeoutError:
            turn = Turn(status="failed", work=None, message=str(ModelError("timeout")))
        trace = sorted(job.tracer.spans, key=lambda span: span.started_ms)
        return turn.but(work=turn.work or work, trace=tuple(trace))

    async def check(
        self, source: str, text: str, author: Author, *, coverage: bool = True, person: str = ""
    ) -> FactReport:
        """Checks anyone's text against its source, with a second opinion where a model is set."""
        with fairness.acting_for(person), remembering_values():
            return await check_outside(self._job(author), source, text, coverage=coverage)

    def add_models(self, settings: ModelSettings) -> None:
        """For a pipeline that started without any."""
        self.settings, self.models = settings, build_models(settings)

    async def aclose(self) -> None:
        if self.models:
            await self.models.aclose()

    def _job(
        self,
        author: Author,
        *,
        own_words: bool = False,
        history: History | None = None,
        find_contacts: FindContacts | None = None,
        find_file: FindFile | None = None,
        on_preview: Show | None = None,
    ) -> Job:
        return Job(
            style=self.style,
            weights=self.weights,
            checker=self.checker,
            settings=self.settings,
            models=None if own_words else self.models,
            own_words=own_words,
            author=author,
            history=history or History(),
            find_contacts=find_contacts,
            tracer=Tracer(),
            on_preview=on_preview,
            find_file=find_file,
            team=self.team,
        )


def build_pipeline(
    *,
    wait_for_models: bool = False,
    drafts_only: bool = False,
    limiter: fairness.FairLimiter | None = None,
) -> Pipeline:
    """From the settings. The local models load in the background unless they are waited for.

    `drafts_only` promises no edits and no checks, so a plain draft need not load them at all.
    """
    settings = ModelSettings.load()
    style, weights, models = load_style(), load_weights(), build_models(settings, limiter)
    local = LocalModels()
    team = TeamFacts.from_settings(local)
    if not wait_for_models:
        local.load_in_background()
        warm_up_in_background(style)
        if team:
            threading.Thread(target=team.survey, name="team-facts", daemon=True).start()
    elif models or not drafts_only:
        try:
            local.load()
        except UserError as error:
            # The draft goes ahead on value checks, and says which checks did not run.
            log.warning("%s", error)
    return Pipeline(style, weights, FactChecker(local), settings, models, team)
