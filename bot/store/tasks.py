"""Effects in the form in which they wait to be performed."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from bot.domain.effects import (
    Advance,
    CheckText,
    FindPeople,
    Forget,
    Forward,
    Schedule,
    Send,
    Whisper,
)
from pipeline.frozen import Frozen


class Paint(Frozen):
    """Brings the chat up to date with the card that is stored in this slot."""

    kind: Literal["paint"] = "paint"
    slot: str
    attempt: int = 0


class PaintLater(Frozen):
    kind: Literal["paint_later"] = "paint_later"
    paint: Paint
    at: AwareDatetime


JobTask = Advance | CheckText | FindPeople | Send | Schedule | PaintLater
Task = Paint | Whisper | Forward | Forget | JobTask


class Tasks(Frozen):
    items: tuple[Annotated[Task, Field(discriminator="kind")], ...]


class Job(Frozen):
    id: str
    owner: str
    conversation: str
    task: Annotated[JobTask, Field(discriminator="kind")]
