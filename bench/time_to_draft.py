"""From a clear request arriving over Slack to a card with Approve, beside the serial way.

The model is a loopback stand-in that takes 0.6 s, and 1 s more for each 60 tokens that it returns.
The serial way is one gate call with a 60-token reply, three drafts of the same text one after
another, and the usual check. Its drafts carry no citations, and it has no chat to go through.
"""

import asyncio
import json
import re
import tempfile
import time
import tomllib
from contextlib import aclosing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any
from unittest.mock import patch

from pydantic import BaseModel

from bench.usual_check import UsualCheck
from pipeline.author import Author, Voice
from pipeline.request import Attachment, Contact
from pipeline.run import Pipeline, build_pipeline
from pipeline.steps import SetNotes
from tests.fakes.bot import start_bot
from tests.fakes.model import FakeModel, gate, letter, repairs
from tests.fakes.slack import FakeSlack

_MARKS = re.compile(r" \[n([\d,]+)\]")
_GATE_REPLY_CHARACTERS = 60 * 4
_STAGGER_SECONDS = 0.5
_PATIENCE_SECONDS = 20


class Sample(BaseModel):
    type: str
    notes: str
    subject: str
    body: str
    flaw: tuple[str, str] | None = None

    @property
    def text(self) -> str:
        return _MARKS.sub("", self.body)


class Plain(BaseModel):
    """A reply of the serial way."""

    text: str


@dataclass(frozen=True)
class Cost:
    seconds: float
    calls: int
    tokens_in: int
    tokens_out: int


def _samples() -> list[Sample]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Sample(**table) for table in tables["request"]]


def _latency(call: Any) -> float:
    return 0.6 + float(call.tokens_out) / 60


def _cost(seconds: float, calls: list[Any]) -> Cost:
    tokens_in, tokens_out = sum(c.tokens_in for c in calls), sum(c.tokens_out for c in calls)
    return Cost(seconds, len(calls), tokens_in, tokens_out)


def _script(model: Any, sample: Sample) -> None:
    right, wrong = sample.flaw or ("", "")

    def repair(call: Any) -> Any:
        flawed = {int(at): s for at, s in call.given["sentences"].items() if wrong and wrong in s}
        return repairs({at: sentence.replace(wrong, right) for at, sentence in flawed.items()})

    def write(call: Any) -> Any:
        # Facts in the request line are notes too, and are numbered before the bullets.
        lead = sum(note["text"] in sample.notes.partition("\n")[0] for note in call.notes)
        firsts = iter([list(range(1, lead + 1))])

        def cite(mark: re.Match[str]) -> str:
            ids = [*next(firsts, []), *(int(bullet) + lead for bullet in mark[1].split(","))]
            return f" [n{','.join(map(str, ids))}]"

        return letter(_MARKS.sub(cite, sample.body.replace(right, wrong)), sample.subject)

    model.reset()
    model.script("gate", gate(type=sample.type))
    model.script("write", write)
    model.script("revise", repair)


async def _ours(model: Any, samples: list[Sample]) -> list[Cost]:
    """One request at a time. One that gets no Approve counts as the whole wait."""
    costs = []
    with FakeSlack() as slack, tempfile.TemporaryDirectory() as folder:
        app = await start_bot(slack.env | model.env | {"DATABASE_URL": f"sqlite:///{folder}/db"})
        slack.bot_urls = [app.url]
        try:
            await asyncio.to_thread(app.pipeline.checker.models.load)
            for sample in [samples[0], *samples]:
                _script(model, sample)
                notes = await slack.say(sample.notes)
                try:
                    card = await slack.wait_for(
                        notes, "Approve", seconds=_PATIENCE_SECONDS, pause=0.05
                    )
                    seconds = card.times[-1] - notes.times[0]
                except AssertionError as error:
                    print(f"No Approve for {sample.subject!r}: {error}")
                    seconds = _PATIENCE_SECONDS
                costs.append(_cost(seconds, model.calls))
        finally:
            await app.stop()
    return costs[1:]  # the first warms up, as the serial way's check does


