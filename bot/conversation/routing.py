"""Whether a message starts a request, continues one, or has to move somewhere private."""

from datetime import timedelta
from typing import Literal

from adapters.cards import Card
from adapters.events import Message
from bot.cards.notices import moved_card
from bot.conversation.starting import is_about_thread
from bot.domain.phrases import (
    after_new,
    choice_in,
    command_in,
    is_assent,
    means_stop,
    reminder_in,
    reply_in,
)
from bot.domain.situation import Situation
from bot.domain.state import CLOSED, Conversation, Summary
from pipeline.notes.request_line import has_request_line

Route = Literal["start", "continue", "offer", "not_theirs", "ignore"]

STILL_ON_THEIR_MIND = timedelta(days=1)
JUST_FINISHED = timedelta(hours=1)


def moves_to_private(situation: Situation, message: Message) -> Card | None:
    """The card that opens a private thread, where the message cannot be answered in place."""
    conversation = situation.conversation
    known = conversation is not None and message.message_id in conversation.said
    if known or message.conversation or not message.addressed:
        return None
    shared = message.place.audience != "private"
    exposed = message.place.audience == "outsiders" or (shared and is_about_thread(message))
    if message.threadless or (exposed and not _is_command(message.text)):
        return moved_card(message)
    return None


def _is_command(text: str) -> bool:
    return bool(command_in(text) or reminder_in(text))


def route(situation: Situation, message: Message) -> Route:
    conversation = situation.conversation
    if conversation and conversation.author.id == message.actor.id:
        return _route_own(situation, conversation, message)
    new = after_new(message.text)
    starts = message.addressed and bool(
        has_request_line(message.text) or (new and (new.marked or not message.place.threaded))
    )
    if (
        conversation
        and not starts
        and not message.edited
        and _concerns_others(conversation, message)
    ):
        return "not_theirs"
    if not message.addressed or (message.edited and not starts):
        return "ignore"
    unclear = message.loose and message.text.strip() and not starts
    return "offer" if unclear and open_request(situation) else "start"


def open_request(situation: Situation) -> Summary | None:
    return next(
        (
            summary
            for summary in situation.recent
            if summary.phase not in {*CLOSED, "offering", "sending"}
            and situation.now - summary.updated_at < STILL_ON_THEIR_MIND
        ),
        None,
    )


def meant_to_stop(situation: Situation, message: Message) -> Summary | None:
    """The send that an "undo" is about, where it was typed beside its thread or its request."""
    current = situation.conversation
    if message.conversation or message.edited or not means_stop(message.text):
        return None
    if current and current.phase == "waiting":
        return None
    for summary in situation.recent:
        near = message.loose or summary.thread == message.place.thread
        if near and is_about_to_go(summary, situation):
            return summary
    latest = situation.recent[0] if situation.recent else None
    return latest if message.loose and latest and latest.phase in ("sending", "finished") else None


def left_open(situation: Situation, message: Message, way: Route) -> Summary | None:
    """The request that is still open in a thread whose other request is over."""
    current = situation.conversation
    if way != "continue" or current is None or current.phase not in CLOSED:
        return None
    if message.conversation or message.edited or not message.place.threaded:
        return None
    if reply_in(message.text):  # "restore draft 1", or an "undo" that comes too late
        return None
    here = tuple(each for each in situation.recent if each.thread == message.place.thread)
    return open_request(situation.but(recent=here))


def is_about_to_go(summary: Summary, situation: Situation) -> bool:
    """Just approved or nearly due, at the time of the message: deciding may be late."""
    if summary.phase != "waiting" or summary.due_at is None:
        return False
    heard_at, wait = situation.heard_at, timedelta(seconds=situation.policy.undo_seconds)
    return heard_at - summary.updated_at < wait or summary.due_at - heard_at <= wait


def _route_own(situation: Situation, conversation: Conversation, message: Message) -> Route:
    if message.conversation or message.message_id in conversation.said:
        return "continue"
    if message.edited and (conversation.phase in CLOSED or not message.addressed):
        return "ignore"
    is_list = "\n" in message.text.strip()
    if conversation.phase == "refused" or message.threadless:
        return "start" if message.addressed or is_list else "ignore"
    starts = message.addressed and has_request_line(message.text)
    if message.place.threaded:
        starts |= message.addressed and is_list and conversation.phase == "discarded"
        if conversation.phase in CLOSED:
            return "start" if starts else "continue"
        # Without a model, only the author can say whether whole notes belong to this draft.
        unclear = starts and is_list and conversation.phase in ("review", "second_approval")
        return (
            "offer" if unclear and not situation.policy.has_model_for(conversation) else "continue"
        )
    return _route_in_one_chat(situation, conversation, message, starts)


def _route_in_one_chat(
    situation: Situation, conversation: Conversation, message: Message, starts: bool
) -> Route:
    if not message.addressed:
        return "ignore" if conversation.phase in CLOSED else "continue"
    is_list = "\n" in message.text.strip()
    # "Ask Oskar to approve" reads like a request line.
    if reply_in(message.text) and not (starts and conversation.phase in CLOSED):
        return "continue"
    if conversation.phase not in {*CLOSED, "offering"} and situation.policy.has_model_for(
        conversation
    ):
        new = after_new(message.text)
        is_new = (new and new.marked) or (starts and is_list) or is_about_thread(message)
        return "start" if is_new else "continue"
    if starts or is_about_thread(message):
        return "start"
    if conversation.phase == "offering" and choice_in(message.text):
        return "continue"
    if new := after_new(message.text):
        is_plain_line = not (new.marked or is_list or has_request_line(new.rest))
        return "continue" if conversation.phase == "asking" and is_plain_line else "start"
    if conversation.phase not in CLOSED:
        return "continue"
    return "start" if is_list or message.files else _route_remark(situation, conversation, message)


def _route_remark(situation: Situation, closed: Conversation, message: Message) -> Route:
    """One line in a chat whose last request is over, though an earlier one may be open."""
    is_afterthought = (
        closed.phase == "finished" and situation.now - closed.updated_at < JUST_FINISHED
    )
    other = open_request(situation)
    if other and other.thread == closed.place.thread:
        return "continue" if is_afterthought and other.phase != "asking" else "offer"
    if situation.policy.has_model_for(closed):
        return "continue" if closed.phase == "finished" else "start"
    return "continue" if is_afterthought or is_assent(message.text) else "start"


def _concerns_others(conversation: Conversation, message: Message) -> bool:
    """A colleague's own chat may hold someone's request for approval beside their own work."""
    own_chat = message.place.audience == "private" and not message.place.threaded
    return not own_chat and conversation.phase not in CLOSED
