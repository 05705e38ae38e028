import pytest
from yarl import URL

from adapters.cards import Card
from adapters.ports import ChannelError
from pipeline.errors import UserError

NOTICE = Card(kind="notice", title="Hello")


async def test_keys_and_cards_go_through_the_proxy(proxy, bot, teams):
    place = (await bot.hear(teams.message("Hello"))).place
    assert "signed in" in await bot.channel.probe()
    await bot.channel.show(place, NOTICE, None)
    assert (len(teams.posts), URL(teams.url).port in proxy.ports) == (1, True)

    await bot.channel.stop()  # closes its connections
    proxy.refusing = True
    with pytest.raises(ChannelError):
        await bot.channel.show(place, NOTICE, None)
    with pytest.raises(UserError, match="signing keys"):
        await bot.channel.probe()
