"""Scores the variants of a draft on nine criteria, so that the best can be shown."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from pipeline.draft import Draft
from pipeline.findings import Check, FactReport, Finding
from pipeline.frozen import Frozen
from pipeline.request import Request
from pipeline.settings import EnvSettings
from pipeline.style.guide import over_defaults
from pipeline.style.manners import SIZES
from pipeline.style.words import authors_words, content, count_words, length
from pipeline.work import Variant

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]
_ENOUGH_WORDS = 20
_OPENING_SENTENCES = 2


class WeightSettings(EnvSettings):
    draftgate_weights: Path | None = None


class Weights(Frozen):
    faithfulness: Weight
    no_invention: Weight
    intent: Weight
    tone: Weight
    next_step: Weight
    subject: Weight
    size: Weight
    closing: Weight
    minimum_length: Weight

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self

    def mean(self, scores: Mapping[str, float]) -> float:
        weights: dict[str, float] = self.model_dump()
        return sum(weights[name] * scores[name] for name in weights) / sum(weights.values())


def load_weights(path: Path | None = None) -> Weights:
    path = path or WeightSettings.load().draftgate_weights
    return over_defaults(Weights, "weights.toml", path, "DRAFTGATE_WEIGHTS")


def score_variant(
    draft: Draft,
    report: FactReport,
    checklist: Sequence[Check],
    request: Request,
    weights: Weights,
    findings: Sequence[Finding] = (),
) -> Variant:
    """`findings` are those of style and readiness; the report holds those of fact."""
    failed = {check.name for check in checklist if check.state == "failed"}

    def share_passed(*points: str) -> float:
        return 1 - len(failed.intersection(points)) / len(points)

    # A fact finding with no place in the draft is about something that the draft lacks.
    invented = sum(f.sentence is not None and f.about == "fact" for f in report.findings)
    lacking = sum(f.sentence is None and f.about == "fact" for f in report.findings)
    off_style = sum(finding.about == "style" for finding in findings)
    words, noted = length(draft), count_words(authors_words(request))
    support = 1 if report.faithfulness is None else report.faithfulness
    scores = {
        "faithfulness": support / (1 + lacking),
        "no_invention": 1 / (1 + invented + len(failed & {"placeholder", "attachment"})),
        "intent": (_intent(draft, request) + share_passed("purpose", "language")) / 2,
        "tone": share_passed("tone", "chatter", "markup", "readable") / (1 + off_style),
        "next_step": share_passed("next_step"),
        "subject": share_passed("subject") * _subject(draft, request),
        "size": _size(words, noted, request) * share_passed("length", "repetition"),
        "closing": share_passed("greeting", "closing", "signature", "cut_off"),
        "minimum_length": min(1, words / max(1, min(noted, _ENOUGH_WORDS))),
    }
    return Variant(
        draft=draft,
        score=round(weights.mean(scores), 4),
        scores={name: round(score, 4) for name, score in scores.items()},
        checklist=tuple(checklist),
        passed=report.ok and not any(finding.blocks for finding in findings),
    )


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}|\d+", text.casefold())}


def _intent(draft: Draft, request: Request) -> float:
    """How much of the first fact's wording the subject and the opening carry."""
    opening = (sentence.text for _, sentence in content(draft)[:_OPENING_SENTENCES])
    wanted = _stems(" ".join(note.text for note in request.facts[:1]))
    carried = wanted & _stems(" ".join([draft.subject, *opening]))
    return len(carried) / len(wanted) if wanted else 1


def _subject(draft: Draft, request: Request) -> float:
    """Half for being short, and half for naming something in the notes."""
    if not draft.subject or draft.own_subject:
        return 1
    specific = bool(_stems(draft.subject) & _stems(authors_words(request)))
    return (min(1, 8 / max(1, count_words(draft.subject))) + specific) / 2


def _size(words: int, noted: int, request: Request) -> float:
    if size := SIZES.get(request.options.size or ""):
        return min(1, words / size.least, size.most / max(1, words))
    return min(1, (20 + 2 * noted) / max(1, words))
