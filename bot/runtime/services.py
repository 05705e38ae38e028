"""What the runtime's parts share."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

import sqlalchemy as sa

from adapters.events import channel_of
from adapters.ports import Channel, ChannelError
from bot.domain.effects import Show
from bot.domain.events import Event
from bot.domain.situation import Policy
from bot.runtime.engine import Engine, Queue
from bot.runtime.metrics import Metrics
from bot.runtime.stopwatch import Stopwatch
from bot.runtime.uptime import Uptime
from bot.runtime.witness import Witness
from bot.store import inbox, memory, posts
from bot.store.database import Database
from bot.store.tasks import Render


@dataclass
class Services:
    database: Database
    engine: Engine
    uptime: Uptime
    witness: Witness
    configured_policy: Policy
    metrics: Metrics = field(default_factory=Metrics)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    channels: dict[str, Channel] = field(default_factory=dict)
    end_preview: dict[str, Callable[[], None]] = field(default_factory=dict)  # by conversation

    def __post_init__(self) -> None:
        self.database.on_outage = lambda: self.metrics.faults.labels("store").inc()

    def channel_for(self, identifier: str) -> Channel:
        name = channel_of(identifier)
        if name not in self.channels:
            raise ChannelError(f"This server is not connected to {name}.", passing=False)
        return self.channels[name]

    def policy(self, connection: sa.Connection) -> Policy:
        paused = self.configured_policy.paused or memory.is_paused(connection)
        return self.configured_policy.but(paused=paused)

    def post(self, connection: sa.Connection, owner: str, event: Event) -> Queue:
        """Puts an event in the owner's inbox. Returns the queue to wake after the commit."""
        if inbox.add_events(connection, [(owner, event)]):
            self.engine.announce(connection, owner)
        return "events"

    def show(self, connection: sa.Connection, owner: str, conversation: str, show: Show) -> None:
        """Has a card shown that no decision asked for. Wake "events" after the commit."""
        posts.keep_card(connection, owner, conversation, show)
        render = Render(card_id=show.card_id)
        inbox.add_task(connection, uuid.uuid4().hex, owner, conversation, render)
        self.engine.announce(connection, owner)
