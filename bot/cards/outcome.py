"""The cards after approval. Each says only what the transport said."""

from collections.abc import Iterable

from adapters.cards import Block, Button, Card, Links, Text
from adapters.mail.links import compose_links
from adapters.outgoing import Delivery
from bot.cards.buttons import button
from bot.cards.envelope import FORMAT_NAMES, envelope, is_private
from bot.cards.rows import outcome_lines, rows_left_behind
from bot.cards.saved import save_button
from bot.cards.wording import OUTCOMES, counted, muted, nothing_sent, remarks, warning, when
from bot.domain.pending import PendingReply
from bot.domain.rows import unsent_rows
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from bot.domain.terms import HIDDEN, outgoing_of

MAY_HAVE_ARRIVED = (
    "It may have arrived: the server gave no clear answer. I will not send it again. "
    "Check with the recipient before you do."
)

_SO_FAR = " · done so far: "


def waiting_card(conversation: Conversation, situation: Situation) -> Card:
    assert conversation.due_at is not None
    if conversation.terms.startswith("later"):
        title = f"Scheduled for {when(conversation.due_at, situation.profile)}"
    else:
        title = f"Approved · sending in {counted(situation.policy.undo_seconds, 'second')}"
    stop = muted("To stop it, press Undo or reply with a change.")
    if any(isinstance(each, PendingReply) for each in conversation.pending):
        title = "Approved · held while I read your reply"
    return _card(
        conversation, situation, title, after=[stop], buttons=[button(conversation, "Undo", "undo")]
    )


def sending_card(conversation: Conversation, situation: Situation) -> Card:
    count = len(unsent_rows(conversation))
    title = f"Sending {counted(count, 'mail')}…" if count else "Sending…"
    return _card(conversation, situation, title).but(kind="status")


def with_count(sending: Card, done: int) -> Card:
    """One message each, on its way. How each mail fared is for the delivery card to say."""
    return sending.but(title=f"{sending.title.partition(_SO_FAR)[0]}{_SO_FAR}{done}")


def delivery_card(conversation: Conversation, situation: Situation, delivery: Delivery) -> Card:
    reached, status = conversation.reached, conversation.outcome
    lines: list[Block] = [*remarks(conversation)]
    if status != "not_sent" and conversation.delivered_at:
        lines.append(muted(when(conversation.delivered_at, situation.profile)))
    if conversation.request.merge:
        lines += outcome_lines(conversation)
    elif status != "sent" and reached:
        lines.append(
            Text(text=f"Accepted for {', '.join(_shown(conversation, each) for each in reached)}.")
        )
    for refused, why in delivery.refused.items():
        who = _shown(conversation, refused)
        lines.append(
            warning(f"Refused for {who}." if who == HIDDEN else f"Refused for {who}: {why}")
        )
    if status == "unknown" and not conversation.request.merge:
        lines.append(warning(MAY_HAVE_ARRIVED))
    if delivery.detail and status != "sent":
        lines.append(warning(delivery.detail))
    buttons = []
    if conversation.phase == "undelivered":
        label = "Retry for the rest" if reached or status == "unknown" else "Retry"
        buttons = [
            button(conversation, label, "resend", conversation.awaited, style="primary"),
            button(conversation, "Revise", "revise", opens=True),
            button(conversation, "Discard", "discard"),
        ]
    card = _card(conversation, situation, OUTCOMES[status], before=lines, buttons=buttons)
    return card.but(menu=(save_button(conversation),)) if buttons else card


def private_delivery_card(conversation: Conversation) -> Card | None:
    """Which Bcc recipients were refused, where the outcome's own card may not say."""
    refused = conversation.delivery.refused if conversation.delivery else {}
    lines = tuple(
        warning(f"Refused for {who}: {why}")
        for who, why in refused.items()
        if _shown(conversation, who) == HIDDEN
    )
    return Card(kind="notice", title="Only you can see this", blocks=lines) if lines else None


def handed_back_card(conversation: Conversation, situation: Situation) -> Card:
    outgoing = outgoing_of(conversation, situation.profile)
    private = is_private(conversation)
    shown = tuple(each for each in outgoing.recipients if private or each.field != "bcc")
    why = " ".join(conversation.remarks)
    after: list[Block] = []
    if conversation.request.merge:
        after += [muted("“Read every row” has each mail."), *rows_left_behind(conversation)]
    elif links := compose_links(outgoing.but(recipients=shown)):
        after.append(Links(links=links))
    if shown != outgoing.recipients:
        after.append(muted("Add the Bcc yourself: others can open these links."))
    if outgoing.attachments:
        after.append(muted("Add the attachments yourself: a link cannot carry them."))
    before = [Text(text=f"{why} Here is the final text to send yourself.")]
    title = f"Approved · {nothing_sent(conversation).lower()}"
    buttons = [save_button(conversation)] if outgoing.format == "email" else []
    return _card(conversation, situation, title, before=before, after=after, buttons=buttons)


def test_result(delivery: Delivery) -> str:
    if delivery.status == "sent":
        return "A test copy went to you alone."
    if delivery.status == "unknown":
        return "The test copy may have arrived: the server gave no clear answer."
    return " ".join(
        ["The test copy was not sent.", delivery.detail, *delivery.refused.values()]
    ).strip()


def _shown(conversation: Conversation, target: str) -> str:
    for each in conversation.request.recipients:
        if target in (each.address, each.chat):
            if each.field == "bcc" and not is_private(conversation):
                return HIDDEN
            return target if target == each.address else each.name
    return target if is_private(conversation) else "an earlier recipient"


def _card(
    conversation: Conversation,
    situation: Situation,
    title: str,
    *,
    before: Iterable[Block] = (),
    after: Iterable[Block] = (),
    buttons: Iterable[Button] = (),
) -> Card:
    letter = envelope(conversation, situation, private=is_private(conversation))
    if conversation.request.one_of_several:
        title += f" · {FORMAT_NAMES[conversation.request.format]}"
    return Card(
        kind="outcome", title=title, blocks=(*before, *letter, *after), buttons=tuple(buttons)
    )
