import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters import cards as neutral
from adapters.cards import Action, Button, Card, Input, Item, Letter, Link
from adapters.ports import ChannelError
from adapters.teams import connector
from adapters.teams.render import adaptive_cards
from pipeline.findings import Check
from tests.drivers.base import MIRA, OSKAR
from tests.fakes.teams import GENERAL, Post, cards

APPROVE = Button(label="Approve and send", action=Action(verb="approve", conversation="c1"))
SOURCES = Button(label="Sources", action=Action(verb="sources", conversation="c1"), opens=True)
OTHER = Button(label="Withdraw", action=Action(verb="withdraw", conversation="c1"))
MARKUP = "**bold** [x](https://example.com) <at>all</at> {{DATE(2027-03-12T09:00:00Z)}}"
LONG = "\n\n".join(f"Paragraph {number} of many. 見積もり & more." for number in range(450))


def draft(text="Hi,\n\nForty seats.", *blocks):
    return Card(
        kind="draft",
        title="Draft 1",
        blocks=(*blocks, Letter(text=text)),
        buttons=(APPROVE, SOURCES),
    )


@pytest.fixture
async def place(bot, teams):
    return (await bot.hear(teams.message("notes"))).place


def test_every_kind_of_block_is_valid_and_its_text_stays_text():
    link = Link(label="Open", url="https://example.com")
    blocks = (
        *(neutral.Text(text=MARKUP, style=s) for s in ("plain", "strong", "muted", "warning")),
        neutral.Fields(rows=(("To", MARKUP), ("Subject", ""))),
        neutral.CheckResults(checks=(Check(name="values", state="not_run", label=MARKUP),)),
        neutral.Diff(parts=(("same", "a\n"), ("removed", MARKUP), ("added", ""))),
        Item(text=MARKUP, quotes=(MARKUP,), links=(link,), buttons=(APPROVE,) * 7, warning=True),
        neutral.Links(links=(link, Link(label="Mail app", url="mailto:a@example.com"))),
        Input(name="a", label="When?", multiline=True, hint="Friday", required=True),
        Input(name="b", label="Tone", choices=("warm", "formal"), value="warm"),
    )
    [card] = adaptive_cards(draft(MARKUP, *blocks).but(buttons=(APPROVE,) * 7, menu=(SOURCES,) * 5))
    assert cards.problems(card) == []
    assert cards.readable(card).count(MARKUP) == 10
    assert "mailto" not in str(card)
    assert not any("{{DATE" in node.get("text", "") for node in cards.walk(card))
    assert not any(field.get("isRequired") for field in cards.inputs(card))


def test_a_required_field_holds_up_only_its_dialogs_submit_button():
    blocks = Input(name="a", label="Who", required=True), Item(text="Or", buttons=(OTHER,))
    [card] = adaptive_cards(Card(kind="dialog", blocks=blocks, buttons=(APPROVE,)))
    assert cards.problems(card) == []
    assert [action.get("associatedInputs") for action in cards.actions(card)] == ["None", None]


def test_the_fake_refuses_what_the_schema_does():
    [card] = adaptive_cards(draft())
    assert cards.problems(card | {"msteams": {}})
    assert cards.problems(card | {"body": [{"type": "RichTextBlock"}]})


@settings(max_examples=40)
@given(st.text('a \n"\\{中😀', max_size=30), st.integers(1, 700))
def test_no_letter_is_shortened_or_too_large(piece, times):
    parts = adaptive_cards(draft(piece * times).but(title=""))
    assert "".join("".join(map(cards.readable, parts)).split()) == "".join((piece * times).split())
    assert all(len(connector.to_json(part).encode("utf-16-le")) < 70_000 for part in parts)


async def test_a_long_card_is_split_with_its_inputs_and_buttons_last(bot, teams, place):
    await bot.channel.show(place, draft(LONG, Input(name="a", label="When?")), None)
    *first, last = teams.posts
    assert first and not any(post.buttons for post in first)
    assert last.buttons == ("Approve and send", "Sources") and cards.inputs(last.card)
    assert sum(post.text.count("Paragraph") for post in teams.posts) == 450


async def test_no_buttons_appear_when_part_of_the_text_was_refused(bot, teams, place):
    teams.faults = [None, 403]
    with pytest.raises(ChannelError) as raised:
        await bot.channel.show(place, draft(LONG), None)
    assert not raised.value.passing
    assert [post.buttons for post in teams.posts] == [()]


async def test_a_card_is_updated_in_place_as_it_grows_and_shrinks(bot, teams, place):
    reference = await bot.channel.show(place, draft(), None)
    assert await bot.channel.show(place, draft("Changed."), reference) == reference
    reference = await bot.channel.show(place, draft(LONG), reference)
    assert [bool(post.buttons) for post in teams.posts][-2:] == [False, True]
    await bot.channel.show(place, Card(kind="outcome", title="Sent"), reference)
    assert [(post.text, post.buttons) for post in teams.posts] == [("Sent", ())]


async def test_a_card_that_was_deleted_is_posted_again(bot, teams, place):
    reference = await bot.channel.show(place, draft(), None)
    teams.posts.clear()
    assert await bot.channel.show(place, draft(), reference) == teams.posts[0].id


