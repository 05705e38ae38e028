"""What `draftgate eval` adds to the model's own time.

The ten core cases run one at a time against a loopback model that answers in a fixed time. Time
with no call open belongs either to the strategies under test (the pipeline's code and the SDK) or
to the harness: set-up, the journal, the judge's code, the metrics and the report.
"""

import io
import os
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from bot.cli import evaluating
from pipeline.author import local_author
from pipeline.evaluation.records import Results
from tests.fakes.evaluation import script_evaluation
from tests.fakes.model import FakeModel

LATENCY = 0.4  # seconds a call; a hosted model takes longer, which only lowers the share


def measure() -> dict[str, float]:
    with FakeModel() as model, TemporaryDirectory() as folder:
        script_evaluation(model)
        with patch.dict(os.environ, model.env | {"DRAFTGATE_LOCAL_MODELS": "off"}):
            _evaluate(Path(folder), jobs=10)  # imports and caches, which a run pays for once
            model.calls.clear()
            model.latency = lambda call: LATENCY
            started = time.perf_counter()
            results = _evaluate(Path(folder), jobs=1)
            whole = time.perf_counter() - started
    calls = [(call.started, call.finished) for call in model.calls if call.finished]
    judging = model.calls_to("Grades")[0].started
    waited, drafting = _covered(calls), _covered([call for call in calls if call[1] < judging])
    strategies = sum(outcome.seconds for outcome in results.outcomes) - drafting
    figures = {
        "model_s": waited,
        "strategies_percent": strategies / waited * 100,
        "added_percent": (whole - waited - strategies) / waited * 100,
    }
    print(f"Evaluation of the ten core cases, at {LATENCY} s a model call")
    print(f"  waiting for the model      {waited:6.1f} s")
    print(f"  the strategies' own code   {figures['strategies_percent']:6.1f} %")
    print(f"  added by the harness       {figures['added_percent']:6.1f} %  (target: under 10)")
    return figures


def _evaluate(out: Path, jobs: int) -> Results:
    author = local_author(None, "")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return evaluating.run("core", out, author, repeats=1, jobs=jobs, judged=True, compare=None)


def _covered(spans: list[tuple[float, float]]) -> float:
    """The time during which at least one call was open."""
    total, reached = 0.0, 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


if __name__ == "__main__":
    measure()
