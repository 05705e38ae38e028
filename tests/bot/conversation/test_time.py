from datetime import UTC, datetime

from adapters.events import Click, Person
from bot.domain.policy import sending_refusal
from bot.domain.state import Profile
from tests.bot.conversation.world import MIRA, NOTES, World


def test_a_send_after_a_clock_change_falls_due_at_the_local_time():
    world = World()
    world.draft(f"{NOTES}\nsend Monday 9am")
    world.click("Approve and schedule")
    assert world.conversation.due_at == datetime(2027, 3, 15, 16, tzinfo=UTC)
    world.wait(days=5, hours=12, minutes=59)
    assert not world.sends
    world.wait(minutes=1)
    assert len(world.sends) == 1


def test_a_send_time_missed_by_over_an_hour_needs_a_fresh_approval():
    world = World()
    world.draft()
    world.click("Approve")
    world.wait(minutes=62)
    assert not world.sends and "missed" in world.card.text
    assert [card.kind for card in world.cards.values() if card.buttons] == ["draft"]
    world.click("Approve")
    world.wait(seconds=10)
    assert len(world.sends) == 1


def test_tomorrow_approved_a_day_late_is_pointed_out_before_it_goes():
    world = World(undo_seconds=0)
    world.draft(f"{NOTES}\n- the van comes tomorrow")
    world.wait(hours=6)
    world.click("Approve")
    assert not world.sends and "“tomorrow”" in world.card.text
    world.click("Approve")
    assert len(world.sends) == 1


def test_a_click_from_before_an_undo_does_not_approve_again():
    world = World()
    world.draft()
    late = Click(key="late", at=world.now, actor=MIRA, action=world.card.buttons[0].action)
    world.click("Approve")
    world.click("Undo")
    world.apply(late)
    world.wait(seconds=60)
    assert not world.sends


def test_a_thread_left_waiting_gets_one_reminder_a_day_after_its_last_change():
    world = World()
    world.draft()
    world.wait(hours=20)
    world.draft("change 900 to 950")
    world.wait(hours=20)
    assert "reminder" not in world.card.text
    world.wait(hours=5)
    assert "reminder" in world.card.text and not world.timers


def test_the_limit_on_messages_refuses_by_name_and_passes():
    world = World()
    for _ in range(61):
        world.say("help")
    assert "60 messages a minute" in world.told.text
    world.wait(seconds=61)
    world.draft()
    assert world.conversation.phase == "review"


def test_daily_budgets_hold_the_work_until_the_next_day():
    world = World(daily_drafts=1, daily_mails=1, undo_seconds=0)
    world.draft()
    world.draft("send me a test")
    world.click("Approve")
    assert "today's 1 mails" in world.card.text and not world.sends
    world.draft("change 900 to 950")
    assert world.conversation.phase == "stalled"
    world.wait(hours=22)
    world.click("Retry")
    world.work()
    assert "950" in world.card.text


def test_a_failed_directory_look_up_leaves_the_verdict_to_the_moment_of_sending():
    unconfirmed = Person(id=MIRA.id)
    world = World(undo_seconds=0)
    world.profiles[MIRA.id] = Profile(person=unconfirmed)
    world.draft(by=unconfirmed)
    world.click("Approve", by=unconfirmed)
    [send] = world.sends
    assert "could not be confirmed" in sending_refusal(send.outgoing, world.policy)


def test_discarding_cancels_the_reminder():
    world = World()
    world.draft()
    world.say("remind me on Friday")
    assert "I will remind you" in world.told.text
    world.click("Discard")
    shown = len(world.cards)
    world.wait(days=7)
    assert len(world.cards) == shown
