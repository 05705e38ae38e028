"""An approved message as MIME.

Headers are encoded here and stored raw. The standard library would decode a subject that looks
like an encoded word, line breaks included, and can lose the quotes of a name when it folds one.
"""

import hashlib
import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate, quote

import idna

from adapters.mail.html import as_html
from adapters.outgoing import Outgoing
from pipeline.errors import UserError
from pipeline.request import Attachment

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
ADDRESS = re.compile(r'[^\s@<>()\[\],;:"\\]+@[\w.-]+')
_ID = r"[!-;=?-~]{1,900}"
MESSAGE_ID = re.compile(f"<?({_ID})>?")
LONGEST_CHAIN = 20
MEDIA_TYPE = re.compile(r"(?!multipart/|message/)([\w.+-]+)/([\w.+-]+)", re.ASCII)
MAX_NAME_CHARACTERS = 150  # keeps a header line under the 998 bytes that SMTP allows


def build_message(
    outgoing: Outgoing, files: Mapping[str, bytes], *, from_address: str
) -> EmailMessage:
    """`outgoing.sender` wins over `from_address`. Raises UserError for what cannot be mailed."""
    sender = wire_address(outgoing.sender or from_address)
    headers = _headers(outgoing, sender)
    international = not all(value.isascii() for value in headers.values())
    message = EmailMessage(policy.SMTP.clone(refold_source="none", utf8=international))
    for name, value in headers.items():
        if value:
            message.set_raw(name, value)
    message.set_content(outgoing.text_for("email"), cte="quoted-printable")
    html = as_html(outgoing.body, markdown=outgoing.markdown)
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    for attachment in outgoing.attachments:
        _attach(message, attachment, files)
    return message


def message_id(outgoing: Outgoing, sender: str) -> str:
    unique = hashlib.sha256(outgoing.id.encode()).hexdigest()[:32]
    return f"<{unique}@{sender.rpartition('@')[2]}>"


def without_envelope(outgoing: Outgoing, files: Mapping[str, bytes], mailbox: str) -> EmailMessage:
    """For an API or a mail program: the headers name exactly those who are to be reached."""
    addresses = envelope(outgoing)
    wanted = {address.casefold() for address in addresses}
    left = [one for one in outgoing.recipients if one.address.casefold() in wanted]
    message = build_message(outgoing.but(recipients=tuple(left)), files, from_address=mailbox)
    shown = {one.address.casefold() for one in left if one.field != "bcc"}
    if hidden := [wire_address(one) for one in addresses if one.casefold() not in shown]:
        message.set_raw("Bcc", ",\n ".join(hidden))
    if not any(one.field == "to" for one in left):
        del message["To"]  # an empty group, which would be read as a recipient
    return message


def envelope(outgoing: Outgoing) -> list[str]:
    """Every address that this attempt is to reach, Bcc included, once each."""
    seen = {"", *(address.casefold() for address in outgoing.skip)}
    addresses = []
    for recipient in outgoing.recipients:
        if recipient.address.casefold() not in seen:
            seen.add(recipient.address.casefold())
            addresses.append(recipient.address)
    return addresses


def wire_address(address: str) -> str:
    """With its domain in ASCII, so that only a non-ASCII mailbox name needs SMTPUTF8."""
    if ADDRESS.fullmatch(address) and address.isprintable() and "=?" not in address:
        mailbox, _, domain = address.rpartition("@")
        if domain.isascii():
            return address
        with suppress(idna.IDNAError):
            return f"{mailbox}@{idna.encode(domain, uts46=True).decode()}"
    raise UserError(f"{_one_line(address)} is not an email address.")


def _headers(outgoing: Outgoing, sender: str) -> dict[str, str]:
    def listed(field: str) -> str:
        return ",\n ".join(
            _mailbox(recipient.name, recipient.address)
            for recipient in outgoing.recipients
            if recipient.field == field and recipient.address
        )

    name, own_address = outgoing.author_name or outgoing.author.name, outgoing.author.address
    # Replies to a shared address belong in its mailbox, not in the author's.
    replies_elsewhere = own_address and own_address != sender and not outgoing.sender
    answered = MESSAGE_ID.fullmatch(outgoing.in_reply_to.strip())
    parent = f"<{answered[1]}>" if answered else ""
    return {
        "From": _mailbox(name, sender),
        "Reply-To": _mailbox(name, own_address) if replies_elsewhere else "",
        "To": listed("to") or ("" if listed("cc") else "undisclosed-recipients:;"),
        "Cc": listed("cc"),
        "Subject": _subject(_one_line(outgoing.subject)),
        "Date": formatdate(localtime=True),
        "Message-ID": message_id(outgoing, sender),
        "In-Reply-To": parent,
        "References": _chain(outgoing.references, parent) if parent else "",
    }


def _chain(references: str, parent: str) -> str:
    """Of a long chain, mail programs need the first and the latest."""
    earlier = (f"<{found}>" for found in re.findall(f"<({_ID})>", references))
    first, *rest = [*dict.fromkeys(each for each in earlier if each != parent), parent]
    return " ".join([first, *rest[-LONGEST_CHAIN + 1 :]])


def _mailbox(name: str, address: str) -> str:
    name, address = _one_line(name)[:MAX_NAME_CHARACTERS], wire_address(address)
    if not name:
        return address
    if _is_plain(name):
        return f'"{quote(name)}" <{address}>'
    return f"=?utf-8?b?{b64encode(name.encode()).decode()}?= <{address}>"


def _subject(text: str) -> str:
    plain = _is_plain(text) and all(len(word) < 68 for word in text.split())
    return Header(text, "ascii" if plain else "utf-8", header_name="Subject").encode()


def _attach(message: EmailMessage, attachment: Attachment, files: Mapping[str, bytes]) -> None:
    name = _one_line(attachment.name).replace("=?", "=_")
    if attachment.sha256 not in files:
        raise UserError(f"The attachment {name} is no longer stored. Attach it again.")
    known = MEDIA_TYPE.fullmatch(attachment.media_type)
    maintype, subtype = known.groups() if known else ("application", "octet-stream")
    message.add_attachment(files[attachment.sha256], maintype, subtype, filename=name)


def _is_plain(text: str) -> bool:
    return text.isascii() and "=?" not in text


def _one_line(text: str) -> str:
    return CONTROLS.sub(" ", text).strip()
