import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.cards import (
    Action,
    Button,
    Card,
    Diff,
    Fields,
    Input,
    Item,
    Letter,
    Link,
    Links,
    Text,
)
from adapters.events import Person
from adapters.ports import ChannelError
from adapters.slack import surfaces
from adapters.slack.inputs import input_blocks, read_values
from adapters.slack.text import size, split
from tests.drivers.base import MIRA, OSKAR
from tests.fakes.slack import BOT, GENERAL, readable, user_id
from tests.fakes.slack.limits import check_message, check_view

LONG = "\n\n".join(["Q&A & more. " * 300, *(f"Crate {n} weighs {n} kg. " * 9 for n in range(60))])
awkward = st.lists(
    st.tuples(st.sampled_from([*"&<a😀 \n", "\n\n", ". ", "<!channel>"]), st.integers(1, 900)),
    max_size=12,
).map(lambda runs: "".join(piece * times for piece, times in runs))


def button(label, opens=False):
    action = Action(verb=label.lower()[:9], conversation="c1", version=2)
    return Button(label=label, action=action, opens=opens)


def draft(text="It ships."):
    return Card(
        kind="draft",
        title="Draft 2",
        blocks=(Letter(text=text), Input(name="reply", label="Your answer")),
        buttons=(
            button("Approve"),
            button("Edit", opens=True),
            button("Send").but(needs_inputs=True),
        ),
        menu=(button("Discard"), button("Sources", opens=True)),
    )


async def shown(slack, bot, card, **where):
    notes = await slack.say("@draftgate notes", **where)
    place = bot.events[-1].place
    return notes, place, await bot.channel.show(place, card, None)


@given(awkward)
def test_any_text_on_any_card_is_within_the_limits(text):
    link = Link(label="Open", url=f"https://example.com/{text}")
    blocks = (
        *(Text(text=text, style=style) for style in ("plain", "muted")),
        Fields(rows=(("To", text),)),
        Letter(text=text),
        Diff(parts=(("removed", text), ("added", text))),
        Item(text=text, quotes=(text,), links=(link,), buttons=(button("x" + text),)),
        Links(links=(link,)),
        Input(name="body", label=text, value=text, hint=text, choices=("a", text)),
    )
    card = Card(kind="dialog", title=text, blocks=blocks, buttons=(button("x" + text),))
    for page in surfaces.messages(card):
        check_message(page["text"], page["blocks"], longest_text=4000)
    check_view(surfaces.modal(card))
    check_view(surfaces.home(card))


@given(awkward)
def test_split_text_joins_back(text):
    pieces = list(split(text))
    assert "".join(pieces) == text
    assert all(0 < size(piece) <= 3000 for piece in pieces)


@given(awkward)
def test_a_long_value_comes_back_from_its_fields_exactly(text):
    blocks = input_blocks(Input(name="body", label="Message", value=text, multiline=True))
    state = {
        block["block_id"]: {"value": {"value": block["element"].get("initial_value")}}
        for block in reversed(list(blocks))
    }
    assert read_values(state) == {"body": text}


def test_a_hundred_sentences_with_their_sources_fit_one_modal():
    items = tuple(Item(text=f"Sentence {n}.", quotes=(f"note {n}",)) for n in range(120))
    view = surfaces.modal(Card(kind="dialog", title="Sources", blocks=items))
    check_view(view)
    assert "note 119" in readable(view["blocks"])


async def test_text_stays_text_and_a_card_has_no_inputs(slack, bot):
    words = "<!channel> @here *R&D* &amp; :smile: <@U0OSKAR>"
    notes, _, _ = await shown(slack, bot, draft(words))
    [card] = slack.replies(notes)
    assert card.thread_ts == notes.ts
    assert card.text == f"Draft 2\n{words}"
    assert "&lt;!channel&gt; @here *R&amp;D* &amp;amp;" in card.markup
    assert card.buttons == ("Approve", "Edit", "Discard", "Sources")


async def test_a_long_draft_is_shown_whole_with_its_buttons_last_and_shrinks_again(slack, bot):
    notes, place, status = await shown(slack, bot, Card(kind="status", title="Reading…"))
    reference = await bot.channel.show(place, draft(LONG), status)
    *early, last = slack.replies(notes)
    assert early
    assert not any(post.buttons for post in early)
    assert "Approve" in last.buttons
    assert "".join(post.text for post in [*early, last]).split("Draft 2")[1].replace(
        "\n", ""
    ) == LONG.replace("\n", "")
    assert await bot.channel.show(place, draft(), reference) == status
    assert [post.text for post in slack.replies(notes)] == ["Draft 2\nIt ships."]


async def test_a_draft_that_is_only_partly_posted_has_no_approve_button(slack, bot):
    notes, place, status = await shown(slack, bot, Card(kind="status", title="Reading…"))
    slack.fail("chat.postMessage", None, "fatal_error")
    with pytest.raises(ChannelError) as raised:
        await bot.channel.show(place, draft(LONG * 2), status)
    assert raised.value.passing
    assert [post.buttons for post in slack.replies(notes)] == [()]


async def test_a_rate_limit_is_waited_out_and_a_deleted_card_is_posted_again(slack, bot):
    slack.fail("chat.postMessage", 429)
    notes, place, reference = await shown(slack, bot, draft())
    slack.chat_delete(notes.channel, slack.replies(notes)[0].ts)
    assert await bot.channel.show(place, draft("New."), reference) != reference
    assert [post.text for post in slack.replies(notes)] == ["Draft 2\nNew."]


