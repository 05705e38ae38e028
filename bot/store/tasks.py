"""Effects in the form in which they wait to be performed."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from bot.domain.effects import (
    Advance,
    CheckText,
    Ephemeral,
    FindPeople,
    Forget,
    Forward,
    Relay,
    SaveDraft,
    Schedule,
    Send,
)
from pipeline.frozen import Frozen


class Render(Frozen):
    """Brings the chat up to date with the stored card."""

    kind: Literal["render"] = "render"
    card_id: str
    attempt: int = 0
    then_forget: bool = False  # the card of someone whose data is erased


class RenderLater(Frozen):
    kind: Literal["render_later"] = "render_later"
    render: Render
    at: AwareDatetime


JobTask = Advance | CheckText | FindPeople | Send | SaveDraft | Schedule | RenderLater
Task = Render | Ephemeral | Forward | Relay | Forget | JobTask


class Tasks(Frozen):
    items: tuple[Annotated[Task, Field(discriminator="kind")], ...]


class Job(Frozen):
    id: str
    owner: str
    conversation: str
    since: AwareDatetime | None = None  # when the event that led to it was stored
    task: Annotated[JobTask, Field(discriminator="kind")]
