"""What one decision is given, and what it returns."""

from datetime import datetime

from pydantic import AwareDatetime

from bot.domain.effects import Effect
from bot.domain.state import Conversation, Profile, Summary
from pipeline.frozen import Frozen
from pipeline.request import EarlierMail
from pipeline.style.admin import Approval, SharedAddress


class Policy(Frozen):
    """The admin's choices."""

    undo_seconds: int = 10
    can_mail: bool = False
    paused: bool = False
    pilot: tuple[str, ...] = ()  # addresses or platform user ids; empty lets everyone in
    allowed_domains: tuple[str, ...] = ()  # empty allows all
    own_domains: tuple[str, ...] = ()  # beside the author's own
    daily_drafts: int = 500
    daily_mails: int = 100
    approval: Approval = Approval()
    lists: tuple[SharedAddress, ...] = ()
    senders: tuple[SharedAddress, ...] = ()
    style: str = ""  # a digest of the house style
    model: str = ""  # its label; empty for none

    def has_model_for(self, conversation: Conversation) -> bool:
        return bool(self.model) and not (conversation.work and conversation.work.request.own_words)


class Situation(Frozen):
    """The owner of an event is the author of the conversation that it names, else its actor.

    One owner's events are decided one at a time, in the order in which they were stored.
    """

    now: AwareDatetime
    policy: Policy
    profile: Profile  # the owner's
    # The first there is of: the one that the event names; the one that holds an edited message;
    # the actor's last touched in that thread; anyone's with a card in that thread.
    conversation: Conversation | None = None
    siblings: tuple[Conversation, ...] = ()  # the same message in its other formats
    recent: tuple[Summary, ...] = ()  # the owner's last 30 and all scheduled, latest first
    mail: tuple[EarlierMail, ...] = ()  # the owner's messages that the event asks about
    stored_at: AwareDatetime | None = None  # the event's; it may be decided much later
    up_since: AwareDatetime | None = None  # without a break, on one replica or another

    @property
    def heard_at(self) -> datetime:
        return self.stored_at or self.now

    def was_down_since(self, moment: datetime) -> bool:
        return self.up_since is not None and moment < self.up_since


class Decision(Frozen):
    """The conversation may be a new one, and is None where none changed."""

    profile: Profile
    conversation: Conversation | None = None
    effects: tuple[Effect, ...] = ()
