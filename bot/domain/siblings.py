"""One message in several formats: each is a conversation of its own, in the same place."""

from bot.domain.pending import PendingCheck
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from pipeline.request import Format
from pipeline.steps import Share


def format_of(conversation: Conversation) -> Format:
    return conversation.work.request.format if conversation.work else "email"


def changing_sibling(situation: Situation) -> Conversation | None:
    """One with a change of the author's under way, which may turn out to correct a fact."""
    return next(
        (
            each
            for each in situation.siblings
            if each.phase != "stalled"
            if any(not isinstance(step, Share | PendingCheck) for step in each.pending)
        ),
        None,
    )
