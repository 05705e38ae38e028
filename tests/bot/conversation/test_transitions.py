from itertools import product
from pathlib import Path
from typing import get_args

import pytest

from adapters.cards import Action
from adapters.events import Place
from adapters.outgoing import Delivery
from bot.conversation.intents import COLLEAGUE, REPORTS, Trigger
from bot.conversation.transitions import AT_REST, TABLE, diagram
from bot.domain.effects import Ephemeral, Show
from bot.domain.events import Delivered, Drafted, Due, Found, Idle, NotShown, Restored
from bot.domain.state import GONE_OUT, Phase
from pipeline.work import Turn
from tests.bot.conversation.world import MIRA, NOTES, OSKAR, World

STORED_PHASES = [phase for phase in get_args(Phase) if phase != "new"]


def world_in(phase):
    world = World()
    world.say({"asking": f"{NOTES}\n- the room is TBD", "refused": "x" * 20_001}.get(phase, NOTES))
    if phase != "working":
        world.work(model_fails=phase == "stalled")
    if phase == "offering":
        world.say("the chairs are blue", place=Place(thread="slack:direct:2"), loose=True)
    elif phase == "second_approval":
        world.draft("ask Oskar to approve")
    elif phase == "discarded":
        world.click("Discard")
    elif phase in ("waiting", "sending", "undelivered", "finished"):
        world.click("Approve")
        if phase != "waiting":
            world.wait(seconds=11)
        if phase in ("undelivered", "finished"):
            world.work(status="sent" if phase == "finished" else "not_sent")
    assert world.conversation.phase == phase
    return world


def fire(world, trigger):
    conversation = world.conversation
    if trigger not in REPORTS:
        verb = {"step": "polish", "reply": "revise", "pick": "remove"}.get(trigger, trigger)
        terms = "now-two" if conversation.second else "now"
        argument = {"approve": terms, "resend": str(conversation.awaited)}.get(trigger, "1")
        version = conversation.awaited if trigger == "answer" else conversation.version
        action = Action(verb=verb, conversation=conversation.id, version=version, argument=argument)
        values = {"reply": {"text": "add it is blue"}, "edit": {"body": "It is blue."}}.get(
            trigger, {"answer0": "Juniper"}
        )
        return world.press(action, by=OSKAR if trigger in COLLEAGUE else MIRA, **values)
    if trigger == "read":
        return world.finish_job(-1) if conversation.reading else None
    kind, details = {
        "drafted": (Drafted, {"turn": Turn(status="failed", work=None, message="Down.")}),
        "found": (Found, {"query": "Oskar", "people": (OSKAR,)}),
        "due": (Due, {}),
        "delivered": (Delivered, {"delivery": Delivery(status="sent")}),
        "idle": (Idle, {}),
        "restored": (Restored, {}),
        "not_shown": (NotShown, {"card_id": conversation.card_id, "reason": "Too long."}),
    }[trigger]
    about = {"owner": MIRA.id, "conversation": conversation.id, "serial": conversation.awaited}
    return world.apply(kind(key=world.key(), at=world.now, **about, **details))


@pytest.mark.parametrize(
    ("phase", "reading", "trigger"),
    [
        *product(STORED_PHASES, [False], get_args(Trigger)),
        *product([*AT_REST, *GONE_OUT], [True], get_args(Trigger)),
    ],
)
def test_every_pair_keeps_to_the_table_and_answers_a_person(phase, reading, trigger):
    world = world_in(phase)
    if reading:
        world.policy = world.policy.but(model="a model")
        world.say("add the chairs are oak")
        assert world.conversation.reading and world.conversation.phase == phase
    already = len(world.effects)
    fire(world, trigger)
    effects, move = world.effects[already:], TABLE.get((phase, trigger))
    assert world.conversation.phase in (phase, *(move.targets if move else ()))
    if move is None:
        assert all(isinstance(effect, Show | Ephemeral) for effect in effects)
        assert bool(effects) == (trigger not in REPORTS)
    elif trigger not in REPORTS:
        assert effects or len(world.conversation.pending) > 1


def test_the_documented_diagram_is_the_table():
    assert diagram() in (Path(__file__).parents[3] / "docs/architecture.md").read_text()
