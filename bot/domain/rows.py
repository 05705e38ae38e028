"""One message each: which rows an approval would send, and what became of each so far."""

from collections.abc import Iterable

from adapters.outgoing import Delivery, Outgoing
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from pipeline.draft import Draft, Sentence
from pipeline.request import Recipient
from pipeline.table import Table
from pipeline.write.rows import Row, filled

RETRIED = ("not_sent", "partly_sent")


def good_rows(conversation: Conversation) -> list[Row]:
    return [row for row in conversation.rows if not row.problem]


def unsent_rows(conversation: Conversation) -> list[Row]:
    """Never one that went, or may have."""
    tried = conversation.row_deliveries
    return [
        row
        for row in good_rows(conversation)
        if row.key not in tried or tried[row.key].status in RETRIED
    ]


def delivery_of(conversation: Conversation, row: Row) -> Delivery | None:
    """An attempt that ended in a fault of ours has only the one outcome for all its rows."""
    known, last = conversation.row_deliveries.get(row.key), conversation.delivery
    if last and conversation.phase == "finished" and (known is None or known.status in RETRIED):
        return last.rows.get(row.key, last)
    return known


def readers_of(rows: Iterable[Row]) -> tuple[Recipient, ...]:
    return tuple(Recipient(address=row.address) for row in rows)


def row_id(template: Outgoing, number: int) -> str:
    return f"{template.id}-{number}"


def mail_for(row: Row, table: Table, template: Outgoing) -> Outgoing:
    """`template` has only the recipients that every mail has."""
    body = (Sentence(text=template.body, before=""),)
    draft = Draft(subject=template.subject, sentences=body, markdown=template.markdown)
    draft = filled(table, draft, row)
    copied = (each for each in template.recipients if each.address.casefold() != row.key)
    return template.but(
        id=row_id(template, row.number),
        recipients=(*readers_of([row]), *copied),
        subject=draft.subject,
        body=draft.body,
        markdown=draft.markdown,
        in_reply_to="",
        references="",
    )


def over_budget(conversation: Conversation, situation: Situation) -> str:
    wanted, usage = len(unsent_rows(conversation)), situation.profile.usage
    day = max(conversation.request.send_at or situation.now, situation.now)
    is_counted = usage.day == day.astimezone(situation.now.tzinfo).date()
    most = situation.policy.daily_mails
    left = max(0, most - usage.mails * is_counted)
    if wanted <= left:
        return ""
    return (
        f"That is {wanted} mails, and you have {left} of the day's {most} left. "
        "Send fewer rows, or ask an admin to raise DRAFTGATE_DAILY_MAILS."
    )


def overall(deliveries: Iterable[Delivery]) -> Delivery:
    """Rows that are in doubt count as neither sent nor unsent."""
    statuses = {each.status for each in deliveries}
    if len(statuses) == 1:
        return Delivery(status=statuses.pop())
    return Delivery(status="partly_sent" if statuses & {"sent", "partly_sent"} else "unknown")
