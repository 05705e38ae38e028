"""Opens a conversation: for new notes, for a loose message, or for a follow-up."""

from hashlib import sha256

from adapters.events import Incoming, Message, Place
from bot.cards.memory import CHASE
from bot.cards.notices import closed_notice, with_text
from bot.conversation.attention import set_reminder
from bot.conversation.context import Context
from bot.conversation.drafting import queue_steps, take_steps
from bot.conversation.intake import Intake, joined, take_in
from bot.conversation.intents import Intent
from bot.domain.effects import Forward
from bot.domain.pending import PendingReply
from bot.domain.people import author_of
from bot.domain.rows import good_rows
from bot.domain.state import Conversation, Said, Summary
from pipeline.errors import UserError
from pipeline.limits import MAX_CHARACTERS
from pipeline.notes.amend import amend
from pipeline.notes.columns import usable_columns
from pipeline.notes.files import is_mail, is_text
from pipeline.notes.forms import without_private
from pipeline.notes.read import latest_in
from pipeline.notes.request_line import asks_about_thread
from pipeline.notes.split import normalise
from pipeline.request import Configure, Readdress, Request
from pipeline.steps import Reply, SetNotes, Step
from pipeline.table import Merge, Table
from pipeline.text.plural import count
from pipeline.work import Work

TITLE_LINES = 20


def open_conversation(context: Context, place: Place) -> None:
    assert isinstance(context.event, Incoming)
    context.given = context.given.but(siblings=())  # those are the earlier request's formats
    context.changed = Conversation(
        id=_id_for(context.event.key),
        author=context.profile.person,
        place=place,
        updated_at=context.now,
        touched_at=context.now,
    )


def _id_for(key: str) -> str:
    return sha256(key.encode()).hexdigest()[:16]


def begin(context: Context, message: Message, text: str, then: tuple[Step, ...] = ()) -> None:
    """`text` is the message without a leading "new"."""
    said = Said(text=message.text, at=message.at, is_notes=True, unread=unread_in(message))
    context.change(said={**context.conversation.said, message.message_id: said}, offer=None)
    context.change(mentions=message.mentions, title=_first_title(text))
    if message.text.strip() and not (text.strip() or message.files):  # just "new"
        context.change(phase="refused")
        return context.refresh()
    try:
        intake = take_in(message)
        _require_a_source(message, text.strip(), intake)
    except UserError as error:
        context.change(phase="refused", remarks=(str(error),))
        return context.refresh()
    notes = SetNotes(
        text=text,
        files=intake.files,
        thread=message.thread,
        from_thread=is_about_thread(message),
        options=message.options,
    )
    context.change(notes_from_files="")
    context.do(*intake.to_keep)
    return _draft(context, notes, then)


def _first_title(text: str) -> str:
    """Until the notes have been read. A table's rows are too many to look through here."""
    opening = "\n".join(normalise(text).split("\n")[:TITLE_LINES])
    return without_private(opening).partition("\n")[0] if len(opening) <= MAX_CHARACTERS else ""


def _require_a_source(message: Message, text: str, intake: Intake) -> None:
    if message.thread or any(is_text(file) or is_mail(file) for file in intake.files):
        return
    if intake.files and not text:
        raise UserError(
            f"{intake.files[0].name} is not a text file of notes. Send it again with a few words "
            "on whom to write to, and what to take from it or whether to attach it."
        )
    if not intake.files and "\n" not in text and ":" not in text and asks_about_thread(text):
        raise UserError(
            "I can see no earlier messages here. Use draftgate from a message's menu, "
            "or paste the points below your request."
        )


def is_about_thread(message: Message) -> bool:
    return message.from_thread or bool(message.thread and asks_about_thread(message.text))


def unread_in(message: Message) -> tuple[str, ...]:
    """A summary of a long thread must not pass for one of all of it."""
    cut = len(message.thread) - len(latest_in(message.thread)) if is_about_thread(message) else 0
    start = f"the first {count(cut, 'message')} of this long thread"
    return (*message.unread, start) if cut else message.unread


def offer_to_add(context: Context, message: Message, target: Summary) -> None:
    context.change(phase="offering", offer=message.but(conversation=target.id), title=target.title)
    context.refresh()


def add_to_other(context: Context, intent: Intent) -> None:
    message = context.conversation.offer
    assert message is not None
    context.change(phase="discarded", offer=None, remarks=("Added to that request.",))
    context.refresh()
    context.do(Forward(message=message.but(key=f"{message.key}:added", loose=False)))


