import pytest

from adapters.cards import Card
from adapters.events import Person
from adapters.outgoing import Outgoing
from adapters.ports import ChannelError
from pipeline.request import Attachment, Recipient
from tests.drivers.base import GUEST, MIRA, NOOR_B, NOOR_H, OSKAR
from tests.fakes.teams import BOARD, GENERAL, GROUP

NOTICE = Card(kind="notice", title="For your eyes")


@pytest.fixture
async def asked(bot, teams):
    return await bot.hear(teams.message("notes", to=GENERAL))


@pytest.fixture
def find(bot, asked):
    return lambda query, by=asked.actor: bot.channel.find_contacts(by, asked.place, query)


@pytest.fixture
def post(bot, asked, find):
    async def post(*names, **changes):
        recipients = [Recipient(**(await find(name))[0].model_dump()) for name in names]
        outgoing = Outgoing(
            id="one", author=asked.actor, author_name="The CEO", recipients=recipients, body="2 * 3"
        )
        return await bot.channel.deliver(outgoing.but(**changes))

    return post


async def test_a_person_is_looked_up_afresh_even_after_a_restart(bot, teams, asked, launch):
    await launch(bot)
    assert (await bot.channel.person(asked.actor.id)).standing == "member"
    teams.directory[MIRA] = {"userRole": "guest"}
    assert (await bot.channel.person(asked.actor.id)).standing == "guest"
    del teams.directory[MIRA]
    assert (await bot.channel.person(asked.actor.id)).standing == "unknown"
    assert await bot.channel.person(f"teams:{GENERAL}") is None


async def test_a_failed_look_up_never_passes_for_membership(bot, teams, asked):
    teams.lookup_fault = 403
    assert (await bot.channel.person(asked.actor.id)).standing == "unknown"
    teams.lookup_fault = 503
    with pytest.raises(ChannelError) as raised:
        await bot.channel.person(asked.actor.id)
    assert raised.value.passing


async def test_an_ephemeral_message_never_lands_in_a_shared_place_or_anothers_chat(
    bot, teams, asked
):
    oskars = (await bot.hear(teams.message("hi", by=OSKAR))).place
    for place in (asked.place, oskars, None):
        await bot.channel.show_ephemeral(asked.actor, place, NOTICE)
    assert [post.conversation for post in teams.posts] == [teams.direct(MIRA)] * 3


async def test_a_colleague_who_never_wrote_is_reached_from_another_replica(
    bot, teams, find, launch
):
    [oskar] = await find("oskar@example.com")
    await launch(bot)
    place, reference = await bot.channel.open_private(Person(id=oskar.chat), NOTICE)
    assert [post.id for post in teams.posts_in(teams.direct(OSKAR))] == [reference]
    answer = await bot.hear(teams.message("hi", by=OSKAR))
    assert (answer.place.thread, answer.actor.id) == (place.thread, oskar.chat)


async def test_what_is_kept_about_a_person_can_be_erased_by_their_id(bot, teams, asked):
    await bot.hear(teams.message("hi"))
    left = {key: value for key, value in bot.stored.items() if not key.endswith(asked.actor.id)}
    assert left and "mira" not in str(left) and asked.actor.id not in str(left)


async def test_namesakes_are_all_found(find):
    assert len(await find("Nöör")) == 2
    assert [one.address for one in await find("noor")] == [NOOR_H.address, NOOR_B.address]
    assert [one.address for one in await find("Noor Berg")] == [NOOR_B.address]
    assert await find("No") == await find("") == []


async def test_a_guest_finds_nobody_outside_their_own_places(bot, teams, launch, find):
    teams.rooms[GENERAL].remove(GUEST)
    await launch(bot)
    assert await find("Oskar", (await bot.hear(teams.message("hi", by=GUEST))).actor) == []


async def test_channels_and_chats_are_found_only_by_their_members(bot, teams, find):
    oskar = (await bot.hear(teams.message("hi", by=OSKAR, to=GROUP))).actor
    assert await find("#board") == []
    assert [one.chat for one in await find("#board", oskar)] == [f"teams:{BOARD}"]
    assert [one.chat for one in await find("#launch-crew")] == [f"teams:{GROUP}"]


async def test_a_post_names_the_author_as_the_directory_has_them(teams, post):
    delivery = await post("#general", "Oskar")
    assert (delivery.status, len(delivery.accepted)) == ("sent", 2)
    assert [one.conversation for one in teams.posts] == [GENERAL, teams.direct(OSKAR)]
    assert teams.posts[0].text == "2 * 3\nFrom Mira Voss, via draftgate"


async def test_a_post_that_is_not_markdown_shows_bold_and_where_a_link_leads(teams, post):
    body = "Due **Friday**, see [map](https://example.com/a_b_c) <at>all</at>"
    await post("#general", body=body, format="teams")
    runs = teams.posts[0].card["body"][0]["inlines"]
    assert [(run["text"], "weight" in run) for run in runs] == [
        ("Due ", False),
        ("Friday", True),
        (", see map (", False),
        ("https://example.com/a_b_c", False),
        (") <at>all</at>", False),
    ]


async def test_a_channel_that_the_author_is_not_in_gets_nothing(bot, teams, post):
    [board] = (await bot.hear(teams.message("post in #board", to=GENERAL))).mentions
    delivery = await post(recipients=(Recipient(**board.model_dump()),))
    assert (delivery.status, teams.posts) == ("not_sent", [])
    assert "member" in delivery.refused[board.chat]


async def test_a_second_try_leaves_out_those_already_reached(teams, post):
    teams.blocked.add(OSKAR)
    delivery = await post("#general", "Oskar")
    assert (delivery.status, delivery.accepted) == ("partly_sent", (f"teams:{GENERAL}",))
    teams.blocked.clear()
    assert (await post("#general", "Oskar", skip=delivery.accepted)).status == "sent"
    assert len(teams.posts_in(GENERAL)) == 1


@pytest.mark.parametrize("fault", [500, 502, 504, "drop", "no id"])
async def test_an_unconfirmed_post_is_unknown_and_not_repeated(teams, post, fault):
    teams.faults = [fault]
    assert (await post("#general")).status == "unknown"
    assert [method for method, _ in teams.calls].count("POST") == 1


async def test_a_long_post_stays_in_one_thread_and_half_of_one_is_unknown(teams, post):
    body = "line\n" * 500
    assert (await post("#general", body=body)).status == "sent"
    root, *rest = teams.posts
    assert {one.conversation for one in rest} == {f"{GENERAL};messageid={root.id}"}
    teams.faults = [None, 403]
    assert (await post("#general", body=body)).status == "unknown"


async def test_a_message_is_not_posted_without_its_attachments(teams, post):
    attachment = Attachment(name="a.pdf", media_type="", size=1, sha256="d")
    assert (await post("#general", attachments=(attachment,))).status == "not_sent"
    assert teams.posts == []
