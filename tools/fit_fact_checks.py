"""Writes pipeline/checks/fitted.json from the cases in bench/data.

    pip install scikit-learn && python tools/fit_fact_checks.py

Run it after any change to the signals or the word lists. Each fault has one logistic
regression. Its threshold is where, in cross-validation by source, it would flag the allowed share
of faithful drafts.
"""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from bench.fact_cases import DATA, SAM, Case, own_cases
from pipeline.checks import verdicts
from pipeline.checks.comparison import Comparison
from pipeline.checks.local.models import LocalModels
from pipeline.checks.meaning import suspicions
from pipeline.checks.pairing import Pairing
from pipeline.checks.texts import Sources, Texts
from pipeline.checks.verdicts import Suspicion
from pipeline.gate.plain.source import read_source
from pipeline.text.sentences import parse_draft, peel_subject

TARGET = Path(verdicts.__file__).with_name("fitted.json")
# For each fault: the kinds of case that show it, and the signal that picks out the faulty clause.
FAULTS = {
    "unsupported": (("invented_claim", "invented_promise"), "new_words"),
    "reversed": (("negated",), "contradicted"),
    "missing_note": (("dropped_fact",), "share_lost"),
}
FALSE_ALARMS = {
    "models": {"unsupported": 0.025, "reversed": 0.012, "missing_note": 0.02},
    "words": {"unsupported": 0.02, "missing_note": 0.035},
}


def examples_in(name: str, key: str) -> list[str]:
    lists = tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
    return re.split(r" \| |\n", lists[key].strip())


def probe(models: LocalModels, these: list[str], others: list[str]) -> list[float]:
    fit = LogisticRegression(C=10, class_weight="balanced").fit(
        models.embed(these + others), [1] * len(these) + [0] * len(others)
    )
    return [round(float(weight), 3) for weight in (*fit.coef_[0], *fit.intercept_)]


def probes(models: LocalModels) -> dict[str, list[float]]:
    polite, claims = (examples_in("courtesies", key) for key in ("courtesies", "claims"))
    how, what = (examples_in("instructions", key) for key in ("instructions", "content"))
    sources = dict.fromkeys(case.source for case in own_cases("fitting"))
    what += [line[2:] for each in sources for line in each.splitlines() if line.startswith("- ")]
    return {"courtesy": probe(models, polite, claims), "instruction": probe(models, how, what)}


def raised_by(case: Case, models: LocalModels | None) -> list[Suspicion]:
    subject, body = peel_subject(case.text)
    texts = Texts(parse_draft(body, subject), Sources(read_source(case.source, SAM), SAM))
    return [
        each._replace(
            signals={**each.signals, **{name: ask() for name, ask in each.costly.items()}}
        )
        for each in suspicions(Pairing(texts, Comparison(models)), coverage=True)
    ]


def examples(fault: str, found: dict[Case, list[Suspicion]]) -> list[tuple[Case, Suspicion]]:
    """Every suspicion of a faithful draft, and the one that each fault added."""
    kinds, telling = FAULTS[fault]
    rows = []
    for case, raised in found.items():
        raised = [each for each in raised if each.fault == fault]
        if case.kind == "faithful":
            rows += [(case, each) for each in raised]
        elif case.kind in kinds:
            before = {
                each.clause.text.rstrip("."): each.signals[telling]
                for each in found[Case(case.source, case.original, "faithful")]
                if each.fault == fault
            }
            growth = [
                each.signals[telling] - before.get(each.clause.text.rstrip("."), 0)
                for each in raised
            ]
            added = [
                (grown, index)
                for index, (grown, each) in enumerate(zip(growth, raised, strict=True))
                if (
                    grown > 0
                    if fault == "missing_note"
                    else each.clause.text.rstrip(".") not in before
                )
            ]
            rows += [(case, raised[max(added)[1]])] if added else []
    return rows


def fit(fault: str, allowed: float, found: dict[Case, list[Suspicion]]) -> dict[str, float]:
    rows = examples(fault, found)
    names = list(rows[0][1].signals)
    x = np.array([[each.signals[name] for name in names] for _, each in rows], float)
    y = np.array([case.kind != "faithful" for case, _ in rows])
    spread = x.std(0) + 1e-6
    model = LogisticRegression(C=0.3)
    scores = cross_val_predict(
        model, x / spread, y, groups=[case.source for case, _ in rows],
        cv=GroupKFold(10), method="decision_function",
    )  # fmt: skip
    worst = {case: -9.0 for case in found if case.kind == "faithful"}
    for (case, _), score in zip(rows, scores, strict=True):
        if case in worst:
            worst[case] = max(worst[case], score)
    threshold = np.quantile(list(worst.values()), 1 - allowed)
    print(f"{fault}: {(scores[y] > threshold).sum()} of {y.sum()} caught in cross-validation")
    model.fit(x / spread, y)
    weights = dict(zip(names, model.coef_[0] / spread, strict=True))
    weights["bias"] = model.intercept_[0] - threshold
    return {
        name: round(float(weight), 2) for name, weight in weights.items() if abs(weight) > 0.005
    }


def main() -> None:
    models = LocalModels()
    models.load()
    fitted = verdicts.fitted()
    fitted |= probes(models)  # in place: the signals below use them
    for mode, faults in FALSE_ALARMS.items():
        print(f"With {mode}")
        using = models if mode == "models" else None
        # Words alone cannot tell an instruction from a note, so free writing would only blunt them.
        cases = own_cases("fitting") + (own_cases("free") if using else [])
        found = {case: raised_by(case, using) for case in cases}
        fitted[mode] = {fault: fit(fault, allowed, found) for fault, allowed in faults.items()}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in fitted.items()]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
