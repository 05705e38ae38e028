"""Where a pasted mail opens: a block of `Label: value` lines, or a line that says who wrote when.

Mail programs translate their labels, so a field is known by its value: people, a time, or text.
The only names used are those of the mail standard itself.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.author import Author
from pipeline.notes.addresses import ADDRESS, given_name_first, people_in
from pipeline.notes.headers import Head, is_author, sender_in
from pipeline.notes.request_line import is_request
from pipeline.request import Contact
from pipeline.text.quotes import contains

BULLET = re.compile(r"\s*(?:[-*+–•◦▪·●]|\d{1,2}[.)])\s")
RULE = re.compile(r"[-_=—–─*]{3,}(?:[^-_=—–─*@]{1,60}[-_=—–─*]{3,}){0,2}")
_LABEL = r"[^\W\d_][^\s\d:：@<>*,]{0,19}(?: [^\s\d:：@<>*,]{1,14}){0,2}"
_FIELD = re.compile(rf"\*{{0,2}}({_LABEL})\*{{0,2}} ?[:：](?!//)\*{{0,2}}\s*(.*)")
# Some programs put the whole block on the line of the rule.
_RUN_TOGETHER = re.compile(r"(?:(?<=[>\d-])|(?<=[AP]M)|(?<=UTC|GMT)) ?(?=[^\W\d_a-z]\w{1,14} ?: )")
_CLOCK = re.compile(
    r"(?<![\d.])[0-2]?\d[:.h][0-5]\d(?::\d\d)?(?![\d/]|\.\d)(?: ?[AaPp]\.? ?[Mm]\b\.?)?"
    r"(?: \(?(?:[A-Z]{1,4}T|UTC)\b\)?)?(?: ?[+-]\d{1,4}(?::\d\d)?)?"
)
_DAY = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_BRACKETED = re.compile(rf"[<(\[] ?(?:mailto:)?{ADDRESS.pattern}")
_TYPED = ("from", "to", "cc", "bcc")
_MOST_FIELDS = 12
_MOST_WRAPPED = 30  # lines of one field
_LONGEST_ATTRIBUTION = 300


class Opening(NamedTuple):
    end: int  # the line after it
    head: Head
    sure: bool = True


class _Field(NamedTuple):
    label: str
    value: str

    @property
    def has_people(self) -> bool:
        if self.label.lower() == "subject" or not ADDRESS.search(self.value):
            return False
        return all(len(one.name.split()) <= 8 for one in people_in(self.value))

    @property
    def is_dated(self) -> bool:
        dated = _CLOCK.search(self.value[:80]) or _DAY.search(self.value[:80])
        return bool(dated) and "@" not in self.value and self.label.lower() != "subject"

    @property
    def is_stamp(self) -> bool:
        return self.is_dated and _is_stamp(self.value[:80])


def opening_at(
    lines: Sequence[str], at: int, author: Author, *, first: bool, marked: Sequence[bool]
) -> Opening | None:
    """`lines` have lost their `>` marks. The `first` of a message is usually the request."""
    if BULLET.match(lines[at]) and not _DAY.search(lines[at][:20]):
        return None
    return (
        _block(lines, at, author, marked[at])
        or _attribution(lines, at, first, marked)
        or (None if first else _as_on_screen(lines, at))
    )


def next_filled(lines: Sequence[str], at: int) -> int:
    return next((n for n in range(at, len(lines)) if lines[n].strip()), len(lines))


def _is_stamp(text: str) -> bool:
    return bool(_CLOCK.search(text) and _DAY.search(text))


def _block(lines: Sequence[str], at: int, author: Author, marked: bool) -> Opening | None:
    line = lines[at].strip()
    rule = RULE.match(line)
    together = [_FIELD.fullmatch(part) for part in _RUN_TOGETHER.split(line)] if rule else []
    fields = [_Field(found[1], found[2]) for found in together if found]
    if len(fields) >= 3:
        end = at + 1
    else:
        fields, end = _fields(lines, next_filled(lines, at + 1) if RULE.fullmatch(line) else at)
    if marked and fields and fields[0].label.lower() == "from" and fields[0].has_people:
        return Opening(end, _head(fields, author))
    if len(fields) < 2:
        return _only_the_sender(lines, at, end, fields, author)
    announced = bool(rule) and any(map(str.isalpha, line))
    has_body = next_filled(lines, end) < len(lines)
    head = _head(fields, author)
    if _is_header(fields, head, author, announced, has_body):
        return Opening(end, head)
    # With no time in it and no label that we know, it may as well be a list of contacts.
    from_someone = fields[0].label.lower() not in _TYPED and _BRACKETED.search(fields[0].value)
    may_be = from_someone and len(fields) >= 3 and (head.to or head.cc) and head.subject
    return Opening(end, head, sure=False) if may_be and has_body else None


def _only_the_sender(
    lines: Sequence[str], at: int, end: int, fields: list[_Field], author: Author
) -> Opening | None:
    """A stranger's `From:` with prose straight under it is no shared sender."""
    if not (fields and fields[0].label.lower() == "from" and fields[0].has_people):
        return None
    below = lines[end] if end < len(lines) else ""
    head = _head(fields, author)
    if not (below.strip() and not BULLET.match(below) and head.sender.address):
        return None
    if not any(map(str.strip, lines[:at])):  # where options are typed too
        may_be = head.sender.name and _is_foreign(head, author) and not is_request(below)
        return Opening(end, head, sure=False) if may_be else None
    # Nobody sends from the address that they are writing to.
    if _is_foreign(head, author) or contains("\n".join(lines[:at]), head.sender.address):
        return Opening(end, head)
    # With no address of the author's to compare, only its place tells it from a typed option.
    is_set_off = not lines[at - 1].strip() or BULLET.match(lines[at - 1])
    is_unknown = not author.address and not is_author(head.sender, author)
    return Opening(end, head, sure=False) if is_unknown and is_set_off else None


