"""Takes what is about the message out of a line: to, cc, bcc, subject, sender, time and options."""

import re

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.notes.directions import read_direction, read_setting
from pipeline.notes.edits import with_options, with_recipients
from pipeline.notes.lexicon import mask, pattern, trim
from pipeline.notes.people import checked_address, read_people
from pipeline.request import Recipient, Request
from pipeline.values import find_moment, find_values

_CLAUSE = re.compile(
    r"(?:^|(?<=[,;.!?] )|(?<= [-–—] )|(?<=\()|(?<= )(?=(?:and|&) b?cc)|(?<= )(?=--\w))",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;.!?]+(?: |$)| [-–—] |\)| (?=--\w)|$")
COPY = (
    r"(?:(?:and|&|also|please|pls|with|add) )*(?:(?P<bcc>bcc(?:'?ing)?|blind copy)"
    r"|cc(?:'?ing)?|copy(?:ing)?(?: in)?)(?: ?: ?| to | )"
)
_TO = (
    r"(?:to|recipients?|(?:(?:and|also|please) )*(?:send|e-?mail|address) (?:it"
    r"|this|these)(?: \w+)? to)(?P<label> ?: ?| )"
)
_SUBJECT = (
    r"(?:(?:with|set|change|make|use) (?:the )?)?subj(?:ect)?(?: line)?(?: ?[:=] ?"
    r"| (?:is|to|should be) (?=.)| (?=[\"“']))"
)
_SENDER = r"(?:send (?:it |this )?)?(?:from|as):? <?(\S+@[^\s>]*[\w])>?"
_SEND = (
    r"(?:please |and )?(?P<verb>send|schedule)(?P<it> (?:it|this"
    r"|the (?:e-?mail|message))(?: out)?(?: to go out)?)? (?P<when>.+)"
)


def take_envelope(
    request: Request, text: str, author: Author, *, listed: bool
) -> tuple[Request, str]:
    """Returns what is left of the text. In a list item, ambiguous words stay as a note."""
    if (subject := pattern(_SUBJECT).match(text)) and not pattern(r'["“][^"”]+["”].').match(
        text, subject.end()
    ):
        return request.but(subject=text[subject.end() :].strip("\"“”' ")), ""
    if (
        options := read_setting(text, listed=listed)
        if "," not in text or text.lower().startswith("tone")
        else None
    ):
        return with_options(request, options), ""
    if options := read_direction(text, alone=True):
        return with_options(request, options), ""
    kept, done = "", 0
    for start in (found.start() for found in _CLAUSE.finditer(mask(text))):
        if start >= done and (taken := _take(request, text, start, author, listed)):
            kept += text[done:start]
            request, done = taken
            if kept.endswith("(") and text.startswith(")", done):
                kept, done = kept[:-1].rstrip(), done + 1
            elif not kept or kept.endswith(" "):
                done += len(text[done:]) - len(text[done:].lstrip(",;.!-–— "))
    return request, trim(kept + text[done:]) if done else text


def _take(
    request: Request, text: str, at: int, author: Author, listed: bool
) -> tuple[Request, int] | None:
    ending = _CLAUSE_END.search(text, at)
    end = ending.start() if ending else len(text)
    clause = text[at:end]
    if addressed := _addressed(text, at, author, listed):
        return with_recipients(request, addressed[0]), addressed[1]
    if subject := pattern(_SUBJECT + r"""(?:["“']([^"”]+)["”']|(?<=[:=] )(.+?)(?=\. |$))""").match(
        text, at
    ):
        return request.but(subject=subject[1] or subject[2]), subject.end()
    if (sender := pattern(_SENDER).fullmatch(clause)) and (
        not listed or clause.lower().startswith("send")
    ):
        return request.but(sender=checked_address(sender[1])), end
    if scheduled := _scheduled(request, clause, author, listed):
        return scheduled, end
    whole = text[max(0, at - 2) : at].strip() in ("", ".", "!", "?") or text[at - 1] == "("
    alone = whole and text[end : end + 1] != ","
    options = read_direction(clause, alone=alone)
    if not options and not listed:
        options = read_setting(clause, listed=not clause.startswith("--"))
    return (with_options(request, options), end) if options else None


def _addressed(
    text: str, at: int, author: Author, listed: bool
) -> tuple[list[Recipient], int] | None:
    copy, to = pattern(COPY).match(text, at), pattern(_TO).match(text, at)
    label = copy or to
    if not label:
        return None
    if copy and (me := pattern(r"(?:me|myself)(?: in| too)?(?=[,.;)]|$)").match(text, copy.end())):
        own = [Recipient(name=author.name, field="bcc" if copy["bcc"] else "cc")]
        return (own, me.end()) if author.name and not listed else None
    found = read_people(text, label.end())
    tail = found and pattern(
        r"(?: (?:too|as well|please|pls|on (?:this|it)|in))*(?=[,;.)]"
        r"| [-–—] |$| (?:and |& )?b?cc\b)"
    ).match(text, found.end)
    if not found or not tail:
        return None
    addressed = all(person.address or person.name.startswith("#") for person in found.people)
    if to:
        bare = to[0].lower().strip() == "to"
        if (bare and (at or not addressed)) or (listed and not addressed and ":" in to["label"]):
            return None
    elif "copy" in label[0].lower() and not (
        addressed or text[label.end()].isupper() or "@" in text[label.end()]
    ):
        return None
    field = "to" if not copy else "bcc" if copy["bcc"] else "cc"
    return [person.but(field=field) for person in found.people], tail.end()  # type: ignore[arg-type]


def _scheduled(request: Request, clause: str, author: Author, listed: bool) -> Request | None:
    found = pattern(_SEND).fullmatch(clause) if len(clause) < 80 else None
    if not found or (
        not found["it"] and found["verb"].lower() == "schedule" and not request.first_read
    ):
        return None
    when, values = found["when"], find_values(found["when"], author, loose=True)
    for value in reversed(values):
        when = when[: value.start] + when[value.end :]
    if pattern(r"\b(?:on|at|for|in|the|next|this|morning|instead|please)\b|\W").sub("", when):
        return None
    # "send Friday" in a list may be asked of the reader; "send Friday 9am" is not.
    if listed and not found["it"] and len(values) < 2:
        return None
    moment = find_moment(found["when"], author)
    if moment and moment <= author.now:
        raise UserError(f'"{clause}" is in the past. Give a time that is still to come.')
    return request.but(send_at=moment) if moment else None
