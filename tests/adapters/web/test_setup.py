from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from aiohttp import ClientSession

from tests.drivers.web import WebThread
from tests.fakes.bot import start_bot
from tests.fakes.model import FakeModel, letter
from tests.fakes.smtp import FakeSmtp

KEY = "sk-ant-made-up"
FORM = 'id="setup"'


@pytest.fixture
def model():
    with FakeModel(key=KEY) as fake:
        yield fake


@pytest.fixture
async def start(model):
    async with AsyncExitStack() as held:

        async def start(**environment):
            app = await start_bot({"ANTHROPIC_BASE_URL": model.url, **environment})
            held.push_async_callback(app.stop)
            session = ClientSession(app.url, headers={"Origin": app.url})
            return app, await held.enter_async_context(session)

        yield start


async def first_screen(http):
    return await (await http.get("/")).text()


async def test_the_page_shows_a_draft_as_it_is_written(start, model):
    app, http = await start(ANTHROPIC_API_KEY=KEY)
    model.script("write", letter("Hi Ana,\n\nThe <b>chairs ship soon.[n2]"))
    model.latency = lambda call: 1.5 * (call.role == "fact_review")
    thread = WebThread(http, app.url)
    await thread.say("Email ana@example.com\n- the <b>chairs ship soon")
    page = await thread.wait_for("Not checked yet")
    assert "The &lt;b&gt;chairs ship soon." in page and "data-action" not in page
    assert "Not checked yet" not in await thread.wait_for('data-action="approve|')


async def test_a_recording_plays_to_a_draft_that_cannot_be_sent(start, model):
    with FakeSmtp() as smtp:
        app, http = await start(**smtp.env, DRAFTGATE_VARIANTS="3", DRAFTGATE_UNDO_SECONDS="0")
        assert "Play a recorded example" in await first_screen(http)
        await http.post("/recording")
        thread = WebThread(http, app.url, "recording")
        await thread.wait_for("Not checked yet")
        assert "Worked out" in await thread.wait_for('data-action="approve|')
        assert "A recording." in await (await http.get("/t/recording")).text()
        for status, answer in (await thread.click("Approve"), await thread.say("send it")):
            assert status == 400 and "This is a recording" in answer
        await app.idle()
    assert not (smtp.mails or model.calls or await app.view.threads("web:local"))


async def test_a_key_takes_effect_at_once_and_is_never_sent_back(start, model):
    app, http = await start()
    assert FORM in await first_screen(http)

    wrong = await http.post("/model", data={"key": "sk-ant-wrong"})
    unknown = await http.post("/model", data={"key": "made-up-too"})
    assert (wrong.status, unknown.status) == (400, 200)
    assert "sk-ant-wrong" not in await wrong.text()
    assert "made-up-too" not in await unknown.text()
    assert (await http.post("/model", data={"key": KEY})).status == 204

    page = await first_screen(http)
    assert (FORM in page, KEY in page, "claude-sonnet" in page) == (False, False, True)
    thread = WebThread(http, app.url)
    await thread.say("Email ana@example.com a reminder\n- invoice 1042 for $900 is still open")
    await thread.wait_for('data-action="approve|')
    assert model.calls_to("write")
    assert app.services.configured_policy.model == "anthropic:claude-sonnet-5-6"


@pytest.mark.parametrize("setting", [{"ANTHROPIC_API_KEY": KEY}, {"DRAFTGATE_MODEL": "none"}])
async def test_a_choice_that_was_made_cannot_be_changed_from_the_page(start, model, setting):
    _, http = await start(**setting)

    assert FORM not in await first_screen(http)
    assert (await http.post("/model", data={"key": KEY})).status == 400
    assert (model.calls, Path(".env").exists()) == ([], False)  # noqa: ASYNC240


async def test_it_is_behind_the_guard(start, model):
    app, http = await start(DRAFTGATE_WEB_TOKEN="made-up")

    foreign = await http.post("/model", data={"key": KEY}, headers={"Origin": "http://a.example"})
    no_token = await http.post("/model", data={"key": KEY})

    assert (foreign.status, no_token.status, model.calls) == (403, 401, [])
    assert not app.pipeline.model_label
