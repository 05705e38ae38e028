import pytest
from aiohttp import ClientSession

from tests.drivers.web import WebThread
from tests.fakes.bot import start_bot
from tests.fakes.model import FakeModel, gate

NOTES = "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open"


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
async def thread(model):
    app = await start_bot(model.env)
    async with ClientSession() as http:
        yield WebThread(http, app.url)
    await app.stop()


async def test_a_menu_that_the_notes_overrule_says_so_and_can_be_chosen_again(thread, model):
    model.script("gate", gate(settings=[{"name": "format", "value": "email"}]))
    await thread.say(NOTES, format="whatsapp")
    assert "you chose WhatsApp, but your notes ask for Email" in await thread.wait_for(
        "Draft 1 · email"
    )

    await thread.say("", format="whatsapp")
    assert "you chose" not in await thread.wait_for("Draft 2 · WhatsApp")


async def test_a_size_that_the_notes_cannot_fill_is_explained_once(thread):
    await thread.say(NOTES, size="large")
    assert "add notes to make it longer" in await thread.wait_for("card draft")

    await thread.say("change $900 to $950")
    assert "add notes" not in await thread.wait_for("Draft 2 · email")


async def test_variants_asked_for_later_are_written_and_a_shortfall_is_explained(thread, model):
    await thread.say(NOTES, variants="1")
    assert "You asked for" not in await thread.wait_for("card draft")

    await thread.say("", variants="4")
    await thread.wait_for("You asked for 4 variants and have 1")
    assert len(model.calls_to("write")) == 1 + 4
