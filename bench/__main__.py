"""`make bench`: every quick benchmark in turn. The last line is JSON with the headline ratios."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = ("verify_cpu", "one_call", "interfaces", "eval_overhead")
HEADLINES = (
    *("first_words_seconds", "time_vs_one_call", "time_vs_one_call_p95"),
    *("cost_vs_one_call", "verify_cpu_ratio"),
)
RUN = "import json, sys, bench.{} as part; json.dump(part.measure(), open(sys.argv[1], 'w'))"


def measure(part: str) -> dict[str, float]:
    """In a process of its own, so that no part inherits another's models, threads or caches."""
    print(f"\n== {part}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        subprocess.run([sys.executable, "-c", RUN.format(part), result], check=True)
        figures: dict[str, float] = json.loads(result.read_text())
    return figures


if __name__ == "__main__":
    measured = {name: value for part in PARTS for name, value in measure(part).items()}
    print(json.dumps({name: measured[name] for name in HEADLINES} | measured))
