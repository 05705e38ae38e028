"""What stands in for a decision that could not be made. It leans on as little as it can."""

from contextlib import suppress

import sqlalchemy as sa

from adapters.cards import Card, Text
from adapters.events import ChatEvent, Click, Incoming, Message
from adapters.ports import ChannelError
from bot.cards.live import live_card
from bot.cards.notices import with_text
from bot.cards.wording import nothing_sent
from bot.domain.effects import Effect, Ephemeral, Show
from bot.domain.events import Delivered, Event, Report
from bot.domain.situation import Decision, Situation
from bot.domain.state import GONE_OUT, Conversation, Phase, Profile
from bot.runtime import situations
from bot.runtime.services import Services
from bot.store import audit, codec, conversations, inbox
from bot.store.inbox import Entry
from bot.store.tasks import Tasks

OUR_FAULT = "Something went wrong on my side."
UNSENT: tuple[Phase, ...] = ("waiting", "second_approval")


def without_the_platform(
    event: ChatEvent, profile: Profile | None, error: ChannelError
) -> ChatEvent:
    """The event as far as it is known. Raises where that is too little to go on."""
    if isinstance(event, Message) and not (profile and _stands_alone(event)):
        raise error
    return event.but(actor=profile.person) if profile else event


def _stands_alone(message: Message) -> bool:
    """Only the platform can fetch files and threads, and say who can read a shared place."""
    has_more = message.from_thread or message.raw.get("files")
    return bool(message.text) and message.place.audience == "private" and not has_more


def halt(
    connection: sa.Connection,
    services: Services,
    entry: Entry,
    event: Event,
    error: Exception,
) -> Entry | None:
    """Tells the person, and stops a send that the event may have been meant to stop."""
    situation = situations.for_event(connection, services, entry.owner, event)
    cause = str(error) if isinstance(error, ChannelError) else OUR_FAULT
    conversation, halted = situation.conversation, None
    if conversation and conversation.author.id == entry.owner:
        halted = _halted(conversation, event, cause)
    effects: list[Effect] = [_show(halted, situation)] if halted else []
    if isinstance(event, Incoming) and (not isinstance(event, Message) or event.addressed):
        typed = event.values.values() if isinstance(event, Click) else ()
        card = with_text(f"{cause} I did not act on that. Please try it again.", typed)
        effects.append(Ephemeral(person=event.actor, place=event.place, card=card))
    decision = Decision(profile=situation.profile, conversation=halted, effects=tuple(effects))
    return situations.store(connection, entry, None, situation, decision)


def drop(connection: sa.Connection, services: Services, entry: Entry) -> Entry | None:
    """Where even `halt` fails: the event may have been meant for any of its owner's drafts."""
    for name in conversations.still_open(connection, entry.owner):
        if show := halt_unheard(connection, name):
            services.show(connection, entry.owner, name, show)
    return inbox.mark_decided(connection, entry, "", Tasks(items=()))


def halt_unheard(connection: sa.Connection, name: str) -> Show | None:
    """Stops a conversation whose next event may be lost. Returns its card, if that changed."""
    with suppress(codec.UnreadableError):
        conversation = conversations.load(connection, name)
        if conversation and (halted := _halted(conversation, None, OUR_FAULT)):
            conversations.save(connection, halted)
            return _show(halted, None)
    return None


def _halted(conversation: Conversation, event: Event | None, cause: str) -> Conversation | None:
    awaited = event is None or _answers(event, conversation.awaited)
    serial = conversation.serial + 1
    stopped = conversation.but(serial=serial, awaited=serial, due_at=None)
    if conversation.reading and (event is None or _answers(event, conversation.reading)):
        unread = conversation.but(reading=0, reading_card_id="")
        if conversation.phase in GONE_OUT:
            return unread.but(pending=())
        stopped = unread.but(serial=serial, awaited=serial, due_at=None, second_card_id="")
        card_id = conversation.reading_card_id or conversation.card_id
        return stopped.but(phase="stalled", approvals=(), remarks=(cause,), card_id=card_id)
    if conversation.phase in UNSENT:
        remarks = (f"{cause} {nothing_sent(conversation)}.",)
        return stopped.but(phase="review", approvals=(), second_card_id="", remarks=remarks)
    if conversation.phase == "working" and awaited:
        return stopped.but(phase="stalled", remarks=(cause,))
    if conversation.phase == "sending" and awaited:
        delivery = event.delivery if isinstance(event, Delivered) else audit.INTERRUPTED
        remarks = (f"{cause} Delivery: {delivery.status.replace('_', ' ')}.",)
        return stopped.but(phase="finished", delivery=delivery, remarks=remarks)
    return None


def _answers(event: Event, serial: int) -> bool:
    return isinstance(event, Report) and event.serial == serial


def _show(halted: Conversation, situation: Situation | None) -> Show:
    card = _notice(" ".join([*halted.remarks, "Reply here to go on."]))
    with suppress(Exception):  # drawing the card may be the very thing that failed
        card = live_card(halted, situation) if situation else card
    return Show(card_id=halted.card_id, to=halted.place, card=card)


def _notice(text: str) -> Card:
    return Card(kind="notice", blocks=(Text(text=text, style="warning"),))
