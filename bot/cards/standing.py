"""Where a request stands, with its times: for the author, and for the model that answers them."""

from bot.cards.notices import where_it_stands
from bot.cards.wording import OUTCOMES, nothing_sent, when
from bot.domain.state import Conversation, Profile


def full_status(conversation: Conversation, profile: Profile) -> str:
    phase, delivery = conversation.phase, conversation.delivery
    if phase == "waiting" and conversation.due_at:
        is_scheduled = conversation.terms.startswith("later")
        soon = f"on {when(conversation.due_at, profile)}" if is_scheduled else "in a moment"
        return f"It is approved and goes out {soon}. Undo stops it."
    if phase in ("undelivered", "finished") and delivery and conversation.delivered_at:
        at = when(conversation.delivered_at, profile)
        if conversation.outcome == "sent":
            return f"Sent on {at}."
        return f"{OUTCOMES[conversation.outcome]} on {at}. {where_it_stands(conversation)}"
    if phase == "working":
        return f"{nothing_sent(conversation)}."
    if phase == "review" and conversation.checked.blocked:
        return f"{nothing_sent(conversation)}: the draft is held back by open findings."
    if phase == "second_approval" and (second := conversation.second):
        verdict = "has" if conversation.approved_by(second) else "has not yet"
        return f"{where_it_stands(conversation)} {second.name} {verdict} approved it."
    return where_it_stands(conversation)
