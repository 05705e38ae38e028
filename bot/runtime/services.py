"""What the runtime's parts share."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from adapters.events import channel_of
from adapters.ports import Channel, ChannelError
from bot.domain.events import Event
from bot.domain.situation import Policy
from bot.runtime.engine import Engine, Queue
from bot.runtime.metrics import Metrics
from bot.runtime.stopwatch import Stopwatch
from bot.store import inbox, memory
from bot.store.database import Database


@dataclass
class Services:
    database: Database
    engine: Engine
    configured_policy: Policy
    metrics: Metrics = field(default_factory=Metrics)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    channels: dict[str, Channel] = field(default_factory=dict)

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
