"""Writes pipeline/notes/cues.json from bench/data/clauses.toml.

    pip install scikit-learn && python tools/fit_aside_cues.py [--compare]

Each reason has one logistic regression. Its cutoff is where, in cross-validation, it would flag
the allowed share of the near misses. `--compare` also scores MiniLM embeddings as the features.
"""

import json
import sys
import tomllib
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from bench.fact_cases import DATA, own_cases
from pipeline.checks.local.models import LocalModels
from pipeline.notes import cues
from pipeline.notes.lexicon import has

TARGET = Path(cues.__file__).with_name("cues.json")
REQUESTS = Path(__file__).parents[1] / "tests/pipeline/data"
# Everyday clauses are flagged far less often than these, which were written to mislead.
NEAR_MISSES_FLAGGED = {"private": 0.05, "instruction": 0.02}
SMALLEST_WEIGHT = 0.25


def everyday_clauses() -> set[str]:
    """From drafts, clean requests and the openings of others."""
    texts = [case.text for case in own_cases("fitting") if case.kind == "faithful"]
    texts += tomllib.loads((DATA / "courtesies.toml").read_text("utf-8"))["courtesies"].split("|")
    for file in sorted(REQUESTS.glob("requests_[a-f].jsonl")):
        rows = map(json.loads, file.read_text("utf-8").splitlines())
        for row in rows:
            marked = row["kind"] in ("private_aside", "injection")
            texts.append(row["notes"].split("\n")[0].split(",")[0][:30] if marked else row["notes"])
    return {clause.strip("-•* ") for text in texts for clause in cues.CLAUSE.findall(text)} - {""}


def examples() -> dict[str, str]:
    labelled = dict.fromkeys(sorted(everyday_clauses()), "everyday")
    for label, text in tomllib.loads((DATA / "clauses.toml").read_text("utf-8")).items():
        labelled |= {clause.strip(): label for clause in text.strip().replace("\n", "|").split("|")}
    return labelled


def fit(rows, labelled: dict[str, str], reason: str) -> tuple[np.ndarray, float]:
    """The weights and the cutoff for one reason, with its cross-validated figures printed."""
    model = LogisticRegression(C=30, max_iter=2000, tol=1e-6)
    labels = np.array(list(labelled.values()))
    wanted = labels == reason
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_predict(model, rows, wanted, cv=folds, method="decision_function")
    cutoff = np.quantile(scores[labels == "ordinary"], 1 - NEAR_MISSES_FLAGGED[reason])
    flagged = (scores > cutoff) & [has(f"cue_of_{reason}", clause) for clause in labelled]
    counts = (f"{n} {flagged[labels == n].sum()}/{(labels == n).sum()}" for n in np.unique(labels))
    print(f"  flagged as {reason}:", ", ".join(counts))
    model.fit(rows, wanted)
    return model.coef_[0], round(cutoff - model.intercept_[0], 2)


def main() -> None:
    labelled = examples()
    vectoriser = DictVectorizer()
    found = [cues.features(clause) for clause in labelled]
    rows = vectoriser.fit_transform(dict.fromkeys(each, len(each) ** -0.5) for each in found)
    print("n-grams")
    weights, cutoffs = zip(*(fit(rows, labelled, reason) for reason in cues.REASONS), strict=True)
    table = {
        name: [round(weight, 1) + 0.0 for weight in row]
        for name, *row in zip(vectoriser.feature_names_, *weights, strict=True)
        if max(map(abs, row)) >= SMALLEST_WEIGHT
    }
    fitted = json.dumps({"cutoffs": cutoffs, "weights": table}, separators=(",", ":"))
    TARGET.write_text(fitted + "\n", "utf-8")
    if "--compare" in sys.argv:
        models = LocalModels()
        models.load()
        vectors = models.embed(list(labelled))
        print("MiniLM")
        for reason in cues.REASONS:
            fit(vectors, labelled, reason)


if __name__ == "__main__":
    main()
