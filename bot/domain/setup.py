"""Whether the house style or the author's profile has changed since a draft was made."""

from bot.domain.pending import Setup
from bot.domain.people import name_of
from bot.domain.situation import Situation
from bot.domain.state import Conversation


def setup_of(situation: Situation) -> Setup:
    profile = situation.profile
    return Setup(
        style=situation.policy.style,
        signature=profile.signature or name_of(profile),
        standing_bcc=profile.standing_bcc,
    )


def is_outdated(conversation: Conversation, situation: Situation) -> bool:
    return conversation.setups.get(conversation.version) != setup_of(situation)
