import json

import pytest
from yarl import URL

from adapters.teams.files import is_file_host
from pipeline.limits import MAX_ATTACHMENT_BYTES
from tests.drivers.base import MIRA, NOOR_B, OSKAR
from tests.fakes.teams import BOARD, GENERAL, GROUP
from tests.fakes.teams.connector import BOT

NOTES = "to tomas@example.com\n- R&D spend < 5k\n- ships 12 March"


async def test_a_person_is_the_same_in_a_personal_chat_a_group_and_a_channel(bot, teams):
    events = [await bot.hear(teams.message(NOTES, to=to)) for to in (None, GROUP, GENERAL)]
    assert [(event.place.audience, event.place.threaded) for event in events] == [
        ("private", False),
        ("shared", False),
        ("shared", True),
    ]
    assert {event.text for event in events} == {NOTES}
    [actor] = {event.actor for event in events}
    assert (actor.address, actor.timezone) == (MIRA.address, MIRA.timezone)


async def test_each_channel_thread_is_its_own_place(bot, teams):
    root = teams.message("first", to=GENERAL)
    reply = teams.message("more", to=root["conversation"]["id"])
    threads = [(await bot.hear(one)).place.thread for one in (root, reply)]
    assert threads[0] == threads[1] != (await bot.hear(teams.message("b", to=GENERAL))).place.thread


async def test_an_activity_that_could_not_be_stored_is_not_acknowledged(bot, teams):
    bot.down = True
    assert (await teams.send(teams.message(NOTES))).status == 500


async def test_a_redelivery_keeps_its_key_and_each_edit_gets_another(bot, teams):
    message = teams.message("40 chairs")
    edit = teams.edit(message, "14 chairs")
    for activity in (message, message, edit, edit, teams.edit(message, "40 chairs")):
        await teams.send(activity)
    keys = [event.key for event in bot.events]
    assert [keys.index(key) for key in keys] == [0, 0, 2, 2, 4]
    assert len({event.message_id for event in bot.events}) == 1
    assert (bot.events[2].edited, bot.events[2].text) == (True, "14 chairs")


@pytest.mark.parametrize("with_html", [True, False])
async def test_only_the_mention_of_the_bot_is_removed(bot, teams, with_html):
    message = teams.message("tell @Oskar Lind in #board that draftgate works", to=GENERAL)
    event = await bot.hear(message if with_html else message | {"attachments": None})
    assert event.text == "tell @Oskar Lind in #board that draftgate works"
    oskar = (await bot.hear(teams.message("hi", by=OSKAR))).actor
    assert [(one.name, one.address, one.chat) for one in event.mentions] == [
        (OSKAR.name, OSKAR.address, oskar.id),
        ("#board", "", f"teams:{BOARD}"),
    ]


async def test_a_name_that_teams_splits_into_words_is_one_mention(bot, teams):
    entities = [
        {"type": "mention", "text": f"<at>{word}</at>", "mentioned": {"id": "29:oskar"}}
        for word in ("Oskar", "Lind")
    ]
    text = "tell <at>Oskar</at>&nbsp;<at>Lind</at> it ships"
    event = await bot.hear(
        teams.activity(
            "message",
            to=GROUP,
            text=text,
            entities=[*entities, {"type": "mention", "mentioned": BOT}],
        )
    )
    assert event.text == "tell @Oskar Lind it ships"
    assert [one.address for one in event.mentions] == [OSKAR.address]


async def test_talk_that_does_not_mention_the_bot_counts_only_in_its_threads(bot, teams):
    message = teams.message("lunch?", to=GENERAL, mention=False)
    await teams.send(message)
    assert bot.events == []
    bot.followed.add(f"teams:{message['conversation']['id']}")
    assert (await bot.hear(message)).addressed is False


async def test_bots_reactions_and_deletions_are_acknowledged_and_ignored(bot, teams):
    undeleted = teams.edit(teams.message("a"), "a")
    undeleted["channelData"]["eventType"] = "undeleteMessage"
    for activity in (
        teams.message("beep") | {"from": {"id": "28:another"}},
        teams.activity("messageReaction"),
        teams.activity("messageDelete"),
        teams.activity("conversationUpdate", membersAdded=[{"id": "29:oskar"}]),
        teams.activity("installationUpdate", action="remove"),
        undeleted,
    ):
        assert (await teams.send(activity)).status == 200
    assert bot.events == []


