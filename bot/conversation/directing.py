"""Which of a message's formats a typed reply is for, as far as code can tell."""

from adapters.events import Message
from bot.conversation.context import Context
from bot.conversation.routing import Route, is_about_to_go
from bot.domain.effects import Forward
from bot.domain.phrases import after_new, means_stop, reply_in
from bot.domain.siblings import format_of
from bot.domain.state import CLOSED, GONE_OUT, Conversation
from pipeline.gate.plain.formats import named_draft
from pipeline.notes.request_line import has_request_line
from pipeline.style.manners import taken_for


def passes_to_sibling(context: Context, message: Message, way: Route) -> bool:
    """False where the draft that the author last worked on is to take it."""
    here, siblings = context.given.conversation, context.given.siblings
    if not (here and siblings) or message.conversation or here.author.id != message.actor.id:
        return False
    if way == "start" and (
        "\n" in message.text.strip() or has_request_line(message.text) or after_new(message.text)
    ):
        return False
    phrase, is_over = reply_in(message.text), here.phase in (*CLOSED, *GONE_OUT)
    still_open = [each for each in siblings if each.phase not in (*CLOSED, *GONE_OUT)]
    if message.edited:
        holders = [each for each in still_open if message.message_id in each.said]
        return is_over and _forward(context, message, holders[:1])
    if phrase and means_stop(message.text):
        waiting = [
            each
            for each in still_open
            if each.phase == "waiting"
            if phrase.name == "undo" or is_about_to_go(each.summary, context.given)
        ]
        stop = message.but(text="undo", directed=True)
        if _forward(context, stop, waiting):
            return here.phase != "waiting"
    drafts = {format_of(each): each for each in (*siblings, *still_open, here)}
    if not context.policy.has_model_for(here) and (named := named_draft(message.text, drafts)):
        return _forward(context, message.but(text=named[1], directed=True), [drafts[named[0]]])
    passes = is_over and still_open and not (phrase and phrase.name in ("restore", "back"))
    target = max(still_open, key=lambda each: each.touched_at) if passes else here
    if phrase and not (means_stop(message.text) and here.phase == "waiting"):
        context.tell(taken_for([format_of(target)]))
    return target is not here and _forward(context, message, [target])


def _forward(context: Context, message: Message, targets: list[Conversation]) -> bool:
    for each in targets:
        context.do(
            Forward(message=message.but(key=f"{message.key}:{each.id}", conversation=each.id))
        )
    return bool(targets)