def _fields(lines: Sequence[str], at: int) -> tuple[list[_Field], int]:
    fields: list[_Field] = []
    end, spaced = at, False
    while at < len(lines) and len(fields) < _MOST_FIELDS:
        found = _FIELD.fullmatch(lines[at].strip())
        if not found or any(found[1] == field.label for field in fields):
            break
        end = at + 1
        while end < min(len(lines), at + _MOST_WRAPPED) and _continues(lines, end):
            end += 1
        value = " ".join([found[2], *lines[at + 1 : end]])
        if not value.strip() and not fields:
            break
        fields.append(_Field(found[1], " ".join(value.split())))
        at = end
        # A block has an empty line after every field, or after none but the last.
        if at < len(lines) and not lines[at].strip() and (spaced or len(fields) == 1):
            at, spaced = at + 1, True
    return fields, end


def _continues(lines: Sequence[str], at: int) -> bool:
    above, line = lines[at - 1].strip(), lines[at].strip()
    if not line or _FIELD.fullmatch(line) or BULLET.match(line):
        return False
    below = lines[at + 1].strip() if at + 1 < len(lines) else ""
    lists_people = "@" in line and len(line.split()) <= 6 * line.count("@")
    is_open = above.endswith((":", ":*", ";", "<")) or (above.endswith(",") and "@" in above)
    return is_open or lists_people or (len(above) > 50 and bool(_FIELD.fullmatch(below)))


