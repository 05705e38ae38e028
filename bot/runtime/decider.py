"""Works through one owner's inbox: each event is decided and performed before the next."""

import logging
from datetime import UTC, datetime
from functools import partial

from adapters.events import Arrival, ChatEvent, Click, Message
from adapters.ports import ChannelError
from bot.conversation.decide import decide
from bot.conversation.routing import moves_to_private
from bot.domain.events import Due, Event, Report
from bot.domain.situation import Decision, Situation
from bot.runtime import failures, situations
from bot.runtime.chat_calls import best_effort, retried
from bot.runtime.performer import Performer
from bot.runtime.services import Services
from bot.runtime.unreadable import put_aside
from bot.store import conversations, inbox, tables
from bot.store.inbox import Entry
from bot.store.set_aside import UnreadableRowError
from bot.store.tasks import Tasks

log = logging.getLogger(__name__)


class Decider:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._performer = Performer(services)

    async def work_through(self, queue: str) -> None:
        while entry := await self._database.run_with_retry(inbox.oldest, queue):
            self._services.witness.note(entry.id)
            try:
                await self._work_on(entry)
            except UnreadableRowError as error:
                await put_aside(self._services, error)
                if error.column.table is tables.conversations and _is_reply(entry):
                    nothing = Tasks(items=())  # or it would be taken for the notes of a request
                    await self._database.run_with_retry(inbox.mark_decided, entry, "", nothing)

    async def _work_on(self, entry: Entry) -> None:
        event = inbox.event_of(entry)
        decided: Entry | None = entry
        if event and entry.tasks is None:
            event, decided = await self._decide(entry, event)
        if decided:
            await self._performer.perform(decided, resumed=entry.tasks is not None)
        if isinstance(event, Message | Click | Arrival):
            await best_effort(partial(self._settled, event))

    async def _decide(self, entry: Entry, event: Event) -> tuple[Event, Entry | None]:
        try:
            if isinstance(event, Message | Click | Arrival):
                event = await self._completed(event)
            event, situation = await self._situate(entry.owner, event)
            up_since = await self._up_since(event)
            situation = situation.but(stored_at=entry.stored_at, up_since=up_since)
            decision = _decision(situation, event)
            decided = await self._database.run_with_retry(
                situations.store, entry, event, situation, decision
            )
        except UnreadableRowError:
            raise
        except Exception as error:
            log.exception("An event could not be decided", extra={"event": event.kind})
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

    async def _up_since(self, event: Event) -> datetime:
        uptime = self._services.uptime
        return await (
            uptime.listening_since(event.at) if isinstance(event, Due) else uptime.since()
        )

    async def _give_up(self, entry: Entry, event: Event, error: Exception) -> Entry | None:
        try:
            return await self._database.run_with_retry(
                failures.halt, self._services, entry, event, error
            )
        except UnreadableRowError:
            raise
        except Exception:
            log.exception("An event was dropped")
            return await self._database.run_with_retry(failures.drop, self._services, entry)

    async def _settled(self, event: ChatEvent) -> None:
        await self._services.channel_for(event.actor.id).settled(event)

    def _note(self, entry: Entry, event: Event, situation: Situation, decision: Decision) -> None:
        waited = (datetime.now(UTC) - entry.stored_at).total_seconds()
        self._services.metrics.events.labels(event.kind).inc()
        self._services.metrics.wait_seconds.observe(waited)
        about = decision.conversation or situation.conversation
        facts = {"conversation": about.id, "phase": about.phase} if about else {}
        log.info("Decided", extra=facts | {"event": event.kind, "ms": round(waited * 1000)})


def _is_reply(entry: Entry) -> bool:
    event = inbox.event_of(entry)
    return isinstance(event, Message) and event.place.threaded and not event.loose


def _decision(situation: Situation, event: Event) -> Decision:
    if isinstance(event, Report) and event.conversation and situation.conversation is None:
        return Decision(profile=situation.profile)  # it has been erased since
    return decide(situation, event)
