from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.conversations.chat import NOTES, offers, words
from tests.drivers.base import MIRA

ZONE = ZoneInfo(MIRA.timezone)


async def pick(chat, notes, moment):
    date, time = f"{moment:%Y-%m-%d}", f"{moment:%H:%M}"
    values = {
        "slack": {"Send at": moment.isoformat()},
        "teams": {"Send at": date, "Time": time},
        "terminal": {"Send at": f"{date} {time}"},
    }
    await chat.fill(chat.last(notes), "Schedule", values[chat.driver.name])


def evening(days):
    return (datetime.now(ZONE) + timedelta(days=days)).replace(hour=21, minute=15, second=0)


async def test_the_picker_sets_the_send_time_and_saving_it_again_keeps_it(chat):
    await chat.start()
    notes = await chat.say(NOTES)
    await pick(chat, notes, moment := evening(3))
    await chat.fill(chat.last(notes), "Schedule", {})
    assert f"{moment.day} {moment:%B}, 21:15" in words(chat.last(notes))
    assert offers(chat.last(notes), "Approve and schedule")


async def test_the_send_time_can_be_cleared(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    await pick(workspace, notes, evening(3))
    await workspace.click(await workspace.click(workspace.last(notes), "Schedule"), "Clear")
    assert "Send at" not in words(workspace.last(notes))
    assert offers(workspace.last(notes), "Approve and send")


async def test_a_time_that_has_passed_is_refused(workspace):
    await workspace.start()
    notes = await workspace.say(NOTES)
    await pick(workspace, notes, evening(-2))
    assert "has passed" in words(workspace.last(notes))
    assert "Send at" not in words(workspace.last(notes))
