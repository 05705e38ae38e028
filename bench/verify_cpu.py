"""Processor time of the fact checks beside the usual method's, on the same drafts."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.fact_cases import SAM, Case, own_cases
from bench.usual_check import UsualCheck
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels
from pipeline.flow.outside import check_locally
from pipeline.text.sentences import split_sentences

_WARM_UP = 3


def _checker() -> FactChecker:
    models = LocalModels()
    models.load()
    if not models.ready:
        raise SystemExit("This benchmark needs the local models: unset DRAFTGATE_LOCAL_MODELS.")
    return FactChecker(models)


def _seconds(check: Callable[[str, str], object], case: Case) -> float:
    start = time.process_time()
    check(case.source, case.text)
    return time.process_time() - start


def _peak_megabytes(cases: list[Case]) -> float:
    """Linux only. Not getrusage, which counts the parent's memory too, and so PyTorch's."""
    checker = _checker()
    for case in cases:
        check_locally(checker, case.source, case.text, SAM)
    status = Path("/proc/self/status")
    peak = status.read_text().partition("VmHWM:")[2].split()[0] if status.exists() else "nan"
    return float(peak) * 1024 / 1e6


def measure() -> dict[str, float]:
    cases = own_cases("unseen")[::2]
    checker, usual = _checker(), UsualCheck()

    def ours(source: str, text: str) -> object:
        return check_locally(checker, source, text, SAM)

    for case in own_cases("fitting")[:_WARM_UP]:
        ours(case.source, case.text)
        usual.check(case.source, case.text)
    times = [(_seconds(ours, case), _seconds(usual.check, case)) for case in cases]
    our_ms, usual_ms = (1000 * sum(column) / len(cases) for column in zip(*times, strict=True))

    pairs = [(case.source, each) for case in cases[::5] for each in split_sentences(case.text)]
    labels = [chances.index(max(chances)) for chances in checker.models.entail(pairs)]
    agreement = sum(a == b for a, b in zip(labels, usual.labels(pairs), strict=True)) / len(pairs)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as alone:
        megabytes = alone.submit(_peak_megabytes, cases).result()

    print(f"Fact checks of {len(cases)} drafts, one thread")
    print(f"  usual method          {usual_ms:6.0f} ms of CPU a draft")
    print(f"  draftgate             {our_ms:6.0f} ms of CPU a draft")
    print(f"  ratio                 {our_ms / usual_ms:6.2f}")
    print(f"  peak memory           {megabytes:6.0f} MB")
    print(f"  labels as PyTorch's   {agreement:6.0%} of {len(pairs)} pairs")
    return {"verify_cpu_ratio": our_ms / usual_ms, "verify_ms": our_ms, "verify_mb": megabytes}


if __name__ == "__main__":
    measure()
