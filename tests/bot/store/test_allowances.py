import asyncio
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

from bot.store import allowances
from bot.store.opening import open_database


async def test_replicas_share_each_minutes_calls(database_url, monkeypatch):
    async def granted():
        calls = (each.run(allowances.take, "starts", 15) for each in [one, other] * 20)
        return sum(await asyncio.gather(*calls))

    with open_database(database_url) as one, open_database(database_url) as other:
        start = datetime.now(UTC)
        for seconds, wanted in [(0, 15), (59, 0), (61, 15), (-3600, 15)]:
            now = start + timedelta(seconds=seconds)
            monkeypatch.setattr(allowances, "datetime", Mock(now=Mock(return_value=now)))
            assert await granted() == wanted