async def test_rate_limits_are_waited_out(bot, teams, place):
    teams.faults = [429, 412, 429]
    await bot.channel.show(place, draft(), None)
    assert len(teams.posts) == 1
    teams.faults = [429] * connector.ATTEMPTS
    with pytest.raises(ChannelError) as raised:
        await bot.channel.show(place, draft(), None)
    assert raised.value.passing


async def test_the_wait_is_as_long_as_teams_asks(bot, teams, place):
    teams.faults, teams.retry_after = [None, 429], "0.2"
    await bot.channel.show(place, draft(), None)
    await bot.channel.show(place, draft(), None)
    assert teams.posts[1].at - teams.posts[0].at >= 0.2


async def test_a_click_is_stored_and_answered_with_no_card_and_no_call(bot, teams, place):
    await bot.channel.show(place, draft("Hi", Input(name="a", label="When?")), None)
    teams.calls.clear()
    first, second = (teams.click(teams.posts[0], "Approve", {"When?": "Friday"}) for _ in "12")
    replies = [await teams.send(activity) for activity in (first, first, second)]
    assert {reply.body["type"] for reply in replies} == {
        "application/vnd.microsoft.activity.message"
    }
    assert teams.calls == []
    _, click, again, other = bot.events
    assert (click.action, click.values, click.place) == (APPROVE.action, {"a": "Friday"}, place)
    assert click.key == again.key != other.key


async def test_an_old_client_clicks_through_the_submit_fallback(bot, teams, place):
    await bot.channel.show(place, draft(), None)
    fallback = teams.posts[0].card["actions"][0]["fallback"]
    click = await bot.hear(teams.activity("message", value=fallback["data"]))
    assert (fallback["type"], click.action) == ("Action.Submit", APPROVE.action)


@pytest.mark.parametrize("value", [None, {"action": {"data": {"draftgate_action": "a|b"}}}])
async def test_a_button_that_is_not_ours_does_nothing(bot, teams, value):
    reply = await teams.send(teams.activity("invoke", name="adaptiveCard/action", value=value))
    assert (reply.body["value"], bot.events) == ("I do not know this button.", [])


async def in_channel(bot):
    place = (await bot.hear(bot.teams.message("notes", to=GENERAL))).place
    await bot.channel.show(place, draft(), None)
    return bot.teams.posts[0]


async def test_a_dialog_opened_from_an_older_card_goes_to_the_clicker_alone(bot, teams):
    reply = await teams.send(teams.click(await in_channel(bot), "Sources", by=OSKAR, windows=False))
    [dialog] = teams.posts[1:]
    assert (dialog.conversation, len(bot.events)) == (teams.direct(OSKAR), 1)
    assert "personal chat" in reply.body["value"]
    reply = await teams.send(teams.click(dialog, "Go", {"What should change?": "less"}, by=OSKAR))
    click = bot.events[-1]
    assert f"Private to {click.actor.id}" in dialog.text
    assert (click.place, click.values) == (None, {"instruction": "less"})
    assert "less" in cards.readable(reply.body["value"]) and not reply.body["value"]["actions"]


async def test_a_dialog_that_cannot_be_shown_privately_is_not_shown(bot, teams):
    teams.blocked.add(MIRA)
    reply = await teams.send(teams.click(await in_channel(bot), "Sources", windows=False))
    assert "cannot write to you privately" in reply.body["value"]
    assert len(teams.posts) == 1


async def test_an_emulator_without_personal_chats_gets_the_dialog_as_its_answer(emulated):
    teams = emulated.teams
    teams.bare = True
    card = await in_channel(emulated)
    reply = await teams.send(teams.click(card, "Sources", windows=False))
    dialog = Post(card.id, card.conversation, {"attachments": [{"content": reply.body["value"]}]})
    click = await emulated.hear(teams.click(dialog, "Go", {"What should change?": "less"}))
    assert click.values == {"instruction": "less"}


async def test_a_dialog_is_a_window_that_nobody_else_sees(bot, teams):
    card = await in_channel(bot)
    opened = await teams.send(teams.click(card, "Sources", by=OSKAR))
    dialog = teams.window(opened, card)
    reply = await teams.send(teams.click(dialog, "Go", {"What should change?": "less"}, by=OSKAR))
    click = bot.events[-1]
    assert f"Private to {click.actor.id}" == opened.body["task"]["value"]["title"]
    assert (click.place, click.values) == (None, {"instruction": "less"})
    assert (reply.status, reply.body, teams.posts) == (200, None, [card])


async def test_a_dialog_too_long_for_a_window_goes_whole_to_the_personal_chat(bot, teams):
    async def dialog(person, action):
        return Card(kind="dialog", blocks=(Letter(text=LONG),))

    card, bot.dialog = await in_channel(bot), dialog
    reply = await teams.send(teams.click(card, "Sources"))
    assert "personal chat" in reply.body["task"]["value"]
    assert sum(post.text.count("Paragraph") for post in teams.posts_in(teams.direct(MIRA))) == 450


def test_the_two_sides_of_a_change_are_kept_apart():
    diff = neutral.Diff(parts=(("same", "$"), ("removed", "600"), ("added", "500")))
    assert "$600 → 500" in cards.readable(adaptive_cards(draft("Hi", diff))[0])
