from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from pipeline.author import Author
from pipeline.run import build_pipeline
from pipeline.steps import Reply, SetNotes
from pipeline.work import Work
from tests.fakes.model import FakeModel

MIRA = Author(
    now=datetime(2027, 3, 9, 10, tzinfo=ZoneInfo("Europe/Berlin")),
    timezone="Europe/Berlin",
    name="Mira Voss",
)


class Thread:
    """One author's conversation with the pipeline. Its work is stored as JSON between steps."""

    def __init__(self, pipeline):
        self.pipeline, self.author, self.work = pipeline, MIRA, None

    async def step(self, step, **options):
        turn = await self.pipeline.advance(self.work, step, self.author, **options)
        self.work = turn.work and Work.model_validate_json(turn.work.model_dump_json())
        return turn

    async def notes(self, text, **fields):
        return await self.step(SetNotes(text=text, **fields))

    async def reply(self, text, history=None, **fields):
        return await self.step(Reply(text=text, **fields), history=history)

    @property
    def checked(self):
        return self.work.checked

    @property
    def body(self):
        return self.checked.draft.body

    @property
    def left_out(self):
        return [(gone.note.text, gone.reason) for gone in self.work.request.left_out]

    def state_of(self, name):
        return next(check.state for check in self.checked.checks if check.name == name)


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake
    assert fake.rejected == []


@pytest.fixture
async def start(model, monkeypatch, tmp_path):
    monkeypatch.setattr("pipeline.models.roles._PAUSES", (0, 0))
    threads = []

    def start(style="", **settings):
        if style:
            (tmp_path / "style.toml").write_text(style)
            settings["DRAFTGATE_STYLE"] = str(tmp_path / "style.toml")
        for name, value in (model.env | {"DRAFTGATE_LOCAL_MODELS": "off"} | settings).items():
            monkeypatch.setenv(name, value)
        threads.append(Thread(build_pipeline(wait_for_models=True)))
        return threads[-1]

    yield start
    for thread in threads:
        await thread.pipeline.aclose()


@pytest.fixture
def thread(start):
    return start()


@pytest.fixture
def plain(start):
    return start(DRAFTGATE_MODEL="none")
