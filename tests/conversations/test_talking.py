"""Answers, commands and new requests on the platforms, with the reading of a reply scripted."""

import pytest

from pipeline.run import Pipeline
from tests.conversations.chat import NOTES, offers, words
from tests.drivers.base import MIRA
from tests.fakes.reading import read_as

FOR_INES = "Email ines@example.com about the desk\n- the desk came on Monday"
READINGS = {
    "is this too harsh?": {"answer": "No, it is plain and polite."},
    "what did you leave out?": {"answer": "Your floor of 700 EUR.", "private": True},
    "did it go?": {"answer": "Yes, it went."},
    "ship it": {"command": "approve"},
    "one for Ines too": {"command": "new", "argument": FOR_INES},
}


@pytest.fixture(autouse=True)
def scripted_reading(monkeypatch):
    advance = Pipeline.advance

    async def scripted(self, work, step, *rest, **options):
        turn = read_as(work, step, **READINGS.get(getattr(step, "text", ""), {}))
        return turn or await advance(self, work, step, *rest, **options)

    monkeypatch.setattr(Pipeline, "advance", scripted)


async def test_a_draft_is_talked_about_before_and_after_it_is_sent(chat):
    await chat.start(model=True)
    notes = await chat.say(NOTES)
    assert "plain and polite" in words(await chat.reply(notes, "is this too harsh?"))
    card = await chat.reply(notes, "ship it")
    assert "Draft 1" in words(card) and not chat.mails
    await chat.approve(notes)
    assert "Yes, it went." in words(await chat.reply(notes, "did it go?"))
    assert len(chat.mails) == 1


async def test_a_typed_undo_takes_the_last_change_back(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    await chat.reply(notes, "change 900 to 950")
    await chat.reply(notes, "undo")
    await chat.approve(notes)
    assert "900" in chat.mails[0].text


async def test_a_private_answer_stays_out_of_the_channel(workspace):
    await workspace.start(model=True)
    notes = await workspace.say(NOTES, shared=True)
    await workspace.reply(notes, "what did you leave out?", shared=True)
    assert "700" in workspace.private_text(MIRA) and "700" not in workspace.thread_text(notes)


async def test_a_new_request_in_an_open_thread_leaves_the_first_approvable(workspace):
    await workspace.start(model=True)
    notes = await workspace.say(NOTES)
    await workspace.reply(notes, "one for Ines too")
    await workspace.reply(notes, "change Monday to Tuesday")
    for card in workspace.driver.cards(notes):
        if offers(card, "Approve"):
            await workspace.click(card, "Approve")
    first, second = workspace.mails
    assert first.recipients == ["tomas@example.com"] and "desk" not in first.text
    assert second.recipients == ["ines@example.com"] and "Tuesday" in second.text


async def test_a_stale_edit_is_given_back_and_overwrites_nothing(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    dialog = await workspace.click(workspace.last(notes), "Edit")
    await workspace.reply(notes, "change 900 to 950")
    await workspace.driver.submit(dialog, {"Message": "All of it is mine."})
    await workspace.settle()
    assert "All of it is mine." in workspace.private_text(MIRA)
    await workspace.approve(notes)
    assert "950" in workspace.mails[0].text
