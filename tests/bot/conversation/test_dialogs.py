"""What is typed in a dialog overwrites nothing newer, is never lost, and stays private."""

import pytest

from adapters.cards import Action
from adapters.events import Person, Place
from bot.domain.effects import Ephemeral, Show
from bot.domain.state import Profile
from tests.bot.conversation.world import MIRA, World

CHANNEL = Place(thread="slack:channel:1", audience="shared")
MINE = "Every word of this is mine."


def said(world, kind):
    return " ".join(e.card.model_dump_json() for e in world.effects if isinstance(e, kind))


@pytest.mark.parametrize("meanwhile", ["revised", "reading", "working", "sent", "discarded"])
def test_an_edit_of_a_draft_that_has_moved_on_is_given_back(meanwhile):
    world = World(CHANNEL, undo_seconds=0)
    world.draft()
    opened = world.card
    match meanwhile:
        case "revised" | "reading":
            (world.draft if meanwhile == "revised" else world.say)("change 900 to 950")
        case "working":
            world.say("polish")
        case _:
            world.click("Approve" if meanwhile == "sent" else "Discard")
    world.click("Edit", card=opened, subject="Order", body=MINE)
    world.work()
    assert MINE in said(world, Ephemeral) and MINE not in said(world, Show)


@pytest.mark.parametrize("closing", ["Approve", "Discard"])
def test_an_instruction_that_comes_too_late_is_given_back(closing):
    world = World(undo_seconds=0)
    world.draft()
    opened = world.card
    world.click(closing)
    world.click("Revise", card=opened, text=MINE)
    assert MINE in world.told.text


def test_an_edit_that_the_pipeline_refuses_is_given_back():
    world = World()
    world.draft()
    world.click("Edit", subject=MINE, body=" ")
    world.work()
    assert "empty" in said(world, Show) and MINE in said(world, Show)


def test_a_refused_check_or_profile_value_is_given_back():
    world = World(daily_drafts=0)
    world.press(Action(verb="check"), notes="40 chairs", draft=MINE)
    assert MINE in world.told.text
    world.press(Action(verb="profile"), signature=MINE * 40)
    assert MINE * 40 in said(world, Show)


@pytest.mark.parametrize("typo", ["audit@examplecom", "audit@@example.com"])
@pytest.mark.parametrize("dialog", ["revise", "follow_up"])
def test_a_mistyped_bcc_stays_out_of_the_channel(typo, dialog):
    world = World(CHANNEL, undo_seconds=0)
    world.draft()
    if dialog == "follow_up":
        world.click("Approve")
        world.work()
    action = Action(verb=dialog, conversation=world.conversation.id, version=1)
    world.press(action, text="the desk came\n" * (dialog == "follow_up") + f"bcc {typo}")
    world.work()
    assert "audit" in said(world, Ephemeral) and "audit" not in said(world, Show)


def test_a_failed_look_up_is_not_taken_for_being_off_the_pilot_list():
    world, unconfirmed = World(pilot=(MIRA.address,)), Person(id=MIRA.id)
    world.profiles[MIRA.id] = Profile(person=unconfirmed)
    world.say("help", by=unconfirmed)
    assert "directory" in world.told.text and "list" not in world.told.text


@pytest.mark.parametrize("trouble", ["the model fails", "the budget is spent"])
def test_a_late_instruction_that_cannot_be_read_is_given_back(trouble):
    world = World(CHANNEL, undo_seconds=0, daily_drafts=2 if trouble == "the model fails" else 1)
    world.draft()
    opened = world.card
    world.click("Approve")
    world.work()
    world.policy = world.policy.but(model="a model")
    world.click("Revise", card=opened, text=MINE)
    world.work(model_fails=True)
    assert MINE in said(world, Ephemeral) and MINE not in said(world, Show)
