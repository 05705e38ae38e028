"""Runs the author's steps through the pipeline, one at a time, and keeps each draft."""

from adapters.events import Click
from bot.cards.draft import private_card
from bot.cards.progress import asks_about_bcc_in_public, question_card
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.conversation.second_approval import void_approvals
from bot.domain.contacts import offered_recipients
from bot.domain.effects import Advance
from bot.domain.events import Drafted
from bot.domain.people import author_of
from bot.domain.policy import outside
from bot.domain.state import checked_of
from pipeline.request import Contact, Recipient
from pipeline.steps import Answer, DraftWithout, Reply, SetNotes, SetRecipients, Step
from pipeline.work import Work

STOPPED = "Your change stopped the send. It needs a fresh approval."


def take_steps(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    remarks = (STOPPED,) if conversation.phase == "waiting" else ()
    void_approvals(context)
    context.change(phase="working", pending=conversation.pending + intent.steps, remarks=remarks)
    job = _next_job(context)
    context.repost()
    context.do(*job)


def queue_steps(context: Context, intent: Intent) -> None:
    context.change(pending=context.conversation.pending + intent.steps)
    context.refresh()


def answer(context: Context, intent: Intent) -> None:
    """A question card names the job that asked it, since it has no draft version."""
    conversation, event = context.conversation, context.event
    assert isinstance(event, Click) and conversation.work is not None
    if intent.version != conversation.awaited:
        return context.tell("That question has moved on. Please use the latest card.")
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
    job = _next_job(context, own_words=intent.trigger == "own_words")
    context.refresh()
    context.do(*job)


def receive(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Drafted)
    turn, conversation = context.event.turn, context.conversation
    remarks = conversation.remarks + ((turn.message,) if turn.message else ())
    if turn.status == "failed":
        context.change(phase="stalled", remarks=remarks)
        return context.refresh()
    context.change(work=turn.work, pending=conversation.pending[1:], remarks=remarks)
    if not context.conversation.pending:
        return _present(context)
    context.do(*_next_job(context))
    return None if context.conversation.phase == "working" else context.refresh()


def restore(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    number = int(intent.argument) if intent.argument.isdecimal() else 0
    if not 1 <= number <= conversation.version:
        return context.tell(f"There is no draft {number} here.")
    void_approvals(context)
    restored = () if number == conversation.version else (f"Restored from draft {number}.",)
    context.change(work=conversation.versions[number - 1], pending=(), remarks=restored)
    return _present(context, repost=True)


def discard(context: Context, intent: Intent) -> None:
    void_approvals(context)
    context.change(phase="discarded", pending=(), remarks=(), offer=None)
    context.refresh()


def _next_job(context: Context, *, own_words: bool = False) -> list[Advance]:
    if not context.spend("drafts"):
        spent = f"You have used today's {context.policy.daily_drafts} drafts. Retry tomorrow."
        context.change(phase="stalled", remarks=(spent,))
        return []
    conversation = context.conversation
    step = conversation.pending[0]
    if conversation.work is None and isinstance(step, Reply):
        step = SetNotes(text=step.text, mail=step.mail)  # the notes before it were refused
        context.change(notes=step)
    lists = (Contact(name=entry.name, address=entry.address) for entry in context.policy.lists)
    job = Advance(
        serial=context.await_next(),
        work=conversation.work,
        step=step,
        author=author_of(context.profile, context.now),
        own_words=own_words,
        asker=conversation.author,
        place=conversation.place,
        named=(*conversation.mentions, *lists),
        earlier=context.profile.contacts,
    )
    return [job]


def _present(context: Context, *, repost: bool = False) -> None:
    work, versions = context.conversation.work, context.conversation.versions
    is_new = False
    if work is None:
        context.change(phase="refused")
    elif work.questions:
        context.change(phase="asking", title=_title(work) or context.conversation.title)
    elif work.checked is None:
        context.change(phase="stalled")
    else:
        is_new = not versions or not _same_version(work, versions[-1])
        versions = (*versions, work) if is_new else versions
        context.change(
            phase="review", versions=versions, title=_title(work) or context.conversation.title
        )
    if repost:
        context.repost()
    else:
        context.refresh()
    if is_new and (card := private_card(context.conversation)):
        context.tell(card)
    elif context.conversation.phase == "asking" and asks_about_bcc_in_public(context.conversation):
        context.tell(question_card(context.conversation))


def _same_version(work: Work, version: Work) -> bool:
    return work.request == version.request and checked_of(work) == checked_of(version)


def _title(work: Work) -> str:
    return (work.checked.draft.subject if work.checked else "") or work.request.line
