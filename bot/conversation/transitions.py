"""Every move that a conversation can make. The diagram in the docs is drawn from this table."""

from collections.abc import Callable
from typing import NamedTuple

from bot.cards.notices import stale_version, still_reading, where_it_stands
from bot.cards.wording import nothing_sent
from bot.conversation import (
    approving,
    attention,
    drafting,
    holding,
    results,
    saving,
    second_approval,
    sending,
    starting,
)
from bot.conversation.context import Context
from bot.conversation.intents import NOT_WHILE_READING, REPORTS, VERSION_BOUND, Intent, Trigger
from bot.conversation.queue import read_next
from bot.domain.siblings import changing_sibling, format_of
from bot.domain.state import GONE_OUT, SENDABLE, Phase
from pipeline.style.manners import the_draft


class Move(NamedTuple):
    triggers: tuple[Trigger, ...]
    sources: tuple[Phase, ...]
    handle: Callable[[Context, Intent], None]
    targets: tuple[Phase, ...] = ()  # besides staying where it is


SHOWN: tuple[Phase, ...] = ("review", "second_approval")
WAITS_FOR_A_PERSON: tuple[Phase, ...] = ("asking", "stalled", *SHOWN, "undelivered")
CHANGEABLE: tuple[Phase, ...] = (*WAITS_FOR_A_PERSON, "waiting")
AT_REST: tuple[Phase, ...] = ("asking", *SHOWN, "waiting", "undelivered")
BUSY: tuple[Phase, ...] = ("working", "waiting", "sending")
STARTED: tuple[Phase, ...] = ("working", "stalled")  # stalled where the daily budget is spent
RELEASED: tuple[Phase, ...] = ("review", "waiting", "sending", "undelivered", "finished")
RELEASES: tuple[Trigger, ...] = ("approve", "countersign", "resend")

MOVES = (
    Move(("add",), ("offering",), starting.add_to_other, ("discarded",)),
    Move(("new",), ("offering", "finished"), starting.start_held, (*STARTED, "refused")),
    Move(("step",), (*CHANGEABLE, "refused"), drafting.take_steps, STARTED),
    Move(("step", "reply"), ("working",), drafting.queue_steps),
    Move(("step", "reply"), GONE_OUT, starting.reply_too_late),
    Move(("reply",), ("stalled", "refused"), drafting.take_steps, STARTED),
    Move(("reply",), AT_REST, drafting.queue_steps, ("stalled",)),
    Move(("edit",), (*SHOWN, "waiting", "undelivered"), drafting.take_steps, STARTED),
    Move(("pick",), SHOWN, drafting.take_steps, STARTED),
    Move(("recipients",), SHOWN, drafting.choose_recipients, STARTED),
    Move(("answer",), ("asking",), drafting.answer, STARTED),
    Move(("retry", "own_words"), ("stalled",), drafting.retry, STARTED),
    Move(("drafted",), ("working",), results.receive, ("asking", "review", "stalled", "refused")),
    Move(("read",), AT_REST, results.receive, ("asking", "review", *STARTED)),
    Move(("read",), GONE_OUT, results.receive),
    Move(("back",), WAITS_FOR_A_PERSON, drafting.undo_change, ("review",)),
    Move(("restore",), (*CHANGEABLE, "discarded"), drafting.restore, ("review",)),
    Move(("discard",), (*CHANGEABLE, "offering", "working"), drafting.discard, ("discarded",)),
    Move(("show",), (*WAITS_FOR_A_PERSON, "offering"), attention.show_again),
    Move(("test",), SHOWN, sending.send_test),
    Move(("save",), (*SHOWN, "undelivered", "finished"), saving.save),
    Move(("ask_second",), SHOWN, second_approval.look_for_second),
    Move(("found",), SHOWN, second_approval.appoint_second, ("second_approval",)),
    Move(("withdraw",), SHOWN, second_approval.withdraw, ("review",)),
    Move(("return",), ("second_approval",), second_approval.return_to_author, ("review",)),
    Move(("approve",), SHOWN, approving.approve, ("second_approval", *RELEASED)),
    Move(("countersign",), ("second_approval",), approving.countersign, RELEASED),
    Move(("undo", "back"), ("waiting",), approving.undo, ("review",)),
    Move(("ask_second", "withdraw", "save"), ("waiting",), approving.stop_first, ("review",)),
    Move(("test",), ("waiting",), approving.test_during_wait, ("review",)),
    Move(("due",), ("waiting",), approving.fall_due, ("sending", "undelivered", "review")),
    Move(("due",), ("sending",), approving.miss, ("review",)),
    Move(("restored",), SENDABLE, approving.distrust, ("review",)),
    Move(("delivered",), ("sending",), sending.record_delivery, ("finished", "undelivered")),
    Move(("resend",), ("undelivered",), approving.resend, ("sending", "review")),
    Move(("follow_up",), ("finished",), starting.follow_up, STARTED),
    Move(("idle",), WAITS_FOR_A_PERSON, attention.remind),
    Move(("idle",), BUSY, attention.postpone_reminder),
    Move(("not_shown",), (*CHANGEABLE, "finished"), attention.explain_not_shown, ("review",)),
)
TABLE = {
    (source, trigger): move
    for move in MOVES
    for source in move.sources
    for trigger in move.triggers
}


def follow(context: Context, intent: Intent) -> None:
    _move(context, intent)
    while context.then:
        _move(context, context.then.pop(0))
    read_next(context)


def _move(context: Context, intent: Intent) -> None:
    """A person whose action does not apply is told why. A report that does not is dropped."""
    conversation, trigger = context.conversation, intent.trigger
    move = TABLE.get((conversation.phase, trigger))
    stops_send = conversation.phase == "waiting" and trigger == "back"
    # An approval also waits for a reply that is next in line. A command goes before it.
    is_reading = conversation.reading or (conversation.pending and trigger in VERSION_BOUND)
    if trigger in VERSION_BOUND and intent.version not in (None, conversation.version):
        context.refuse(stale_version(conversation))
    elif trigger in ("undo", "back") and holding.drops_click(context):
        context.tell(f"Stopped. {nothing_sent(conversation)}.")
    elif move and is_reading and trigger in NOT_WHILE_READING and not stops_send:
        context.refuse(still_reading(conversation))
    elif move and trigger in RELEASES and (sibling := changing_sibling(context.given)):
        changing = the_draft(format_of(sibling))
        context.refuse(f"Not yet: a change to {changing} is under way, and may bear on this one.")
    elif move:
        move.handle(context, intent)
    elif trigger not in REPORTS:
        context.refuse(where_it_stands(conversation))


def diagram() -> str:
    """In Mermaid, with one line for each pair of phases."""
    labels: dict[tuple[Phase, Phase], list[Trigger]] = {}
    for (source, trigger), move in TABLE.items():
        for target in move.targets:
            if target != source:
                labels.setdefault((source, target), []).append(trigger)
    lines = [f"  {a} --> {b}: {', '.join(triggers)}" for (a, b), triggers in sorted(labels.items())]
    return "\n".join(["stateDiagram-v2", "  [*] --> working", "  [*] --> offering", *lines])
