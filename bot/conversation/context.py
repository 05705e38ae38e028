"""The scratch space of one decision: it gathers the next state and the effects."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from adapters.cards import Card
from adapters.events import Click, Incoming, Message
from bot.cards.envelope import is_private
from bot.cards.live import earlier_card, live_card, without_bcc
from bot.cards.notices import notice, where_it_stands, with_text
from bot.cards.standing import full_status
from bot.cards.wording import muted
from bot.conversation.intents import Intent
from bot.domain.effects import Effect, Ephemeral, Forward, Show
from bot.domain.events import Event
from bot.domain.situation import Decision, Policy, Situation
from bot.domain.state import Conversation, Profile, Summary


@dataclass
class Context:
    given: Situation
    event: Event
    profile: Profile
    changed: Conversation | None = None
    effects: list[Effect] = field(default_factory=list)
    then: list[Intent] = field(default_factory=list)  # what the present move has led to
    _placeholder: str = ""  # a card that said "Reading…", for the next thing that is shown
    _shown: Conversation | None = None  # as the live card last showed it

    @property
    def now(self) -> datetime:
        return self.given.now

    @property
    def policy(self) -> Policy:
        return self.given.policy

    @property
    def conversation(self) -> Conversation:
        conversation = self.changed or self.given.conversation
        assert conversation is not None, "routed here only with a conversation"
        return conversation

    @property
    def situation(self) -> Situation:
        return self.given.but(profile=self.profile)

    def decision(self) -> Decision:
        if card_id := self.take_placeholder():
            aside = any(isinstance(effect, Ephemeral) for effect in self.effects)
            text = "I have answered in private." if aside else where_it_stands(self.conversation)
            filled = Show(card_id=card_id, to=self.conversation.place, card=notice(text))
            self.effects.insert(0, filled)
        return Decision(
            profile=self.profile, conversation=self.changed, effects=tuple(self.effects)
        )

    def do(self, *effects: Effect) -> None:
        self.effects.extend(effects)

    def change(self, **changes: Any) -> None:
        self.changed = self.conversation.but(updated_at=self.now, **changes)

    def next_serial(self) -> int:
        self.change(serial=self.conversation.serial + 1)
        return self.conversation.serial

    def await_next(self) -> int:
        """Makes every earlier job and timer stale."""
        self.change(awaited=self.next_serial())
        return self.conversation.awaited

    def new_card_id(self) -> str:
        return f"{self.conversation.id}:{self.next_serial()}"

    def note_mentions(self, message: Message) -> None:
        self.change(mentions=tuple(dict.fromkeys(self.conversation.mentions + message.mentions)))

    def stop_reading(self) -> None:
        if self.conversation.reading:
            self._placeholder = self.conversation.reading_card_id
            self.change(reading=0, reading_card_id="")

    def take_placeholder(self) -> str:
        card_id, self._placeholder = self._placeholder, ""
        return card_id

    def spend(self, what: Literal["drafts", "mails"], count: int = 1) -> bool:
        """Counts them against the daily budget, or says that too few are left."""
        usage, today = self.profile.usage, self.now.date()
        if usage.day != today:
            usage = usage.but(day=today, drafts=0, mails=0)
        spent: int = getattr(usage, what)
        if count > 0 and spent + count > getattr(self.policy, f"daily_{what}"):
            return False
        self.profile = self.profile.but(usage=usage.but(**{what: max(0, spent + count)}))
        return True

    def refresh(self) -> None:
        """Brings the live card up to date where it stands."""
        if not self.conversation.card_id:
            self.change(card_id=self.new_card_id())
        self._shown = self.conversation
        card = live_card(self.conversation, self.situation)
        self.do(Show(card_id=self.conversation.card_id, to=self.conversation.place, card=card))

    def repost(self) -> None:
        """Puts the live card at the end of the thread, and takes the buttons off the last one."""
        before = self._shown or self.given.conversation
        self.change(card_id=self.take_placeholder())
        if self.conversation.phase in ("asking", "review", "second_approval"):
            self.change(touched_at=self.now)  # the card says that the next message continues it
        self.refresh()
        if before and before.card_id and before.id == self.conversation.id:
            card = earlier_card(before, self.conversation, self.situation)
            self.do(Show(card_id=before.card_id, to=before.place, card=card))

    def say(self, text: str, *, private: bool = False, still_going: bool = False) -> None:
        """Speaks in the thread, or with `private` to the author alone."""
        conversation, card = self.conversation, notice(text)
        if still_going and conversation.phase == "waiting":
            card = card.but(blocks=(*card.blocks, muted(full_status(conversation, self.profile))))
        if conversation.phase == "working" and (not private or is_private(conversation)):
            # The words take the place of "Working on it…", so that the draft comes after them.
            self._placeholder, self._shown = conversation.card_id, conversation.but(card_id="")
            self.change(card_id="")
        if private:
            return self.tell(card)
        card_id = self.take_placeholder() or self.new_card_id()
        card = without_bcc(card, conversation)
        return self.do(Show(card_id=card_id, to=conversation.place, card=card))

    def pass_on(self, message: Message, target: Summary) -> None:
        """Gives the message to another of the author's requests."""
        self.do(Forward(message=message.but(key=f"{message.key}:added", conversation=target.id)))
        if target.thread != message.place.thread:
            self.tell(f"I took that to be about “{target.title}”, and answer in its thread.")

    def refuse(self, why: str) -> None:
        """A dialog has closed by now, so what was typed in it is given back."""
        typed = self.event.values.values() if isinstance(self.event, Click) else ()
        self.tell(with_text(why, typed))

    def tell(self, what: Card | str) -> None:
        """Answers whoever acted, where nobody else can read it."""
        card = notice(what) if isinstance(what, str) else what
        event, conversation = self.event, self.changed or self.given.conversation
        person = event.actor if isinstance(event, Incoming) else self.profile.person
        place = getattr(event, "place", None)
        is_owner = person.id == self.profile.person.id
        if conversation and conversation.author.id == person.id:
            place = conversation.place
        if place and place.audience == "private" and is_owner:
            card_id = self.take_placeholder() or f"{event.key}:{len(self.effects)}"
            self.do(Show(card_id=card_id, to=place, card=card))
        else:
            self.do(Ephemeral(person=person, place=place, card=card))
