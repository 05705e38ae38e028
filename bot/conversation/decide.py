"""The one decision: given what is stored and what happened, the next state and what to do."""

from contextlib import suppress
from typing import assert_never

from pydantic import ValidationError

from adapters.events import Arrival, Click, Incoming, Message
from bot.cards.check import check_result
from bot.cards.notices import GONE, not_yours
from bot.conversation.context import Context
from bot.conversation.intents import COLLEAGUE, Intent, clicked
from bot.conversation.messages import on_message
from bot.conversation.personal import on_personal_click, welcome
from bot.conversation.reminders import remind
from bot.conversation.saving import report_saved
from bot.conversation.sending import report_test
from bot.conversation.siblings import follow_sibling, open_sibling, tell_siblings
from bot.conversation.transitions import follow
from bot.domain.effects import Show
from bot.domain.events import (
    Delivered,
    Drafted,
    Due,
    Event,
    Forked,
    Found,
    Idle,
    NotShown,
    Reminder,
    Restored,
    Saved,
    SiblingChanged,
    TextChecked,
)
from bot.domain.situation import Decision, Situation
from bot.domain.state import CLOSED
from pipeline.errors import UserError


def decide(situation: Situation, event: Event) -> Decision:
    context = Context(situation, event, situation.profile)
    if isinstance(event, Incoming) and event.actor.id == situation.profile.person.id:
        _note_directory_entry(context, event)
    conversation = situation.conversation
    match event:
        case Message():
            on_message(context, event)
        case Click() if not event.action.conversation:
            on_personal_click(context, event)
        case Click():
            _on_click(context, event)
        case Arrival():
            welcome(context, event)
        case TextChecked():
            context.do(Show(card_id=event.card_id, to=event.place, card=check_result(event)))
        case Forked():
            open_sibling(context, event)
        case SiblingChanged():
            follow_sibling(context, event)
        case Saved():
            report_saved(context, event)
        case Delivered() if event.test:
            report_test(context, event)
        case Drafted() if conversation and event.serial == conversation.reading != 0:
            follow(context, Intent("read"))
        case Drafted() | Found() | Due() | Delivered():
            if conversation and event.serial == conversation.awaited:
                follow(context, Intent(event.kind))
        case Reminder():
            remind(context, event)
        case Idle() | NotShown() | Restored():
            if conversation:
                follow(context, Intent(event.kind))
        case _:
            assert_never(event)
    tell_siblings(context, event)
    return context.decision()


def _note_directory_entry(context: Context, event: Incoming) -> None:
    """A look-up that failed leaves what was known. Sending asks the directory afresh anyway."""
    if event.actor.standing != "unknown":
        context.profile = context.profile.but(person=event.actor)
        conversation = context.given.conversation
        if (
            conversation
            and conversation.author.id == event.actor.id
            and conversation.author != event.actor
        ):
            context.change(author=event.actor)


def _on_click(context: Context, click: Click) -> None:
    conversation = context.given.conversation
    intent = None
    if conversation and conversation.id == click.action.conversation:
        try:
            with suppress(ValidationError):
                intent = clicked(click, conversation, context.policy)
        except UserError as error:
            return context.tell(str(error))
    if conversation is None or intent is None:
        return context.refuse(GONE)
    entitled = conversation.second if intent.trigger in COLLEAGUE else conversation.author
    if entitled is None or entitled.id != click.actor.id:
        return context.refuse(not_yours(conversation, click.actor))
    # Approving one of a thread's requests leaves its replies with the other.
    is_done = intent.trigger == "approve" and conversation.place.threaded
    if intent.trigger not in COLLEAGUE and conversation.phase not in CLOSED and not is_done:
        context.change(touched_at=context.now)
    return follow(context, intent)
