"""From outcomes to the results of a run, and the bounds that a run can be held to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from pydantic import JsonValue

from pipeline.errors import UserError
from pipeline.evaluation.cases import Case, used_in_development
from pipeline.evaluation.intervals import difference
from pipeline.evaluation.journal import digest
from pipeline.evaluation.metrics import METRICS, estimate, shortfalls
from pipeline.evaluation.pairs import count_preferences
from pipeline.evaluation.records import STRATEGIES, Estimate, Outcome, Results
from pipeline.jsonl import BadRow


def summarise(
    cases: Sequence[Case],
    outcomes: Sequence[Outcome],
    bad_rows: Sequence[BadRow],
    models: dict[str, str],
    setup: dict[str, JsonValue],
    *,
    judged: bool = False,
) -> Results:
    by_id = {str(case.id): case for case in cases}
    figures = {s: _figures(by_id, [o for o in outcomes if o.strategy == s]) for s in STRATEGIES}
    gated, baseline = figures["gated"], figures["baseline"]
    versions = {span.prompt_version for outcome in outcomes for span in outcome.calls}
    verdicts = (each for o in outcomes for each in (o.judgement, o.comparison) if each)
    versions |= {verdict.prompt_version for verdict in verdicts}
    results = Results(
        created=datetime.now(UTC),
        models=models,
        prompt_versions=tuple(sorted(versions)),
        setup=setup,
        repeats=max(outcome.repeat for outcome in outcomes),
        preference=count_preferences(outcomes) if judged else None,
        development_cases=used_in_development(cases),
        summary={
            strategy: {name: found[name].value if name in found else None for name in METRICS}
            for strategy, found in figures.items()
        },
        intervals=figures,
        difference={n: difference(gated[n], baseline[n]) for n in gated if n in baseline},
        checker_agreement=_agreement(by_id, outcomes),
        rules=dict(Counter(rule for outcome in outcomes for rule in outcome.rules).most_common()),
        errors=tuple(asdict(row) for row in bad_rows),
        cases=tuple(cases),
        outcomes=tuple(outcomes),
    )
    return marked(results)


def marked(results: Results) -> Results:
    """Adds what must outlast the withholding of texts. A run stored by 0.1.0 lacks it too."""
    if results.fingerprints:
        return results
    cases = {str(case.id): case for case in results.cases}
    return results.but(
        fingerprints={id_: digest(c.model_dump(exclude_defaults=True)) for id_, c in cases.items()},
        outcomes=tuple(o.but(shortfalls=shortfalls(cases[o.case], o)) for o in results.outcomes),
    )


def _figures(cases: dict[str, Case], outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    estimates = {name: estimate(metric, cases, outcomes) for name, metric in METRICS.items()}
    return {name: found for name, found in estimates.items() if found}


def _agreement(cases: dict[str, Case], outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    def of(checker: str) -> Estimate | None:
        asked = (o for o in outcomes if checker in o.agreement)
        alone = (o.but(agreement={checker: o.agreement[checker]}) for o in asked)
        return estimate(METRICS["self_agreement"], cases, alone)

    checkers = sorted({checker for outcome in outcomes for checker in outcome.agreement})
    return {checker: found for checker in checkers if (found := of(checker))}


@dataclass(frozen=True)
class Bound:
    """A limit on one of the gated strategy's metrics."""

    metric: str
    limit: float
    is_floor: bool

    @classmethod
    def parse(cls, text: str, *, is_floor: bool) -> "Bound":
        """Reads "0.8", "80%" or "values_kept=0.9"."""
        flag = "--fail-under" if is_floor else "--fail-over"
        name, _, number = text.rpartition("=")
        name = name.strip() or "gate_accuracy"
        if name not in METRICS:
            raise UserError(f"{flag}: {name} is not a metric. Use one of {', '.join(METRICS)}.")
        try:
            limit = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        except ValueError:
            raise UserError(f"{flag} takes a number, or METRIC=NUMBER, not {text}.") from None
        if METRICS[name].unit == "share" and not 0 <= limit <= 1:
            raise UserError(f"{flag}: {name} is a share from 0 to 1. Write 0.8 or 80%.")
        return cls(name, limit, is_floor)

    def breach(self, results: Results) -> str:
        """What is wrong, if anything. A metric that did not run cannot meet a bound."""
        value = results.summary["gated"][self.metric]
        if value is None:
            return f"{self.metric} was not measured in this run."
        value = round(value, 9)
        holds = value >= self.limit if self.is_floor else value <= self.limit
        side = "under" if self.is_floor else "over"
        return "" if holds else f"{self.metric} is {value:.4g}, {side} {self.limit:g}."
