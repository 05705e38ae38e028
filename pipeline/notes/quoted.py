"""Sets someone else's mail apart from the author's own words."""

import html
import re
from collections.abc import Callable
from email import message_from_bytes, policy
from email.utils import getaddresses
from typing import NamedTuple

from pipeline.errors import UserError
from pipeline.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from pipeline.notes.lexicon import is_a, pattern
from pipeline.notes.lines import normalise
from pipeline.notes.people import checked_address
from pipeline.request import QuotedMail, Recipient, RecipientField
from pipeline.text.decode import decode_text

_HEADER = r"\*{0,2}({mail_header}):\*{0,2} *(.*)"
_LABEL_START = r"(?:^|(?<=[.,;:!?(/-] )|(?<=\())(?:[-*•] )?"


class Split(NamedTuple):
    own: str
    quoted: str = ""
    # Own words found below an unmarked paste could be part of it, so they name no address.
    uncertain: bool = False


def split_quoted(text: str, is_request: Callable[[str], bool]) -> Split:
    own: list[str] = []
    quoted: list[str] = []
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if line.lstrip().startswith(">"):
            quoted.append(line.lstrip(" >"))
            continue
        opening = _opening(lines, at)
        if opening is None:
            own.append(line)
        elif not "".join(lines[at + 1 : at + 3]).lstrip().startswith(">") or opening.rest:
            own.append(opening.before)
            pasted = "\n".join([opening.rest, *lines[at + 1 :]]).strip()
            split = _end_of_paste(pasted, is_request if not "".join(own).strip() else None)
            after = (
                split_quoted(split.own, is_request) if len(split.own) < 2000 else Split(split.own)
            )
            parts = [*quoted, split.quoted, after.quoted]
            return Split("\n".join([*own, after.own]), "\n".join(parts).strip(), split.uncertain)
        else:
            own.append(opening.before)
    return Split("\n".join(own), "\n".join(quoted).strip()) if quoted else Split(text)


class _Opening(NamedTuple):
    before: str
    rest: str


def _opening(lines: list[str], at: int) -> _Opening | None:
    line = lines[at].strip()
    if is_a("mail_divider", line):
        return _Opening("", line)
    headers = [pattern(_HEADER).match(near.strip()) for near in lines[at : at + 4]]
    if headers[0] and len(headers) > 1 and headers[1]:
        names = [header[1].lower() for header in headers if header]
        if names[0] == "from" or ("from" in names and {"date", "sent"} & set(names)):
            return _Opening("", line)
    if line.startswith(('"""', "“““")):
        return _Opening("", line)
    label = pattern(
        _LABEL_START
        + r"(?:{quote_label} ?:|(?:{quote_label}|{speech_label}) ?:? ?(?=[\"“].{40})) ?"
    ).search(line)
    if label and not is_a("own_label", label[0].rstrip(": ")):
        return _Opening(line[: label.start()].rstrip(" (/"), line[label.end() :])
    return None


def _end_of_paste(pasted: str, is_request: Callable[[str], bool] | None) -> Split:
    """Without closing marks a paste runs to the end, unless no request came before it."""
    if pasted.startswith('"""') and '"""' in pasted[3:]:
        inside, _, after = pasted[3:].rpartition('"""')
        return Split(after, inside)
    # The last mark closes it, so that a mark inside cannot end the quotation early.
    closing = max(pasted.rfind('"'), pasted.rfind("”"))
    if pasted[:1] in '"“' and closing > 0:
        return Split(pasted[closing + 1 :].lstrip(" ).,"), pasted[1:closing])
    for gap in reversed(list(re.finditer(r"\n(?:\n+|[-_=]{3,}\n+)", pasted))[-5:]):
        below = pasted[gap.end() :]
        label = pattern("{own_label}:").match(below)
        if label or (is_request and is_request(below.partition("\n")[0])):
            return Split(below[label.end() if label else 0 :], pasted[: gap.start()], True)
    return Split("", pasted)


def read_pasted(text: str) -> QuotedMail:
    headers: dict[str, str] = {}
    lines = text.split("\n")
    while lines:
        if header := pattern(_HEADER).match(lines[0].strip()):
            headers.setdefault(header[1].lower(), header[2])
        elif sender := re.search(r"((?:[A-Z][^\W\d]+ ){0,3}<[^<>]+>) wrote:$", lines[0][-200:]):
            headers.setdefault("from", sender[1])
        elif not is_a("mail_divider", lines[0].strip()) and (headers or lines[0].strip()):
            break
        del lines[0]
    return _mail("\n".join(lines), headers)


def read_eml(content: bytes) -> QuotedMail:
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"The mail is over the limit of {MAX_FILE_BYTES // 1_000_000} MB a file.")
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    try:
        names = ("from", "reply-to", "cc", "subject", "message-id")
        headers = {name: str(message[name]) for name in names if message[name]}
        body = message.get_body(("plain", "html"))
        if body is None or not headers:
            raise ValueError
        payload = body.get_payload(decode=True)
        undeclared = isinstance(payload, bytes) and not body.get_content_charset()
        text = decode_text("The mail", payload) if undeclared else body.get_content()  # type: ignore[arg-type]
    except (LookupError, ValueError, AttributeError):
        raise UserError(
            "The attached file is not a mail that can be read. Paste its text."
        ) from None
    if body.get_content_subtype() == "html":
        text = _html_text(text[: 10 * MAX_CHARACTERS])
    return _mail(normalise(text[:MAX_CHARACTERS]), headers)


def _html_text(markup: str) -> str:
    markup = re.sub(r"(?is)<(style|script|head)\b.*?(?:</\1>|\Z)", "", markup)
    markup = re.sub(r"(?i)<(?:br|/p|/div|/li|/tr)\b[^<>]*>", "\n", markup)
    return html.unescape(re.sub(r"<[^<>]*>", "", markup))


def _mail(text: str, headers: dict[str, str]) -> QuotedMail:
    sender = headers.get("reply-to") or headers.get("from", "")
    return QuotedMail(
        text=text.strip(),
        subject=" ".join(headers.get("subject", "").split()),
        message_id=headers.get("message-id", "").strip(),
        offered=(*_offered(sender, "to"), *_offered(headers.get("cc", ""), "cc")),
    )


def _offered(header: str, field: RecipientField) -> list[Recipient]:
    people = []
    outlook = re.sub(r"\[mailto:([^\[\]]+)\]", r"<\1>", header).replace(";", ",")
    for name, address in getaddresses([outlook]):
        try:
            people.append(Recipient(name=name, address=checked_address(address), field=field))
        except UserError:
            continue  # Someone else's bad header is no reason to refuse the author's notes.
    return people