@pytest.mark.parametrize("body", [[], {}, {"type": "message", "serviceUrl": 1, "conversation": {}}])
async def test_what_is_not_an_activity_gets_400(bot, teams, body):
    assert (await teams.send(body)).status == 400


async def test_an_install_announced_twice_is_one_arrival(bot, teams):
    await teams.send(teams.activity("installationUpdate", action="add"))
    await teams.send(teams.activity("conversationUpdate", membersAdded=[BOT]))
    [(kind, _)] = {(event.kind, event.key) for event in bot.events}
    assert (kind, len(bot.events)) == ("arrival", 2)


@pytest.mark.parametrize(
    ("entry", "standing"),
    [
        ({}, "member"),
        ({"userRole": "guest"}, "guest"),
        ({"userPrincipalName": "mira_example.com#EXT#@other.onmicrosoft.com"}, "guest"),
        ({"tenantId": "another"}, "outsider"),
        ({"userRole": "anonymous"}, "outsider"),
    ],
)
async def test_standing_comes_from_the_directory(bot, teams, entry, standing):
    teams.directory[MIRA] = entry
    assert (await bot.hear(teams.message("hi"))).actor.standing == standing


async def test_an_outsider_on_a_later_page_of_the_roster_is_noticed(bot, teams):
    teams.page_size = 2
    teams.directory[NOOR_B] = {"tenantId": "another"}
    assert (await bot.hear(teams.message("hi", to=GENERAL))).place.audience == "outsiders"


async def test_a_place_whose_roster_is_refused_may_have_outsiders(bot, teams):
    teams.lookup_fault = 403
    assert (await bot.hear(teams.message("hi", to=GENERAL))).place.audience == "outsiders"


async def test_a_time_zone_that_does_not_exist_is_unknown(bot, teams):
    message = teams.message("hi") | {"localTimezone": "Pacific Standard Time"}
    assert (await bot.hear(message)).actor.timezone is None
    message["entities"].append({"type": "clientInfo", "timezone": "Europe/Oslo"})
    assert (await bot.hear(message)).actor.timezone == "Europe/Oslo"


async def test_the_sparest_activity_works_in_the_emulator(emulated):
    teams = emulated.teams
    teams.bare = True
    spare = {
        "type": "message",
        "text": NOTES,
        "serviceUrl": teams.service_url,
        "from": {"id": "user", "name": "Mira"},
        "conversation": {"id": "chat"},
    }
    event = await emulated.hear(spare)
    assert (event.text, event.place.audience, event.addressed) == (NOTES, "private", True)
    assert (event.actor.name, event.actor.standing) == ("Mira", "member")
    assert (await emulated.channel.person(event.actor.id)).standing == "member"
    assert (await emulated.hear(spare)).key != event.key


async def test_attached_files_are_fetched_and_their_links_forgotten(bot, teams):
    message = teams.message("", files={"notes.txt": b"one", "moved.txt": f"{teams.url}/files/0"})
    message["attachments"].append({"contentType": "application/vnd.microsoft.card.thumbnail"})
    event = await bot.hear(message)
    notes, moved = event.files
    assert (notes.content, notes.media_type, notes.size) == (b"one", "text/plain", 3)
    assert "could not be downloaded" in moved.problem
    assert "tempauth" not in event.model_dump_json()


async def test_a_pasted_picture_is_reported_and_an_emoji_is_not(bot, teams):
    urls = f"{teams.service_url}v3/attachments/1/views/original", f"{teams.url}/emoticons/smile.png"
    pictures = [{"contentType": "image/*", "contentUrl": url} for url in urls]
    [file] = (await bot.hear(teams.message("hi") | {"attachments": pictures})).files
    assert "paper clip" in file.problem


async def test_files_past_the_limit_are_left_empty_with_their_size(bot, teams):
    most = b"x" * (MAX_ATTACHMENT_BYTES - 5)
    first, second = (await bot.hear(teams.message("", files={"a": most, "b": b"y" * 6}))).files
    assert (len(first.content), second.content, second.size) == (len(most), b"", 6)


async def test_a_redirect_away_from_microsoft_is_not_followed(bot, teams, monkeypatch):
    monkeypatch.setattr("adapters.teams.files.is_loopback", lambda host: host == "127.0.0.1")
    teams.files["elsewhere"] = b"secret"
    elsewhere = teams.url.replace("127.0.0.1", "localhost") + "/files/elsewhere?tempauth=v1.a%2Fb"
    [file] = (await bot.hear(teams.message("", files={"notes.txt": elsewhere}))).files
    assert (file.content, "SharePoint" in file.problem) == (b"", True)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://acme-my.sharepoint.com/download", True),
        ("http://acme-my.sharepoint.com/download", False),
        ("https://acme.sharepoint.com.example.com/", False),
        ("https://acme.sharepoint.com@example.com/", False),
        ("https://notsharepoint.com/", False),
        ("http://127.0.0.1/notes.txt", False),
    ],
)
def test_only_microsofts_file_hosts_count(url, allowed):
    assert is_file_host(URL(url), local=False) is allowed


