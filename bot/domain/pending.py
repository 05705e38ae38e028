"""What waits for the pipeline: a plain step, a reply, or a check under changed rules."""

from typing import Literal

from pydantic import AwareDatetime

from adapters.events import Click, Message
from pipeline.frozen import Frozen
from pipeline.steps import Step
from pipeline.work import Work


class PendingReply(Frozen):
    """It may turn out to be another request, so nothing of it is applied until all is read."""

    kind: Literal["pending_reply"] = "pending_reply"
    steps: tuple[Step, ...]  # those still to run; its words come last
    message: Message | None = None  # None where it was typed in a dialog
    made: Work | None = None  # by the steps that have run
    during_wait: bool = False


class Setup(Frozen):
    """What shapes a draft from outside its notes."""

    style: str | None  # a digest of the house style; None matches none
    signature: str
    standing_bcc: tuple[str, ...]


class PendingCheck(Frozen):
    kind: Literal["pending_check"] = "pending_check"
    setup: Setup  # what the draft is checked against
    click: Click | None = None  # takes effect if the draft stays as it is
    heard_at: AwareDatetime | None = None  # that click


Pending = Step | PendingReply | PendingCheck
