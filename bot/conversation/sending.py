"""Hands an approved draft to a transport, or back to its author, and records the outcome."""

from adapters.outgoing import Delivery
from bot.cards.outcome import private_delivery_card, test_result
from bot.conversation.context import Context
from bot.conversation.intents import Intent
from bot.domain.contacts import remember
from bot.domain.effects import Audit, Each, RowToSend, Send
from bot.domain.events import Delivered
from bot.domain.policy import outside
from bot.domain.rows import RETRIED, good_rows, mail_for, over_budget, overall, unsent_rows
from bot.domain.state import Conversation, checked_of
from bot.domain.terms import outgoing_of, to_everyone
from pipeline.author import Sample
from pipeline.request import Recipient
from pipeline.style.samples import shows_manner, with_sample
from pipeline.style.voice import learn_voice


def dispatch(context: Context) -> None:
    serial = context.await_next()
    each = _rows_to_send(context.conversation)
    if not context.spend("mails", len(each.rows) if each else 1):
        why = over_budget(context.conversation, context.situation) or _budget_spent(context)
        spent = Delivery(status="not_sent", detail=why)
        context.change(phase="undelivered", delivery=spent, due_at=None)
        return context.refresh()
    _learn(context)
    context.change(phase="sending", due_at=None)
    outgoing = outgoing_of(context.conversation, context.profile)
    context.refresh()
    return context.do(
        Send(serial=serial, outgoing=outgoing, approvals=context.conversation.approvals, each=each)
    )


def hand_back(context: Context, why: str) -> None:
    context.await_next()
    _learn(context)
    context.change(phase="finished", delivery=None, remarks=(why,))
    context.refresh()
    outgoing = to_everyone(context.conversation, context.profile)
    context.do(Audit(outgoing=outgoing, approvals=context.conversation.approvals))


def record_delivery(context: Context, intent: Intent) -> None:
    assert isinstance(context.event, Delivered)
    delivery = context.event.delivery
    failed = delivery.status in RETRIED
    if delivery.rows:
        delivery = _with_earlier_rows(context, delivery)
        failed = bool(unsent_rows(context.conversation))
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
    merge, rows = context.conversation.request.merge, good_rows(context.conversation)
    if not context.spend("mails"):
        return context.tell(_budget_spent(context))
    serial = context.next_serial()
    real = outgoing_of(context.conversation, context.profile)
    real = mail_for(rows[0], merge.table, real) if merge and rows else real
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


def _rows_to_send(conversation: Conversation) -> Each | None:
    if (merge := conversation.request.merge) is None:
        return None
    reached = {key: each.accepted for key, each in conversation.row_deliveries.items()}
    rows = (
        RowToSend(number=row.number, address=row.address, skip=reached.get(row.key, ()))
        for row in unsent_rows(conversation)
    )
    return Each(table=merge.table, rows=tuple(rows))


def _with_earlier_rows(context: Context, attempt: Delivery) -> Delivery:
    """Records each row, and returns how all stand now. What did not go costs no budget."""
    known = dict(context.conversation.row_deliveries)
    for key, each in attempt.rows.items():
        accepted = (known[key].accepted if key in known else ()) + each.accepted
        status = "partly_sent" if accepted and each.status == "not_sent" else each.status
        known[key] = each.but(status=status, accepted=accepted)
    statuses = [each.status for each in attempt.rows.values()]
    context.spend("mails", -statuses.count("not_sent"))
    in_doubt = context.conversation.may_have_gone or "unknown" in statuses
    context.change(row_deliveries=known, may_have_gone=in_doubt)
    rows = good_rows(context.conversation)
    return overall(known[row.key] for row in rows).but(accepted=attempt.accepted)


def _budget_spent(context: Context) -> str:
    return f"You have used today's {context.policy.daily_mails} mails. Try again tomorrow."


def _learn(context: Context) -> None:
    conversation, profile = context.conversation, context.profile
    drafts = [checked_of(version).draft for version in conversation.versions]
    unedited = [draft for draft in drafts if not any(each.own for each in draft.sentences)]
    voice = learn_voice(profile.voice, (unedited or drafts)[-1], drafts[-1])
    if shows_manner(conversation.versions):
        text = drafts[-1].without_footer
        to = conversation.summary.to_line
        outsiders = outside(conversation.request.recipients, conversation.author, context.policy)
        audience = to and f"{to} ({'outside the company' if outsiders else 'a colleague'})"
        voice = with_sample(voice, Sample(text=text, audience=audience, source=conversation.id))
    context.profile = profile.but(
        voice=voice,
        contacts=remember(profile.contacts, conversation.request.recipients),
    )
