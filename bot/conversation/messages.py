"""Turns a person's message into a command, a new request, or a move in their conversation."""

from datetime import timedelta

from adapters.events import Message
from bot.cards.notices import COURTESIES, not_yours
from bot.cards.standing import full_status
from bot.conversation import starting
from bot.conversation.context import Context
from bot.conversation.directing import passes_to_sibling
from bot.conversation.intake import joined, take_in
from bot.conversation.intents import Intent, is_answer, typed
from bot.conversation.personal import obey
from bot.conversation.remembering import applies, obey_memory
from bot.conversation.reminders import obey_reminder
from bot.conversation.routing import (
    Route,
    is_about_to_go,
    left_open,
    meant_to_stop,
    open_request,
    route,
)
from bot.conversation.siblings import stop_siblings
from bot.conversation.transitions import AT_REST, follow
from bot.domain.phrases import (
    after_new,
    choice_in,
    command_in,
    courtesy_in,
    memory_in,
    only_hands_over,
    reminder_in,
    reply_in,
)
from bot.domain.policy import in_pilot
from bot.domain.state import CLOSED, GONE_OUT, Said
from pipeline.errors import UserError
from pipeline.limits import MAX_MESSAGES_A_MINUTE
from pipeline.notes.request_line import has_request_line
from pipeline.request import Options
from pipeline.steps import Reply, Restyle, Step


def on_message(context: Context, message: Message) -> None:
    way = route(context.given, message)
    if way == "ignore" or (way == "continue" and _is_repeat(context, message)):
        return None
    command = None if message.files else command_in(message.text)
    if way == "continue" and is_answer(message.text, context.conversation, context.policy):
        command = None
    memory = None if message.files else memory_in(message.text)
    memory = memory if memory and applies(context, memory) else None
    reminder = None if message.files else reminder_in(message.text)
    if way == "not_theirs" and not ((command or memory) and message.addressed):
        return _explain_whose(context, message)
    if refusal := _turned_away(context):
        context.tell(refusal)
        if way == "continue":
            _stop_unread(context)
    elif message.new_notes is not None:
        starting.open_conversation(context, message.place)
        starting.begin(context, message, message.new_notes)
    elif command:
        obey(context, command)
    elif memory:
        obey_memory(context, message, memory)
    elif reminder:
        obey_reminder(context, message, reminder)
    elif courtesy := _courtesy(context, message, way):
        context.tell(courtesy)
    elif passes_to_sibling(context, message, way):
        pass
    elif target := meant_to_stop(context.given, message) or left_open(context.given, message, way):
        context.pass_on(message, target)
    elif way == "continue":
        _continue(context, message)
    elif way == "offer":
        _offer(context, message)
    else:
        _start(context, message)
    return None


def _stop_unread(context: Context) -> None:
    """A reply that was not read may have been meant to stop the send."""
    stop_siblings(context)
    if context.conversation.phase == "waiting":
        follow(context, Intent("undo"))


def _courtesy(context: Context, message: Message, way: Route) -> str:
    """The answer to "thanks" or "hi", unless a model is there to give it."""
    phrase = None if message.files or message.from_thread else courtesy_in(message.text)
    if phrase is None:
        return ""
    conversation = context.given.conversation if way == "continue" else None
    if conversation is None or conversation.phase in ("offering", "discarded", "refused"):
        return COURTESIES[phrase.name]
    if conversation.phase in (*AT_REST, *GONE_OUT) and context.policy.has_model_for(conversation):
        return ""
    opening = COURTESIES["thanks"] if phrase.name == "thanks" else "Hi!"
    return f"{opening} {full_status(conversation, context.profile)}"


def _is_repeat(context: Context, message: Message) -> bool:
    """A link preview edits a message without changing it, and events can arrive out of order."""
    said = context.conversation.said.get(message.message_id)
    return said is not None and (
        not message.edited or said.text == message.text or message.at < said.at
    )


def _turned_away(context: Context) -> str:
    person = context.profile.person
    if not in_pilot(person, context.policy):
        if person.standing == "unknown":
            return "I could not look you up in the directory just now. Please send that again."
        return "draftgate is being tried by a few people here, and you are not on the list yet."
    usage = context.profile.usage
    recent = tuple(at for at in usage.last_minute if abs(context.now - at) < timedelta(minutes=1))
    if len(recent) >= MAX_MESSAGES_A_MINUTE:
        return (
            f"That is over the limit of {MAX_MESSAGES_A_MINUTE} messages a minute, "
            "so I did not act on this one. Please send it again shortly."
        )
    context.profile = context.profile.but(usage=usage.but(last_minute=(*recent, context.now)))
    return ""


