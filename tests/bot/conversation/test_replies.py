"""What the bot does with a reply that is an answer, a command or a request of its own."""

import pytest

from adapters.cards import Text
from adapters.events import File, Place
from bot.domain.effects import Ephemeral, Send, Show
from pipeline.request import Contact
from tests.bot.conversation.world import NOTES, OSKAR, World

CHANNEL = Place(thread="slack:channel:1", audience="shared")
ONE_CHAT = Place(thread="teams:chat", threaded=False)
FOR_BOB = "Email bob@example.com\n- your raise is 4%"


def drafted(*place, notes=NOTES, **policy):
    world = World(*place, **{"model": "a model"} | policy)
    world.draft(notes)
    return world


def sent(*place):
    world = drafted(*place, undo_seconds=0)
    world.click("Approve")
    world.work()
    return world


def shown(world, kind=Show):
    return " ".join(e.card.text for e in world.effects if isinstance(e, kind))


@pytest.mark.parametrize("kind", ["answer", "unchanged"])
def test_an_answer_is_plain_speech_and_the_draft_stays_approvable(kind):
    world = drafted(undo_seconds=0)
    card = world.card
    world.reply("is this too harsh?", **{kind: "It reads well."})
    assert world.told.blocks == (Text(text="It reads well."),)
    assert world.card == card and world.conversation.version == 1
    world.click("Approve")
    world.work()
    assert len(world.sends) == 1


def test_the_next_reply_is_read_with_the_talk_the_drafts_and_the_status():
    world = drafted()
    world.draft("change 900 to 950")
    world.reply("give me 3 subject lines", answer="1. Chairs")
    world.say("the first")
    [(_, job)] = world.jobs
    assert job.work.talk[-1].answer == "1. Chairs"
    assert len(job.history.drafts) == 2 and "waiting for approval" in job.history.status


def test_a_question_keeps_its_buttons_after_an_answer():
    world = drafted(notes=f"{NOTES}\n- the room is TBD")
    world.reply("let me find out", answer="I'll wait.")
    world.click("Send answer", answer0="Juniper")
    world.work()
    assert "Juniper" in world.card.text


def test_both_approvals_outlive_an_answer():
    world = drafted(undo_seconds=0)
    world.draft("ask Oskar to approve")
    world.click("Approve")
    world.reply("has he seen it?", answer="Not yet.")
    world.click("Approve", card=world.cards[world.conversation.second_card_id], by=OSKAR)
    assert len(world.sends) == 1


def test_a_private_answer_in_a_channel_goes_to_the_author_alone():
    world = drafted(CHANNEL)
    world.reply("what did you leave out?", answer="Your floor of 700.", private=True)
    assert "700" in shown(world, Ephemeral) and "700" not in shown(world)


def test_an_answer_to_a_reply_typed_while_drafting_comes_before_the_draft():
    world = World(model="a model")
    world.say(NOTES)
    world.say("is it too harsh?")
    world.work(answer="It reads well.")
    assert [card.kind for card in world.cards.values()] == ["notice", "draft"]


def test_a_reply_that_asks_to_approve_only_shows_the_button():
    world = drafted(undo_seconds=0)
    world.reply("ship it", command="approve")
    assert not world.sends and "only the Approve button" in world.card.text
    assert list(world.cards.values())[-1] == world.card


@pytest.mark.parametrize("by_model", [True, False])
def test_undo_walks_back_through_the_changes(by_model):
    world = drafted(model="a model" * by_model)
    world.draft("change 900 to 950")
    world.draft("change 950 to 990")
    for total in ("950", "900", "900"):
        world.reply("take that back", command="undo") if by_model else world.say("undo")
        assert not world.jobs and total in world.conversation.checked.draft.body
    assert "no change to undo" in world.told.text


def test_undo_takes_back_a_restore_and_a_question():
    world = drafted()
    world.draft("change 900 to 950")
    world.say("restore draft 1")
    world.say("undo")
    world.draft("add the room is TBD")
    assert world.conversation.phase == "asking"
    world.say("undo")
    assert world.conversation.phase == "review" and "950 EUR" in world.card.text


@pytest.mark.parametrize("text", ["wait", "don't send it"])
def test_words_that_only_stop_a_send_take_no_change_back(text):
    world = drafted(model="")
    world.draft("change 900 to 950")
    world.draft(text)
    assert world.conversation.version == 2


def test_a_reply_typed_after_a_command_applies_to_its_result():
    world = drafted()
    world.draft("change 900 to 950")
    world.say("back to the first")
    world.say("change 40 to 45")
    world.finish_job(0, command="restore", argument="1")
    world.work()
    assert all(value in world.conversation.checked.draft.body for value in ("45", "900"))


