"""Outlook's `.msg`. The numbers are property ids from Microsoft's MS-OXPROPS."""

from collections.abc import Iterator
from io import BytesIO

import compressed_rtf
from olefile import OleFileIO
from oxmsg.properties import Properties
from oxmsg.storage import Storage
from striprtf.striprtf import rtf_to_text

from pipeline.notes.documents.html import as_text

_SUBJECT, _BODY, _RTF, _HTML = 0x0037, 0x1000, 0x1009, 0x1013
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO = 0x1035, 0x1039, 0x1042
_RECIPIENT_TYPE, _FILE_NAME, _FILE_DATA, _CONTENT_ID = 0x0C15, 0x3707, 0x3701, 0x3712
# A name, then where its address may be. Inside Exchange, the last is no mail address.
_SENDERS = ((0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F))
_RECIPIENT = (0x3001, 0x39FE, 0x3003)
_INNER_MAIL = "__substg1.0_3701000D"


def mails_in(content: bytes) -> Iterator[tuple[dict[str, str], str]]:
    return _mails(_root(content), header_size=32)


def attachments_in(content: bytes) -> list[tuple[str, bytes]]:
    files = (Properties(each, 8) for each in _root(content).iter_attachment_storages())
    return [(_string(f, _FILE_NAME), f.binary_prop_value(_FILE_DATA) or b"") for f in files]


def _root(content: bytes) -> Storage:
    with OleFileIO(BytesIO(content)) as file:
        return Storage.from_ole(file)


def _mails(storage: Storage, header_size: int) -> Iterator[tuple[dict[str, str], str]]:
    mail = Properties(storage, header_size)
    readers = [Properties(each, 8) for each in storage.iter_recipient_storages()]
    files = [Properties(each, 8) for each in storage.iter_attachment_storages()]
    names = (_string(file, _FILE_NAME) for file in files if not _string(file, _CONTENT_ID))
    headers = {
        "from": max((_person(mail, *ids) for ids in _SENDERS), key=lambda each: "@" in each),
        "subject": _string(mail, _SUBJECT),
        "message-id": _string(mail, _MESSAGE_ID),
        "references": _string(mail, _REFERENCES) or _string(mail, _IN_REPLY_TO),
        "attachments": ", ".join(filter(None, names)),
    }
    for kind, field in enumerate(("to", "cc"), 1):
        listed = (each for each in readers if each.int_prop_value(_RECIPIENT_TYPE) == kind)
        headers[field] = "; ".join(_person(each, *_RECIPIENT) for each in listed)
    yield headers, _text(mail)
    for file in storage.iter_attachment_storages():
        for inner in file.storages:
            if inner.name == _INNER_MAIL and any("properties" in s.name for s in inner.streams):
                yield from _mails(inner, header_size=24)


def _string(properties: Properties, id_: int) -> str:
    try:
        return (properties.str_prop_value(id_) or "").strip("\0 \r\n")
    except (LookupError, ValueError):
        return ""  # One odd property is no reason to refuse the rest.


def _person(properties: Properties, name_id: int, *address_ids: int) -> str:
    name = _string(properties, name_id).replace('"', "")
    addresses = [each for id_ in address_ids if "@" in (each := _string(properties, id_))]
    return f'"{name}" <{addresses[0]}>' if addresses else name


def _text(mail: Properties) -> str:
    if markup := mail.binary_prop_value(_HTML):
        return as_text(markup.decode(mail.body_encoding, "replace"))
    if text := as_text(_string(mail, _HTML)) or _string(mail, _BODY):
        return text.replace("\r\n", "\n")
    packed = mail.binary_prop_value(_RTF)
    rtf = compressed_rtf.decompress(packed).decode("latin-1") if packed else ""
    return str(rtf_to_text(rtf, errors="replace")).strip()  # type: ignore[no-untyped-call]
