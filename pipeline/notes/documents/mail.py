"""A saved mail, as `.eml` or Outlook's `.msg`: its headers and its words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from typing import Any

import webencodings

from pipeline.notes.documents.html import as_text
from pipeline.notes.documents.kinds import COMPOUND_FILE, Unreadable
from pipeline.text.decode import decode_text

Mail = tuple[dict[str, str], str]  # headers by their names in lower case, and the text

_HEADERS = ("from", "reply-to", "to", "cc", "subject", "date", "message-id", "references")
_ENCODED_CHARSET = re.compile(r"(?<==\?)[\w.:-]+(?=\?[BbQq]\?)")
_ENCODED_NAME = re.compile(
    r'(?<!")=\?[^?\s]+\?[BbQq]\?[^?]*\?=(?:\s+=\?[^?\s]+\?[BbQq]\?[^?]*\?=)*'
)
_NOT_A_FIELD = re.compile(rb"^(?![!-9;-~]+:|[ \t]).*\n?", re.MULTILINE)
_DEEPEST = 5  # mails inside mails


def read(name: str, content: bytes) -> list[Mail]:
    """The mail itself, then those inside it."""
    if content.startswith(COMPOUND_FILE):
        from pipeline.notes.documents.outlook import mails_in

        return list(mails_in(content))
    return list(_mails(_parsed(name, content), _DEEPEST))


def attachments(name: str, content: bytes) -> list[tuple[str, bytes]]:
    """Those of the mail itself, by name."""
    if content.startswith(COMPOUND_FILE):
        from pipeline.notes.documents.outlook import attachments_in

        return attachments_in(content)
    files = ((p.get_filename(), p.get_payload(decode=True)) for p in _shown(_parsed(name, content)))
    return [(_header("subject", n), data) for n, data in files if n and isinstance(data, bytes)]


def _parsed(name: str, content: bytes) -> Message:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = decode_text(name, content, batch=True).encode()
    content = re.sub(rb"\r\n?", b"\n", content.removeprefix(b"\xef\xbb\xbf")).lstrip()
    # The parser would take one odd line for the start of the body.
    head, gap, body = content.partition(b"\n\n")
    message = message_from_bytes(_NOT_A_FIELD.sub(b"", head).rstrip() + gap + body if gap else head)
    if not (message["from"] or message["subject"] or message["to"]):
        raise Unreadable(name, "it is not a saved mail. Paste its text.")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise Unreadable(name, "it is encrypted. Paste its text.")
    return message


def _mails(message: Message, depth: int) -> Iterator[Mail]:
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    raw.setdefault("references", raw.get("in-reply-to", ""))
    headers = {name: _header(name, raw[name]) for name in _HEADERS if name in raw}
    parts = list(_shown(message))
    inner: list[Any] = [p.get_payload(0) for p in parts if p.get_content_type() == "message/rfc822"]
    files = filter(None, (p.get_filename() for p in parts if p.get_content_maintype() != "image"))
    headers["attachments"] = ", ".join(_header("subject", name) for name in files)
    yield headers, "\n\n".join(filter(None, map(_text, parts)))
    for each in inner if depth else ():
        yield from _mails(each, depth - 1)


def _header(name: str, value: str) -> str:
    text = _decoded(value.encode("utf-8", "surrogateescape"), None)
    text = _ENCODED_CHARSET.sub(lambda label: _codec(label[0]) or "utf-8", " ".join(text.split()))
    if name != "subject":  # a comma or an address inside an encoded name is part of the name
        text = _ENCODED_NAME.sub(_unpacked, text)
    return " ".join(str(policy.default.header_factory("subject", text)).split())


def _unpacked(words: re.Match[str]) -> str:
    name = re.sub('["“”]', "", str(policy.default.header_factory("subject", words[0])))
    return f'"{name}"' if re.search("[,;@]", name) else name


def _shown(part: Message) -> Iterator[Message]:
    """Of alternatives the last is the fullest, and is the one that the author saw."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children: Any = part.get_payload()
    versions = [list(_shown(child)) for child in children]
    if part.get_content_subtype() == "alternative":
        versions = [parts for parts in versions if any(map(_text, parts))][-1:]
    for parts in versions:
        yield from parts


def _text(part: Message) -> str:
    kind, payload = part.get_content_type(), part.get_payload(decode=True)
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if not is_text or part.get_filename() or not isinstance(payload, bytes):
        return ""
    text = _decoded(payload, part.get_content_charset()).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!\n--) \n(?![>\n])", joint, text)
    return as_text(text) if kind == "text/html" else text.strip()


def _codec(label: str) -> str | None:
    """Mail uses the web's names for character sets, many of which Python does not know."""
    known = webencodings.lookup(label)
    if known and known.name != "replacement":
        return str(known.codec_info.name)
    with suppress(LookupError, ValueError):
        return label if b"a".decode(label, "replace") else None
    return None


def _decoded(content: bytes, label: str | None) -> str:
    if label not in (None, "us-ascii") and (codec := _codec(label or "")):
        with suppress(UnicodeError):
            return content.decode(codec)
        if codec != "utf-8":
            return content.decode(codec, "replace")
    return decode_text("The mail", content, batch=True)
