"""Fits the nine weights that choose among variants to a team's labelled preferences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.evaluation.cases import Dated, as_list
from pipeline.evaluation.intervals import share
from pipeline.evaluation.journal import digest
from pipeline.evaluation.records import Estimate
from pipeline.flow.outside import check_locally
from pipeline.gate.plain.source import read_source
from pipeline.run import Pipeline
from pipeline.style.message_types import route
from pipeline.style.readiness import check_readiness
from pipeline.style.rules import check_style
from pipeline.style.scores import Weights, score_variant
from pipeline.text.sentences import parse_draft, peel_subject
from pipeline.work import Plan

Array = NDArray[np.float64]
CRITERIA = tuple(Weights.model_fields)
FEWEST_NOTES = 6
_HELD_OUT = 1 / 3
_SHARPNESS = 4  # how surely a lead in the weighted sum is taken to predict a preference
_PULL = 0.3  # towards the present weights, which stand where the labels say nothing
_STEPS = 2000


class Preference(Dated):
    notes: str
    preferred: str
    rejected: Annotated[tuple[str, ...], BeforeValidator(as_list), Field(min_length=1)]


@dataclass(frozen=True)
class Fit:
    weights: Weights
    fitted_on: int  # sets of notes
    before: Estimate  # how often the preferred draft scores higher, on the notes held out
    after: Estimate


def fit_preferences(rows: Sequence[Preference], pipeline: Pipeline, author: Author) -> Fit:
    by_notes: dict[str, list[list[float]]] = {}
    for row in rows:
        by_notes.setdefault(row.notes, []).extend(_leads(row, pipeline, author))
    return fit_weights(by_notes, pipeline.weights)


def _leads(preference: Preference, pipeline: Pipeline, author: Author) -> list[list[float]]:
    """For each rejected draft: by how much the preferred one leads it on each criterion."""
    author = preference.author(author)
    request = read_source(preference.notes, author)
    plan = Plan(message_type=route(request, pipeline.style.types).name)

    def scores(text: str) -> dict[str, float]:
        subject, body = peel_subject(text)
        draft = parse_draft(body, subject)
        facts = check_locally(pipeline.checker, preference.notes, text, author)
        style = check_style(draft, request, pipeline.style, plan.message_type)
        checklist, _ = check_readiness(draft, request, author, pipeline.style, plan.message_type)
        return score_variant(draft, facts, checklist, request, pipeline.weights, style).scores

    best, others = scores(preference.preferred), map(scores, preference.rejected)
    return [[best[name] - other[name] for name in CRITERIA] for other in others]


def fit_weights(leads_by_notes: dict[str, list[list[float]]], present: Weights) -> Fit:
    """Holds out a third of the notes, so that no pair is tested on notes that were fitted."""
    if len(leads_by_notes) < FEWEST_NOTES:
        found = len(leads_by_notes)
        raise UserError(f"Fitting needs at least {FEWEST_NOTES} different notes; found {found}.")
    groups = [np.array(leads_by_notes[notes]) for notes in sorted(leads_by_notes, key=digest)]
    cut = round(len(groups) * _HELD_OUT)
    held_out, start = groups[:cut], np.array(list(present.model_dump().values()))
    fitted = _descend(np.vstack(groups[cut:]), start)
    if not fitted.any():
        raise UserError("The preferred drafts score lower on every criterion. Check the labels.")
    fitted = np.round(fitted * start.sum() / fitted.sum(), 2)
    return Fit(
        weights=Weights(**dict(zip(CRITERIA, fitted.tolist(), strict=True))),
        fitted_on=len(groups) - cut,
        before=_agreement(held_out, start),
        after=_agreement(held_out, fitted),
    )


def _descend(pairs: Array, start: Array) -> Array:
    """A Bradley-Terry model, by projected gradient descent: no weight goes below zero."""
    pairs, weights = pairs * _SHARPNESS, start
    step = 1 / (np.linalg.norm(pairs, 2) ** 2 / 4 + _PULL)
    for _ in range(_STEPS):
        surprise = (1 - np.tanh(pairs @ weights / 2)) / 2
        weights = np.maximum(0, weights + step * (pairs.T @ surprise - _PULL * (weights - start)))
    return weights


def _agreement(groups: Sequence[Array], weights: Array) -> Estimate:
    """A tie counts as half."""
    return share([float(np.mean(np.sign(pairs @ weights) + 1) / 2) for pairs in groups])
