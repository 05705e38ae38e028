"""Records the replies that `make bench` plays, from the model that the settings name.

python tools/record_bench.py [--example ID]
"""

import argparse
import asyncio
from contextlib import aclosing
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from unittest.mock import patch

from pydantic_core import from_json

from pipeline.recording import Recorder, Recording
from pipeline.run import Pipeline, build_pipeline
from pipeline.steps import SetNotes

ROOT = Path(__file__).parents[1]
RECORDINGS = ROOT / "bench/data/recordings.jsonl"
EXAMPLE = ROOT / "bot/recorded_example.json"


def requests() -> list[Recording]:
    """Every third of those that need no question."""
    text = (files("pipeline.evaluation") / "data/requests.jsonl").read_text("utf-8")
    clear = [row for row in map(from_json, text.splitlines()) if row["expect"] == "draft"]
    fields = ("id", "notes", "today", "sender")
    return [Recording(**{name: row[name] for name in fields}) for row in clear[::3]]


async def record(pipeline: Pipeline, request: Recording) -> Recording:
    assert pipeline.models
    recorder = Recorder()
    listening = replace(pipeline, models=recorder.listening_to(pipeline.models))
    turn = await listening.advance(None, SetNotes(text=request.notes), request.author)
    print(f"{request.id}: {turn.status}, {len(recorder.calls)} replies. {turn.message}", flush=True)
    return request.but(calls=tuple(recorder.calls))


async def record_all() -> list[Recording]:
    async with aclosing(build_pipeline(wait_for_models=True)) as pipeline:
        if pipeline.models is None:
            raise SystemExit("Set a model first: `draftgate init`.")
        # However slow this model is, no variant is given up for being late.
        patience = pipeline.settings.draftgate_draft_timeout
        with patch("pipeline.flow.pick._LEAST_GRACE_SECONDS", patience):
            return await asyncio.gather(*(record(pipeline, each) for each in requests()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--example",
        choices=[request.id for request in requests()],
        help="the request that also becomes the example for newcomers",
    )
    example = parser.parse_args().example
    recordings = asyncio.run(record_all())
    RECORDINGS.write_text("".join(f"{each.model_dump_json()}\n" for each in recordings), "utf-8")
    for recording in recordings:
        if recording.id == example:
            EXAMPLE.write_text(f"{recording.model_dump_json(indent=2)}\n", "utf-8")


if __name__ == "__main__":
    main()
