"""The results as one HTML page that needs nothing else."""

import json
from collections import defaultdict
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.evaluation.cases import Case
from pipeline.evaluation.metrics import METRICS, Metric, shortfalls
from pipeline.evaluation.records import STRATEGIES, Estimate, Outcome, Results, Strategy
from pipeline.text.plural import count


@dataclass(frozen=True)
class Series:
    """One strategy in one run."""

    run: Results
    strategy: Strategy
    earlier: bool
    outcomes: dict[Case, list[Outcome]]

    @property
    def name(self) -> str:
        return self.strategy.title() + (", other run" if self.earlier else "")

    def figure(self, metric: str) -> Estimate | None:
        return self.run.intervals[self.strategy].get(metric)

    def passes(self, case: Case) -> int:
        return sum(not shortfalls(case, outcome) for outcome in self.outcomes.get(case, ()))

    def fails(self, case: Case) -> bool:
        return self.passes(case) < len(self.outcomes.get(case, ()))


def shown(value: float, metric: Metric, sign: str = "") -> str:
    if metric.unit == "share":
        return f"{value * 100:{sign}.0f}{' pts' if sign else '%'}"
    if metric.unit == "seconds":
        return f"{value:{sign}.2f} s"
    return f"{value:{sign},.{0 if abs(value) >= 100 else 1}f}"


def verdict(gap: Estimate, metric: Metric) -> str:
    """Better or worse only where the interval of the difference leaves out zero."""
    if gap.low is None or gap.high is None or gap.low <= 0 <= gap.high:
        return "unclear" if gap.value else "same"
    return "better" if (gap.value > 0) == (metric.better == "higher") else "worse"


def render_report(results: Results, other: Results | None = None) -> str:
    series = [
        _series(run, strategy, earlier=run is not results)
        for run in filter(None, (results, other))
        for strategy in STRATEGIES
    ]
    groups = defaultdict(list)
    for name, metric in METRICS.items():
        groups[metric.group].append(name)
    pages = Environment(
        loader=PackageLoader("pipeline.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals.update(shown=shown, verdict=verdict, shortfalls=shortfalls, count=count)
    pages.filters["pretty"] = lambda value: json.dumps(value, ensure_ascii=False, indent=1)
    return pages.get_template("report.html").render(
        run=results, other=other, series=series, metrics=METRICS, groups=groups
    )


def _series(run: Results, strategy: Strategy, *, earlier: bool) -> Series:
    # By the whole case, so that another run's different case of the same id is not set beside it.
    cases = {case.id: case for case in run.cases}
    outcomes: dict[Case, list[Outcome]] = {}
    for outcome in run.outcomes:
        if outcome.strategy == strategy:
            outcomes.setdefault(cases[outcome.case], []).append(outcome)
    return Series(run, strategy, earlier, outcomes)