async def _serial(model: Any, pipeline: Pipeline, samples: list[Sample]) -> list[Cost]:
    """Requests overlap only while they wait on the model. Each check then runs alone."""
    assert pipeline.models
    writer = pipeline.models.writer
    replies = {
        "gate": lambda sample: "." * (_GATE_REPLY_CHARACTERS - len('{"text":""}')),
        "draft": lambda sample: f"{sample.subject}\n\n{sample.text}",
    }
    by_notes = {sample.notes: sample for sample in samples}
    model.reset()
    model.script("Plain", lambda call: {"text": replies[call.system](by_notes[call.user])})

    async def ask(place: int, sample: Sample) -> float:
        await asyncio.sleep(place * _STAGGER_SECONDS)
        start = time.perf_counter()
        for task in ("gate", "draft", "draft", "draft"):
            await writer.ask(task, sample.notes, Plain)
        return time.perf_counter() - start

    usual = UsualCheck()
    usual.check(samples[0].notes, samples[0].text)
    await writer.ask("gate", samples[0].notes, Plain)
    model.calls.clear()
    waits = await asyncio.gather(*(ask(place, sample) for place, sample in enumerate(samples)))
    costs = []
    for sample, wait in zip(samples, waits, strict=True):
        start = time.perf_counter()
        usual.check(sample.notes, sample.text)
        calls = [call for call in model.calls if call.user == sample.notes]
        costs.append(_cost(wait + time.perf_counter() - start, calls))
    return costs


async def _calls_in_a_row(model: Any, pipeline: Pipeline, *, with_extras: bool) -> int:
    """The longest chain of calls, each of which began after the one before had ended."""
    author = Author(now=datetime.now(UTC), timezone="UTC", name="Sam")
    step = SetNotes(text="Email Priya about the quote\n- 40 seats cost $4,200 a year")

    async def find_contacts(name: str) -> list[Contact]:
        return [Contact(name="Priya Nair", address="priya@example.com")] * with_extras

    if with_extras:
        voice = Voice(greeting="Hi", closing="Cheers,", rules=("Use contractions.",))
        author = author.but(signature="Sam\nSales", tone="friendly", voice=voice)
        file = Attachment(name="quote.pdf", media_type="application/pdf", size=1, sha256="0")
        step = step.but(text=f"{step.text}\n- the quote is attached", files=(file,))
    model.reset()
    ruling = {"file": 1, "use": "send", "words": "the quote is attached"}
    model.script("files", {"files": [ruling], "says_more": True})
    turn = await pipeline.advance(None, step, author, find_contacts=find_contacts)
    if turn.status != "draft":
        raise RuntimeError(f"A plain request ended as {turn.status}.")
    chains: list[tuple[float, int]] = []
    for call in (call for call in model.calls if call.finished):
        before = (length for ended, length in chains if ended <= call.started)
        chains.append((call.finished, 1 + max(before, default=0)))
    return max(length for _, length in chains)


async def _measure() -> dict[str, float]:
    samples = _samples()
    with FakeModel(latency=_latency) as model, patch.dict("os.environ", model.env):
        ours = await _ours(model, samples)
        async with aclosing(build_pipeline(wait_for_models=True)) as pipeline:
            plain = await _calls_in_a_row(model, pipeline, with_extras=False)
            extras = await _calls_in_a_row(model, pipeline, with_extras=True)
            serial = await _serial(model, pipeline, samples)
    ratios = [a.seconds / b.seconds for a, b in zip(ours, serial, strict=True)]
    figures = {
        "time_to_draft_ratio": round(median(ratios), 3),
        "time_to_draft_ratio_p95": round(_p95(ratios), 3),
        "time_to_draft_seconds": round(median(cost.seconds for cost in ours), 2),
        "time_to_draft_seconds_p95": round(_p95([cost.seconds for cost in ours]), 2),
        "serial_model_calls": plain,
        "serial_model_calls_with_extras": extras,
    }
    print(f"Time to draft: {len(samples)} requests, {sum(bool(s.flaw) for s in samples)} revised")
    print(f"{'':12}{'median s':>10}{'p95 s':>8}{'calls':>8}{'tokens in':>11}{'tokens out':>12}")
    _print_row("draftgate", ours, f"{mean(cost.tokens_in for cost in ours):.0f}")
    _print_row("serial way", serial, "no prompt")
    print(f"{'ratio':12}{median(ratios):10.2f}{_p95(ratios):8.2f}")
    print(f"Model calls in a row: {plain}; with profile, voice, contact and attachment: {extras}")
    return figures


def _print_row(name: str, costs: list[Cost], tokens_in: str) -> None:
    seconds = [cost.seconds for cost in costs]
    calls, tokens_out = mean(c.calls for c in costs), mean(c.tokens_out for c in costs)
    print(
        f"{name:12}{median(seconds):10.2f}{_p95(seconds):8.2f}{calls:8.1f}"
        f"{tokens_in:>11}{tokens_out:12.0f}"
    )


def _p95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def measure() -> dict[str, float]:
    return asyncio.run(_measure())


if __name__ == "__main__":
    print(json.dumps(measure()))
