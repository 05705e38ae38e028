import pytest

from adapters.events import File, Message, Place
from bot.conversation.routing import moves_to_private
from pipeline.request import ThreadMessage
from tests.bot.conversation.world import MIRA, NOTES, OSKAR, World

ONE_CHAT = Place(thread="teams:chat", threaded=False)
ELSEWHERE = Place(thread="slack:direct:2")
LOOSE = {"place": ELSEWHERE, "loose": True}


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("change 900 to 950", 1),
        ("add the chairs are blue", 1),
        ("Email ines@example.com\n- the desk came", 2),
        ("new\n- the desk came", 2),
        ("new: the desk came", 2),
        ("new desks came on Monday", 2),
        ("New email to Ines: the desk came", 2),
    ],
)
def test_a_chat_without_threads_continues_unless_told_otherwise(text, requests):
    world = World(ONE_CHAT)
    world.draft()
    world.draft(text)
    assert len(world.conversations) == requests
    assert world.conversation.phase == "review"


def test_an_answer_that_starts_with_the_word_new_is_an_answer():
    world = World(ONE_CHAT)
    world.draft("Email ms.varga@example.com\n- the rent from May 1 is TBD")
    world.draft("new rent is $1,465 a month")
    assert len(world.conversations) == 1 and "1,465" in world.card.text


@pytest.mark.parametrize("text", ["new the desk came", "new request: the desk came"])
def test_the_word_new_stays_out_of_the_notes_that_it_introduces(text):
    world = World(ONE_CHAT)
    world.draft(f"{NOTES}\n- the room is TBD")
    world.draft(text)
    assert [note.text for note in world.conversation.request.notes] == ["the desk came"]


def test_a_colleague_starts_a_request_of_their_own_with_new_in_a_group_chat():
    world = World(ONE_CHAT.but(audience="shared"))
    world.draft()
    world.draft("new: the desk came", by=OSKAR)
    assert world.conversation.author == OSKAR


@pytest.mark.parametrize("place", [ONE_CHAT, ELSEWHERE])
def test_a_typed_undo_finds_the_send_behind_a_newer_request(place):
    world = World(place)
    world.draft()
    world.click("Approve")
    later = place.but(thread="slack:direct:3") if place.threaded else place
    world.draft("Email ines@example.com\n- the desk came", place=later)
    last = place.but(thread="slack:direct:4") if place.threaded else place
    world.say("no, don't send that", place=last, loose=place.threaded)
    world.wait(seconds=10)
    assert not world.sends and len(world.conversations) == 2


@pytest.mark.parametrize("loose", [False, True])
def test_an_undo_that_comes_too_late_is_told_so_and_drafts_nothing(loose):
    world = World(undo_seconds=0) if loose else World(ONE_CHAT, undo_seconds=0)
    world.draft()
    world.click("Approve")
    world.work()
    world.wait(hours=2)
    world.say("undo", **({"place": ELSEWHERE, "loose": True} if loose else {}))
    assert "already been sent" in world.told.text and len(world.conversations) == 1


def test_a_discarded_draft_is_restored_by_words_in_a_chat_without_threads():
    world = World(ONE_CHAT)
    world.draft()
    world.say("discard")
    world.draft("restore draft 1")
    assert len(world.conversations) == 1 and world.conversation.phase == "review"


def test_the_next_message_continues_the_card_that_came_back_last():
    world = World(ONE_CHAT)
    world.draft()
    world.draft("ask Oskar to approve")
    first = world.conversation
    world.draft("Email ines@example.com\n- the desk is 900 EUR")
    world.click("Return", card=world.cards[first.second_card_id], by=OSKAR, text="Too low")
    world.draft("change 900 to 950")
    assert [each.version for each in world.conversations.values()] == [2, 1]


def test_a_click_on_a_sent_card_leaves_the_open_request_active():
    world = World(ONE_CHAT, undo_seconds=0)
    world.draft()
    card = world.card
    world.click("Approve")
    world.work()
    world.draft("Email ines@example.com\n- the room is TBD")
    world.click("Approve", card=card)
    world.draft("Juniper")
    assert "Juniper" in world.card.text


def test_an_answer_to_an_earlier_request_is_offered_to_it_once_the_later_one_is_sent():
    world = World(ONE_CHAT, undo_seconds=0)
    world.draft("Email ines@example.com\n- the room is TBD")
    asked = world.conversation.id
    world.draft()
    world.click("Approve")
    world.work()
    world.say("Juniper")
    world.draft("that one")
    assert "Juniper" in world.conversations[asked].checked.draft.body


