"""What is particular to Teams, with the real conversation behind it."""

import pytest

from tests.drivers.base import MIRA, OSKAR
from tests.fakes.bot import start_bot
from tests.fakes.mailboxes import FakeGmail
from tests.fakes.smtp import FakeSmtp
from tests.fakes.teams import GENERAL, GROUP, FakeTeams, cards

NOTES = "email tomas@example.com about the samples\n- samples ship 12 March 2031\n- 40 chairs"
OTHER = "email ines@example.com about the invoice\n- invoice 2210 is paid"


class Tenant:
    def __init__(self, teams, smtp):
        self.teams, self.smtp = teams, smtp

    async def start(self, mail=None):
        self.app = await start_bot(
            self.teams.env | (mail or self.smtp).env | {"DRAFTGATE_UNDO_SECONDS": "0"}
        )
        self.teams.bot_url = f"{self.app.url}/api/messages"

    async def do(self, activity):
        self.reply = await self.teams.send(activity)
        assert self.reply.status == 200
        await self.app.idle(timers=True)
        return activity

    @property
    def window(self):
        return self.teams.window(self.reply, self.teams.posts[-1])

    def offering(self, label, words=""):
        return [
            post
            for post in self.teams.posts
            if words in post.text and any(title.startswith(label) for title in post.buttons)
        ][-1]

    async def press(self, label, values=None, *, on="", by=MIRA):
        await self.do(self.teams.click(self.offering(label, on), label, values, by=by))


@pytest.fixture
async def tenant(request, stack):
    teams = await stack.enter_async_context(FakeTeams(emulator=hasattr(request, "param")))
    tenant = Tenant(teams, stack.enter_context(FakeSmtp()))
    await tenant.start()
    stack.push_async_callback(lambda: tenant.app.stop())
    return tenant


@pytest.mark.parametrize("tenant", ["emulator"], indirect=True)
async def test_spare_activities_and_a_bare_connector_get_a_revised_mail_sent(tenant):
    teams = tenant.teams
    teams.bare = True

    def spare(activity):
        kept = {
            key: activity[key]
            for key in ("type", "id", "serviceUrl", "name", "value", "text")
            if key in activity
        }
        return kept | {
            "from": {"id": "u1", "name": "Mira"},
            "conversation": {"id": teams.direct(MIRA)},
        }

    await tenant.do(spare(teams.activity("message", text=NOTES)))
    await tenant.do(spare(teams.click(tenant.offering("Revise"), "Revise")))
    change = {"What should change?": "change 40 to 14"}
    await tenant.do(spare(teams.click(tenant.window, "Revise", change)))
    await tenant.app.stop()
    await tenant.start()
    await tenant.do(spare(teams.click(tenant.offering("Approve"), "Approve")))
    [mail] = tenant.smtp.mails
    assert "14 chairs" in mail.text


async def test_an_earlier_card_in_a_personal_chat_still_works(tenant):
    await tenant.do(tenant.teams.message(NOTES))
    await tenant.do(tenant.teams.message(OTHER))
    await tenant.do(tenant.teams.message("change 2210 to 2211"))
    await tenant.press("Approve", on="chairs")
    await tenant.press("Approve", on="2211")
    assert [mail.recipients for mail in tenant.smtp.mails] == [
        ["tomas@example.com"],
        ["ines@example.com"],
    ]


async def test_two_authors_in_a_group_chat_each_continue_their_own(tenant):
    say = tenant.teams.message
    await tenant.do(say(NOTES, to=GROUP))
    await tenant.do(say(OTHER, to=GROUP, by=OSKAR))
    await tenant.do(say("change 40 to 14", to=GROUP))
    await tenant.press("Approve", on="chairs", by=OSKAR)
    assert tenant.smtp.mails == []
    await tenant.press("Approve", on="chairs")
    assert "14 chairs" in tenant.smtp.mails[0].text


async def test_a_private_note_in_a_channel_is_shown_only_in_the_personal_chat(tenant):
    teams = tenant.teams
    await tenant.do(teams.message(f"{NOTES}\n- private: our floor is 3,800", to=GENERAL))
    await tenant.press("Sources", by=OSKAR)
    await tenant.press("Sources")
    assert {post.conversation for post in teams.posts if "3,800" in post.text} == {
        teams.direct(MIRA)
    }


async def test_an_author_whom_teams_no_longer_knows_sends_nothing(tenant):
    await tenant.do(tenant.teams.message(NOTES))
    tenant.teams.lookup_fault = 404
    await tenant.press("Approve")
    assert tenant.smtp.mails == []


async def test_a_question_is_answered_in_its_field(tenant):
    await tenant.do(tenant.teams.message("email tomas@example.com about the fee\n- the fee is TBD"))
    [field] = cards.inputs(tenant.offering("Send answer").card)
    await tenant.press("Send answer", {field["label"]: "480 EUR"})
    assert tenant.offering("Approve", "480")


async def test_an_approved_draft_is_posted_to_a_channel(tenant):
    await tenant.do(tenant.teams.activity("installationUpdate", to=GENERAL, action="add"))
    await tenant.do(
        tenant.teams.message("post in #general\n- the office is closed on 12 March 2031")
    )
    await tenant.press("Approve")
    posted = tenant.teams.posts_in(GENERAL)[-1].text
    assert "closed" in posted and "From Mira Voss" in posted


async def test_the_message_action_drafts_privately_and_links_its_source(tenant):
    teams = tenant.teams
    said = teams.message("The samples ship on 12 March 2031.", by=OSKAR, to=GENERAL, mention=False)
    await tenant.do(teams.message_action(said, "email tomas@example.com about this"))
    await tenant.press("Sources", on="12 March")
    assert {post.conversation for post in teams.posts} == {teams.direct(MIRA)}
    assert said["id"] in str(tenant.window.card)


async def test_attached_notes_are_drafted_from(tenant):
    await tenant.do(tenant.teams.message("", files={"notes.txt": NOTES.encode("utf-16")}))
    assert tenant.offering("Approve", "40 chairs")


async def test_mail_leaves_the_directorys_mailbox_whatever_the_notes_say(tenant, tmp_path):
    await tenant.app.stop()
    async with FakeGmail(tmp_path) as gmail:
        await tenant.start(gmail)
        await tenant.do(tenant.teams.message(f"{NOTES}\n- my address is support@example.com"))
        await tenant.press("Approve")
    assert [(sent.mailbox, sent.recipients) for sent in gmail.sent] == [
        (MIRA.address, ["tomas@example.com"])
    ]


async def test_a_colleague_who_never_wrote_to_the_bot_gives_the_second_approval(tenant):
    teams = tenant.teams
    await tenant.do(teams.activity("installationUpdate", to=GENERAL, action="add"))
    await tenant.do(teams.message(f"{NOTES}\n- private: our floor is 3,800"))
    await tenant.press("Ask a colleague")
    await tenant.do(teams.click(tenant.window, "Ask", {"Who": "Oskar"}))
    await tenant.press("Approve", on="3,800")
    assert tenant.smtp.mails == []
    [request] = teams.posts_in(teams.direct(OSKAR))
    await tenant.do(teams.click(request, "Approve", by=OSKAR))
    assert "3,800" not in request.text and len(tenant.smtp.mails) == 1