@pytest.mark.parametrize(
    ("command", "phase"),
    [("discard", "discarded"), ("ask_second", "second_approval"), ("test", "review")],
)
def test_a_command_does_what_its_button_does(command, phase):
    world = drafted()
    world.reply("in other words", command=command, argument="Oskar")
    world.work()
    tests = [effect for effect in world.effects if isinstance(effect, Send)]
    assert (world.conversation.phase, len(tests)) == (phase, int(command == "test"))


def test_a_new_request_in_the_thread_takes_its_files_mentions_and_later_replies():
    world = drafted(undo_seconds=0)
    first, bob = world.conversation, Contact(name="Bob", address="bob@example.com")
    letter = File(name="raise.png", content=b"\x89PNG")
    world.say(f"attach this. also {FOR_BOB}", files=(letter,), mentions=(bob,))
    world.say("change 4% to 5%")
    world.finish_job(0, command="new", argument=f"{FOR_BOB}\nattach this")
    world.work()
    old, new = world.conversations.values()
    assert (old.work, old.versions, old.mentions) == (first.work, first.versions, ())
    assert new.mentions == (bob,) and new.request.attachments[0].name == "raise.png"
    assert "5%" in new.checked.draft.body

    world.click("Approve", card=world.cards[first.card_id])
    world.work()
    world.draft("change 5% to 6%")
    assert "6%" in world.card.text
    assert [send.outgoing.body for send in world.sends] == [first.checked.draft.body]


def test_replies_return_to_a_threads_open_request_once_the_other_is_sent():
    world = drafted(undo_seconds=0)
    first = world.conversation.id
    world.reply(FOR_BOB, command="new", argument=FOR_BOB)
    world.work()
    world.click("Approve")
    world.work()
    world.draft("change 900 to 950")
    assert "950" in world.conversations[first].checked.draft.body


def test_without_a_model_whole_notes_in_an_open_thread_are_asked_about():
    world = drafted(model="")
    world.say(FOR_BOB)
    world.click("New")
    world.work()
    assert ["raise" in c.checked.draft.body for c in world.conversations.values()] == [False, True]


@pytest.mark.parametrize(
    ("text", "requests"),
    [("tell him it ships Monday", 1), ("new chairs, not old", 1), ("new: hi Bob", 2), (FOR_BOB, 2)],
)
def test_with_a_model_one_chat_continues_unless_the_message_is_plainly_new(text, requests):
    world = drafted(ONE_CHAT)
    world.say(text)
    assert len(world.conversations) == requests


@pytest.mark.parametrize("text", ["looks good", "thanks", "wait", "cancel that"])
def test_with_a_model_no_word_list_decides_what_a_reply_means(text):
    world = drafted()
    world.say(text)
    assert [job.step.text for _, job in world.jobs] == [text]


@pytest.mark.parametrize("place", [(), (ONE_CHAT,)])
def test_after_sending_a_question_is_answered_from_the_true_status(place):
    world = sent(*place)
    world.wait(hours=5)
    world.say("did it go?")
    [(_, job)] = world.jobs
    assert job.history.closed and "Sent on Tuesday 9 March, 19:00" in job.history.status
    world.work(answer="Yes, at 19:00.")
    assert world.told.text == "Yes, at 19:00." and world.card.title == "Sent"


@pytest.mark.parametrize("reading", [{"unchanged": "Too late."}, {}])
def test_after_sending_a_change_is_offered_as_a_follow_up(reading):
    world = sent()
    world.reply("change 900 to 950", **reading)
    assert world.told.buttons[0].label == "Write a follow-up" and world.conversation.version == 1


def test_a_delivery_that_is_reported_while_a_reply_is_read_is_recorded():
    world = drafted(undo_seconds=0)
    world.click("Approve")
    world.say("thanks")
    world.work(answer="You're welcome.")
    assert world.card.title == "Sent" and world.told.text == "You're welcome."


@pytest.mark.parametrize("text", ["thanks", "Thank you so much!", "ok, thanks 🙏", "hi", "Hello!"])
@pytest.mark.parametrize("notes", ["", NOTES, f"{NOTES}\n- the room is TBD"])
def test_without_a_model_a_courtesy_is_answered_and_is_no_note(text, notes):
    world = World()
    if notes:
        world.draft(notes)
    before = dict(world.conversations)
    world.say(text)
    assert world.conversations == before and not world.jobs
    assert world.told.text.startswith(("You're welcome.", "Hi!"))