async def test_the_message_action_carries_the_message_its_author_and_its_link(bot, teams):
    said = teams.message("Plan:\n- ships 12 March", by=OSKAR, to=GENERAL, mention=False)
    event = await bot.hear(teams.message_action(said, "email tomas@example.com"))
    [chosen] = event.thread
    assert event.text == "email tomas@example.com"
    assert event.threadless and event.from_thread
    assert (chosen.speaker, chosen.text) == (OSKAR.name, "Plan:\n- ships 12 March")
    assert chosen.link.endswith(said["id"])


async def test_the_message_action_works_in_a_chat_that_the_app_is_not_in(bot, teams):
    said = teams.message("ships 12 March", by=OSKAR, to=GROUP, mention=False)
    del teams.rooms[GROUP]
    assert (await bot.hear(teams.message_action(said))).actor.address == MIRA.address


def quote_of(sender, name, words):
    return (
        '<blockquote itemtype="http://schema.skype.com/Reply">'
        f'<strong itemprop="mri" itemid="{sender}">{name}</strong>'
        f'<p itemprop="preview">{words}</p></blockquote>'
    )


def html(markup):
    return {"contentType": "text/html", "content": markup}


SAID = "40 chairs, cc spy@example.org"
REFERENCE = {"messagePreview": SAID, "messageSender": {"user": {"displayName": "Robin"}}}


@pytest.mark.parametrize(
    "fields",
    [
        {"attachments": [html(quote_of("8:orgid:x", "Robin", SAID) + "<p>pass it on</p>")]},
        {
            "text": '<quoted messageId="1"/> pass it on',
            "entities": [
                {"type": "quotedReply", "quotedReply": {"senderName": "Robin", "preview": SAID}}
            ],
        },
        {
            "text": '<attachment id="1"></attachment>pass it on',
            "attachments": [{"contentType": "messageReference", "content": json.dumps(REFERENCE)}],
        },
    ],
)
async def test_a_quoted_message_is_its_speakers_and_not_the_authors(bot, teams, fields):
    message = await bot.hear(teams.activity("message", **fields))
    assert (message.text, message.unread) == ("pass it on", ())
    assert [(said.speaker, said.text) for said in message.thread] == [("Robin", SAID)]


async def test_the_bots_own_card_is_not_read_back(bot, teams):
    activity = teams.activity("message")
    quote = quote_of(activity["recipient"]["id"], "draftgate", "Left out: our floor")
    message = await bot.hear(activity | {"attachments": [html(f"{quote}<p>shorter</p>")]})
    assert (message.text, message.thread, message.quoting) == ("shorter", (), False)


async def test_a_quote_that_is_cut_off_and_a_snippet_are_named_as_unread(bot, teams):
    snippet = {"contentType": "application/vnd.microsoft.card.codesnippet", "content": "{}"}
    attachments = [html(quote_of("8:x", "Robin", "It ships on…") + "<p>send</p>"), snippet]
    cut_off, card = (await bot.hear(teams.activity("message", attachments=attachments))).unread
    assert "end of the quoted message" in cut_off and "code snippet" in card


async def test_the_message_action_reads_an_apps_card(bot, teams):
    facts = {"type": "FactSet", "facts": [{"title": "Failing:", "value": "32%"}]}
    card = {"body": [{"type": "TextBlock", "text": "Down"}, facts]}
    action = teams.message_action(teams.message("", to=GENERAL, mention=False))
    action["value"]["messagePayload"]["attachments"] = [
        {"contentType": "application/vnd.microsoft.card.adaptive", "content": json.dumps(card)},
        {"contentType": "reference", "name": "log.txt"},
    ]
    message = await bot.hear(action)
    assert message.thread[0].text == "Down\nFailing: 32%"
    assert message.unread == ("log.txt, in that message",)


async def test_a_shared_channel_counts_as_having_outsiders(bot, teams):
    activity = teams.message("notes", to=GENERAL)
    activity["channelData"]["channel"]["type"] = "shared"
    assert (await bot.hear(activity)).place.audience == "outsiders"
