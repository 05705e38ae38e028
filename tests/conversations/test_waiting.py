import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.conversations.chat import NOTES, offers, words
from tests.drivers.base import MIRA
from tests.fakes.model import PASS, Fault, fail
from tests.fakes.office import until


async def test_undo_stops_the_send_and_a_fresh_approval_sends_once(chat):
    await chat.start(DRAFTGATE_UNDO_SECONDS="3")
    notes = await chat.say(NOTES)
    await chat.click(await chat.approve(notes), "Undo")
    await chat.settle(timers=True)
    assert not chat.mails
    await chat.approve(notes)
    await chat.restart()
    await chat.settle(timers=True)
    assert len(chat.mails) == 1


@pytest.mark.parametrize("after", [0.5, 0.95, 1.05])
async def test_undo_racing_the_timer_ends_in_a_true_status(workspace, after):
    await workspace.start(DRAFTGATE_UNDO_SECONDS="1")
    notes = await workspace.say(NOTES)
    earliest_deadline = asyncio.get_running_loop().time() + 1
    await workspace.driver.click(workspace.last(notes), "Approve")
    while not offers(card := workspace.last(notes), "Undo"):  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    await asyncio.sleep(earliest_deadline - 1 + after - asyncio.get_running_loop().time())
    await workspace.driver.click(card, "Undo")
    stored_in_time = asyncio.get_running_loop().time() < earliest_deadline
    await workspace.settle(timers=True)
    stopped = "Stopped" in workspace.thread_text(notes)
    assert len(workspace.mails) == (0 if stopped else 1)
    assert stopped or not stored_in_time


async def test_a_change_during_the_wait_needs_a_fresh_approval(workspace):
    await workspace.start(DRAFTGATE_UNDO_SECONDS="600")
    notes = await workspace.say(NOTES)
    await workspace.approve(notes)
    card = await workspace.reply(notes, "change 900 to 950")
    assert offers(card, "Approve") and "fresh approval" in words(card)
    assert not workspace.mails


async def test_a_reply_that_changes_nothing_lets_the_send_go_on(workspace):
    await workspace.start(DRAFTGATE_UNDO_SECONDS="3")
    notes = await workspace.say(NOTES)
    await workspace.approve(notes)
    assert "You're welcome" in words(await workspace.reply(notes, "thanks"))
    await workspace.reply(notes, "drafts")
    await workspace.settle(timers=True)
    assert len(workspace.mails) == 1


async def test_a_footer_added_at_a_restart_is_shown_before_an_open_draft_goes(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    await workspace.restart(style='footer = "Example Ltd, Leeds"')
    assert "Example Ltd, Leeds" in words(await workspace.approve(notes))
    assert not workspace.mails
    await workspace.approve(notes)
    [mail] = workspace.mails
    assert "Example Ltd, Leeds" in mail.text


async def test_a_send_scheduled_past_a_clock_change_keeps_its_local_time(workspace):
    day = now = datetime.now(ZoneInfo(MIRA.timezone))
    while day.utcoffset() == now.utcoffset():
        day += timedelta(days=1)
    day += timedelta(days=1)
    local = f"{day.day} {day:%B}, 09:00 {day:%Z}"
    await workspace.start()
    notes = await workspace.say(NOTES)
    assert local in words(await workspace.reply(notes, f"send {day:%B} {day.day} 9am"))
    assert f"Scheduled for {day:%A} {local}" in words(await workspace.approve(notes))
    await workspace.restart()
    await workspace.click(workspace.last(notes), "Undo")
    assert offers(workspace.last(notes), "Approve and schedule") and not workspace.mails


async def test_tomorrow_in_a_draft_for_a_later_day_is_pointed_out(workspace):
    await workspace.start()
    notes = await workspace.say(f"{NOTES}\n- the van comes tomorrow")
    assert "later day" not in words(workspace.last(notes))
    assert "later day" in words(await workspace.reply(notes, "send tomorrow 9am"))


async def test_a_clock_set_back_does_not_stall_the_undo_wait(workspace, monkeypatch):
    class AnHourFast(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(hours=1)

    await workspace.start(DRAFTGATE_UNDO_SECONDS="2")
    notes = await workspace.say(NOTES)
    with monkeypatch.context() as until_it_is_corrected:
        until_it_is_corrected.setattr("bot.runtime.situations.datetime", AnHourFast)
        await workspace.approve(notes)
    await until(lambda: workspace.mails, seconds=15)


@pytest.mark.parametrize(
    ("ruling", "shown"),
    [
        (PASS, "Sent"),
        (fail("900 EUR", "It names a price."), "names a price"),
        (Fault(400), "not checked"),
    ],
)
async def test_a_rubric_that_is_new_since_the_draft_is_applied(slack_chat, ruling, shown):
    await slack_chat.start(model=True)
    notes = await slack_chat.say(NOTES)
    slack_chat.model.script("rubric", ruling)
    await slack_chat.restart(style='[[rubrics]]\nname = "prices"\ntext = "None."\nrequired = true')
    assert shown in words(await slack_chat.approve(notes))
    assert len(slack_chat.mails) == (ruling == PASS)
    if isinstance(ruling, Fault):
        await slack_chat.approve(notes)
        assert slack_chat.mails
