"""A clear request over Slack, beside one call to the same model for the same text.

The loopback model plays recorded replies. docs/figures.md gives the method.
"""

import asyncio
import json
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from pydantic import BaseModel

from bench.one_call.meter import OUTPUT_PRICE, Meter, seconds_for, tokens
from bot.runtime.app import App
from pipeline.prompts import load_prompt
from pipeline.recording import Recording, Replay
from pipeline.text.markup import plain_body
from tests.drivers.base import User
from tests.fakes.model import ROLES, FakeModel, Fault
from tests.fakes.office import open_office, until
from tests.fakes.slack.workspace import user_id

RECORDINGS = Path(__file__).parents[1] / "data/recordings.jsonl"
STAGGER_SECONDS = 0.5


class Bare(BaseModel):
    """The fake takes only calls with a schema. This one is neither timed nor counted."""

    text: str


@dataclass(frozen=True)
class Run:
    recording: Recording
    text: str  # empty where it ended in a question
    approvable: bool
    withheld: bool
    first_words: float
    seconds: float
    calls: int
    costs: Counter[str]

    @property
    def bare_prompt(self) -> str:
        today = f"{self.recording.today:%A %d %B %Y}"
        return load_prompt("baseline").text.format(today=today, sender=self.recording.sender)

    @property
    def bare_cost(self) -> float:
        return tokens(self.bare_prompt + self.recording.notes) + OUTPUT_PRICE * tokens(self.text)


async def _ours(app: App, slack: Any, model: Any, meter: Meter, recording: Recording) -> Run:
    replay = Replay(recording)

    def answer(call: Any) -> object:
        meter.watch(call)
        return replay.reply(call.schema["title"], call.user) or Fault(400)

    model.reset()
    for role in ROLES.values():
        model.script(role, answer)
    handle = f"sam{len(slack.users)}"
    person = slack.add_user(User(handle, recording.sender, f"{handle}@example.com"))
    # Over Slack the author's clock is the real one, and the notes were written on another day.
    with patch("bot.conversation.queue.author_of", return_value=recording.author):
        notes = await slack.say(recording.notes, by=person)
        await until(lambda: any(post.buttons for post in slack.replies(notes)), seconds=60)
        await app.idle()
    if replay.missing:
        raise SystemExit(
            f"{recording.id} made calls that have no recorded reply: {replay.missing}. "
            "Record again with tools/record_bench.py."
        )
    card = next(post for post in slack.replies(notes) if post.buttons)
    thread = f"slack:{notes.channel}:{notes.ts}"
    work = (await app.view.transcript(f"slack:{user_id(person)}", thread)).work
    assert work is not None, card.text
    draft = work.checked and work.checked.draft
    streamed = [at for root, at, _ in slack.appended if root == notes.ts]
    return Run(
        recording,
        text=f"{draft.subject}\n\n{plain_body(draft)}".strip() if draft else "",
        approvable=any(label.startswith("Approve") for label in card.buttons),
        withheld=bool(work.request.left_out),
        first_words=min([*streamed, card.times[-1]]) - notes.times[0],
        seconds=card.times[-1] - notes.times[0],
        calls=len(model.calls),
        costs=meter.costs(model.calls),
    )


async def _bare_seconds(app: App, model: Any, runs: list[Run]) -> list[float]:
    """The calls overlap only while they wait on the model."""
    assert app.pipeline.models
    writer, texts = app.pipeline.models.writer, {run.recording.notes: run.text for run in runs}
    model.script("Bare", lambda call: {"text": texts[call.user]})
    model.latency = lambda call: seconds_for(texts[call.user])

    async def ask(place: int, run: Run) -> float:
        await asyncio.sleep(place * STAGGER_SECONDS)
        began = time.perf_counter()
        await writer.ask(run.bare_prompt, run.recording.notes, Bare)
        return time.perf_counter() - began

    return await asyncio.gather(*(ask(place, run) for place, run in enumerate(runs)))


async def _measure(recordings: list[Recording]) -> dict[str, float]:
    meter = Meter()
    with (
        TemporaryDirectory() as folder,
        FakeModel(latency=lambda call: seconds_for(call.reply)) as model,
    ):
        async with open_office(f"sqlite:///{folder}/db", folder) as office:
            app = await office.start(**model.env)
            await asyncio.to_thread(app.pipeline.checker.models.load)
            # The first run only warms up.
            _, *runs = [
                await _ours(app, office.slack, model, meter, recording)
                for recording in [recordings[0], *recordings]
            ]
            drafted = [run for run in runs if run.text]
            return _report(runs, drafted, await _bare_seconds(app, model, drafted))


def _report(runs: list[Run], drafted: list[Run], bare: list[float]) -> dict[str, float]:
    pairs = [(run, took) for run, took in zip(drafted, bare, strict=True) if run.approvable]
    ratios = [run.seconds / took for run, took in pairs]
    # A request that never reaches Approve ranks behind all that do.
    ranked = [*ratios, *[float("inf")] * (len(runs) - len(ratios))]
    costs = sum((run.costs for run in drafted), Counter[str]())
    bare_cost = sum(run.bare_cost for run in drafted)
    print(f"{'':6}{'first words':>12}{'card':>7}{'one call':>10}{'calls':>7}{'cost ratio':>12}")
    for run, took in zip(drafted, bare, strict=True):
        print(
            f"{run.recording.id:6}{run.first_words:12.2f}{run.seconds:7.2f}{took:10.2f}"
            f"{run.calls:7}{run.costs.total() / 100 / run.bare_cost:12.1f}"
            f"{'  withheld' * run.withheld}{'  blocked' * (not run.approvable)}"
        )
    print(f"{len(pairs)} of {len(runs)} reached Approve. The cost, in multiples of one call's:")
    for kind, cost in sorted(costs.items()):
        print(f"  {kind:24}{cost / 100 / bare_cost:6.2f}")
    figures = {
        "first_words_seconds": median(run.first_words for run in drafted if not run.withheld),
        "time_vs_one_call": median(ranked),
        "time_vs_one_call_p95": quantiles(ratios, n=20, method="inclusive")[-1],
        "cost_vs_one_call": costs.total() / 100 / bare_cost,
        "requests": len(runs),
        "requests_with_approve": len(pairs),
    }
    return {name: round(figure, 2) for name, figure in figures.items()}


def measure() -> dict[str, float]:
    rows = RECORDINGS.read_text("utf-8").splitlines()
    return asyncio.run(_measure([Recording(**json.loads(row)) for row in rows]))
