"""A reminder that the author asks for, in the thread of the message that it is about."""

from datetime import timedelta

from adapters.events import Message
from bot.cards.memory import reminder_card
from bot.cards.wording import when
from bot.conversation.context import Context
from bot.domain.effects import Schedule, Show
from bot.domain.events import Reminder
from bot.domain.people import author_of
from bot.domain.phrases import Phrase
from bot.domain.state import Summary
from pipeline.errors import UserError
from pipeline.memory.mail import is_to
from pipeline.request import Recipient
from pipeline.values.moments import find_moment

LONGEST_WAIT = timedelta(days=365)
_WHEN = "When should I remind you? Say, for example, “remind me on Wednesday”."


def obey_reminder(context: Context, message: Message, phrase: Phrase) -> None:
    target, here = _target(context, message, phrase), context.given.conversation
    if target is None:
        context.tell("I can remind you of a message that we wrote, and there is none yet.")
    elif here is None or here.id != target.id:
        context.pass_on(message, target)
    elif phrase.name == "remind":
        _set(context, phrase.argument)
    elif here.remind_at:
        context.change(remind_at=None)
        context.tell(f"The reminder about “{here.title}” is cancelled.")
    else:
        context.tell(f"There is no reminder about “{here.title}”.")


def remind(context: Context, reminder: Reminder) -> None:
    """One that was moved or cancelled no longer matches."""
    conversation = context.conversation
    if conversation.remind_at == reminder.at:
        context.change(remind_at=None)
        card = reminder_card(conversation, context.profile)
        context.do(Show(card_id=context.new_card_id(), to=conversation.place, card=card))


def _target(context: Context, message: Message, phrase: Phrase) -> Summary | None:
    """The request of this thread, else the latest to a reader who is named, else the latest."""
    here = context.given.conversation
    own = [here.summary] if here and here.author.id == message.actor.id else []
    if own and (message.conversation or message.place.threaded):
        return own[0]
    known = [
        each
        for each in (*own, *context.given.recent)
        if each.phase not in ("offering", "discarded", "refused")
    ]
    named = (each for each in known if is_to(phrase.argument, [Recipient(name=each.to_line)]))
    return next(named, known[0] if known else None)


def _set(context: Context, words: str) -> None:
    try:
        at = find_moment(words, author_of(context.profile, context.now))
    except UserError:
        at = None
    if at is None:
        return context.tell(_WHEN)
    if not context.now < at < context.now + LONGEST_WAIT:
        return context.tell(f"That is not a time within the next year. {_WHEN}")
    conversation = context.conversation
    context.change(remind_at=at)
    key = f"{conversation.id}:reminder:{context.next_serial()}"
    timer = Reminder(key=key, at=at, owner=conversation.author.id, conversation=conversation.id)
    context.do(Schedule(event=timer))
    return context.tell(
        f"I will remind you here about “{conversation.title}” on {when(at, context.profile)}. "
        "I cannot see replies, so it comes whether or not they have answered."
    )
