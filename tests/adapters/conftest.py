import pytest

from tests.fakes.proxy import FakeProxy


@pytest.fixture
async def proxy(monkeypatch):
    async with FakeProxy() as fake:
        for name in ("no_proxy", "NO_PROXY", "http_proxy", "https_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", fake.url)
        monkeypatch.setenv("HTTPS_PROXY", fake.url)
        yield fake
