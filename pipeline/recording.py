"""A model's replies to one request, kept so that the request can run again without the model."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from hashlib import sha256
from typing import Self
from zoneinfo import ZoneInfo

from pipeline.author import Author
from pipeline.frozen import Frozen
from pipeline.models.base import Completion, Image, Model, ModelError, Shape
from pipeline.models.roles import Models
from pipeline.models.schemas import parse_reply
from pipeline.write.approaches import APPROACHES

# The pace of a hosted model.
FIRST_TOKEN_SECONDS, TOKENS_A_SECOND, TOKEN_CHARACTERS = 0.6, 60, 4
_PIECE = 6 * TOKEN_CHARACTERS
_ZONE = "Europe/London"


class Purpose(Frozen):
    """What a call is for. No prompt is part of it, so a reply outlives a change of wording."""

    role: str  # the name of the reply's shape
    variant: int
    notes: str  # a digest of those that the call saw

    @classmethod
    def of(cls, role: str, user: str) -> Self:
        given = json.loads(user)
        notes = json.dumps([given.get(name) for name in ("notes", "later", "thread", "documents")])
        return cls(
            role=role,
            variant=APPROACHES.index(given.get("approach", "")),
            notes=sha256(notes.encode()).hexdigest()[:8],
        )


class RecordedCall(Frozen):
    purpose: Purpose
    round: int  # how many calls for that purpose came before it
    model: str
    reply: str


class Recording(Frozen):
    id: str
    notes: str
    today: date
    sender: str
    origin: str = "model-written"
    calls: tuple[RecordedCall, ...] = ()

    @property
    def author(self) -> Author:
        now = datetime.combine(self.today, time(9), ZoneInfo(_ZONE))
        return Author(now=now, name=self.sender, timezone=_ZONE)


@dataclass
class Replay:
    """One run of a recorded request."""

    recording: Recording
    _rounds: Counter[Purpose] = field(default_factory=Counter)
    _unrecorded: list[Purpose] = field(default_factory=list)

    @property
    def missing(self) -> list[Purpose]:
        """The calls with no recorded reply, but for those that a recorded call took over from."""
        return list(self._unrecorded)

    def reply(self, role: str, user: str) -> str | None:
        purpose = Purpose.of(role, user)
        round_ = self._rounds[purpose]
        self._rounds[purpose] += 1
        alike = [call for call in self.recording.calls if _same_task(call.purpose, purpose)]
        for call in alike:
            if (call.purpose, call.round) == (purpose, round_):
                self._unrecorded = [p for p in self._unrecorded if not _same_task(p, purpose)]
                return call.reply
        self._unrecorded.append(purpose)
        # A writer that is dropped leaves no reply. Its successor's stands in until then.
        successors = (c for c in reversed(alike) if c.purpose != purpose or c.round > round_)
        return next((call.reply for call in successors), None)

    def models(self) -> Models:
        return Models(**dict.fromkeys(Models.__annotations__, _Replayed(self)))


@dataclass
class Recorder:
    calls: list[RecordedCall] = field(default_factory=list)
    rounds: Counter[Purpose] = field(default_factory=Counter)

    def listening_to(self, models: Models) -> Models:
        return replace(models, **{role: _Recorded(m, self) for role, m in vars(models).items()})


def _same_task(one: Purpose, other: Purpose) -> bool:
    return (one.role, one.variant) == (other.role, other.variant)


@dataclass(frozen=True)
class _Recorded:
    model: Model
    recorder: Recorder

    @property
    def label(self) -> str:
        return self.model.label

    async def ask(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        *,
        on_text: Callable[[str], None] | None = None,
        images: Sequence[Image] = (),
    ) -> Completion[Shape]:
        purpose = Purpose.of(shape.__name__, user)
        round_ = self.recorder.rounds[purpose]
        self.recorder.rounds[purpose] += 1
        answer = await self.model.ask(system, user, shape, on_text=on_text, images=images)
        reply = answer.value.model_dump_json(exclude_unset=True, by_alias=True)
        self.recorder.calls.append(
            RecordedCall(purpose=purpose, round=round_, model=self.label, reply=reply)
        )
        return answer

    async def aclose(self) -> None:
        await self.model.aclose()


@dataclass(frozen=True)
class _Replayed:
    replay: Replay
    label = "a recording"

    async def ask(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        *,
        on_text: Callable[[str], None] | None = None,
        images: Sequence[Image] = (),
    ) -> Completion[Shape]:
        reply = self.replay.reply(shape.__name__, user)
        if reply is None:
            raise ModelError("invalid")
        await asyncio.sleep(FIRST_TOKEN_SECONDS)
        for at in range(0, len(reply), _PIECE):
            await asyncio.sleep(_PIECE / TOKEN_CHARACTERS / TOKENS_A_SECOND)
            if on_text:
                on_text(reply[: at + _PIECE])
        return Completion(parse_reply(reply, shape))

    async def aclose(self) -> None:
        return None
