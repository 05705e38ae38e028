"""The draft as it is written: for its author alone, and gone once the work is over."""

import asyncio

import pytest

from adapters.slack import streaming
from adapters.streaming import UNCHECKED, inert
from tests.conversations.chat import NOTES, offers
from tests.drivers.base import MIRA
from tests.fakes.model import Fault, letter
from tests.fakes.office import open_office, until

BODY = (
    "Hi Tomas,\n\nKindly note: 40 chairs are **reserved**.[n2] The total is 900 EUR.[n3]\n\nBest,"
)


def paced(model, review_seconds=1.5):
    model.script("write", letter(BODY))
    seconds = {"write": 0.7, "fact_review": review_seconds}
    model.latency = lambda call: seconds.get(call.role, 0) * bool(call.reply)


def previews(chat, said):
    return [card for card in chat.driver.cards(said) if UNCHECKED in card.text]


async def test_the_checked_card_replaces_the_preview(workspace):
    await workspace.start(model=True)
    paced(workspace.model, 2.5)
    said = await workspace.driver.say(NOTES)
    await until(lambda: any("900 EUR" in card.text for card in previews(workspace, said)))
    [preview] = previews(workspace, said)
    assert "40 chairs are reserved." in preview.text and "n2" not in preview.text
    assert not any(card.buttons for card in workspace.driver.cards(said))

    await workspace.settle()
    [card] = workspace.driver.cards(said)
    assert offers(card, "Approve")
    if workspace.driver.name == "slack":
        assert list(workspace.driver.slack.statuses.values()) == [""]
    else:
        assert not workspace.driver.teams.violations


async def test_teams_opens_no_stream_while_the_last_is_still_ending(teams_chat, monkeypatch):
    monkeypatch.setattr("adapters.teams.streaming.GAP_SECONDS", 2.5)
    monkeypatch.setattr("bot.runtime.previews.LAST_WRITE_SECONDS", 0)
    await teams_chat.start(model=True)
    paced(teams_chat.model, 0)
    first = await teams_chat.driver.say(NOTES)
    await until(lambda: any(offers(card, "Approve") for card in teams_chat.driver.cards(first)))
    second = await teams_chat.say(f"new: {NOTES}")
    assert offers(teams_chat.last(second), "Approve") and not teams_chat.driver.teams.violations


async def test_there_is_none_where_others_can_read(workspace):
    await workspace.start(model=True)
    paced(workspace.model, 0.5)
    said = await workspace.driver.say(NOTES, shared=True)
    settling = asyncio.create_task(workspace.settle())
    while not settling.done():
        assert not previews(workspace, said) and UNCHECKED not in workspace.private_text(MIRA)
        await asyncio.sleep(0.02)
    assert offers(workspace.last(said), "Approve")


async def test_a_fault_leaves_nothing_unchecked(slack_chat):
    await slack_chat.start(model=True)
    slack_chat.model.latency = lambda call: 2.5 * (call.role == "write" and bool(call.reply))
    slack_chat.model.script("write", Fault("refusal"))
    said = await slack_chat.say(NOTES)
    assert slack_chat.driver.slack.appended
    [card] = slack_chat.driver.cards(said)
    assert offers(card, "Retry") and "chairs" not in card.text


async def test_discarding_removes_it_at_once(slack_chat):
    await slack_chat.start(model=True)
    paced(slack_chat.model, 4)
    said = await slack_chat.driver.say(NOTES)
    await until(lambda: previews(slack_chat, said))
    await slack_chat.driver.say("discard", after=said)
    await until(lambda: not previews(slack_chat, said))
    assert not any(call.finished for call in slack_chat.model.calls_to("fact_review"))


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("chat.startStream", "unknown_method"),
        ("chat.appendStream", 500),
        ("chat.appendStream", "hang"),
    ],
)
async def test_a_failing_preview_does_not_hold_up_the_draft(slack_chat, method, fault):
    await slack_chat.start(model=True, DRAFTGATE_DRAIN_SECONDS="0.1")
    paced(slack_chat.model, 0.3)
    slack = slack_chat.driver.slack
    slack.always(method, fault)
    said = await slack_chat.driver.say(NOTES)
    await slack.wait_for(said.message, "Approve", seconds=10)
    await until(lambda: not previews(slack_chat, said), seconds=10)
    assert slack.calls[method] == 1


async def test_after_a_kill_it_is_removed_and_was_never_stored(database_url, tmp_path, slack_chat):
    model = slack_chat.model
    paced(model, 60)
    async with open_office(database_url, tmp_path) as office:
        settings = model.env | {"DRAFTGATE_TAKEOVER_SECONDS": "1"}
        await (server := office.server(**settings)).start()
        notes = await office.slack.say(NOTES)
        await office.slack.wait_for(notes, "Kindly")
        server.kill()
        assert "Kindly" not in office.stored()

        model.latency = None
        app = await office.start(**settings)
        card = await office.slack.wait_for(notes, "Approve")
        await app.idle()
        assert office.slack.replies(notes) == [card]
        assert "preview" not in office.stored("memory")


async def test_the_terminal_shows_it_under_the_prompt_only(terminal_chat):
    chat = terminal_chat
    await chat.start(model=True)
    paced(chat.model, 0.5)
    keyboard = chat.driver.app.services.channels["terminal"]._keyboard
    said = await chat.driver.say(NOTES)
    await until(lambda: "900 EUR" in keyboard._toolbar())
    assert keyboard._toolbar().startswith(UNCHECKED)
    await chat.settle()
    assert UNCHECKED not in keyboard._toolbar() + chat.thread_text(said)


async def test_slacks_limit_is_counted_across_processes(slack_chat, monkeypatch):
    monkeypatch.setattr(streaming, "STARTS_A_MINUTE", 1)
    await slack_chat.start(model=True)
    paced(slack_chat.model, 0.3)
    await slack_chat.say(NOTES)
    await slack_chat.restart()
    assert offers(slack_chat.last(await slack_chat.say(NOTES)), "Approve")
    assert slack_chat.driver.slack.calls["chat.startStream"] == 1


def test_streamed_text_stays_text_and_only_grows():
    text = "1. <!channel> @here, see https://a.example/x or www.b.example & [this](c) *now*"
    assert not any(live in inert(text) for live in ("<", "@here", "://", "www.b", "](", " *"))
    assert all(inert(text).startswith(inert(text[:end])) for end in range(len(text)))
