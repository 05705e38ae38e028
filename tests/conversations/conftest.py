"""One suite for every channel: real SDKs, a real SMTP server, and loopback fakes at the far end."""

import pytest

from tests.conversations.chat import Chat
from tests.drivers.slack import SlackDriver
from tests.drivers.teams import TeamsDriver
from tests.drivers.terminal import TerminalDriver
from tests.fakes.model import FakeModel
from tests.fakes.smtp import FakeSmtp


async def _chat(driver, database_url):
    with FakeSmtp() as smtp, FakeModel() as model:
        try:
            yield Chat(driver, smtp, model, database_url)
        finally:
            await driver.close()
        assert not model.rejected


@pytest.fixture(params=[SlackDriver, TeamsDriver, TerminalDriver], ids=lambda driver: driver.name)
async def chat(request, database_url):
    async for running in _chat(request.param(), database_url):
        yield running


@pytest.fixture(params=[SlackDriver, TeamsDriver], ids=lambda driver: driver.name)
async def workspace(request, database_url):
    """A chat with colleagues, shared channels and messages that can be edited."""
    async for running in _chat(request.param(), database_url):
        yield running


@pytest.fixture
async def slack_chat(database_url):
    async for running in _chat(SlackDriver(), database_url):
        yield running


@pytest.fixture
async def terminal_chat(database_url):
    async for running in _chat(TerminalDriver(), database_url):
        yield running


@pytest.fixture
async def teams_chat(database_url):
    async for running in _chat(TeamsDriver(), database_url):
        yield running
