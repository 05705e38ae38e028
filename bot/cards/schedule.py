"""The dialog that sets or clears a draft's send time."""

import re
from contextlib import suppress
from datetime import datetime

from adapters.cards import Block, Card, Input, Item
from bot.cards.buttons import button
from bot.cards.wording import muted
from bot.domain.people import zone_of
from bot.domain.state import Conversation, Profile
from pipeline.errors import UserError

DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def schedule_dialog(conversation: Conversation, profile: Profile) -> Card:
    zone, planned = zone_of(profile), conversation.request.send_at
    value = planned.astimezone(zone).isoformat() if planned else ""
    blocks: list[Block] = [
        Input(name="at", label="Send at", value=value, hint=f"Time zone: {zone}", picks_time=True),
        muted("Nothing is scheduled until you approve the draft."),
    ]
    if planned:
        clear = button(conversation, "Clear the time", "schedule", "clear")
        blocks.append(Item(text="Or send it as soon as you approve it.", buttons=(clear,)))
    save = button(conversation, "Set the time", "schedule", style="primary")
    return Card(kind="dialog", title="Schedule", blocks=tuple(blocks), buttons=(save,))


def picked_time(value: str) -> datetime | None:
    if not (value := value.strip()):
        return None
    if DATE_AND_TIME.match(value):
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    raise UserError("Give both a date and a time, such as 2027-03-05 09:00. Nothing was changed.")
