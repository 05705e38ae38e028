"""Acts on what the pipeline made of a step: a draft, a question, an answer or a command."""

from adapters.events import Message
from bot.cards.notices import with_text
from bot.conversation import holding
from bot.conversation.context import Context
from bot.conversation.drafting import is_same_version, present, start_changing
from bot.conversation.intents import Intent, commanded
from bot.conversation.queue import give_up, step_of, words_of, work_on
from bot.conversation.starting import hand_over, offer_follow_up
from bot.domain.events import Drafted
from bot.domain.pending import Pending, PendingCheck, PendingReply
from bot.domain.state import GONE_OUT
from pipeline.steps import Reply, SetNotes
from pipeline.work import Turn, Work

CHANGES = ("question", "draft", "blocked")
RULES_CHANGED = (
    "Not sent: the house style or your profile has changed since this was written. "
    "Please look at this version."
)


def receive(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Drafted)
    turn, done = context.event.turn, context.conversation.pending[0]
    context.stop_reading()
    if turn.status == "failed" or (isinstance(done, PendingCheck) and turn.status == "refused"):
        return give_up(context, turn.message)
    reply = done if isinstance(done, PendingReply) else None
    made = turn.work if turn.status in CHANGES else reply.made if reply else None
    context.change(pending=context.conversation.pending[1:])
    if reply and reply.steps[1:]:
        rest = reply.but(steps=reply.steps[1:], made=made)
        context.change(pending=(rest, *context.conversation.pending))
        _pass_on_message(context, turn, done)
        return _go_on(context, at_once=False)
    if turn.command and turn.command.name == "new":
        hand_over(context, reply.message if reply else None, turn.command.argument)
        return _go_on(context, at_once=True)
    _keep_talk(context, turn, reply.message if reply else None)
    if context.conversation.phase in GONE_OUT and turn.status not in ("answered", "command"):
        typed = "\n".join(words_of(done))
        return offer_follow_up(context, reply.message if reply else None, typed)
    _pass_on_message(context, turn, done)
    changed = made is not None and _take(context, made)
    if isinstance(done, PendingCheck):
        if changed:
            context.change(remarks=(RULES_CHANGED,))
        holding.note_check(context, done, changed=changed)
    if turn.command:
        context.then.append(commanded(turn.command, during_wait=bool(reply and reply.during_wait)))
    return _go_on(context, at_once=turn.command is not None, after_reply=reply is not None)


def _keep_talk(context: Context, turn: Turn, message: Message | None) -> None:
    work = context.conversation.work
    if work and turn.work:
        context.change(work=work.but(talk=turn.work.talk))
    if message:
        context.note_mentions(message)


def _take(context: Context, work: Work) -> bool:
    """False where it is the very draft that is on show."""
    conversation = context.conversation
    if conversation.phase != "working":
        is_shown = conversation.phase != "asking" and not work.questions
        if conversation.phase in GONE_OUT or (is_shown and is_same_version(work, conversation)):
            return False
        start_changing(context)
    context.change(work=work)
    return True


def _go_on(context: Context, *, at_once: bool, after_reply: bool = True) -> None:
    """`at_once` shows the draft although more is pending, since a command is about to act on it."""
    conversation, before = context.conversation, context.given.conversation
    was_working = before is not None and before.phase == "working"
    if conversation.phase != "working":
        if after_reply:
            holding.resume(context)
    elif at_once or not conversation.pending:
        present(context, repost=not was_working)
    else:
        job = work_on(context)
        if was_working:
            context.refresh()
        else:
            context.repost()
        context.do(*job)


def _pass_on_message(context: Context, turn: Turn, done: Pending) -> None:
    """What is said of a dialog's text may quote it, so it is as private as the dialog was."""
    if not turn.message or isinstance(done, PendingCheck):
        return
    conversation = context.conversation
    step = step_of(done)
    in_thread = (
        done.message is not None
        if isinstance(done, PendingReply)
        else isinstance(step, Reply | SetNotes) and bool(conversation.said)
    )
    private = turn.private or not in_thread
    if turn.status == "refused" and not in_thread:
        context.tell(with_text(turn.message, words_of(done)))
    elif turn.status == "refused" and isinstance(step, SetNotes) and not private:
        context.change(remarks=(*conversation.remarks, turn.message))
    else:
        stands = turn.status not in CHANGES and not turn.command
        context.say(turn.message, private=private, still_going=stands)
