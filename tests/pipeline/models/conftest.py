import pytest

from pipeline.models.roles import build_models
from pipeline.models.settings import ModelSettings
from tests.fakes.model import FakeModel


@pytest.fixture
def server():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
async def connect(server, monkeypatch):
    monkeypatch.setattr("pipeline.models.roles._PAUSES", (0,) * 5)
    opened = []

    def connect(provider="anthropic", **more):
        env = server.env if provider == "anthropic" else server.env_for(provider)
        for name, value in (env | more).items():
            monkeypatch.setenv(name, value)
        opened.append(build_models(ModelSettings.load()))
        return opened[-1]

    yield connect
    for models in opened:
        await models.aclose()
