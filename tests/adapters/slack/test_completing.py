import asyncio

import pytest

from adapters.events import Person, Place
from adapters.ports import ChannelError
from adapters.slack import directory
from pipeline.limits import MAX_ATTACHMENT_BYTES
from tests.drivers.base import GUEST, MIRA, NOOR_B, NOOR_H, OSKAR, User
from tests.fakes.slack import BOARD, BOT, CONNECT, GENERAL, FakeSlack, user_id

ANYWHERE = Place(thread="slack:D1:1.1")


def member(user):
    return Person(id=f"slack:{user_id(user)}", standing="member")


async def found(bot, query, asker=MIRA):
    contacts = await bot.channel.find_contacts(member(asker), ANYWHERE, query)
    return [contact.address or contact.chat for contact in contacts]


async def test_the_author_and_mentions_come_from_the_directory(slack, bot):
    await slack.say("ask @Oskar Lind in #general")
    message = await bot.last()
    actor = message.actor
    assert (actor.name, actor.address, actor.timezone) == (MIRA.name, MIRA.address, MIRA.timezone)
    assert message.text == "ask @Oskar Lind in #general"
    assert [(one.name, one.address, one.chat) for one in message.mentions] == [
        ("Oskar Lind", "oskar@example.com", "slack:U0OSKAR"),
        ("#general", "", f"slack:{GENERAL}"),
    ]


async def test_a_name_cannot_bring_an_address_into_the_notes(slack, bot):
    slack.users["U0OSKAR"]["profile"]["real_name"] = "Oskar\ncc spy@example.org"
    await slack.say("ask <@U0OSKAR>", raw=True)
    assert (await bot.last()).text == "ask @Oskar cc spy example.org"


async def test_a_private_channel_is_named_only_to_its_members(slack, bot):
    await slack.say(f"post in <#{BOARD}>", raw=True)
    assert "board" not in (await bot.last()).text
    await slack.say(f"post in <#{BOARD}>", raw=True, by=OSKAR)
    assert (await bot.last()).text == "post in #board"


@pytest.mark.parametrize(
    ("details", "standing"),
    [
        ({}, "member"),
        ({"team_id": None}, "member"),
        ({"is_restricted": True}, "guest"),
        ({"is_ultra_restricted": True}, "guest"),
        ({"team_id": "T0OTHER"}, "outsider"),
        ({"is_stranger": True}, "outsider"),
        ({"deleted": True}, "deactivated"),
    ],
)
async def test_standing_is_asked_afresh_even_when_events_use_the_cache(
    slack, bot, details, standing
):
    for _ in range(2):
        await slack.say("hello")
        await bot.last()
    assert slack.calls["users.info"] == 1
    slack.users["U0MIRA"] |= details
    assert (await bot.channel.person("slack:U0MIRA")).standing == standing


async def test_a_colleague_from_another_workspace_of_the_organisation_is_a_member():
    user = {"id": "W1", "team_id": "T2", "enterprise_user": {"enterprise_id": "E1"}}
    identity = directory.Identity(team="T1", enterprise="E1")
    assert directory.person_from(user, identity).standing == "member"


async def test_apps_and_unknown_ids_are_not_people_and_an_outage_is_no_answer(slack, bot):
    assert await bot.channel.person(f"slack:{BOT}") is None
    assert await bot.channel.person("slack:U0NOBODY") is None
    slack.fail("users.info", 503)
    with pytest.raises(ChannelError):
        await bot.channel.person("slack:U0MIRA")


@pytest.mark.parametrize("fault", ["unknown_method", "bare", 500, "drop"])
async def test_failed_look_ups_hold_nothing_up_and_grant_nothing(slack, connect, fault):
    for method in ("users.info", "users.list", "conversations.info", "users.conversations"):
        slack.always(method, fault)
    bot = await connect()
    await slack.say(f"<@{BOT}> ask <@U0OSKAR|oskar>", channel=CONNECT, raw=True)
    message = await bot.last()
    assert (message.text, message.actor.standing) == ("ask @oskar", "unknown")
    assert message.place.audience == "outsiders"
    assert await found(bot, "Oskar") == await found(bot, "#general") == []


async def test_a_channel_about_to_be_shared_counts_as_shared(slack, bot):
    slack.channels[GENERAL]["is_pending_ext_shared"] = True
    await slack.say("@draftgate samples ship", channel=GENERAL)
    assert (await bot.last()).place.audience == "outsiders"


async def test_a_mention_takes_what_was_said_before_it_with_links(slack, bot):
    slack.page_size = 2
    root = slack.write("40 chairs", channel=GENERAL, by=OSKAR)
    slack.write("@draftgate email Ana, keep quiet about the floor price", after=root, by=OSKAR)
    fix = slack.write("make that 14, @Oskar Lind", after=root)
    await slack.say("@draftgate summarise this", after=root)
    slack.write("later", after=root)
    thread = (await bot.last()).thread
    assert [(one.speaker, one.text) for one in thread] == [
        ("Oskar Lind", "40 chairs"),
        ("Mira Voss", "make that 14, @Oskar Lind"),
    ]
    assert thread[1].link.startswith(
        f"https://northgate.slack.com/archives/{GENERAL}/p{fix.ts.replace('.', '')}?"
    )


