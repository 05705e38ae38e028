"""Takes the author's changes and replies, and keeps each draft."""

from adapters.events import Click, Message
from bot.cards.draft import private_card
from bot.cards.progress import asks_about_bcc_in_public, question_card
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.conversation.queue import work_on
from bot.conversation.second_approval import void_approvals
from bot.domain.contacts import offered_recipients
from bot.domain.pending import Pending, PendingReply
from bot.domain.policy import outside
from bot.domain.state import Conversation, checked_of
from pipeline.request import Recipient
from pipeline.steps import Answer, DraftWithout, SetRecipients, Step
from pipeline.work import Work

STOPPED = "Your change stopped the send. It needs a fresh approval."


def take_steps(context: Context, intent: Intent) -> None:
    context.stop_reading()  # a reply that was being read is read again, ahead of these
    _enqueue(context, intent)
    start_changing(context)
    job = work_on(context)
    context.repost()
    context.do(*job)


def queue_steps(context: Context, intent: Intent) -> None:
    _enqueue(context, intent)
    if context.conversation.phase in ("working", "waiting"):
        context.refresh()


def start_changing(context: Context) -> None:
    remarks = (STOPPED,) if context.conversation.phase == "waiting" else ()
    void_approvals(context)
    context.change(phase="working", remarks=remarks)


def answer(context: Context, intent: Intent) -> None:
    """A question card names the job that asked it, since it has no draft version."""
    conversation, event = context.conversation, context.event
    assert isinstance(event, Click) and conversation.work is not None
    if intent.version != conversation.awaited:
        return context.refuse("That question has moved on. Please use the latest card.")
    questions = conversation.work.questions
    given = {q.key: event.values.get(f"answer{at}", "").strip() for at, q in enumerate(questions)}
    for at, question in enumerate(questions):
        for index, choice in enumerate(question.choices):
            if intent.argument == f"{at}.{index}":
                given[question.key] = choice
    answers = {key: text for key, text in given.items() if text}
    steps: list[Step] = [Answer(answers=answers)] if answers else []
    if intent.argument == "without" and len(answers) < len(questions):
        steps.append(DraftWithout())
    if not steps:
        return context.tell("Type an answer first, or reply with one.")
    return take_steps(context, Intent("step", tuple(steps)))


def choose_recipients(context: Context, intent: Intent) -> None:
    request, author = context.conversation.request, context.conversation.author
    recipients = list(request.recipients)
    if intent.argument == "bcc":
        hidden = outside(recipients, author, context.policy)
        recipients = [each.but(field="bcc") if each in hidden else each for each in recipients]
        if author.address and not any(each.field == "to" for each in recipients):
            recipients.insert(0, Recipient(name=author.name, address=author.address))
    else:
        offered = offered_recipients(request, author.address)
        taken = offered if intent.argument == "all" else offered[:1]
        # The confirmed address takes the place of a bare first name for the same person.
        names = {word.casefold() for each in taken for word in (each.name, *each.name.split())}
        kept = [each for each in recipients if each.address or each.name.casefold() not in names]
        recipients = [*kept, *taken]
    take_steps(context, Intent("step", (SetRecipients(recipients=tuple(recipients)),)))


def retry(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    assert conversation.notes is not None
    context.change(
        phase="working", pending=conversation.pending or (conversation.notes,), remarks=()
    )
    job = work_on(context, own_words=intent.trigger == "own_words")
    context.refresh()
    context.do(*job)


def restore(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    number = int(intent.argument) if intent.argument.isdecimal() else 0
    if not 1 <= number <= conversation.version:
        return context.tell(f"There is no draft {number} here.")
    return _go_back(context, number, previous=conversation.version)


def undo_change(context: Context, intent: Intent) -> None:
    """A question or a fault that a change led to is left first; then the change itself."""
    conversation = context.conversation
    if conversation.versions and conversation.phase in ("asking", "stalled"):
        return _go_back(context, conversation.version, previous=0)
    if number := conversation.versions and conversation.versions[-1].previous:
        return _go_back(context, number, previous=conversation.versions[number - 1].previous)
    older = " “restore draft 1” brings an earlier draft back." * (conversation.version > 1)
    return context.tell(f"There is no change to undo, and no send is waiting.{older}")


def discard(context: Context, intent: Intent) -> None:
    context.stop_reading()
    void_approvals(context)
    context.change(phase="discarded", pending=(), remarks=(), offer=None, remind_at=None)
    context.refresh()


def present(context: Context, *, repost: bool = False) -> None:
    conversation = context.conversation
    work, is_new = conversation.work, False
    if work is None:
        context.change(phase="refused")
    elif work.questions:
        context.change(phase="asking", title=_title(work, conversation.title))
    elif work.checked is None:
        context.change(phase="stalled")
    else:
        if is_new := not is_same_version(work, conversation):
            _add_version(context, work.but(previous=conversation.version), conversation.version)
        context.change(phase="review", title=_title(work, conversation.title))
    if repost:
        context.repost()
    else:
        context.refresh()
    if is_new and (card := private_card(context.conversation)):
        context.tell(card)
    elif context.conversation.phase == "asking" and asks_about_bcc_in_public(context.conversation):
        context.tell(question_card(context.conversation))


def is_same_version(work: Work, conversation: Conversation) -> bool:
    return bool(conversation.versions) and (work.request, checked_of(work)) == (
        conversation.request,
        conversation.checked,
    )


def _enqueue(context: Context, intent: Intent) -> None:
    conversation, event = context.conversation, context.event
    added: tuple[Pending, ...] = intent.steps
    if intent.trigger == "reply":
        message = event if isinstance(event, Message) else None
        during_wait = conversation.phase == "waiting"
        added = (PendingReply(steps=intent.steps, message=message, during_wait=during_wait),)
    context.change(pending=conversation.pending + added)


def _go_back(context: Context, number: int, *, previous: int) -> None:
    conversation = context.conversation
    void_approvals(context)
    talk = conversation.work.talk if conversation.work else ()
    work = conversation.versions[number - 1].but(talk=talk)
    context.change(work=work, remarks=())
    if conversation.phase == "stalled":
        context.change(pending=())
    if is_new := not is_same_version(work, conversation):
        _add_version(context, work.but(previous=previous), number)
        context.change(remarks=(f"Restored from draft {number}.",))
    present(context, repost=True)
    if is_new and (card := private_card(context.conversation)):
        context.tell(card)


def _add_version(context: Context, work: Work, source: int) -> None:
    """It follows the rules that its source followed, unless a check has just said otherwise."""
    conversation = context.conversation
    setups = conversation.setups
    inherited = {conversation.version + 1: setups[source]} if source in setups else {}
    context.change(work=work, versions=(*conversation.versions, work), setups=inherited | setups)


def _title(work: Work, earlier: str) -> str:
    """Never words that are left out, as others may see it."""
    subject = work.checked.draft.subject if work.checked else ""
    kept = (note.text for note in work.request.notes if not note.is_recalled)
    return subject or next(kept, "" if work.request.left_out else earlier)
