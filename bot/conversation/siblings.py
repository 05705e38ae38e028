"""Keeps the drafts of one message in several formats in step on their facts."""

from datetime import timedelta
from hashlib import sha256

from bot.conversation.approving import back_to_review
from bot.conversation.attention import set_reminder
from bot.conversation.context import Context
from bot.conversation.drafting import present
from bot.conversation.intents import Intent
from bot.conversation.transitions import follow
from bot.domain.effects import Forward, Relay
from bot.domain.events import Drafted, Event, Forked, SiblingChanged
from bot.domain.pending import Pending, PendingReply
from bot.domain.siblings import format_of
from bot.domain.state import GONE_OUT, Conversation
from pipeline.notes.sharing import shared
from pipeline.steps import Answer, SetNotes, Share
from pipeline.style.manners import taken_for, the_draft
from pipeline.work import Turn


def tell_siblings(context: Context, event: Event) -> None:
    """At the end of a decision: passes on what it means for the other formats."""
    was, now = context.given.conversation, context.changed
    if was is None or now is None or was.id != now.id:
        return
    turn, done = None, None
    if isinstance(event, Drafted) and was.pending and event.serial in (was.reading, was.awaited):
        turn, done = event.turn, was.pending[0]
    if isinstance(done, Share) or isinstance(event, SiblingChanged):
        context.change(touched_at=was.touched_at)  # replies stay with the draft that they were on
        return
    if context.given.siblings:
        _pass_on(context, was, turn, done)
    if turn and turn.siblings and now.phase not in GONE_OUT:
        _fork(context, turn)


def stop_siblings(context: Context) -> None:
    """A change that could not be settled may have been meant for them too."""
    for sibling in context.given.siblings:
        if sibling.approvals and sibling.phase in ("waiting", "second_approval"):
            _relay(context, sibling, None)


def open_sibling(context: Context, forked: Forked) -> None:
    first = context.conversation
    setup = first.setups.get(first.version)
    context.changed = Conversation(
        id=forked.id,
        family=first.family,
        author=first.author,
        place=first.place,
        updated_at=context.now,
        touched_at=first.touched_at - timedelta(milliseconds=len(context.given.siblings) + 1),
        said={id_: said for id_, said in first.said.items() if said.is_notes},
        notes=first.notes,
        mentions=first.mentions,
        work=forked.work,
        setups={0: setup} if setup else {},
    )
    context.spend("drafts")
    present(context)
    set_reminder(context, context.now)


def follow_sibling(context: Context, event: SiblingChanged) -> None:
    conversation, source = context.conversation, the_draft(event.source)
    if event.change is None:
        if conversation.phase in ("waiting", "second_approval"):
            back_to_review(context, f"Not sent: your change to {source} is not settled yet.")
        return
    request = conversation.work and conversation.work.request
    if not request or conversation.phase == "discarded":
        return
    is_behind = any(isinstance(step, Share) for step in conversation.pending)
    if not is_behind and shared(request, event.change) == request:
        return
    if conversation.phase in GONE_OUT:
        gone = "handed back" if conversation.outcome == "handed_back" else "on its way or sent"
        context.say(f"That change is not in {the_draft(request.format)}: it was already {gone}.")
    else:
        follow(context, Intent("step", (event.change,)))
        context.change(remarks=(*context.conversation.remarks, f"Updated along with {source}."))


def _pass_on(context: Context, was: Conversation, turn: Turn | None, done: Pending | None) -> None:
    now, siblings = context.conversation, context.given.siblings
    message = done.message if isinstance(done, PendingReply) else None
    about = turn.about if turn else ()
    for sibling in siblings:
        if message and format_of(sibling) in about and sibling.phase != "discarded":
            key = f"{message.key}:{sibling.id}:directed"
            context.do(
                Forward(message=message.but(key=key, conversation=sibling.id, directed=True))
            )
    is_loose = message is not None and not (message.directed or about)
    reached = False
    if was.work and now.work and was.work.request.typed != now.work.request.typed:
        # A sentence that the author deleted by hand takes its note from this draft alone.
        waived = was.work.checked.waived if was.work.checked else ()
        change = Share(
            was=was.work.request.typed,
            now=now.work.request.typed,
            corrections_only=bool(waived) or not (is_loose or isinstance(done, SetNotes | Answer)),
        )
        for sibling in siblings:
            _relay(context, sibling, change)
        reached = shared(was.work.request, change) != was.work.request
    if now.phase in ("stalled", "asking") and now.phase != was.phase:
        stop_siblings(context)
    elif is_loose and not reached and now.version > was.version:
        context.change(remarks=(*now.remarks, taken_for([format_of(now)])))
        context.refresh()


def _relay(context: Context, sibling: Conversation, change: Share | None) -> None:
    event = SiblingChanged(
        key=f"{context.event.key}:{sibling.id}:{len(context.effects)}",
        at=context.now,
        owner=sibling.author.id,
        conversation=sibling.id,
        source=format_of(context.conversation),
        change=change,
    )
    context.do(Relay(event=event))


def _fork(context: Context, turn: Turn) -> None:
    first = context.conversation
    context.change(family=first.family or first.id)
    for at, work in enumerate(turn.siblings):
        key = f"{context.event.key}:fork:{at}"
        id_ = context.conversation.family + sha256(key.encode()).hexdigest()[:6]
        forked = Forked(
            key=key, at=context.now, owner=first.author.id, conversation=first.id, id=id_, work=work
        )
        context.do(Relay(event=forked))
