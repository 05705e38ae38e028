"""The adapter alone, between the fake Slack and a bot that only records."""

from contextlib import AsyncExitStack
from unittest.mock import AsyncMock

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.cards import Card, Text
from adapters.slack.channel import SlackChannel
from adapters.slack.settings import SlackSettings
from tests.fakes.slack import FakeSlack


class Recorder:
    """An inbox and a view."""

    def __init__(self):
        self.stored, self.followed, self.dialogs = {}, set(), {}
        self.down = False
        self.home_card = Card(kind="home", blocks=(Text(text="Nothing yet"),))

    @property
    def events(self):
        return list(self.stored.values())

    async def submit(self, event):
        if self.down:
            raise ConnectionError(f"could not store {event}")
        self.stored.setdefault(event.key, type(event).model_validate_json(event.model_dump_json()))

    async def follows(self, thread):
        return thread in self.followed

    async def dialog(self, person, action):
        return self.dialogs[action.verb]

    async def home(self, person):
        return self.home_card

    async def last(self):
        return await self.channel.complete(self.events[-1])


@pytest.fixture
def slack(request):
    with FakeSlack(socket_mode=getattr(request, "param", "http") == "socket") as fake:
        yield fake
    assert not fake.malformed


@pytest.fixture
async def connect(slack):
    async with AsyncExitStack() as running:

        async def start(**environment):
            named = {name.lower(): value for name, value in (slack.env | environment).items()}
            bot = Recorder()
            bot.channel = SlackChannel(SlackSettings(**named), bot, bot, AsyncMock())
            bot.channel.mount(app := web.Application())
            running.push_async_callback(bot.channel.stop)
            await bot.channel.start()
            server = await running.enter_async_context(TestServer(app))
            slack.bot_urls = [f"http://127.0.0.1:{server.port}"]
            return bot

        yield start


@pytest.fixture
async def bot(connect):
    return await connect()