def start_held(context: Context, intent: Intent) -> None:
    conversation = context.conversation
    if conversation.offer is None:
        return context.tell("Send me your notes to start a new request.")
    if conversation.phase != "offering":
        open_conversation(context, conversation.place)
    return begin(context, conversation.offer, conversation.offer.text)


def hand_over(context: Context, message: Message | None, notes: str) -> None:
    """A reply turned out to be a request of its own, and what was typed after it belongs there."""
    conversation, key = context.conversation, f"{context.event.key}:new"
    first = message or Message(
        key=key, at=context.now, actor=conversation.author, place=conversation.place, message_id=key
    )
    later = {
        at: each.message
        for at, each in enumerate(conversation.pending)
        if isinstance(each, PendingReply) and each.message
    }
    moved = {each.message_id for each in (first, *later.values())}
    context.change(
        pending=tuple(each for at, each in enumerate(conversation.pending) if at not in later),
        said={id_: said for id_, said in conversation.said.items() if id_ not in moved},
    )
    context.say("That is a new request, so the one above stays as it is.")
    first = first.but(key=key, conversation=conversation.id, new_notes=notes or first.text)
    context.do(Forward(message=first.but(place=conversation.place)))
    for each in later.values():
        context.do(Forward(message=each.but(key=f"{each.key}:new", conversation=_id_for(key))))


def reply_too_late(context: Context, intent: Intent) -> None:
    """With a model it may be a question or a new request. Its files change nothing here."""
    event = context.event
    words = tuple(step for step in intent.steps if isinstance(step, Reply))
    if words and context.policy.has_model_for(context.conversation):
        return queue_steps(context, Intent("reply", words))
    typed = "\n".join(step.text for step in words)
    return offer_follow_up(context, event if isinstance(event, Message) else None, typed)


def offer_follow_up(context: Context, message: Message | None, typed: str) -> None:
    if message and not message.edited:
        held = context.conversation.offer
        # In a thread they add up. In one chat each may be a request of its own.
        earlier = held.text if held and message.place.threaded else ""
        files = (held.files if held and message.place.threaded else ()) + message.files
        context.change(offer=message.but(text=joined(earlier, message.text), files=files))
    card = closed_notice(context.conversation)
    if message is None:
        card = with_text(card.text, [typed]).but(buttons=card.buttons)
    context.tell(card)


def follow_up(context: Context, intent: Intent) -> None:
    """A new request to the recipients that the author approved last time."""
    earlier = context.conversation
    request, subject = earlier.request, earlier.checked.draft.subject
    # Never through the notes: a name or subject may come from a quoted mail, and is not to be read.
    blank = Request(written_at=author_of(context.profile, context.now).now)
    is_chase = intent.argument == CHASE
    readers = tuple(each for each in request.recipients if not (is_chase and each.field == "bcc"))
    inherited = amend(
        blank,
        Readdress(add=readers, later=True),
        Configure(
            options=request.options,
            sender=request.sender,
            subject=subject if subject[:3].lower() in ("", "re:") else f"Re: {subject}",
            later=True,
        ),
    )
    if request.merge:
        inherited = inherited.but(merge=_rows_again(earlier, request.merge))
    try:
        intake = take_in(earlier.offer) if earlier.offer else Intake((), ())
    except UserError as error:
        return context.tell(with_text(str(error), [intent.argument]))
    open_conversation(context, earlier.place)
    context.change(title=earlier.title)
    context.do(*intake.to_keep)
    notes = SetNotes(text=intent.argument, files=intake.files, follows=earlier.id)
    return _draft(context, notes, work=Work(request=inherited))


def _rows_again(earlier: Conversation, merge: Merge) -> Merge:
    """Without the rows that were skipped, and with the same columns left out."""
    table, usable = merge.table, usable_columns(earlier.request)
    rows = tuple(row.cells for row in good_rows(earlier)) or table.rows
    private = tuple(at for at in range(len(table.headers)) if at not in usable)
    return merge.but(
        table=Table.of(table.headers, rows), private=private, skipped=(), instead_of=""
    )


def _draft(
    context: Context, notes: SetNotes, then: tuple[Step, ...] = (), work: Work | None = None
) -> None:
    is_first = context.conversation.notes is None
    context.change(notes=notes, work=work, pending=())
    take_steps(context, Intent("step", (notes, *then)))
    if is_first:
        set_reminder(context, context.now)