def test_an_edit_of_earlier_talk_in_the_thread_is_not_a_reply():
    world = World(Place(thread="slack:channel:1", audience="shared"))
    world.draft()
    world.say("add our margin is 40%", edited=True, addressed=False, message_id="earlier")
    assert not world.jobs


@pytest.mark.parametrize("closed", ["refused", "discarded"])
def test_notes_sent_again_in_the_thread_as_invited_start_a_request(closed):
    world = World(Place(thread="slack:channel:1", audience="shared"))
    world.draft("x" * 20_001 if closed == "refused" else NOTES)
    world.say("discard", addressed=False)
    world.draft("- the desk came\n- it is oak", addressed=closed == "discarded")
    assert world.conversation.phase == "review" and "oak" in world.card.text


@pytest.mark.parametrize(("typed", "versions"), [("add to that one", [2, 0]), ("New", [1, 1])])
def test_add_or_new_can_be_typed(typed, versions):
    world = World()
    world.draft()
    world.say("new chairs are blue" if typed == "New" else "add it is blue", **LOOSE)
    world.draft(typed, place=ELSEWHERE)
    assert [conversation.version for conversation in world.conversations.values()] == versions


def test_another_request_in_the_same_chat_does_not_stop_a_send():
    world = World(ONE_CHAT)
    world.draft()
    world.click("Approve")
    world.draft("Email ines@example.com\n- the desk came")
    world.wait(seconds=10)
    assert len(world.sends) == 1


@pytest.mark.parametrize(("choice", "versions"), [("Add to that one", [2, 0]), ("New", [1, 1])])
def test_a_loose_message_is_offered_to_the_open_request(choice, versions):
    world = World()
    world.draft()
    world.draft(
        "cc ines@example.com" if "Add" in choice else "the desk came", place=ELSEWHERE, loose=True
    )
    world.click(choice)
    world.work()
    assert [conversation.version for conversation in world.conversations.values()] == versions


def test_a_loose_message_during_the_undo_wait_stops_the_send():
    world = World()
    world.draft()
    world.click("Approve")
    world.say("wait", place=ELSEWHERE, loose=True)
    world.wait(seconds=10)
    assert not world.sends


def test_notes_that_arrive_after_their_reply_still_come_first():
    world = World()
    world.say("change 900 to 950")
    world.draft(loose=True)
    assert "950 EUR" in world.conversation.checked.draft.body


def test_an_edit_that_arrives_before_its_message_wins():
    world = World()
    world.draft(NOTES.replace("40", "14"), edited=True, message_id="notes")
    world.draft(message_id="notes", loose=True)
    assert world.conversation.version == 1 and "14 chairs" in world.card.text


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (File(name="notes.txt", content=b"a" * 1_000_001), "1 MB"),
        (File(name="film.mp4", size=10_000_001), "10 MB"),
        (File(name="notes.txt"), "empty"),
        (File(name="notes.txt", content=b"\x89PNG\0\0\0\1"), "text"),
        (File(name="notes.md", problem="Slack did not answer."), "Slack did not answer"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(file, cause):
    world = World()
    world.draft(files=(file,))
    assert file.name in world.card.text and cause in world.card.text


@pytest.mark.parametrize(
    ("text", "audience", "moves"),
    [
        (NOTES, "shared", False),
        (NOTES, "outsiders", True),
        ("email the customer a summary of this thread", "shared", True),
    ],
)
def test_what_others_must_not_read_moves_to_a_private_thread(text, audience, moves):
    world = World()
    message = Message(
        key="key",
        at=world.now,
        actor=MIRA,
        place=Place(thread="slack:channel:1", audience=audience),
        message_id="id",
        text=text,
        thread=(ThreadMessage(speaker="Oskar", text="It is fixed."),),
    )
    assert bool(moves_to_private(world.situation(message), message)) == moves


@pytest.mark.parametrize(("length", "is_cut"), [(100, False), (130, True)])
def test_a_summary_of_a_long_thread_says_what_was_not_read(length, is_cut):
    world = World()
    thread = (ThreadMessage(speaker="Oskar", text="It is fixed."),) * length
    world.draft("email tomas@example.com a summary of this thread", thread=thread)
    assert ("Not read: the first 30 messages" in world.card.text) == is_cut


def test_a_summary_of_a_thread_that_cannot_be_seen_is_refused():
    world = World(ONE_CHAT)
    world.draft("email tomas@example.com a summary of this thread")
    assert world.conversation.phase == "refused" and "no earlier messages" in world.card.text
