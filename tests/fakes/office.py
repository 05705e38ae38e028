"""The fake Slack and mail server around one database, and any number of bots between them."""

import asyncio
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from bot.store.database import Database
from tests.fakes.bot import start_bot
from tests.fakes.process import Server
from tests.fakes.slack import FakeSlack
from tests.fakes.smtp import FakeSmtp

NOTES = "Email tomas@example.com about the samples\n- 40 marzipan samples have shipped"


@dataclass
class Office:
    database_url: str
    folder: Path
    slack: FakeSlack
    smtp: FakeSmtp
    app: object = None
    servers: list = field(default_factory=list)

    def environment(self, **settings):
        ours = {"DATABASE_URL": self.database_url, "DRAFTGATE_UNDO_SECONDS": "0"}
        ours["XDG_STATE_HOME"] = str(self.folder / "state")
        return self.slack.env | self.smtp.env | ours | settings

    async def start(self, **settings):
        """Runs the bot in this process, in place of an earlier one."""
        await self.stop()
        self.app = await start_bot(self.environment(**settings))
        self.slack.bot_urls = [self.app.url]
        return self.app

    async def stop(self):
        if self.app:
            await self.app.stop()
        self.app = None

    def server(self, **settings):
        """A real process, yet to be started."""
        self.servers.append(Server(self.environment(**settings), self.folder))
        self.slack.bot_urls = [server.url for server in self.servers]
        return self.servers[-1]

    async def draft(self, notes=NOTES, **where):
        """Returns the notes and their card, once that can be approved."""
        said = await self.slack.say(notes, **where)
        return said, await self.slack.wait_for(said, "Approve")

    def stored(self, prefix=""):
        """All that the tables whose names start so hold, as one text."""
        with closing(Database(self.database_url)) as database, database.engine.connect() as reader:
            rows = []
            for schema in [None] if database.file else [None, "dbos"]:
                for name in sa.inspect(reader).get_table_names(schema):
                    if name.startswith(prefix):
                        table = sa.table(name, schema=schema)
                        rows += reader.execute(sa.select(sa.text("*")).select_from(table))
            return "\n".join(repr(tuple(row)) for row in rows)


@asynccontextmanager
async def open_office(database_url, folder):
    with FakeSlack() as slack, FakeSmtp() as smtp:
        office = Office(database_url, Path(folder), slack, smtp)
        try:
            yield office
        finally:
            await office.stop()
            for server in office.servers:
                server.kill()


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
