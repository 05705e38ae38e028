"""Keeps an approved draft back while a reply is read, or while it is checked under new rules."""

from datetime import datetime, timedelta

from adapters.events import Click
from bot.conversation.context import Context
from bot.conversation.intents import clicked
from bot.domain.effects import Schedule
from bot.domain.events import Due
from bot.domain.pending import PendingCheck
from bot.domain.setup import is_outdated, setup_of
from bot.domain.siblings import changing_sibling

# A held send keeps a timer, so that it is found missed like any other if the bot goes down.
LOOK_AGAIN_AFTER = timedelta(seconds=2)


def wait_until(context: Context, due_at: datetime) -> None:
    conversation, serial = context.conversation, context.await_next()
    context.change(phase="waiting", due_at=due_at)
    due = Due(
        key=f"{conversation.id}:due:{serial}",
        at=due_at,
        owner=conversation.author.id,
        conversation=conversation.id,
        serial=serial,
    )
    is_planned = due_at == conversation.request.send_at
    seconds = None if is_planned else (due_at - context.now).total_seconds()
    context.do(Schedule(event=due, seconds=seconds))


def holds_send(context: Context) -> bool:
    """Puts off a send that has come due, if something has to be read or checked first."""
    is_changing = context.conversation.pending or changing_sibling(context.given)
    if not (is_changing or checks_first(context)):
        return False
    wait_until(context, context.now + LOOK_AGAIN_AFTER)
    return True


def resume(context: Context) -> None:
    """The author gets a whole Undo wait in which to read the answer."""
    conversation = context.conversation
    if conversation.phase != "waiting" or conversation.pending or not conversation.due_at:
        return
    earliest = context.now + timedelta(seconds=context.policy.undo_seconds)
    if context.now < conversation.due_at < earliest:
        wait_until(context, earliest)
    context.refresh()


def checks_first(context: Context) -> bool:
    """Has the draft checked again if its rules have changed. A click waits for the result."""
    if not is_outdated(context.conversation, context.situation):
        return False
    click = context.event if isinstance(context.event, Click) else None
    check = PendingCheck(
        setup=setup_of(context.situation), click=click, heard_at=context.given.heard_at
    )
    context.change(pending=(*context.conversation.pending, check))
    return True


def note_check(context: Context, check: PendingCheck, *, changed: bool) -> None:
    conversation, click = context.conversation, check.click
    version = conversation.version + 1 if changed else conversation.version
    context.change(setups={**conversation.setups, version: check.setup})
    entitled = {person.id for person in (conversation.author, conversation.second) if person}
    if changed or conversation.phase == "working" or not (click and click.actor.id in entitled):
        return
    if intent := clicked(click, conversation, context.policy):
        context.event, context.given = click, context.given.but(stored_at=check.heard_at)
        context.then.append(intent)


def drops_click(context: Context) -> bool:
    """An Undo also wins over an approval that is still waiting for its check."""
    match context.conversation.pending:
        case (PendingCheck(click=Click()) as check, *rest) if context.conversation.reading:
            context.change(pending=(check.but(click=None), *rest))
            return True
    return False
