"""Brings the live card back before the author: on request, after a day, or after a failed post."""

from datetime import datetime, timedelta

from bot.cards.notices import not_shown_card
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.conversation.second_approval import ask_second, close_request, void_approvals
from bot.domain.effects import Schedule
from bot.domain.events import Idle, NotShown

PATIENCE = timedelta(days=1)
ONLY_THE_BUTTON = "Nothing was sent: only the Approve button sends a draft."


def show_again(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    approvable = conversation.phase == "review" and not conversation.checked.blocked
    if approvable and intent.version is None:
        context.change(remarks=(*conversation.remarks, ONLY_THE_BUTTON))
    context.repost()


def set_reminder(context: Context, since: datetime) -> None:
    conversation, at = context.conversation, since + PATIENCE
    key = f"{conversation.id}:idle:{at.timestamp():.0f}"
    idle = Idle(key=key, at=at, owner=conversation.author.id, conversation=conversation.id)
    context.do(Schedule(event=idle))


def remind(context: Context, intent: Intent) -> None:
    """One timer follows a conversation until it has reminded somebody once."""
    conversation = context.conversation
    if context.now - conversation.updated_at < PATIENCE:
        set_reminder(context, conversation.updated_at)
    elif conversation.second_card_id and conversation.approved_by(conversation.author):
        close_request(context, "Still waiting: see below.")
        ask_second(context)
    else:
        reminder = "A reminder: this is still waiting for you."
        context.change(remarks=(*conversation.remarks, reminder))
        context.repost()


def postpone_reminder(context: Context, intent: Intent) -> None:
    set_reminder(context, context.now)


def explain_not_shown(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, NotShown)
    conversation, failure = context.conversation, context.event
    if conversation.second and failure.card_id == conversation.second_card_id:
        context.change(second_card_id="")
        void_approvals(context)
        unreached = f"I could not reach {conversation.second.name}: {failure.reason}"
        context.change(phase="review", second=None, remarks=(unreached,))
        context.repost()
    elif failure.card_id == conversation.card_id:
        context.tell(not_shown_card(conversation, failure.reason))
