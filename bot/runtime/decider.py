"""Works through one owner's inbox: each event is decided and performed before the next."""

import logging
from datetime import UTC, datetime, timedelta
from functools import partial

from adapters.events import Arrival, ChatEvent, Click, Message
from adapters.ports import ChannelError
from bot.conversation.decide import decide
from bot.conversation.routing import moves_to_private
from bot.domain.events import Event, Report
from bot.domain.situation import Decision, Situation
from bot.runtime import failures, situations
from bot.runtime.chat_calls import best_effort, retried
from bot.runtime.performer import Performer
from bot.runtime.services import Services
from bot.store import codec, conversations, inbox
from bot.store.inbox import Entry

UPGRADE_TIME = timedelta(minutes=15)
log = logging.getLogger(__name__)


class Decider:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._performer = Performer(services)

    async def work_through(self, queue: str) -> None:
        while entry := await self._database.run_with_retry(inbox.oldest, queue):
            event = _readable(entry)
            if entry.tasks is None:
                event, entry = await self._decide(entry, event)
            if entry:
                await self._performer.perform(entry)
            if isinstance(event, Message | Click | Arrival):
                await best_effort(partial(self._settled, event))

    async def _decide(self, entry: Entry, event: Event | None) -> tuple[Event | None, Entry | None]:
        try:
            if event is None:
                raise ValueError("The stored event cannot be read.")
            if isinstance(event, Message | Click | Arrival):
                event = await self._completed(event)
            event, situation = await self._situate(entry.owner, event)
            decision = _decision(situation, event)
            decided = await self._database.run_with_retry(
                situations.store, entry, event, situation, decision
            )
        except Exception as error:
            log.exception("An event could not be decided", extra={"event": event and event.kind})
            self._services.metrics.faults.labels("decide").inc()
            return event, await self._give_up(entry, event, error)
        self._note(entry, event, situation, decision)
        return event, decided

    async def _completed(self, event: ChatEvent) -> ChatEvent:
        if isinstance(event, Message) and event.conversation:
            return event
        try:
            return await retried(lambda: self._services.channel_for(event.actor.id).complete(event))
        except ChannelError as error:
            log.warning("An event could not be completed: %s", error)
            profile = await self._database.run_with_retry(
                conversations.load_profile, event.actor.id
            )
            return failures.without_the_platform(event, profile, error)

    async def _situate(self, owner: str, event: Event) -> tuple[Event, Situation]:
        load = partial(situations.for_event, services=self._services, owner=owner)
        situation = await self._database.run_with_retry(load, event=event)
        if isinstance(event, Message) and (card := moves_to_private(situation, event)):
            channel = self._services.channel_for(event.actor.id)
            place, _ = await retried(partial(channel.open_private, event.actor, card))
            event = event.but(place=place)
            situation = await self._database.run_with_retry(load, event=event)
        return event, situation

    async def _give_up(self, entry: Entry, event: Event | None, error: Exception) -> Entry | None:
        try:
            return await self._database.run_with_retry(
                failures.halt, self._services, entry, event, error
            )
        except Exception:
            if datetime.now(UTC) - entry.stored_at < UPGRADE_TIME:
                raise  # a newer replica may have written it, and will be able to read it
            log.exception("An event was dropped")
            return await self._database.run_with_retry(failures.drop, entry)

    async def _settled(self, event: ChatEvent) -> None:
        await self._services.channel_for(event.actor.id).settled(event)

    def _note(self, entry: Entry, event: Event, situation: Situation, decision: Decision) -> None:
        waited = (datetime.now(UTC) - entry.stored_at).total_seconds()
        self._services.metrics.events.labels(event.kind).inc()
        self._services.metrics.wait_seconds.observe(waited)
        about = decision.conversation or situation.conversation
        facts = {"conversation": about.id, "phase": about.phase} if about else {}
        log.info("Decided", extra=facts | {"event": event.kind, "ms": round(waited * 1000)})


def _readable(entry: Entry) -> Event | None:
    try:
        return codec.EVENT.decode(entry.event) if entry.event else None
    except codec.UnreadableError:
        return None


def _decision(situation: Situation, event: Event) -> Decision:
    if isinstance(event, Report) and event.conversation and situation.conversation is None:
        return Decision(profile=situation.profile)  # it has been erased since
    return decide(situation, event)
