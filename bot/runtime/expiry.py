"""Warns the author of an idle request, a week before it is deleted."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from bot.cards.notices import expiry_card
from bot.domain.effects import Show
from bot.runtime.services import Services
from bot.runtime.unreadable import put_aside
from bot.store import conversations, erasure
from bot.store.set_aside import UnreadableRowError


async def warn_of_expiry(services: Services, now: datetime, days: int) -> None:
    idle_since = now - max(timedelta(days=days) - erasure.WARNING, timedelta(days=1))
    while True:
        try:
            if not await services.database.run(_warn, services, now, idle_since):
                return
            services.engine.wake("events")
        except UnreadableRowError as error:
            await put_aside(services, error)


def _warn(
    connection: sa.Connection, services: Services, now: datetime, idle_since: datetime
) -> bool:
    """One at a time, and only authors whom this process can reach."""
    conversation = conversations.mark_warned(connection, now, idle_since, services.channels)
    if conversation:
        card_id = f"{conversation.id}:expiry:{now.timestamp():.0f}"
        card = expiry_card(conversation, now + erasure.WARNING)
        show = Show(card_id=card_id, to=conversation.place, card=card)
        services.show(connection, conversation.author.id, conversation.id, show)
    return conversation is not None
