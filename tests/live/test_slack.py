import os
from unittest.mock import AsyncMock

import pytest

from adapters.cards import Action, Button, Card, Fields, Letter
from adapters.slack.channel import SlackChannel
from adapters.slack.settings import SlackSettings

pytestmark = pytest.mark.live


def card(text):
    return Card(
        kind="draft",
        title="A test of draftgate",
        blocks=(Fields(rows=(("Subject", "From make test-live"),)), Letter(text=text)),
        buttons=(Button(label="Help", action=Action(verb="help")),),
    )


@pytest.fixture
async def channel(use):
    use("SLACK_")
    if not (settings := SlackSettings.load()).configured:
        pytest.skip("SLACK_BOT_TOKEN is not set: see docs/slack.md.")
    # It is never started, so it takes no events away from a running bot.
    slack = SlackChannel(settings, AsyncMock(), AsyncMock(), AsyncMock())
    yield slack
    await slack.stop()


async def test_the_app_signs_in_and_has_every_scope(channel):
    assert "signed in" in await channel.probe()


async def test_a_card_is_posted_and_replaced_by_a_long_one(channel):
    if not (member := os.environ.get("DRAFTGATE_TEST_SLACK_USER")):
        pytest.skip("Set DRAFTGATE_TEST_SLACK_USER to your member id; you get one message.")
    person = await channel.person(f"slack:{member}")
    assert person.address

    place, reference = await channel.open_private(person, card("Forty seats come to $4,200."))

    assert await channel.show(place, card("見積もりをお送りします。" * 150), reference) == reference
