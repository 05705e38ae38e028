"""How often the fact checks are right, by kind of fault. The local checks only.

python -m bench.accuracy [FILE.jsonl ...]

Rows are {source, text, consistent, kind}. A file whose name starts with "summedits" is checked
without coverage.
"""

import sys
from collections import defaultdict
from pathlib import Path

from bench.fact_cases import SAM, Case, own_cases, read_cases
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels
from pipeline.flow.outside import check_locally


def report(name: str, cases: list[Case], checker: FactChecker) -> float:
    summaries = name.startswith("summedits")
    blocked = defaultdict(list)
    for case in cases:
        kind = "edited" if summaries and case.kind != "faithful" else case.kind
        checked = check_locally(checker, case.source, case.text, SAM, coverage=not summaries)
        blocked[kind].append(not checked.ok)
    alarms = blocked["faithful"]
    caught = [each for kind in blocked if kind != "faithful" for each in blocked[kind]]
    balanced = (1 - sum(alarms) / len(alarms) + sum(caught) / len(caught)) / 2
    print(f"{name}: balanced accuracy {balanced:.2f}. Blocked:")
    for kind, outcomes in sorted(blocked.items()):
        print(f"  {kind:18} {sum(outcomes):3} of {len(outcomes)}")
    return balanced


def measure(*files: Path) -> dict[str, float]:
    models = LocalModels()
    models.load()
    sets = {path.stem: read_cases(path) for path in files}
    sets = sets or {name: own_cases(name) for name in ("later", "unseen", "free_unseen")}
    checker = FactChecker(models)
    return {f"accuracy_{name}": report(name, cases, checker) for name, cases in sets.items()}


if __name__ == "__main__":
    measure(*map(Path, sys.argv[1:]))