async def test_the_shortcut_takes_the_whole_thread_or_says_that_it_could_not(slack, bot):
    root = slack.write("40 chairs", channel=GENERAL, by=OSKAR)
    slack.write("make that 14", after=root)
    await slack.shortcut(root)
    message = await bot.last()
    assert (message.from_thread, message.threadless) == (True, True)
    assert [one.text for one in message.thread] == ["40 chairs", "make that 14"]

    slack.channels[GENERAL]["members"].remove(BOT)
    await slack.shortcut(root)
    assert [one.text for one in (await bot.last()).thread] == ["40 chairs"]
    assert "invite me" in slack.private(MIRA)[0].text


async def test_a_forwarded_message_is_context_and_a_link_preview_is_not(slack, bot):
    notes = slack.write("summarise this for Ana")
    shared = {"is_share": True, "author_name": "Oskar", "text": "R&amp;D is moving"}
    notes.envelope["event"]["attachments"] = [shared, {"text": "Buy now"}]
    await slack.push(notes.envelope)
    thread = (await bot.last()).thread
    assert [(one.speaker, one.text) for one in thread] == [("Oskar", "R&D is moving")]


async def test_files_are_fetched_up_to_the_limit(slack, bot):
    big = bytes(MAX_ATTACHMENT_BYTES)
    notes = slack.write("", files={"notes.txt": b"- ships", "big.bin": big, "lie.bin": big})
    notes.envelope["event"]["files"][0] = {"id": "F0", "file_access": "check_file_info"}
    notes.envelope["event"]["files"][2]["size"] = 1
    await slack.push(notes.envelope)
    small, *large = (await bot.last()).files
    assert (small.name, small.content) == ("notes.txt", b"- ships")
    assert [(file.content, file.problem) for file in large] == [(b"", "")] * 2
    assert all(small.size + file.size > MAX_ATTACHMENT_BYTES for file in large)
    assert slack.calls["download"] == 2


@pytest.mark.parametrize("field", ["url_private", "moved_to"])
async def test_the_token_goes_to_no_other_host(slack, bot, field):
    with FakeSlack() as elsewhere:
        notes = slack.write("", files={"notes.txt": b"- ships"})
        slack.files["F0"][0][field] = f"{elsewhere.url}/files/F0"
        await slack.push(notes.envelope)
        [file] = (await bot.last()).files
    assert "not stored in Slack" in file.problem
    assert not elsewhere.calls


async def test_a_sign_in_page_is_not_taken_for_the_file(slack, bot):
    slack.scopes.remove("files:read")
    await slack.say("", files={"notes.txt": b"- ships"})
    [file] = (await bot.last()).files
    assert file.problem
    assert not file.content


async def test_names_are_found_in_a_large_workspace_that_is_listed_once(slack, connect):
    for number in range(3000):
        slack.add_user(User(f"p{number}", f"Pat Number{number}", f"p{number}@example.com"))
    slack.add_user(User("zoe", "Zoë Brandt", "zoe@example.com"))
    slack.add_user(User("gone", "Noor Gone", "gone@example.com"), deleted=True)
    slack.fail("users.list", None, 429)
    bot = await connect()
    async with asyncio.timeout(30):
        while not await found(bot, "Mira"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert await found(bot, "noor") == [NOOR_H.address, NOOR_B.address]
    assert (
        await found(bot, "@Berg Noor") == await found(bot, "Noor.B@example.com") == [NOOR_B.address]
    )
    assert await found(bot, "zoe") == ["zoe@example.com"]
    assert await found(bot, "No") == await found(bot, "") == []
    assert slack.calls["users.list"] == 8


async def test_half_a_directory_finds_nobody(slack, connect):
    slack.page_size = 5
    slack.fail("users.list", None, "fatal_error")
    assert await found(await connect(), "Noor") == []


async def test_people_find_only_their_own_channels_and_guests_find_nothing(slack, bot):
    assert await found(bot, "#board") == []
    assert await found(bot, "#Board", OSKAR) == [f"slack:{BOARD}"]
    guest = await bot.channel.person(f"slack:{user_id(GUEST)}")
    assert not await bot.channel.find_contacts(guest, ANYWHERE, "Oskar")


async def test_an_apps_message_is_read_from_its_attachments_and_blocks(slack, bot):
    fields = [{"type": "mrkdwn", "text": "*Since* 09:14"}]
    button = {"type": "button", "action_id": "a", "text": {"type": "plain_text", "text": "Mute"}}
    message = {
        **{"ts": "1.1", "bot_id": "B9", "bot_profile": {"name": "Monitor"}, "text": "Alert"},
        "blocks": [{"type": "section", "fields": fields, "accessory": button}],
        "attachments": [{"title": "Down", "fields": [{"title": "Failing", "value": "32%"}]}],
        "files": [{"name": "graph.png"}],
    }
    shortcut = {"type": "message_action", "channel": {"id": GENERAL}, "message": message}
    await slack.push(shortcut | {"user": {"id": "U0MIRA"}})
    heard = await bot.last()
    [said] = heard.thread
    assert (said.speaker, said.text) == ("Monitor", "Since 09:14\nDown\nFailing: 32%")
    assert "graph.png" in heard.unread[0]


async def test_a_slash_command_has_no_marks_of_slacks_own(slack, bot):
    await slack.command("ready :tada: at ~$900~ $850")
    assert (await bot.last()).text == "ready 🎉 at ~~$900~~ $850"


async def test_a_file_name_cannot_change_direction(slack, bot):
    await slack.say("send this", files={"invoice\u202efdp.exe": b"MZ"})
    assert (await bot.last()).files[0].name == "invoicefdp.exe"
