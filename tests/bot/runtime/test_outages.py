"""Each outage, and each bug in a decision, ends in a retry or an honest message."""

import aiohttp
import pytest

from adapters.ports import ChannelError
from bot.runtime import chat_calls, decider, jobs, performer, sending
from bot.store import codec, memory
from pipeline.run import Pipeline
from tests.drivers.base import MIRA
from tests.fakes.databases import break_database
from tests.fakes.model import FakeModel, Fault
from tests.fakes.office import NOTES, until
from tests.fakes.slack import user_id


@pytest.fixture
def office(sqlite_office, monkeypatch):
    monkeypatch.setattr(chat_calls, "PAUSES", (0.01,))
    monkeypatch.setattr(performer, "RENDER_RETRY_SECONDS", (0.1,) * 100)
    return sqlite_office


def break_decide(monkeypatch, when):
    decide = decider.decide

    def broken(situation, event):
        if when(event):
            raise KeyError("marzipan")
        return decide(situation, event)

    monkeypatch.setattr(decider, "decide", broken)


def break_channel(monkeypatch, app, method):
    async def down(*_):
        raise ChannelError("Slack did not answer.", passing=True)

    monkeypatch.setattr(app.services.channels["slack"], method, down)


async def about_to_send(office):
    await office.start(DRAFTGATE_UNDO_SECONDS="2")
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    return notes, await office.slack.wait_for(notes, "Undo")


def told(office):
    return "\n".join(post.text for post in office.slack.private(MIRA))


async def test_nothing_is_acknowledged_while_the_store_is_down(office, monkeypatch):
    app, notes = await office.start(), office.slack.write(NOTES)
    with monkeypatch.context() as outage:
        break_database(outage, app)
        assert (await office.slack.push(notes.envelope)).status == 500
        async with aiohttp.ClientSession(app.url) as client:
            assert (await client.get("/readyz")).status == 503
            assert (await client.get("/healthz")).status == 200
    assert (await office.slack.push(notes.envelope, retry=1)).status == 200
    await office.slack.wait_for(notes, "Approve")


async def test_running_work_waits_for_the_store(office, monkeypatch, caplog):
    with FakeModel(latency=lambda call: 0.2) as model:
        app = await office.start(**model.env)
        notes = await office.slack.say(NOTES)
        await until(lambda: model.calls)
        with monkeypatch.context() as outage:
            break_database(outage, app)
            await until(lambda: "database did not answer" in caplog.text)
        await office.slack.wait_for(notes, "Approve")
    assert len(model.calls_to("gate")) == 1


async def test_a_card_appears_in_its_latest_state_once_the_chat_is_back(office, monkeypatch):
    app = await office.start()
    with monkeypatch.context() as outage:
        break_channel(outage, app, "show")
        notes = await office.slack.say(NOTES)
        await until(lambda: "review" in office.stored("conversations"))
    await office.slack.wait_for(notes, "Approve")
    await app.idle(timers=True)
    assert len(office.slack.replies(notes)) == 1


async def test_a_model_outage_offers_a_retry(office):
    with FakeModel() as model:
        model.script("gate", Fault(401), times=1)
        await office.start(**model.env)
        notes = await office.slack.say(NOTES)
        await office.slack.click(await office.slack.wait_for(notes, "Retry"), "Retry")
        assert "marzipan" in (await office.slack.wait_for(notes, "Approve")).text


async def test_a_bug_in_the_pipeline_is_answered(office, monkeypatch):
    monkeypatch.setattr(Pipeline, "advance", None)
    await office.start()
    card = await office.slack.wait_for(await office.slack.say(NOTES), "Retry")
    assert "went wrong" in card.text


async def test_a_send_that_keeps_failing_is_answered(office, monkeypatch):
    monkeypatch.setattr(sending, "sending_refusal", None)
    monkeypatch.setattr(jobs, "MOST_STARTS", 2)
    await office.start()
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Not sent")
    assert office.smtp.mails == []


async def test_a_bug_in_deciding_a_draft_leaves_no_thread_working(office, monkeypatch):
    await office.start()
    with monkeypatch.context() as bug:
        break_decide(bug, lambda event: event.kind == "drafted")
        notes = await office.slack.say(NOTES)
        card = await office.slack.wait_for(notes, "Retry")
    await office.slack.click(card, "Retry")
    await office.slack.wait_for(notes, "Approve")


async def test_a_bug_in_deciding_an_undo_still_stops_the_send(office, monkeypatch):
    _, card = await about_to_send(office)
    break_decide(monkeypatch, lambda event: event.kind == "click")
    await office.slack.click(card, "Undo")
    await office.app.idle(timers=True)
    assert office.smtp.mails == []
    assert "Nothing was sent" in card.text


async def test_an_undo_that_cannot_be_read_still_stops_the_send(office, monkeypatch):
    _, card = await about_to_send(office)
    read = codec.EVENT.decode
    monkeypatch.setattr(codec.EVENT, "decode", lambda stored: read(stored.replace("click", "?")))
    await office.slack.click(card, "Undo")
    await office.app.idle(timers=True)
    assert office.smtp.mails == []
    assert "Nothing was sent" in card.text


async def test_a_reply_stops_the_send_while_the_directory_is_down(office, monkeypatch):
    notes, _ = await about_to_send(office)
    break_channel(monkeypatch, office.app, "complete")
    await office.slack.say("change 40 to 45", after=notes)
    await office.app.idle(timers=True)
    assert office.smtp.mails == []
    assert "45 marzipan" in (await office.slack.wait_for(notes, "Approve")).text


async def test_a_stranger_is_told_when_the_directory_is_down(office, monkeypatch):
    break_channel(monkeypatch, await office.start(), "complete")
    await office.slack.say(NOTES)
    await office.app.idle()
    assert "Slack did not answer. I did not act on that." in told(office)


@pytest.mark.parametrize("change", ["paused", "guest", "deactivated", "directory down"])
async def test_the_rules_are_checked_again_at_the_moment_of_sending(office, monkeypatch, change):
    notes, _ = await about_to_send(office)
    account = office.slack.users[user_id(MIRA)]
    account |= {"is_restricted": change == "guest", "deleted": change == "deactivated"}
    await office.app.services.database.run(memory.set_paused, change == "paused")
    if change == "directory down":
        break_channel(monkeypatch, office.app, "person")
    card = await office.slack.wait_for(notes, "Not sent")
    assert change.split()[0] in card.text.lower()
    assert office.smtp.mails == []
