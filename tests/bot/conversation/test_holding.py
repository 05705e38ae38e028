"""Nothing is sent with a reply unread, or under rules that have changed."""

import pytest

from adapters.events import File
from pipeline.style.admin import Approval
from tests.bot.conversation.world import MIRA, NOTES, OSKAR, World

SCHEDULED = f"{NOTES}\nsend Monday 9am"


def approved(notes=NOTES, **policy):
    world = World(model="a model", **policy)
    world.draft(notes)
    world.click("Approve")
    return world


def run(world, seconds):
    for _ in range(seconds):
        world.wait(seconds=1)
        world.work()


def until_due(world):
    world.wait(seconds=(world.conversation.due_at - world.now).total_seconds())


def test_a_reply_holds_the_send_and_leaves_a_whole_wait_after_its_answer():
    world = approved()
    world.say("is this too harsh?")
    for _ in range(30):
        world.wait(seconds=1)
    assert not world.sends and "held" in world.card.title
    world.work(answer="A little.")
    assert "goes out in a moment" in " ".join(card.text for card in world.cards.values())
    run(world, 9)
    assert not world.sends
    run(world, 2)
    assert len(world.sends) == 1


@pytest.mark.parametrize("text", ["thanks", "drafts", "help", "send me a test", "@Oskar fyi"])
def test_a_scheduled_send_keeps_its_time_through_a_reply_that_changes_nothing(text):
    world = approved(SCHEDULED)
    due_at = world.conversation.due_at
    world.say(text, addressed=False)
    world.work(answer="You're welcome.")
    assert world.conversation.due_at == due_at
    until_due(world)
    assert len(world.sends) == 1


@pytest.mark.parametrize("reading", [{}, {"model_fails": True}, {"command": "undo"}])
def test_a_change_a_fault_or_an_undo_stops_a_held_send(reading):
    world = approved()
    world.say("change 900 to 950")
    world.wait(seconds=11)
    world.work(**reading)
    run(world, 20)
    assert not world.sends and "fresh approval" in world.card.text


def test_a_reply_that_cannot_be_read_at_all_stops_the_send():
    spent, broken = approved(daily_drafts=1), approved()
    spent.say("the total is wrong")
    broken.say("use these", files=(File(name="notes.txt"),))
    for world in (spent, broken):
        run(world, 20)
        assert not world.sends and "fresh approval" in world.card.text


def test_undo_wins_while_a_reply_is_read_and_takes_no_change_back():
    world = World(model="a model")
    world.draft()
    world.draft("change 900 to 950")
    world.click("Approve")
    world.say("no no no")
    world.wait(seconds=11)
    world.click("Undo")
    world.work(command="undo")
    run(world, 20)
    assert not world.sends and world.conversation.version == 2


def test_nobody_can_approve_while_a_reply_is_read():
    world = World(model="a model", undo_seconds=0)
    world.draft()
    world.draft("ask Oskar to approve")
    world.say("is the total right?")
    world.click("Approve")
    world.click("Approve", card=world.cards[world.conversation.second_card_id], by=OSKAR)
    assert not world.conversation.approvals and "still reading" in world.told.text


TIGHTENINGS = {
    "footer": (lambda world: world.restyle(footer="Example Ltd"), "Example Ltd"),
    "banned": (lambda world: world.restyle(banned=("chairs",), required=("banned",)), "Held back"),
    "signature": (lambda world: world.say("set my signature to M. Voss"), "M. Voss"),
    "name": (lambda world: world.say("set my name to Mira Lind"), "Mira Lind"),
    "bcc": (lambda world: world.say("set my bcc to crm@example.com"), "crm@example.com"),
}


@pytest.mark.parametrize("change", TIGHTENINGS)
@pytest.mark.parametrize("moment", ["approve", "hand back", "due", "retry"])
def test_changed_rules_are_applied_and_shown_before_anything_goes(change, moment):
    tighten, expected = TIGHTENINGS[change]
    world = World(undo_seconds=10 * (moment == "due"), can_mail=moment != "hand back")
    world.draft()
    if moment in ("due", "retry"):
        world.click("Approve")
        world.work(status="not_sent")
    attempts = len(world.sends)
    tighten(world)
    if moment != "due":
        world.click("Retry" if moment == "retry" else "Approve")
    run(world, 20)
    assert len(world.sends) == attempts and world.card.title.startswith("Draft 2")
    assert expected in world.card.text and "has changed" in world.card.text
    if change != "banned":
        world.click("Approve")
        run(world, 11)
        assert world.conversation.phase == "finished"


def test_a_standing_bcc_that_was_cleared_is_taken_off_also_a_restored_draft():
    world = World(undo_seconds=0)
    world.say("set my bcc to crm@example.com")
    world.draft()
    world.say("clear my bcc")
    for _ in range(2):
        world.say("restore draft 1")
        world.click("Approve")
        world.work()
        assert not world.sends and "crm@" not in world.card.text


def test_one_click_is_enough_where_the_new_rules_change_nothing():
    world = World(undo_seconds=0)
    world.draft()
    world.restyle(banned=("synergy",))
    world.click("Approve")
    world.work()
    assert len(world.sends) == 1 and world.conversation.version == 1


@pytest.mark.parametrize("text", ["undo", "wait", "the total is wrong"])
def test_what_is_typed_during_that_check_comes_before_the_click(text):
    world = World(model="a model", undo_seconds=0)
    world.draft()
    world.restyle(banned=("synergy",))
    world.click("Approve")
    world.say(text)
    world.work(answer="Which total?")
    assert not world.sends


def test_a_draft_stored_without_its_rules_still_goes_out_on_time():
    world = approved(SCHEDULED)
    world.conversations[world.conversation.id] = world.conversation.but(setups={})
    until_due(world)
    world.work()
    run(world, 2)
    assert len(world.sends) == 1


def test_a_second_approver_required_since_the_approval_is_waited_for():
    world = approved(NOTES.replace("example.com", "example.org"))
    world.restyle(approval=Approval(outside=True))
    run(world, 20)
    assert not world.sends and "needs a second approver" in world.card.text


def test_a_check_that_fails_sends_nothing_and_spends_no_draft():
    world = approved()
    world.restyle(banned=("synergy",))
    world.wait(seconds=10)
    world.work(model_fails=True)
    run(world, 20)
    assert not world.sends and world.profiles[MIRA.id].usage.drafts == 1


def test_retry_after_a_failed_check_does_not_count_as_the_approval():
    world = World(undo_seconds=0)
    world.draft()
    world.restyle(banned=("synergy",))
    world.click("Approve")
    world.work(model_fails=True)
    world.click("Retry")
    world.work()
    assert not world.sends and world.conversation.phase == "review"
