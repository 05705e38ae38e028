"""Buttons that act on a conversation's current draft."""

from typing import Literal

from adapters.cards import Action, Button
from bot.domain.state import Conversation


def button(
    conversation: Conversation,
    label: str,
    verb: str,
    argument: object = "",
    *,
    style: Literal["plain", "primary", "danger"] = "plain",
    opens: bool = False,
) -> Button:
    action = Action(
        verb=verb,
        conversation=conversation.id,
        version=conversation.version,
        argument=str(argument),
    )
    return Button(label=label, action=action, style=style, opens=opens)
