"""Hands an approved draft to a transport, or back to its author, and records the outcome."""

from adapters.outgoing import Delivery
from bot.cards.outcome import private_delivery_card, test_result
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.domain.contacts import remember
from bot.domain.effects import Audit, Send
from bot.domain.events import Delivered
from bot.domain.policy import outside
from bot.domain.state import checked_of
from bot.domain.terms import outgoing_of
from pipeline.author import Sample
from pipeline.request import Recipient
from pipeline.style.samples import shows_manner, with_sample
from pipeline.style.voice import learn_voice


def dispatch(context: Context) -> None:
    serial = context.await_next()
    if not context.spend("mails"):
        spent = Delivery(status="not_sent", detail=_budget_spent(context))
        context.change(phase="undelivered", delivery=spent, due_at=None)
        return context.refresh()
    _learn(context)
    context.change(phase="sending", due_at=None)
    outgoing = outgoing_of(context.conversation, context.profile)
    context.refresh()
    return context.do(
        Send(serial=serial, outgoing=outgoing, approvals=context.conversation.approvals)
    )


def hand_back(context: Context, why: str) -> None:
    context.await_next()
    _learn(context)
    context.change(phase="finished", delivery=None, remarks=(why,))
    context.refresh()
    outgoing = outgoing_of(context.conversation, context.profile)
    context.do(Audit(outgoing=outgoing, approvals=context.conversation.approvals))


def record_delivery(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Delivered)
    delivery = context.event.delivery
    failed = delivery.status in ("not_sent", "partly_sent")
    context.change(
        phase="undelivered" if failed else "finished",
        delivery=delivery,
        delivered_at=context.event.at,
        remarks=(),
        reached=context.conversation.reached + delivery.accepted,
    )
    if delivery.status == "sent":
        context.refresh()
    else:
        context.repost()  # an edited message notifies nobody, and this is news
        if card := private_delivery_card(context.conversation):
            context.tell(card)


def send_test(context: Context, intent: Intent) -> None:
    author = context.conversation.author
    if not (context.policy.can_mail and author.address):
        lacking = (
            "I do not know your address" if context.policy.can_mail else "no mail server is set up"
        )
        return context.tell(f"I cannot send a test: {lacking}.")
    if not context.spend("mails"):
        return context.tell(_budget_spent(context))
    serial = context.next_serial()
    real = outgoing_of(context.conversation, context.profile)
    test = real.but(
        id=f"{context.conversation.id}-{serial}",
        recipients=(Recipient(name=author.name, address=author.address),),
        skip=(),
        format="email",
        subject=f"[Test] {real.subject}".strip(),
        in_reply_to="",
    )
    return context.do(Send(serial=serial, outgoing=test, approvals=(), test=True))


def report_test(context: Context, delivered: Delivered) -> None:
    context.tell(test_result(delivered.delivery))


def _budget_spent(context: Context) -> str:
    return f"You have used today's {context.policy.daily_mails} mails. Try again tomorrow."


def _learn(context: Context) -> None:
    conversation, profile = context.conversation, context.profile
    drafts = [checked_of(version).draft for version in conversation.versions]
    unedited = [draft for draft in drafts if not any(each.own for each in draft.sentences)]
    voice = learn_voice(profile.voice, (unedited or drafts)[-1], drafts[-1])
    if shows_manner(conversation.versions):
        text = "".join(s.before + s.text for s in drafts[-1].sentences if s.role != "footer")
        to = conversation.summary.to_line
        outsiders = outside(conversation.request.recipients, conversation.author, context.policy)
        audience = to and f"{to} ({'outside the company' if outsiders else 'a colleague'})"
        voice = with_sample(voice, Sample(text=text, audience=audience, source=conversation.id))
    context.profile = profile.but(
        voice=voice,
        contacts=remember(profile.contacts, conversation.request.recipients),
    )
