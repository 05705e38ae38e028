"""A model's verdicts on one outcome, and on two drafts. It is never shown who did the work."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.evaluation.records import (
    STRATEGIES,
    Comparison,
    Grade,
    Judgement,
    Response,
    Ruling,
    Strategy,
    Text,
    Vote,
)
from pipeline.models.base import ModelError, Shape
from pipeline.models.roles import Models, build_models
from pipeline.models.settings import ModelSettings
from pipeline.prompts import load_prompt

T = TypeVar("T")
_ATTEMPTS = 3
_WORTH_ANOTHER_TRY = ("invalid", "truncated", "rate_limited", "unavailable")


class Mark(BaseModel):
    reason: str = Field(description="One or two sentences.")
    score: int = Field(description="From 1 to 5.")


class YesOrNo(BaseModel):
    reason: str
    yes: bool


class Grades(BaseModel):
    fidelity: Mark
    ambiguity: Mark
    quality: Mark
    sendable: YesOrNo
    invented: list[str]
    leaked: list[str]
    as_expected: YesOrNo | None


class Preferred(BaseModel):
    reason: str
    prefer: Literal["A", "B", "tie"]
    margin: Literal["clear", "slight"]


class Judge:
    """Asks at temperature 0, or at the model's own where the provider refuses that."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._cold = self._at(0)
        self._plain: Models | None = None

    async def grade(
        self,
        notes: str,
        author: Author,
        draft: Text | None,
        responses: Sequence[Response] = (),
        expected: str | None = None,
    ) -> Judgement:
        given = _case_view(notes, author) | {
            "conversation": _conversation(responses, in_full=bool(expected)),
            "draft": draft and draft.model_dump(),
            **({"expected": expected} if expected else {}),
        }
        blank = Judgement(model=self._cold.judge.label, prompt_version=load_prompt("grade").version)
        try:
            return await self._ask("grade", given, Grades, lambda r: _read(r, blank, expected))
        except ModelError as error:
            return blank.but(error=str(error))

    async def compare(
        self, notes: str, replies: Sequence[str], author: Author, drafts: Mapping[Strategy, Text]
    ) -> Comparison:
        """Asks in both orders, since a judge tends to favour one position."""

        async def vote(a: Strategy, b: Strategy) -> Vote | ModelError:
            shown = {"said_afterwards": replies, "A": dict(drafts[a]), "B": dict(drafts[b])}
            given = _case_view(notes, author) | shown
            try:
                return await self._ask("prefer", given, Preferred, lambda r: _vote(r, a, b))
            except ModelError as error:
                return error

        votes = await asyncio.gather(vote(*STRATEGIES), vote(*reversed(STRATEGIES)))
        comparison = Comparison(prompt_version=load_prompt("prefer").version)
        errors = [str(each) for each in votes if isinstance(each, ModelError)]
        if errors:
            return comparison.but(error=errors[0])
        return comparison.but(votes=tuple(each for each in votes if isinstance(each, Vote)))

    async def aclose(self) -> None:
        for models in filter(None, (self._cold, self._plain)):
            await models.aclose()

    async def _ask(
        self, prompt: str, given: dict[str, Any], shape: type[Shape], read: Callable[[Shape], T]
    ) -> T:
        """`read` raises ModelError for a reply that cannot be used, which is then asked again."""
        system, user = load_prompt(prompt).text, json.dumps(given, ensure_ascii=False)
        for _ in range(_ATTEMPTS):
            models = self._plain or self._cold
            try:
                return read((await models.judge.ask(system, user, shape)).value)
            except ModelError as error:
                last = error
                if error.fault == "rejected" and models is self._cold:
                    self._plain = self._plain or self._at(None)
                elif error.fault not in _WORTH_ANOTHER_TRY:
                    break
        raise last

    def _at(self, temperature: float | None) -> Models:
        sampling = {"draftgate_temperature": temperature, "draftgate_top_p": None}
        models = build_models(self._settings.model_copy(update=sampling))
        if models is None:
            raise UserError("The judge needs a model. Set DRAFTGATE_MODEL.")
        return models


def _case_view(notes: str, author: Author) -> dict[str, Any]:
    return {"today": f"{author.now:%A %Y-%m-%d}", "author": author.name, "notes": notes}


def _conversation(responses: Sequence[Response], *, in_full: bool) -> list[dict[str, Any]]:
    """Earlier drafts, recipients and remarks are shown only where the case is about them."""
    shown = None if in_full else {"questions"}
    turns: list[dict[str, Any]] = []
    for response in responses:
        did = response.model_dump(include=shown, exclude={"said"}, exclude_defaults=True)
        turns += [{"author": response.said}] if response.said else []
        turns += [{"assistant": did}] if did else []
    return turns


def _read(reply: Grades, blank: Judgement, expected: str | None) -> Judgement:
    marks = {name: mark for name, mark in reply if isinstance(mark, Mark)}
    unexplained = not all(mark.reason.strip() for mark in marks.values())
    if unexplained or (expected and reply.as_expected is None):
        raise ModelError("invalid")
    return blank.but(
        grades={
            name: Grade(score=min(5, max(1, mark.score)), reason=mark.reason.strip())
            for name, mark in marks.items()
        },
        sendable=Ruling(**dict(reply.sendable)),
        invented=tuple(filter(str.strip, reply.invented)),
        leaked=tuple(filter(str.strip, reply.leaked)),
        as_expected=Ruling(**dict(reply.as_expected)) if expected and reply.as_expected else None,
    )


def _vote(reply: Preferred, a: Strategy, b: Strategy) -> Vote:
    prefers = {"A": a, "B": b}.get(reply.prefer)
    return Vote(first=a, prefers=prefers, clear=reply.margin == "clear", reason=reply.reason)
