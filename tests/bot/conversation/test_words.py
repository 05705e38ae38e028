"""Which typed words speak to the bot, and which are notes, answers or changes."""

import pytest

from adapters.cards import Action
from adapters.events import Place
from bot.domain.effects import FindPeople, Send
from pipeline.request import Question
from tests.bot.conversation.world import MIRA, NOTES, World


@pytest.mark.parametrize(
    "text",
    [
        *("looks good, send it to Tomas", "yes please send it to him", "Looks good 👍🏽", "👍"),
        *("perfect, send it, thank you", "LGTM, send it over", "no changes, send", "that works"),
        *("you can send it to tomas@example.com", ":+1:"),
    ],
)
def test_assent_changes_nothing_and_brings_approve_back(text):
    world = World(undo_seconds=0)
    world.draft()
    world.say(text)
    assert not world.jobs and "only the Approve button" in world.card.text


@pytest.mark.parametrize(
    "text",
    [
        *("send it to Ines", "send it to tomas@example.org", "thank him", "we can ship it now"),
        *("ask for a review", "ask Tomas to sign off"),
        "no",
    ],
)
def test_notes_and_changes_that_resemble_a_phrase_reach_the_pipeline(text):
    world = World()
    world.draft()
    world.say(text)
    assert [job.step.text for _, job in world.jobs] == [text]


@pytest.mark.parametrize("answer", ["check", "cancel", "Wait."])
def test_a_word_that_answers_the_open_question_is_no_command(answer):
    world = World()
    world.draft(f"{NOTES}\n- payment: TBD")
    asking = world.conversation
    question = Question(key="k", kind="gap", text="Should they cancel, or wait?")
    world.conversations[asking.id] = asking.but(work=asking.work.but(questions=(question,)))
    world.say(answer)
    assert [job.step.text for _, job in world.jobs] == [answer]


def test_the_revise_box_takes_the_same_phrases_as_a_reply():
    world = World()
    world.draft()
    world.click("Revise", text="send me a test")
    assert [type(job) for _, job in world.jobs] == [Send]


def test_assent_that_is_corrected_is_still_assent():
    world = World()
    world.draft()
    reply = world.say("looks good")
    world.say("looks good, thanks", edited=True, message_id=reply.message_id)
    assert not world.jobs


def test_a_command_that_is_corrected_is_obeyed_and_is_no_note():
    world = World()
    world.draft()
    command = world.say("set my bcc to crm@example.og")
    world.say("set my bcc to crm@example.org", edited=True, message_id=command.message_id)
    assert not world.jobs and world.profiles[MIRA.id].standing_bcc == ("crm@example.org",)


def test_asking_a_colleague_during_the_wait_stops_the_send_and_is_no_note():
    world = World()
    world.draft()
    world.click("Approve")
    world.say("ask Oskar to approve")
    assert [type(job) for _, job in world.jobs] == [FindPeople]
    world.work()
    world.wait(seconds=10)
    assert world.conversation.phase == "second_approval" and not world.sends


def test_a_returned_comment_outlives_a_word_of_assent():
    world = World()
    world.draft()
    world.draft("ask Oskar to approve")
    asked = world.conversation
    returned = Action(verb="return", conversation=asked.id, version=1)
    world.press(returned, by=asked.second, text="Too low")
    world.say("ok")
    assert "Too low" in world.card.text


@pytest.mark.parametrize(("channel", "offered"), [("slack", True), ("web", False)])
def test_help_offers_a_second_approver_only_where_there_are_colleagues(channel, offered):
    world, person = World(Place(thread=f"{channel}:1")), MIRA.but(id=f"{channel}:mira")
    world.profiles[person.id] = world.profiles[MIRA.id].but(person=person)
    world.say("help", by=person)
    assert ("to approve" in world.told.text) == offered


def test_asking_a_colleague_during_a_revision_starts_no_mail_to_them():
    world = World()
    world.draft("Email tomas@example.com\n- the desk is ready\nprivate: it is blue")
    world.click("Put back")
    world.say("ask Oskar to approve")
    assert "I am working on the next draft" in world.told.text
    world.work()
    assert len(world.conversations) == 1


@pytest.mark.parametrize("label", ["Private:", "**Private:**", "Internal:"])
def test_a_bare_label_has_no_row_of_its_own(label):
    world = World()
    world.draft(f"Email tomas@example.com\n- the desk is ready\n\n{label}\n- our floor is 7351")
    rows = [
        line for line in world.card.text.split("\n") if label.strip("*") in line or "7351" in line
    ]
    assert rows == ["Left out: “our floor is 7351” (private)"]
