"""From the click on Approve to the moment when the send can no longer be stopped."""

from datetime import timedelta

from adapters.events import Click
from bot.cards.draft import no_reader_card
from bot.cards.wording import nothing_sent
from bot.conversation import holding
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.conversation.second_approval import (
    ask_second,
    close_request,
    look_for_second,
    void_approvals,
)
from bot.conversation.sending import dispatch, hand_back, send_test
from bot.domain.policy import may_approve
from bot.domain.state import Approval
from bot.domain.terms import TEXT_ONLY, terms_of

LONGEST_DELAY = timedelta(hours=1)
MISSED = (
    "I was down when this was due, so I am not sending it by myself. It may already have gone: "
    "check with the recipient, and approve it again if it has not."
)
RESTORED = (
    "My database was restored from a backup, so I do not know what became of this since. "
    "It may already have gone, or been stopped. It goes only if you approve it again."
)
LOOK_AGAIN = "Not sent yet: something changed since this was shown. Please look again."


def approve(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    terms = terms_of(conversation, context.situation)
    if conversation.checked.blocked:
        return context.tell("This draft has open findings, so it cannot be approved yet.")
    if conversation.undone_at and context.event.at < conversation.undone_at <= context.now:
        return context.tell("That click came before your Undo, so nothing was sent.")
    is_last = conversation.approved_by(conversation.second) or not terms.takes_two
    if is_last and _came_due_while_down(context):
        return miss(context)
    if terms.refusal:
        return context.tell(f"Not sent. {terms.refusal}")
    if terms.lacks_reader and intent.argument == terms.token:
        return context.tell(no_reader_card(conversation, terms))
    if intent.argument != terms.token + TEXT_ONLY * terms.lacks_reader:
        return back_to_review(context, LOOK_AGAIN)
    if holding.checks_first(context):
        return None
    _record_approval(context)
    context.change(terms=terms.token, remarks=())
    if is_last:
        return _release(context)
    if conversation.second and not conversation.second_card_id:
        ask_second(context)
    context.change(phase="second_approval")
    context.refresh()
    approvers = context.policy.approval.approvers
    candidates = [
        each for each in approvers if each.casefold() != conversation.author.address.casefold()
    ]
    if conversation.second is None and len(candidates) == 1:
        look_for_second(context, Intent("ask_second", argument=candidates[0]))
    return None


def countersign(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Click)
    if not may_approve(context.event.actor, context.policy):
        return context.tell("You are not among the people who may give a second approval.")
    if not context.conversation.second_card_id:
        return context.tell("This request is closed.")
    is_last = context.conversation.approved_by(context.conversation.author)
    if is_last and _came_due_while_down(context):
        return miss(context)
    if holding.checks_first(context):
        return None
    _record_approval(context)
    close_request(context, "You approved it.")
    if is_last:
        return _release(context)
    return context.repost()


def undo(context: Context, intent: Intent) -> None:
    if isinstance(context.event, Click):
        context.change(undone_at=context.event.at)
    back_to_review(
        context, f"Stopped. {nothing_sent(context.conversation)}, and it needs a fresh approval."
    )


def fall_due(context: Context, intent: Intent) -> None:
    due_at = context.conversation.due_at
    assert due_at is not None
    if context.given.was_down_since(due_at):
        miss(context)
    elif context.now - due_at > LONGEST_DELAY:
        back_to_review(context, "Not sent: its time was missed by over an hour. Approve it again.")
    elif not holding.holds_send(context):
        _send_if_still_allowed(context)


def miss(context: Context, intent: Intent | None = None) -> None:
    """Nobody could hear an Undo, and a restored backup would not know that it went."""
    void_approvals(context)
    context.change(phase="review", remarks=(MISSED,), may_have_gone=True)
    context.repost()  # also after a click, which was long ago


def distrust(context: Context, intent: Intent) -> None:
    """A draft that nobody had approved is not shown again: its card may well say "Sent"."""
    conversation = context.conversation
    context.change(remarks=(RESTORED,), may_have_gone=True)
    is_approved = holding.drops_click(context) or conversation.approvals
    if is_approved and conversation.phase != "undelivered":
        back_to_review(context, RESTORED)


def resend(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    if intent.argument != str(conversation.awaited):
        return context.tell("That attempt was already repeated. The card shows how it went.")
    if terms_of(conversation, context.situation).stale_word and not conversation.terms.endswith(
        "day"
    ):
        return back_to_review(context, LOOK_AGAIN)
    return None if holding.checks_first(context) else _send_if_still_allowed(context)


def stop_first(context: Context, intent: Intent) -> None:
    undo(context, intent)
    context.then.append(intent)


def test_during_wait(context: Context, intent: Intent) -> None:
    """A test is of use only before the real one goes, which a scheduled send leaves time for."""
    is_scheduled = context.conversation.terms.startswith("later")
    (send_test if is_scheduled else stop_first)(context, intent)


def _came_due_while_down(context: Context) -> bool:
    """For an approval that was stored before the bot went down, and is decided only now."""
    conversation = context.conversation
    earliest = context.given.heard_at + timedelta(seconds=context.policy.undo_seconds)
    due_at = max(earliest, conversation.request.send_at or earliest)
    sends = not terms_of(conversation, context.situation).hand_back
    return sends and context.given.was_down_since(due_at)


def _send_if_still_allowed(context: Context) -> None:
    conversation = context.conversation
    needs_second = terms_of(conversation, context.situation).needs_second
    if needs_second and not conversation.approved_by(conversation.second):
        back_to_review(context, "Not sent: the rules have changed since you approved it.")
    else:
        dispatch(context)


def back_to_review(context: Context, why: str) -> None:
    void_approvals(context)
    context.change(phase="review", remarks=(why,))
    if isinstance(context.event, Click):
        context.refresh()
    else:
        context.repost()


def _record_approval(context: Context) -> None:
    assert isinstance(context.event, Click)
    conversation, person = context.conversation, context.event.actor
    if not conversation.approved_by(person):
        approval = Approval(person=person, version=conversation.version, at=context.now)
        context.change(approvals=(*conversation.approvals, approval))


def _release(context: Context) -> None:
    conversation = context.conversation
    terms = terms_of(conversation, context.situation)
    if terms.token != conversation.terms:  # the second approval may come days after the first
        return back_to_review(context, LOOK_AGAIN)
    if terms.hand_back:
        return hand_back(context, terms.hand_back)
    earliest = context.now + timedelta(seconds=context.policy.undo_seconds)
    due_at = max(earliest, terms.send_at or earliest)
    if due_at <= context.now:
        return dispatch(context)
    holding.wait_until(context, due_at)
    return context.refresh()
