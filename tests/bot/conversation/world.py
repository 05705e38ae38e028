"""The pure conversation with the real pipeline around it, and a clock and queues in our hands."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

from adapters.cards import Item
from adapters.events import Click, Message, Person, Place
from adapters.outgoing import Delivery
from bot.conversation.decide import decide
from bot.domain.effects import (
    Advance,
    Ephemeral,
    FindPeople,
    Forward,
    KeepFile,
    Schedule,
    Send,
    Show,
)
from bot.domain.events import Delivered, Drafted, Found
from bot.domain.situation import Policy, Situation
from bot.domain.state import Profile
from pipeline.run import build_pipeline
from pipeline.work import Turn
from tests.fakes.reading import read_as

MIRA = Person(
    id="slack:mira",
    name="Mira Voss",
    address="mira@example.com",
    timezone="America/Los_Angeles",
    standing="member",
)
OSKAR = MIRA.but(id="slack:oskar", name="Oskar Lind", address="oskar@example.com")
DIRECT = Place(thread="slack:direct:1")
NOTES = "Email tomas@example.com about the order\n- 40 chairs are reserved\n- the total is 900 EUR"

pipeline = cache(build_pipeline)


class World:
    def __init__(self, place=DIRECT, **policy):
        self.now = datetime(2027, 3, 10, 3, tzinfo=UTC)  # Tuesday the 9th, 19:00, for Mira
        self.place, self.policy = place, Policy(**{"can_mail": True} | policy)
        self.profiles = {person.id: Profile(person=person) for person in (MIRA, OSKAR)}
        self.conversations = {}
        self.cards = {}  # by id, as they now stand
        self.effects, self.jobs, self.timers = [], [], []
        self.style = None
        self._keys = count()

    @property
    def conversation(self):
        return next(reversed(self.conversations.values()), None)

    @property
    def card(self):
        return self.cards[self.conversation.card_id]

    @property
    def told(self):
        return next(e for e in reversed(self.effects) if isinstance(e, Show | Ephemeral)).card

    @property
    def sends(self):
        return [effect for effect in self.effects if isinstance(effect, Send) and not effect.test]

    def say(self, text, *, by=MIRA, **details):
        key = self.key()
        fields = {"place": self.place, "message_id": key} | details
        message = Message(key=key, at=self.now, actor=by, text=text, **fields)
        self.apply(message)
        return message

    def draft(self, text=NOTES, **details):
        message = self.say(text, **details)
        self.work()
        return message

    def click(self, label, *, card=None, by=MIRA, **values):
        action = next(b.action for b in buttons_of(card or self.card) if b.label.startswith(label))
        self.press(action, by=by, **values)

    def press(self, action, *, by=MIRA, **values):
        self.apply(
            Click(
                key=self.key(),
                at=self.now,
                actor=by,
                place=self.place,
                action=action,
                values=values,
            )
        )

    def wait(self, **duration):
        self.now += timedelta(**duration)
        while due := [timer for timer in self.timers if timer.at <= self.now]:
            self.timers.remove(due[0])
            self.apply(due[0])

    def work(self, **outcome):
        while self.jobs:
            self.finish_job(0, **outcome)

    def finish_job(self, index, *, model_fails=False, status="sent", **reading):
        conversation, job = self.jobs.pop(index)
        report = {"key": self.key(), "at": self.now, "serial": job.serial}
        report |= {"owner": conversation.author.id, "conversation": conversation.id}
        if isinstance(job, FindPeople):
            self.apply(Found(**report, query=job.query, people=(OSKAR,)))
        elif isinstance(job, Send):
            self.apply(Delivered(**report, delivery=_delivery(job.outgoing, status), test=job.test))
        elif model_fails:
            self.apply(
                Drafted(**report, turn=Turn(status="failed", work=job.work, message="Down."))
            )
        else:
            self.apply(
                Drafted(**report, turn=read_as(job.work, job.step, **reading) or self._advance(job))
            )

    async def _file(self, digest):
        kept = (each for each in self.effects if isinstance(each, KeepFile))
        return next((each.content for each in kept if each.sha256 == digest), None)

    def _advance(self, job):
        styled = replace(pipeline(), style=self.style or pipeline().style)
        turn = asyncio.run(
            styled.advance(
                job.work, job.step, job.author, history=job.history, find_file=self._file
            )
        )
        return turn.but(trace=())

    def reply(self, text, **reading):
        """The author's reply, as a model would read it: see `read_as`."""
        message = self.say(text)
        self.finish_job(-1, **reading)
        return message

    def restyle(self, **rules):
        self.style = pipeline().style.but(**rules)
        self.policy = self.policy.but(style=str(rules), approval=self.style.approval)

    def apply(self, event):
        situation = self.situation(event)
        decision = decide(situation, event)
        self.profiles[decision.profile.person.id] = decision.profile
        if stored := decision.conversation:
            self.conversations[stored.id] = stored.model_validate_json(stored.model_dump_json())
        self.effects += decision.effects
        for effect in decision.effects:
            match effect:
                case Show():
                    self.cards[effect.card_id] = effect.card
                case Advance() | FindPeople() | Send():
                    self.jobs.append((decision.conversation, effect))
                case Schedule():
                    self.timers.append(effect.event)
                case Forward():
                    self.apply(effect.message)

    def situation(self, event):
        named = event.action.conversation if isinstance(event, Click) else event.conversation
        conversation = self.conversations.get(named)
        owner = conversation.author if conversation else event.actor
        if isinstance(event, Message) and not named:
            here = [c for c in self.conversations.values() if c.place.thread == event.place.thread]
            here.sort(key=lambda c: (c.author.id == owner.id, c.touched_at))
            conversation = here[-1] if here else None
        own = [c.summary for c in self.conversations.values() if c.author.id == owner.id]
        recent = sorted(own, key=lambda summary: summary.updated_at, reverse=True)
        return Situation(
            now=self.now,
            policy=self.policy,
            profile=self.profiles[owner.id],
            conversation=conversation,
            recent=tuple(recent),
        )

    def key(self):
        self.now += timedelta(milliseconds=1)
        return f"event-{next(self._keys)}"


def buttons_of(card):
    inner = [button for block in card.blocks if isinstance(block, Item) for button in block.buttons]
    return [*card.buttons, *card.menu, *inner]


def _delivery(outgoing, status):
    addresses = [each.address for each in outgoing.recipients if each.address not in outgoing.skip]
    taken = {"sent": len(addresses), "partly_sent": 1}.get(status, 0)
    refused = dict.fromkeys(addresses[taken:], "550") if status != "unknown" else {}
    return Delivery(status=status, accepted=tuple(addresses[:taken]), refused=refused)