def _is_header(
    fields: list[_Field], head: Head, author: Author, announced: bool, has_body: bool
) -> bool:
    labels = [field.label.lower() for field in fields]
    lists = sum(field.has_people for field in fields)
    stamped = any(field.is_stamp for field in fields)
    to_author = any(is_author(person, author) for person in (*head.to, *head.cc))
    if announced and (stamped or lists >= 2 or (lists and "from" in labels)):
        return len(fields) >= 3 or "from" in labels
    if "from" in labels and head.sender.address:
        if any(field.is_dated for field in fields if field.label.lower() != "to"):
            return labels[0] == "from" or stamped
        return labels[0] == "from" and has_body and (to_author or _is_foreign(head, author))
    if not stamped or len(fields) < 3:
        # With no time, only a mail's own order shows it: its sender, then the author.
        return len(fields) >= 3 and lists >= 2 and has_body and _sent_to(fields, head, author)
    if "from" in labels:
        return "subject" in labels or (labels[0] == "from" and to_author and len(fields) > 3)
    if fields[0].has_people and labels[0] not in ("to", "cc", "bcc"):
        return has_body and (lists >= 2 or to_author or bool(_BRACKETED.search(fields[0].value)))
    return has_body and len(fields) >= 4 and (to_author or (lists >= 2 and "to" not in labels))


def _is_foreign(head: Head, author: Author) -> bool:
    """A typed `From:` names a shared address of the author's own organisation."""
    if not author.address:
        return bool(head.sender.name) and not is_author(head.sender, author)
    return head.sender.address.lower().split("@")[1] != author.address.lower().split("@")[-1]


def _sent_to(fields: list[_Field], head: Head, author: Author) -> bool:
    from_someone = fields[0].label.lower() not in ("to", "cc", "bcc") and fields[0].has_people
    return from_someone and bool(head.sender.name) and any(is_author(p, author) for p in head.to)


def _head(fields: list[_Field], author: Author) -> Head:
    named = {field.label.lower(): field for field in fields}
    lists = [
        field
        for field in fields
        if field.has_people
        or field.label.lower() in ("to", "cc")
        or (len(field.value) < 200 and any(is_author(p, author) for p in people_in(field.value)))
    ]
    # Only one program puts the subject first, and it always gives the sender's address.
    subject_first = [field.has_people for field in fields[:4]] == [False, False, True, True]
    subject_first = subject_first and not is_author(sender_in(fields[2].value), author)
    sender = named.get("from") or (lists[0] if subject_first else fields[0])
    reply_to = named.get("reply-to")
    readers = [people_in(f.value) for f in lists if f not in (sender, reply_to, named.get("bcc"))]
    texts = [f for f in fields if f not in (sender, *lists) and not f.is_stamp]
    subject = named.get("subject") or _subject(fields, texts, [f for f in lists if f != sender])
    return Head(
        sender=sender_in(sender.value),
        to=readers[0] if readers else (),
        cc=[person for people in readers[1:] for person in people],
        subject=subject.value if subject else "",
        reply_to=people_in(reply_to.value) if reply_to else (),
    )


def _subject(fields: list[_Field], texts: list[_Field], readers: list[_Field]) -> _Field | None:
    """It comes before the readers or straight after them, and readers may be bare names."""
    texts = [field for field in texts if not field.is_dated] or texts
    if not readers:
        return texts[min(1, len(texts) - 1)] if texts else None
    after = [field for field in texts if fields.index(field) > fields.index(readers[-1])]
    prefixed = [field for field in texts if re.match(r"\w{2,4} ?:", field.value)]
    before = [field for field in texts if fields.index(field) < fields.index(readers[0])]
    return next(iter(prefixed or before or after[:2][-1:] or texts), None)


