"""Hands what is pending to the pipeline, one step at a time.

A change is made in the phase `working`. A reply or a check leaves the phase and the approvals as
they are until its result is in, and the conversation is `reading` meanwhile.
"""

from bot.cards.notices import status, with_text
from bot.cards.standing import full_status
from bot.conversation.context import Context
from bot.conversation.second_approval import void_approvals
from bot.domain.effects import Advance, Show
from bot.domain.pending import Pending, PendingCheck, PendingReply
from bot.domain.people import author_of
from bot.domain.setup import setup_of
from bot.domain.siblings import format_of
from bot.domain.state import GONE_OUT
from pipeline.request import Contact
from pipeline.steps import Answer, Edit, Recheck, Reply, SetNotes, Step
from pipeline.work import History

STOPPED_BY_A_FAULT = "The send is stopped, and needs a fresh approval."


def work_on(context: Context, *, own_words: bool = False) -> list[Advance]:
    """The job for the phase `working`, unless the day's budget is spent."""
    if not _affordable(context):
        context.change(phase="stalled", remarks=(_budget_spent(context),))
        return []
    return [_job(context, context.await_next(), own_words)]


def read_next(context: Context) -> None:
    conversation = context.conversation
    if conversation.reading or not conversation.pending:
        return None
    if conversation.phase in ("working", "stalled"):
        return None
    if not _affordable(context):
        return give_up(context, _budget_spent(context))
    context.change(reading=context.next_serial())
    if not isinstance(conversation.pending[0], PendingCheck):
        card_id = context.take_placeholder() or context.new_card_id()
        context.change(reading_card_id=card_id)
        context.do(Show(card_id=card_id, to=conversation.place, card=status("Reading your reply…")))
    return context.do(_job(context, context.conversation.reading, own_words=False))


def give_up(context: Context, why: str) -> None:
    """What could not be read may have been meant to stop a send, so no approval outlives it."""
    conversation = context.conversation
    if conversation.phase == "working":
        context.change(phase="stalled", remarks=(*conversation.remarks, why))
        context.refresh()
    elif conversation.phase in GONE_OUT:
        context.change(pending=conversation.pending[1:])
        unread, standing = conversation.pending[0], full_status(conversation, context.profile)
        in_dialog = isinstance(unread, PendingReply) and unread.message is None
        context.tell(with_text(f"{why} {standing}", words_of(unread) if in_dialog else ()))
        read_next(context)
    else:
        void_approvals(context)
        stopped = (STOPPED_BY_A_FAULT,) if conversation.phase == "waiting" else ()
        context.change(phase="stalled", remarks=(why, *stopped))
        context.repost()


def step_of(pending: Pending) -> Step:
    if isinstance(pending, PendingCheck):
        return Recheck()
    return pending.steps[0] if isinstance(pending, PendingReply) else pending


def words_of(pending: Pending) -> tuple[str, ...]:
    match step := step_of(pending):
        case Reply() | SetNotes():
            return (step.text,)
        case Edit():
            return step.subject, step.body
        case Answer():
            return tuple(step.answers.values())
    return ()


def _affordable(context: Context) -> bool:
    return isinstance(context.conversation.pending[0], PendingCheck) or context.spend("drafts")


def _budget_spent(context: Context) -> str:
    return f"You have used today's {context.policy.daily_drafts} drafts. Retry tomorrow."


def _job(context: Context, serial: int, own_words: bool) -> Advance:
    conversation = context.conversation
    first, work, mentions = conversation.pending[0], conversation.work, conversation.mentions
    step = step_of(first)
    if isinstance(first, PendingReply):
        work = first.made or work
        mentions += first.message.mentions if first.message else ()
    if work is None and isinstance(step, Reply):
        step = SetNotes(
            text=step.text, files=step.files, mail=step.mail
        )  # the notes before it were refused
        context.change(notes=step)
    if isinstance(step, SetNotes) and not conversation.versions:
        context.change(setups={0: setup_of(context.situation)})
    elif (known := conversation.setups.get(conversation.version)) and (
        known != setup_of(context.situation)
    ):
        # The next draft may mix old rules and new, so it is checked even if the old come back.
        context.change(setups={**conversation.setups, conversation.version: known.but(style=None)})
    siblings = tuple(
        format_of(each) for each in context.given.siblings if each.phase != "discarded"
    )
    message = first.message if isinstance(first, PendingReply) else None
    is_loose = bool(siblings and message and not (message.directed or message.files))
    lists = (Contact(name=entry.name, address=entry.address) for entry in context.policy.lists)
    return Advance(
        serial=serial,
        work=work,
        step=step,
        author=author_of(context.profile, context.now),
        history=History.of(
            conversation.versions,
            full_status(conversation, context.profile),
            closed=conversation.phase in GONE_OUT,
        ).but(siblings=siblings, may_mean_sibling=is_loose),
        own_words=own_words,
        asker=conversation.author,
        place=conversation.place,
        named=(*dict.fromkeys(mentions), *lists),
        earlier=context.profile.contacts,
    )
