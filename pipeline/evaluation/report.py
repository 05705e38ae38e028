"""The results as one HTML page that needs nothing else."""

import json
from collections import defaultdict
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.evaluation.cases import Case
from pipeline.evaluation.metrics import METRICS, Metric
from pipeline.evaluation.records import Estimate, Outcome, Results, Strategy
from pipeline.text.markup import plain_text
from pipeline.text.plural import count

_SIDES: tuple[Strategy, ...] = ("gated", "baseline")


@dataclass(frozen=True)
class Series:
    """One strategy in one run."""

    run: Results
    strategy: Strategy
    earlier: bool
    outcomes: dict[str | None, list[Outcome]]  # by the case's id

    @property
    def name(self) -> str:
        rival = "Plain prompt" if self.run.models else "No checks"
        name = "draftgate" if self.strategy == "gated" else rival
        return name + (", other run" if self.earlier else "")

    def figure(self, metric: str) -> Estimate | None:
        return self.run.intervals[self.strategy].get(metric)

    def of(self, case: Case) -> list[Outcome]:
        return self.outcomes.get(case.id, [])

    def passes(self, case: Case) -> int:
        return sum(not outcome.shortfalls for outcome in self.of(case))

    def fails(self, case: Case) -> bool:
        return self.passes(case) < len(self.of(case))


def headline(results: Results) -> tuple[str, str]:
    """The blind preference in one sentence, and what may be concluded from it."""
    found, share = results.preference, results.intervals["gated"].get("preferred")
    if found is None or share is None:
        if not results.models:
            why = "No model is set, so there was no plain prompt to compare with, and no judge."
        elif found is None:
            why = "This run left out the judge."
        else:
            reasons = (f"{reason} ({times})" for reason, times in found.not_compared.items())
            why = f"No two drafts could be compared: {', '.join(reasons)}."
        return "Preference was not measured.", why
    assert share.low is not None and share.high is not None
    if share.low > 0.5:
        conclusion = "draftgate is ahead by more than chance would explain."
    elif share.high < 0.5:
        conclusion = "The plain prompt is ahead by more than chance would explain."
    else:
        conclusion = "With this many cases, the two cannot be told apart."
    return (
        f"Judged blind against the plain prompt, draftgate won {found.wins}, "
        f"lost {found.losses} and tied {found.ties}.",
        f"That is {share.value:.0%} with a tie as half (95% interval {share.low:.0%} to "
        f"{share.high:.0%}). {conclusion}",
    )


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
        _series(run, strategy, beside=results)
        for run in filter(None, (results, other))
        for strategy in _SIDES
    ]
    groups, unmeasured = defaultdict(list), []
    for name, metric in METRICS.items():
        if any(one.figure(name) for one in series):
            groups[metric.group].append(name)
        else:
            unmeasured.append(metric.label)
    pages = Environment(
        loader=PackageLoader("pipeline.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals.update(shown=shown, verdict=verdict, count=count, headline=headline, scale=_scale)
    pages.filters["pretty"] = lambda value: json.dumps(value, ensure_ascii=False, indent=1)
    pages.filters["plain"] = plain_text
    return pages.get_template("report.html").render(
        run=results,
        other=other,
        series=series,
        metrics=METRICS,
        groups=dict(groups),
        unmeasured=unmeasured,
        has_private=any(outcome.left_out for outcome in results.outcomes),
    )


def _scale(name: str, series: list[Series]) -> float:
    """The value that fills a bar."""
    largest = max(figure.value for one in series if (figure := one.figure(name)))
    return {"share": 1, "score": 5}.get(METRICS[name].unit, largest or 1)


def _series(run: Results, strategy: Strategy, *, beside: Results) -> Series:
    outcomes: dict[str | None, list[Outcome]] = {}
    for outcome in run.outcomes:
        # Another run's different case of the same id is not set beside this one's.
        same = run.fingerprints[outcome.case] == beside.fingerprints.get(outcome.case)
        if same and outcome.strategy == strategy:
            outcomes.setdefault(outcome.case, []).append(outcome)
    return Series(run, strategy, run is not beside, outcomes)