def _attribution(
    lines: Sequence[str], at: int, first: bool, marked: Sequence[bool]
) -> Opening | None:
    text = ""
    for end in range(at + 1, min(at + 3, len(lines)) + 1):
        text = f"{text} {lines[end - 1].strip()}".strip()
        if not lines[end - 1].strip() or len(text) > _LONGEST_ATTRIBUTION:
            return None
        if text.endswith((":", "：")):
            break
        if end < len(lines) and (marked[end] != marked[at] or BULLET.match(lines[end])):
            return None
    else:
        return None
    day, below = _DAY.search(text), next_filled(lines, end)
    address = _BRACKETED.search(text) or ADDRESS.search(text)
    when = day or _CLOCK.search(text)
    # A wrapped line is a long one, so the author's own last line is not taken for its start.
    if below == len(lines) or (end > at + 1 and not (when and when.end() <= len(lines[at]))):
        return None
    if end > at + 1 and _is_stamp(" ".join(lines[at + 1 : end])):
        return None
    digit = re.search(r"\d", text)
    date_first = bool(when and digit and len(text[: digit.start()].split()) <= 4)
    date_first &= not address or (digit is not None and digit.start() < address.start())
    # Some programs put the name first, and then they indent the mail.
    indents = lines[below].startswith("    ") and not lines[end].strip() and _is_stamp(text)
    if first and not ((date_first and day) or (indents and not is_request(text))):
        return None
    if marked[below] and not marked[at]:
        fits = bool(day or (address and (when or _BRACKETED.search(text))) or date_first)
        return Opening(end, Head(_writer(text))) if fits else None
    if BULLET.match(lines[below]):
        return None
    writer = _writer(text)
    if not (day and (address or _CLOCK.search(text))):
        undated = writer.name and re.search(r"@[^\s>]+> [^\W\d]+(?: [^\W\d]+)? ?:$", text)
        return Opening(end, Head(writer), sure=False) if undated else None
    if _BRACKETED.search(text) and (date_first or _CLOCK.search(text)):
        return Opening(end, Head(writer))
    return Opening(end, Head(writer), sure=False) if date_first and writer.label else None


def _writer(text: str) -> Contact:
    """The name is the run of capitalised words before the address, or else after the time."""
    address = _BRACKETED.search(text) or ADDRESS.search(text)
    words = _CLOCK.sub("0", text[: address.start()] if address else text).rstrip(" :：(")
    if quoted := re.search(r"[\"“„«]([^\"“”„«»]+)[\"”“»]$", words):
        name = quoted[1]
    else:
        name = _trailing_name(words.split(), to_the_end=address is not None)
    found = ADDRESS.search(text, address.start()) if address else None
    where = found[0] if found else ""
    return Contact(name=given_name_first(name, where), address=where)


def _trailing_name(words: list[str], *, to_the_end: bool) -> str:
    while words and not to_the_end and words[-1].islower():
        words.pop()
    name: list[str] = []
    for word in reversed(words[-8:]):
        # Short words in lower case are particles, as in "van den".
        if any(map(str.isdigit, word)) or (word.islower() and len(word) > 3):
            break
        name.insert(0, word)
    while name and (name[0].islower() or not any(map(str.isalpha, name[0]))):
        del name[0]
    return " ".join(name).strip(",")


def _as_on_screen(lines: Sequence[str], at: int) -> Opening | None:
    """Copied from a web page: the sender, then the time and the readers in either order."""
    line = lines[at].strip()
    address = _BRACKETED.search(line[:200])
    if not address or (at and lines[at - 1].rstrip().endswith((",", ";"))) or ":" in line[:12]:
        return None
    name, rest = line[: address.start()].strip(), line[address.end() :].strip(">)] \t")
    below = [n for n in range(at + 1, min(at + 6, len(lines))) if lines[n].strip()]
    below = below[: 1 if rest else 2]
    parts = [rest] * bool(rest) + [lines[n].strip() for n in below]
    times = [p for p in parts if len(p) < 60 and _CLOCK.search(p) and "@" not in p]
    if len(parts) < 2 or len(times) != 1 or name != _trailing_name(name.split(), to_the_end=True):
        return None
    readers = next(part for part in parts if part != times[0])
    field = _FIELD.fullmatch(readers)
    short = readers[0].islower() and len(readers) < 60 and not any(map(str.isdigit, readers))
    if not (short or (field and _DAY.search(times[0]))) or BULLET.match(times[0]):
        return None
    more, end = _fields(lines, below[-1] + 1)
    copied = [person for each in more if each.has_people for person in people_in(each.value)]
    end = end if copied else below[-1] + 1
    head = Head(_writer(line), people_in(field[2]) if field else (), copied)
    return Opening(end, head) if next_filled(lines, end) < len(lines) else None
