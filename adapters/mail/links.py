"""Links that open a finished message in the author's own app, ready to send."""

import re
from urllib.parse import quote, urlencode

from adapters.cards import Link
from adapters.outgoing import Outgoing

# Longer links are cut short by some apps, which would send part of a message.
MAX_URL_CHARACTERS = 2_000


def compose_links(outgoing: Outgoing) -> tuple[Link, ...]:
    return tuple(
        Link(label=label, url=url)
        for label, url in _urls(outgoing).items()
        if len(url) <= MAX_URL_CHARACTERS
    )


def _urls(outgoing: Outgoing) -> dict[str, str]:
    to, cc, bcc = (_addresses(outgoing, field) for field in ("to", "cc", "bcc"))
    subject, body = outgoing.subject, outgoing.text_for(outgoing.format)
    match outgoing.format:
        case "email":
            copies = {"cc": cc, "bcc": bcc}
            return {
                "Open in mail app": _url(
                    f"mailto:{quote(to, safe='@,')}",
                    **copies,
                    subject=subject,
                    body=body.replace("\n", "\r\n"),
                ),
                "Open in Gmail": _url(
                    "https://mail.google.com/mail/",
                    view="cm",
                    fs="1",
                    to=to,
                    **copies,
                    su=subject,
                    body=body,
                ),
                "Open in Outlook": _url(
                    "https://outlook.office.com/mail/deeplink/compose",
                    to=to,
                    **copies,
                    subject=subject,
                    body=body,
                ),
            }
        case "whatsapp":
            return {"Open in WhatsApp": _url("https://wa.me/", text=body)}
        case "sms":
            return {"Open in Messages": _url(f"sms:{_numbers(outgoing)}", body=body)}
        case "teams" if to:
            chat = "https://teams.microsoft.com/l/chat/0/0"
            return {"Open in Teams": _url(chat, users=to, message=body)}
        case _:
            return {}


def _addresses(outgoing: Outgoing, field: str) -> str:
    return ",".join(
        recipient.address
        for recipient in outgoing.recipients
        if recipient.field == field and recipient.address not in ("", *outgoing.skip)
    )


def _numbers(outgoing: Outgoing) -> str:
    names = (
        re.sub(r"[ ().-]", "", each.name) for each in outgoing.recipients if each.field == "to"
    )
    return ",".join(name for name in names if re.fullmatch(r"\+?[0-9]{5,15}", name))


def _url(base: str, **query: str) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{base}?{urlencode(given, quote_via=quote, safe='@,')}"
