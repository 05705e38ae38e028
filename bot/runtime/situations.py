"""Loading what a decision is given, and storing what it returns."""

from contextlib import suppress
from datetime import UTC, datetime

import sqlalchemy as sa

from adapters.events import Incoming, Message, Person
from bot.cards.notices import erased_card
from bot.domain.effects import Audit, Forget, KeepFile, Show
from bot.domain.events import Event
from bot.domain.phrases import memory_in
from bot.domain.situation import Decision, Situation
from bot.domain.state import Conversation, Profile
from bot.runtime import earlier_mail
from bot.runtime.services import Services
from bot.store import audit, codec, conversations, erasure, files, inbox, posts
from bot.store.inbox import Entry
from bot.store.tasks import Render, Task, Tasks


def for_person(
    connection: sa.Connection, services: Services, owner: Person, conversation: Conversation | None
) -> Situation:
    profile = conversations.load_profile(connection, owner.id) or Profile(
        person=owner, usage=erasure.spent_before_forgetting(connection, owner.id)
    )
    return Situation(
        now=datetime.now(UTC),
        policy=services.policy(connection),
        profile=profile,
        conversation=conversation,
        siblings=conversations.siblings_of(connection, conversation),
        recent=conversations.recent(connection, owner.id),
    )


def for_event(connection: sa.Connection, services: Services, owner: str, event: Event) -> Situation:
    person = Person(id=owner)
    if isinstance(event, Incoming) and event.actor.id == owner:
        person = event.actor
    concerned = conversations.concerned_by(connection, event)
    situation = for_person(connection, services, person, concerned)
    match memory_in(event.text) if isinstance(event, Message) else None:
        case ("status", words):
            return situation.but(mail=earlier_mail.asked_about(connection, owner, words))
    return situation


def store(
    connection: sa.Connection,
    entry: Entry,
    event: Event | None,
    situation: Situation,
    decision: Decision,
) -> Entry | None:
    """The new state and all that follows from it. None where the event was decided before."""
    subject = decision.conversation or situation.conversation
    conversation = subject.id if subject and subject.author.id == entry.owner else ""
    tasks: list[Task] = [
        Render(card_id=effect.card_id) if isinstance(effect, Show) else effect
        for effect in decision.effects
        if not isinstance(effect, KeepFile | Audit)
    ]
    erased = (
        _erased_cards(connection, entry.owner)
        if any(isinstance(task, Forget) for task in tasks)
        else []
    )
    tasks += [Render(card_id=show.card_id, then_forget=True) for show in erased]
    decided = inbox.mark_decided(connection, entry, conversation, Tasks(items=tuple(tasks)))
    if decided is None:
        return None
    if decision.conversation or decision.profile != situation.profile:
        conversations.save_profile(connection, entry.owner, decision.profile)
    if decision.conversation:
        conversations.save(connection, decision.conversation)
    if isinstance(event, Message) and _concerns_us(event, decision):
        posts.keep_message(connection, conversation, event)
    for effect in (*decision.effects, *erased):
        if isinstance(effect, Show):
            posts.keep_card(connection, entry.owner, conversation, effect)
        elif isinstance(effect, KeepFile):
            files.keep(connection, entry.owner, conversation, effect)
        elif isinstance(effect, Audit):
            audit.record_hand_back(connection, conversation, effect)
    return decided


def _erased_cards(connection: sa.Connection, owner: str) -> list[Show]:
    """In place of the cards that promise something, which nothing would ever update."""
    shows = []
    for name in conversations.still_open(connection, owner):
        with suppress(codec.UnreadableError):
            if conversation := conversations.load(connection, name):
                cards = {
                    conversation.reading_card_id: conversation.place,
                    conversation.second_card_id: conversation.second,
                }
                if conversation.phase in (*conversations.UNDER_WAY, "second_approval"):
                    cards[conversation.card_id] = conversation.place
                card = erased_card(conversation)
                shows += [
                    Show(card_id=id_, to=to, card=card) for id_, to in cards.items() if id_ and to
                ]
    return shows


def _concerns_us(message: Message, decision: Decision) -> bool:
    """Colleagues talking among themselves in a thread are not recorded."""
    return message.addressed or decision.conversation is not None
