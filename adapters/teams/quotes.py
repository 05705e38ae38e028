"""What comes with a Teams message besides its own words: quoted messages, and apps' cards."""

import json
from collections.abc import Iterable, Iterator

from adapters.teams.activity import Activity, Attachment, QuotedMessage
from adapters.teams.markup import read_text

CARD = "application/vnd.microsoft.card."
PREVIEWS = (f"{CARD}thumbnail", f"{CARD}hero")  # of a link, which the text has as well
REFERENCES = ("messageReference", "forwardedMessageReference")
CONNECTOR_CARD = "application/vnd.microsoft.teams.card.o365connector"
WORDED = ("title", "subtitle", "activityTitle", "activitySubtitle", "text")
PREVIEW_CHARACTERS = 199


def referenced(activity: Activity) -> Iterator[QuotedMessage]:
    """Quotes that the message's HTML holds only a placeholder for."""
    yield from (entity.quoted_reply for entity in activity.entities if entity.quoted_reply)
    for attachment in activity.attachments:
        if attachment.content_type in REFERENCES:
            try:
                quote = QuotedMessage.model_validate(_content(attachment))
            except ValueError:
                quote = QuotedMessage()
            yield quote.model_copy(update={"whole": read_text(quote.whole)})


def is_cut_short(quote: QuotedMessage) -> bool:
    return len(quote.preview) >= PREVIEW_CHARACTERS or quote.preview.endswith(("…", "..."))


def card_lines(attachments: Iterable[Attachment]) -> list[str]:
    return [line for one in attachments if is_card(one) for line in _lines(_content(one))]


def unread_cards(attachments: Iterable[Attachment]) -> list[str]:
    return [
        "a card, code snippet or Loop component"
        for one in attachments
        if is_card(one) and one.content_type not in PREVIEWS
    ][:1]


def is_card(attachment: Attachment) -> bool:
    return attachment.content_type.startswith((CARD, CONNECTOR_CARD))


def _content(attachment: Attachment) -> object:
    if not isinstance(attachment.content, str):
        return attachment.content
    try:
        return json.loads(attachment.content)
    except ValueError:
        return None


def _lines(part: object) -> Iterator[str]:
    match part:
        case {"type": str(kind)} if kind.startswith(("Action.", "Input.")):
            return
        case {"inlines": list(runs)}:
            yield "".join(run if isinstance(run, str) else run.get("text", "") for run in runs)
        case {"title": str(label), "value": str(value)} | {"name": str(label), "value": str(value)}:
            yield f"{label.rstrip(':')}: {value}"
        case dict():
            yield from (read_text(part[key]) for key in WORDED if isinstance(part.get(key), str))
            yield from _lines([child for key, child in part.items() if key != "buttons"])
        case list():
            yield from (line for child in part for line in _lines(child))