async def test_a_card_of_small_print_can_take_the_place_of_any_other(slack, bot):
    _, place, reference = await shown(slack, bot, Card(kind="notice", title="Hello"))
    status = Card(kind="status", blocks=(Text(text="Working…", style="muted"),))
    assert await bot.channel.show(place, status, reference) == reference


async def test_each_click_is_an_event_and_its_redelivery_is_not(slack, bot):
    notes, place, _ = await shown(slack, bot, draft())
    [card] = slack.replies(notes)
    payload = slack.click_payload(card, "Approve")
    for _ in range(2):
        await slack.push(payload)
    await slack.click(card, "Approve", by=OSKAR)
    await slack.click(card, "Discard")
    assert [(click.actor.id, click.action, click.place.thread) for click in bot.events[1:]] == [
        ("slack:U0MIRA", button("Approve").action, place.thread),
        ("slack:U0OSKAR", button("Approve").action, place.thread),
        ("slack:U0MIRA", button("Discard").action, place.thread),
    ]


@pytest.mark.parametrize("slack", ["http", "socket"], indirect=True)
async def test_a_long_edit_survives_a_slack_that_trims_each_field(slack, bot):
    fields = (
        Input(name="body", label="Message", value=LONG.strip(), multiline=True),
        Input(name="tone", label="Tone", value="dry", choices=("warm", "formal")),
    )
    bot.dialogs["edit"] = Card(
        kind="dialog", title="Edit", blocks=fields, buttons=(button("Save"),)
    )
    notes, _, _ = await shown(slack, bot, draft())
    modal = await slack.click(slack.replies(notes)[0], "Edit")
    assert len(bot.events) == 1
    label, first = next(iter(modal.inputs.items()))
    await slack.submit(modal, {label: f"Hello. {first}"})
    assert bot.events[-1].action.verb == "save"
    assert bot.events[-1].values == {"body": f"Hello. {LONG.strip()}", "tone": "dry"}


async def test_dialogs_open_from_the_menu_and_from_one_another(slack, bot):
    item = Item(text="It ships.", buttons=(button("Why", opens=True), button("Remove")))
    bot.dialogs["sources"] = Card(kind="dialog", title="Sources", blocks=(item,))
    bot.dialogs["why"] = Card(kind="dialog", title="Why", buttons=(button("Sources", opens=True),))
    notes, _, _ = await shown(slack, bot, draft())
    why = await slack.click(await slack.click(slack.replies(notes)[0], "Sources"), "Why")
    assert why.text == "Why"
    sources = await slack.submit(why)
    await slack.click(sources, "Remove")
    await bot.channel.settled(await bot.last())
    assert bot.events[-1].action.verb == "remove"
    assert not slack.modals[sources.id].buttons


async def test_a_modal_that_does_not_open_is_explained(slack, bot):
    bot.dialogs["edit"] = Card(kind="dialog", title="Edit")
    notes, _, _ = await shown(slack, bot, draft())
    slack.fail("views.open", "expired_trigger_id")
    assert await slack.click(slack.replies(notes)[0], "Edit") is None
    assert "click again" in slack.private(MIRA)[-1].text


async def test_the_home_is_published_when_opened_and_after_a_change_made_there(slack, bot):
    bot.home_card = Card(kind="home", title="Drafts", buttons=(button("Profile", opens=True),))
    bot.dialogs["profile"] = Card(kind="dialog", title="Profile", buttons=(button("Save"),))
    await slack.submit(await slack.click(await slack.home(), "Profile"))
    bot.home_card = Card(kind="home", title="Changed")
    await bot.channel.settled(await bot.last())
    assert slack.homes["U0MIRA"].text == "Changed"


async def test_an_ephemeral_message_is_seen_by_one_person_wherever_it_is_aimed(slack, bot):
    oskar = Person(id=f"slack:{user_id(OSKAR)}")
    notice = Card(kind="notice", title="Not yours")
    in_channel, shared, _ = await shown(slack, bot, draft(), channel=GENERAL)
    in_private, miras_own, _ = await shown(slack, bot, draft())
    bot.followed.add(shared.thread)
    await bot.channel.show_ephemeral(oskar, shared, notice)
    await bot.channel.show_ephemeral(oskar, miras_own, notice)
    await bot.channel.show_ephemeral(oskar, None, notice)
    slack.channels[GENERAL]["members"].remove(BOT)
    await bot.channel.show_ephemeral(oskar, shared, notice)
    ephemerals = slack.private(OSKAR)
    assert [post.text for post in ephemerals] == ["Not yours"] * 4
    assert (ephemerals[0].only_for, ephemerals[0].thread_ts) == ("U0OSKAR", in_channel.ts)
    assert len(slack.replies(in_channel)) == len(slack.replies(in_private)) == 1


async def test_a_private_card_starts_a_thread_that_replies_arrive_in(slack, bot):
    place, _ = await bot.channel.open_private(Person(id="slack:U0MIRA"), draft())
    await slack.say("shorter", after=slack.private(MIRA)[0])
    assert (bot.events[-1].place, bot.events[-1].loose) == (place, False)
