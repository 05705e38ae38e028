"""The one way in which models become stored JSON, and stored JSON models.

The first change to a stored model after a release raises FORMAT and adds a migration, by which an
older replica knows to leave such rows alone. A new field then needs only a default; one that is
renamed, reshaped or removed needs a step in a module like `format1`.
"""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, TypeAdapter
from pydantic_core import PydanticSerializationError, from_json, to_json

from adapters.events import Place
from adapters.outgoing import Delivery
from bot.domain.effects import Show
from bot.domain.events import Event
from bot.domain.state import Conversation, Profile, Usage
from bot.store import format1, shared_rows
from bot.store.tasks import Job, Tasks
from pipeline.frozen import Frozen
from pipeline.trace import Span

T = TypeVar("T", bound=BaseModel)
Upgrade = Callable[[format1.Json], format1.Json]

FORMAT = 2
MARK = "_format"  # format 1 had none
OPENING = f'{{"{MARK}":{FORMAT},'


class UnreadableError(Exception):
    """Says nothing of the stored text, so it may be logged."""


class Codec(Generic[T]):
    def __init__(self, shape: Any, *upgrades: Upgrade) -> None:
        """Takes one upgrade for each earlier format, oldest first."""
        assert len(upgrades) == FORMAT - 1
        self._shape = shape
        self._upgrades = upgrades

    @cached_property
    def reader(self) -> TypeAdapter[T]:
        return TypeAdapter(self._shape)

    def encode(self, value: T) -> str:
        try:
            text = value.model_dump_json()
        except PydanticSerializationError:  # half a surrogate pair, which the column replaces
            text = json.dumps(value.model_dump(mode="json"), ensure_ascii=False)
        return OPENING + text.removeprefix("{")

    def decode(self, stored: str) -> T:
        try:
            return self.reader.validate_json(self._current(stored))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnreadableError(type(error).__name__) from None

    def decode_or_none(self, stored: str | None) -> T | None:
        """For a reader that can do without it."""
        try:
            return self.decode(stored) if stored else None
        except UnreadableError:
            return None

    def _current(self, stored: str) -> str | bytes:
        if stored.startswith(OPENING):
            return "{" + stored.removeprefix(OPENING)
        data = from_json(stored)
        written = data.pop(MARK, 1)
        if written > FORMAT:
            raise ValueError("a later format")
        for upgrade in self._upgrades[written - 1 :]:
            data = upgrade(data)
        return to_json(data)


class ConversationCodec(Codec[Conversation]):
    def encode(self, value: Conversation) -> str:
        return super().encode(shared_rows.packed(value))

    def decode(self, stored: str) -> Conversation:
        return shared_rows.unpacked(super().decode(stored))


class Trace(Frozen):
    spans: tuple[Span, ...]


CONVERSATION = ConversationCodec(Conversation, format1.conversation)
PROFILE = Codec[Profile](Profile, format1.unchanged)
USAGE = Codec[Usage](Usage, format1.unchanged)
EVENT = Codec[Event](Event, format1.event)
TASKS = Codec[Tasks](Tasks, format1.tasks)
JOB = Codec[Job](Job, format1.job)
SHOW = Codec[Show](Show, format1.show)
PLACE = Codec[Place](Place, format1.unchanged)
DELIVERY = Codec[Delivery](Delivery, format1.unchanged)
TRACE = Codec[Trace](Trace, format1.unchanged)
