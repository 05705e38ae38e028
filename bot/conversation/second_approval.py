"""Asking a colleague for a second approval, and taking the request back."""

from bot.cards.second import closed_request_card, request_card
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.domain.effects import FindPeople, Show
from bot.domain.events import Found
from bot.domain.policy import may_approve


def look_for_second(context: Context, intent: Intent) -> None:
    conversation, query = context.conversation, intent.argument.strip().removeprefix("@")
    if conversation.checked.blocked:
        return context.tell("Settle the open findings first; then a colleague can approve it.")
    if not query:
        return context.tell("Say who should approve it, by name or address.")
    mentioned = [each.chat for each in conversation.mentions if each.name == query and each.chat]
    return context.do(
        FindPeople(
            serial=context.await_next(),
            asker=conversation.author,
            place=conversation.place,
            query=mentioned[-1] if mentioned else query,
        )
    )


def appoint_second(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Found)
    found = context.event.people
    others = [person for person in found if person.id != context.conversation.author.id]
    eligible = [person for person in others if may_approve(person, context.policy)]
    if len(eligible) == 1:
        close_request(context, "The author has asked someone else.")
        author = context.conversation.author.id
        kept = tuple(each for each in context.conversation.approvals if each.person.id == author)
        context.change(second=eligible[0], approvals=kept, remarks=())
        ask_second(context)
        context.refresh()
    elif eligible:
        both = ", ".join(f"{person.name} ({person.address})" for person in eligible)
        context.tell(f"That could be {both}. Ask again with the address.")
    elif others:
        approvers = ", ".join(context.policy.approval.approvers) or "members of your organisation"
        context.tell(f"{others[0].name} cannot approve this. Ask one of: {approvers}.")
    elif found:
        context.tell("You cannot be your own second approver.")
    else:
        context.tell(
            f"I found no colleague called “{context.event.query}”. "
            "If that was meant for the message itself, start it with “add”."
        )


def ask_second(context: Context) -> None:
    context.change(phase="second_approval", second_card_id=context.new_card_id())
    conversation = context.conversation
    assert conversation.second is not None
    card = request_card(conversation, context.situation)
    context.do(Show(card_id=conversation.second_card_id, to=conversation.second, card=card))


def withdraw(context: Context, intent: Intent) -> None:
    if context.conversation.second is None:
        return context.tell("Nobody has been asked to approve this. To drop the draft, discard it.")
    void_approvals(context, "The author has withdrawn the request.")
    context.change(phase="review", second=None, remarks=("The request for approval is withdrawn.",))
    return context.refresh()


def return_to_author(context: Context, intent: Intent) -> None:
    second = context.conversation.second
    assert second is not None
    void_approvals(context, "You returned it.")
    comment = f": “{intent.argument.strip()}”" if intent.argument.strip() else "."
    context.change(phase="review", remarks=(f"{second.name} returned this draft{comment}",))
    context.repost()


def void_approvals(context: Context, why: str = "The draft was changed or stopped.") -> None:
    close_request(context, why)
    context.await_next()
    context.change(approvals=(), terms="", due_at=None)


def close_request(context: Context, why: str) -> None:
    conversation = context.conversation
    if conversation.second and conversation.second_card_id:
        card = closed_request_card(conversation, why)
        context.do(Show(card_id=conversation.second_card_id, to=conversation.second, card=card))
        context.change(second_card_id="")
