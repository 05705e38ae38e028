"""What is measured after a strategy has finished, outside its time and its calls."""

import asyncio
import json
from typing import Any

from pipeline.author import Author
from pipeline.checks.review import FactReview, RubricReview
from pipeline.errors import UserError
from pipeline.evaluation.cases import Case
from pipeline.evaluation.records import Outcome
from pipeline.findings import Check
from pipeline.gate.plain.source import read_source
from pipeline.models.base import Model, ModelError
from pipeline.prompts import load_prompt
from pipeline.style.guide import Style
from pipeline.style.readiness import check_readiness
from pipeline.text.sentences import parse_draft
from pipeline.trace import Span


def structure(case: Case, outcome: Outcome, author: Author, style: Style) -> tuple[Check, ...]:
    """The readiness checklist on the bare text, so that both strategies are read alike."""
    if outcome.draft is None:
        return ()
    try:
        request = read_source("\n".join([case.notes, *outcome.replies]), author)
    except UserError:  # the plain prompt drafts from notes that draftgate refuses
        return ()
    draft = parse_draft(outcome.draft.body, outcome.draft.subject)
    return check_readiness(draft, request, author, style, "general")[0]


async def self_agreement(checker: Model, outcome: Outcome, style: Style) -> dict[str, bool]:
    """Puts each checker's first question to it again. One that fails to answer is left out."""
    names = {rubric.text: rubric.name for kind in style.types for rubric in style.rubrics_for(kind)}
    first: dict[str, Span] = {}
    for span in outcome.calls:
        given: Any = span.input
        if span.stage == "review" and span.output and _prompt_of(span) in ("review", "rubric"):
            first.setdefault(names.get(given.get("rubric"), _prompt_of(span)), span)
    again = await asyncio.gather(*(_agrees(checker, span) for span in first.values()))
    return {name: same for name, same in zip(first, again, strict=True) if same is not None}


def _prompt_of(span: Span) -> str:
    return span.prompt_version.partition("@")[0]


async def _agrees(checker: Model, span: Span) -> bool | None:
    name = _prompt_of(span)
    shape: type[FactReview | RubricReview] = RubricReview if name == "rubric" else FactReview
    given = json.dumps(span.input, ensure_ascii=False, separators=(",", ":"))
    try:
        second = await checker.ask(load_prompt(name).text, given, shape)
    except ModelError:
        return None
    return second.value.passed == shape.model_validate(span.output).passed