def _explain_whose(context: Context, message: Message) -> None:
    """Talk in the thread is explained once; a message to the bot, every time."""
    conversation, explained = context.conversation, context.profile.explained
    if message.addressed or conversation.id not in explained:
        context.profile = context.profile.but(explained=(conversation.id, *explained)[:20])
        context.tell(not_yours(conversation, message.actor))


def _start(context: Context, message: Message) -> None:
    starting.open_conversation(context, message.place)
    starting.begin(context, message, _without_new(message.text))


def _without_new(text: str) -> str:
    new = after_new(text)
    return new.rest if new and (new.marked or has_request_line(new.rest)) else text


def _offer(context: Context, message: Message) -> None:
    here = context.given.conversation
    is_own = here and here.author.id == message.actor.id and here.phase not in CLOSED
    target = here.summary if here and is_own else open_request(context.given)
    assert target is not None
    if is_about_to_go(target, context.given):  # which leaves no time for a question
        return context.pass_on(message, target)
    starting.open_conversation(context, message.place)
    return starting.offer_to_add(context, message, target)


def _while_offering(context: Context, message: Message, held: Message) -> Intent:
    if message.message_id == held.message_id:
        context.change(offer=held.but(text=message.text))
        return Intent("show")
    match choice_in(message.text) or reply_in(message.text):
        case (("add" | "new" | "discard") as choice, _):
            return Intent(choice)
    more = held.but(text=joined(held.text, message.text), files=held.files + message.files)
    context.change(offer=more)
    return Intent("show")


def _continue(context: Context, message: Message) -> None:
    conversation = context.conversation
    if conversation.phase == "offering" and conversation.offer:
        return follow(context, _while_offering(context, message, conversation.offer))
    earlier = conversation.said.get(message.message_id)
    if message.loose and not (earlier or message.conversation) and conversation.phase not in CLOSED:
        # The notes arrived after a reply to them.
        replies = tuple(Reply(text=said.text) for said in conversation.said.values())
        context.change(
            said={key: said.but(is_notes=False) for key, said in conversation.said.items()}
        )
        return starting.begin(context, message, message.text, replies)
    if earlier and earlier.is_notes and conversation.notes is None:
        return starting.begin(context, message, _without_new(message.text))
    if not message.addressed and message.text.startswith("@"):
        return None  # said to a colleague
    is_notes = bool(earlier and earlier.is_notes)
    quote = ("a message quoted in a reply",) if message.quoting else ()
    unread = starting.unread_in(message) if is_notes else message.unread + quote
    said = Said(text=message.text, at=message.at, is_notes=is_notes, unread=unread)
    context.change(said={**conversation.said, message.message_id: said}, touched_at=context.now)
    try:
        intent = _edited(context, message, earlier) if earlier else _replied(context, message)
    except UserError as error:
        context.tell(f"{error} Nothing was changed.")
        return _stop_unread(context)
    if intent.trigger != "reply":
        context.note_mentions(message)
    return follow(context, intent)


def _edited(context: Context, message: Message, earlier: Said) -> Intent:
    conversation = context.conversation
    if not (earlier.is_notes and conversation.notes):
        intent = typed(message.text, conversation, context.policy)
        correction = Intent("reply", (Reply(text=message.text, replaces=earlier.text),))
        return correction if intent.trigger == "reply" else intent
    text = joined(_without_new(message.text), conversation.notes_from_files)
    notes = conversation.notes.but(text=text)
    context.change(notes=notes)
    return Intent("step", (notes,))


def _replied(context: Context, message: Message) -> Intent:
    conversation = context.conversation
    steps: list[Step] = [] if message.options == Options() else [Restyle(options=message.options)]
    if not (message.files or steps):
        if not message.text.strip():
            raise UserError("That message has no text.")
        return typed(message.text, conversation, context.policy)
    intake = take_in(message)
    context.do(*intake.to_keep)
    text = "" if intake.files and only_hands_over(message.text) else message.text
    if text.strip() or intake.files:
        return Intent("reply", (*steps, Reply(text=text, files=intake.files)))
    return Intent("step", tuple(steps))
