"""Gives the author the draft on the card, to send it themselves. The request stays as it is."""

from adapters.events import Click
from bot.cards.saved import copy_card, save_button, saved_card
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.domain.effects import SaveDraft
from bot.domain.events import Saved
from bot.domain.terms import version_to_save


def save(context: Context, intent: Intent) -> None:
    conversation, event = context.conversation, context.event
    if conversation.outcome == "sent":
        return context.tell("This has been sent, so there is no draft to save.")
    if conversation.request.format != "email" or conversation.request.merge:
        return context.tell(copy_card(conversation, context.situation))
    return context.do(
        SaveDraft(
            outgoing=version_to_save(conversation, context.profile, conversation.version),
            place=conversation.place,
            action=save_button(conversation).action,
            raw=event.raw if isinstance(event, Click) else {},
        )
    )


def report_saved(context: Context, saved: Saved) -> None:
    context.tell(saved_card(context.conversation, context.situation, saved))
