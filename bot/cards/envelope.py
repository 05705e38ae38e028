"""The part of a card that approval covers: recipients, subject, attachments, time and text."""

from collections.abc import Sequence

from adapters.cards import Block, Fields, Letter
from bot.cards.rows import first_mail, rows_summary
from bot.cards.wording import counted, when
from bot.domain.policy import outside
from bot.domain.rows import good_rows, readers_of
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from pipeline.request import Attachment

FORMAT_NAMES = {
    "email": "email",
    "slack": "Slack",
    "teams": "Teams",
    "whatsapp": "WhatsApp",
    "sms": "text message",
}
FORMAT_CHOICES = ("email", "slack", "teams", "whatsapp", FORMAT_NAMES["sms"])


def heading(conversation: Conversation) -> str:
    request = conversation.request
    toned = (request.options.tone or request.options.preset) if conversation.checked.writer else ""
    return " · ".join(
        filter(None, [f"Draft {conversation.version}", FORMAT_NAMES[request.format], toned])
    )


def is_private(conversation: Conversation) -> bool:
    return conversation.place.audience == "private"


def envelope(conversation: Conversation, situation: Situation, *, private: bool) -> list[Block]:
    request, draft, author = conversation.request, conversation.checked.draft, conversation.author
    recipients, summary = request.recipients, list[Block]()
    if request.merge:
        recipients = (*readers_of(good_rows(conversation)[:1]), *recipients)
        draft, summary = first_mail(conversation), [rows_summary(conversation)]
    knows_own = author.address or situation.policy.own_domains
    marked = outside(recipients, author, situation.policy) if knows_own else []

    def listed(field: str) -> str:
        chosen = [each for each in recipients if each.field == field]
        if field == "bcc" and chosen and not private:
            return f"{counted(len(chosen), 'recipient')}, shown to the author only"
        return ", ".join(f"{each.label}{' (external)' * (each in marked)}" for each in chosen)

    rows = [
        ("From", request.sender),
        ("To", listed("to")),
        ("Cc", listed("cc")),
        ("Bcc", listed("bcc")),
        ("Subject", draft.subject),
        ("Attached", _files(request.attachments)),
        ("Send at", when(request.send_at, situation.profile) if request.send_at else ""),
    ]
    filled = tuple(row for row in rows if row[1])
    return [*summary, *([Fields(rows=filled)] if filled else []), Letter.of(draft, request.format)]


def _files(attachments: Sequence[Attachment]) -> str:
    return ", ".join(
        f"{file.name} ({max(1, round(file.size / 1000)):,} kB)" for file in attachments
    )
