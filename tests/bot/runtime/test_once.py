"""One request, one card and one mail, however often things are delivered or started."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.runtime import upkeep
from bot.runtime.decider import Decider
from bot.runtime.performer import Performer
from tests.drivers.base import OSKAR
from tests.fakes.model import FakeModel, gate, question
from tests.fakes.office import NOTES, until


async def test_a_redelivery_makes_no_second_card_even_after_a_restart(office):
    slack = office.slack
    with FakeModel(latency=lambda call: 0.1) as model:
        await office.start(**model.env)
        notes = slack.write(NOTES)
        assert (await slack.push(notes.envelope)).status == 200
        assert not model.calls_to("write")
        await slack.push(notes.envelope, retry=1)
        await slack.wait_for(notes, "Approve")
        await office.start(**model.env)
        assert (await slack.push(notes.envelope, retry=2)).status == 200
        await office.app.idle()
    assert len(slack.replies(notes)) == len(model.calls_to("gate")) == 1


@pytest.mark.parametrize("faults", [["drop_after"], ["drop", "drop", "drop_after"]])
async def test_a_card_whose_answer_was_lost_shows_once(sqlite_office, faults):
    slack, app = sqlite_office.slack, await sqlite_office.start()
    slack.fail("chat.postMessage", *faults)
    notes, card = await sqlite_office.draft()
    await app.idle()
    assert slack.replies(notes) == [card]


async def test_a_request_for_approval_whose_answer_was_lost_shows_once(sqlite_office, monkeypatch):
    slack, app = sqlite_office.slack, await sqlite_office.start()
    notes, _ = await sqlite_office.draft()
    channel = app.services.channels["slack"]
    open_private = channel.open_private

    async def dropped(*arguments):
        slack.fail("chat.postMessage", "drop_after")
        return await open_private(*arguments)

    monkeypatch.setattr(channel, "open_private", dropped)
    await slack.say("ask Oskar to approve", after=notes)
    await app.idle()
    await slack.say("withdraw", after=notes)
    await app.idle()
    [request] = slack.private(OSKAR)
    assert "withdrawn" in request.text


async def test_a_card_that_was_posted_just_before_the_end_shows_once(office, monkeypatch):
    with monkeypatch.context() as patched:
        await office.start(DRAFTGATE_DRAIN_SECONDS="0")
        patched.setattr(Performer, "_commit", lambda *_: asyncio.sleep(60))
        notes = await office.slack.say(NOTES)
        await office.slack.wait_for(notes, "Reading")
        await office.stop()
    await office.start(DRAFTGATE_TAKEOVER_SECONDS="1")
    card = await office.slack.wait_for(notes, "Approve")
    assert office.slack.replies(notes) == [card]


async def test_a_retry_whose_first_copy_never_came_is_drafted(sqlite_office):
    await sqlite_office.start()
    notes = sqlite_office.slack.write(NOTES)
    await sqlite_office.slack.push(notes.envelope, retry=1)
    assert "marzipan" in (await sqlite_office.slack.wait_for(notes, "Approve")).text


async def test_a_redelivery_is_known_after_the_engine_is_purged(office):
    app = await office.start()
    _, card = await office.draft()
    click = office.slack.click_payload(card, "Approve")
    await office.slack.push(click)
    await app.idle()
    await upkeep.purge(app.services, app.settings, datetime.now(UTC) + timedelta(days=7))
    posts = len(office.slack.posts)
    await office.slack.push(click)
    await app.idle()
    assert (len(office.smtp.mails), len(office.slack.posts)) == (1, posts)


async def test_clicks_at_the_same_moment_send_one_mail(office):
    app = await office.start()
    _, card = await office.draft()
    *together, late = [office.slack.click_payload(card, "Approve") for _ in range(4)]
    await asyncio.gather(*map(office.slack.push, together))
    await app.idle()
    await office.slack.push(late)
    await app.idle()
    assert len(office.smtp.mails) == 1
    assert card.text.startswith("Sent")
    assert card.buttons == ()


async def test_a_hang_up_after_the_text_is_unknown_and_never_repeated(office):
    await office.start()
    notes, card = await office.draft()
    office.smtp.hang_up = "after_data"
    await office.slack.click(card, "Approve")
    outcome = await office.slack.wait_for(notes, "may have arrived")
    office.smtp.hang_up = None
    await (await office.start()).idle(timers=True)
    assert len(office.smtp.mails) == 1
    assert "Retry" not in outcome.buttons


async def test_a_hang_up_before_the_text_can_be_retried(sqlite_office):
    office = sqlite_office
    await office.start()
    notes, card = await office.draft()
    office.smtp.hang_up = "before_data"
    await office.slack.click(card, "Approve")
    outcome = await office.slack.wait_for(notes, "Not sent")
    office.smtp.hang_up = None
    await office.slack.click(outcome, "Retry")
    await office.slack.wait_for(notes, "Sent")
    assert len(office.smtp.mails) == 1


async def test_events_are_decided_in_the_order_stored(office, monkeypatch):
    decided, held = [], asyncio.Event()
    work_through = Decider.work_through

    async def late(self, queue):
        await held.wait()
        await work_through(self, queue)

    async def note(event):
        decided.append(event.text)

    monkeypatch.setattr(Decider, "work_through", late)
    app = await office.start()
    monkeypatch.setattr(app.services.channels["slack"], "settled", note)
    posts = [office.slack.write(f"set my tone to {number}") for number in range(12)]
    for post in reversed(posts):  # neither the keys nor the chat's own times give this order
        await office.slack.push(post.envelope)
    held.set()
    await app.idle()
    assert decided == [post.text for post in reversed(posts)]


async def test_an_undo_stored_in_time_wins_however_late_it_is_decided(office, monkeypatch):
    app = await office.start(DRAFTGATE_UNDO_SECONDS="2")
    notes, card = await office.draft()
    channel, timer_fired = app.services.channels["slack"], asyncio.Event()
    complete = channel.complete

    async def slowly(event):
        if event.action.verb == "undo":
            await timer_fired.wait()
        return await complete(event)

    monkeypatch.setattr(channel, "complete", slowly)
    await office.slack.click(card, "Approve")
    await office.slack.click(await office.slack.wait_for(notes, "Undo"), "Undo")
    await until(lambda: '"kind":"due"' in office.stored("inbox"))
    timer_fired.set()
    await app.idle(timers=True)
    assert office.smtp.mails == []
    assert "Stopped" in card.text


async def test_an_approval_and_a_question_outlive_a_restart(office):
    slack = office.slack
    with FakeModel() as model:
        await office.start(**model.env)
        first, card = await office.draft()
        model.script("gate", gate(questions=[question("Which day?")]), times=1)
        second = await slack.say("Email ines@example.com about the audit\n- it is in room 12")
        await slack.wait_for(second, "Which day?")
        await office.start(**model.env)
        shown = card.text
        await slack.click(card, "Approve")
        await slack.say("4 May", after=second)
        await slack.wait_for(first, "Sent")
        draft = await slack.wait_for(second, "Approve")
    (mail,) = office.smtp.mails
    assert mail.text in shown
    assert "room 12" in draft.text
    assert "4 May" in draft.text
