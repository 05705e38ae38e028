"""The documented ways to say who gets a message, when, and in what manner."""

from typing import Any, NamedTuple

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.gate.plain.formats import asks_for_several, formats_in
from pipeline.note import Use
from pipeline.notes.addresses import checked_address, recipient_of
from pipeline.notes.people import read_people
from pipeline.request import Configure, Options, Readdress, Recipient, RecipientField, Reschedule
from pipeline.style.manners import PRESETS
from pipeline.text.wordlists import has, is_a, pattern, words_of
from pipeline.text.words import any_of
from pipeline.values import find_moment, find_values
from pipeline.values.moments import PARTS_OF_DAY

_LEAD = r"(?:(?:and|&|also|please|pls|add) ){0,3}"
_FIELD = (
    rf"{_LEAD}(?:(?P<bcc>bcc|blind copy)|(?P<cc>cc|copy in|copy(?= (?-i:[A-Z@])| \S+@))"
    r"|(?P<to>to(?= ?:| \S+@| #)|goes to|(?:send|e-?mail|post) (?:it|this) to|post to))"
    r"(?:'?ing)?(?: ?: ?| to | )"
)
_PUT_IN = rf"{_LEAD}(?:put|add|keep) (?P<people>.+) (?:in|on|to|as)(?: the)? (?P<field>b?cc)"
_SUBJECT = (
    r"(?:(?:with|set|change|make) (?:the )?)?subject(?: line)?"
    r"(?: ?[:=] ?| to | should be | (?=[\"“]))(.+)"
)
_SENDER = r"(?:send (?:it |this )?)?(?:from|as):? <?([^\s<>]+@[^\s<>]+)>?"
_IT = r"(?: (?P<it>it|this|the (?:e-?mail|mail|message)))?"
_SEND = (
    rf"{_LEAD}(?:(?:(?:don'?t|do not) send|hold|delay|wait){_IT}(?: out| off| back)? "
    rf"(?P<until>until|till|before)"
    rf"|(?:send|schedule|deliver){_IT.replace('it>', 'this>')}(?: to go)?(?: out)?:?"
    r"|(?P<goes>(?:this|it|the e-?mail) (?:should|must|can|needs to) go|to go|goes) out) "
    r"(?P<when>.{1,60})"
)
_LONGEST = 300
_MOST_VARIANTS = 5


class Setting(NamedTuple):
    amendment: Readdress | Reschedule | Configure
    sure: bool = True  # in a list, "send Friday" may be asked of the reader

    @property
    def use(self) -> Use:
        """No writer sees a Bcc or a send time."""
        added = self.amendment.add if isinstance(self.amendment, Readdress) else ()
        hidden = isinstance(self.amendment, Reschedule) or any(p.field == "bcc" for p in added)
        return "command" if hidden else "context"


def setting_in(text: str, author: Author, *, listed: bool = False) -> Setting | None:
    """What the whole of `text` sets, if it does nothing else."""
    text = text.strip(" ()").rstrip(".! 🙏🙂")
    if copies := _addressed(text, author):
        return Setting(Readdress(add=copies))
    if len(text) > _LONGEST:
        return None
    if found := pattern(_SUBJECT).fullmatch(text):
        return Setting(Configure(subject=found[1].strip('"“” ')))
    if found := pattern(_SENDER).fullmatch(text):
        return Setting(Configure(sender=checked_address(found[1])), sure=not listed)
    if formats := asks_for_several(text):
        return Setting(Configure(formats=formats))
    if options := _labelled(text, listed) or _direction(text):
        return Setting(Configure(options=options))
    return _send_time(text, author, listed)


def may_be_send_time(text: str) -> bool:
    found = pattern(_SEND).fullmatch(text.strip(" ().!")[:_LONGEST])
    if not found or pattern("by|to|me|us|{third_person}|your|an?|over").fullmatch(
        found["when"].split(" ")[0]
    ):
        return False
    opening = " ".join(
        found["when"].split()[: 1 if not (found["it"] or found["this"] or found["goes"]) else 9]
    )
    return has("time_word", opening) or bool(found["until"])


def manner_in(words: str) -> Options:
    """What the words of a request line say of the manner: "a friendly Slack message"."""
    said = words_of(words)
    tones = [word for word in said if is_a("tone_word", word)]
    chosen: dict[str, Any] = {
        "format": _format(words),
        "preset": next(
            (
                word
                for word in tones
                if word in PRESETS and word != "professional" and word != "friendly"
            ),
            None,
        ),
        "size": "small"
        if has("small_size", words)
        else "large"
        if has("large_size", words)
        else None,
        "language": next(
            (
                w.title()
                for w in said
                if is_a("language", w) and pattern(f"(?:in|into|to) {w}").search(words)
            ),
            None,
        ),
    }
    tone = pattern(
        r"(?:not (?:too )?|less )?{tone_word}(?:,? "
        r"(?:(?:but|and|yet|not|too|less) ){0,3}{tone_word})*"
    ).search(words)
    return Options(**chosen, tone=tone[0].lower() if tone and not chosen["preset"] else None)


def _format(words: str) -> str | None:
    """Email needs no saying, and "a plain text email" is one."""
    found = formats_in(words)
    unmeant = ("email", "sms") if "email" in found else ()
    return next((name for name in found if name not in unmeant), None)


def _addressed(text: str, author: Author) -> tuple[Recipient, ...]:
    if put := pattern(_PUT_IN).fullmatch(text[:_LONGEST]):
        text = f"{put['field']} {put['people']}"
    label = pattern(_FIELD).match(text)
    if not label:
        return ()
    field: RecipientField = "bcc" if label["bcc"] else "cc" if label["cc"] else "to"
    if pattern("me|myself").fullmatch(text, label.end()):
        return (Recipient(name=author.name, field=field),) if author.name else ()
    people = read_people(text, label.end(), any_case=field != "to")
    tail = r"(?:,? (?:too|as well|please|pls|in|on (?:this|it))){0,2}"
    if not people or not pattern(tail).fullmatch(text, people.end):
        return ()
    return tuple(recipient_of(person, field) for person in people.found)


def _labelled(text: str, listed: bool) -> Options | None:
    if pattern("(?:no|without an?) subject(?: line)?").fullmatch(text):
        return Options(subject=False)
    if not listed and pattern(r"\d{1,3} variants?").fullmatch(text):
        if not 1 <= (number := int(text.split()[0])) <= _MOST_VARIANTS:
            raise UserError(f"I can write 1 to {_MOST_VARIANTS} variants.")
        return Options(variants=number)
    label, _, value = (part.strip() for part in text.partition(":"))
    label, plain = label.lower(), value.lower()
    if value and (label == "tone" or (label in ("audience", "purpose") and not listed)):
        return Options.model_validate({label: value})
    if label in ("length", "size") and plain in ("short", "small", "medium", "long", "large"):
        return Options.model_validate(
            {"size": {"short": "small", "long": "large"}.get(plain, plain)}
        )
    if label == "format" and is_a("format_name", plain):
        return Options.model_validate({"format": manner_in(plain).format or "email"})
    if label == "format" and value.isalpha() and not listed:
        raise UserError(
            f'"{value}" is not a format. Use email, Slack, Teams, WhatsApp or text, '
            "or start the line with a dash if it is a note."
        )
    if label == "preset" and plain in PRESETS:
        return Options(preset=plain)
    return (
        Options(language=value.title())
        if label == "language" and is_a("language", value) and not listed
        else None
    )


def _direction(text: str) -> Options | None:
    """ "firm but polite", "keep it short", "write in Spanish", "as a Slack message"."""
    lead = pattern(_LEAD + "{direction_lead} ").match(text)
    words = words_of(text[lead.end() :] if lead else text)
    known = "{tone_word}|{small_size}|{large_size}|{language}|{format_name}|{direction_glue}"
    if not words or not all(
        pattern(known + "|{manner_word}" * bool(lead)).fullmatch(w) for w in words
    ):
        return None
    if len(formats_in(text)) > 1:
        return None  # the end of a list of formats
    options = manner_in(text)
    if pattern("(?:as|make it) an e-?mail").fullmatch(text):
        return Options(format="email")
    if options.format and not pattern("as an?|make it an?|message").search(text):
        return None  # "on Teams" may say where a meeting is
    return options if options != Options() or (lead and has("manner_word", text)) else None


def _send_time(text: str, author: Author, listed: bool) -> Setting | None:
    found = pattern(_SEND).fullmatch(text)
    if not found or not may_be_send_time(text):
        return None
    rest = pattern(any_of(PARTS_OF_DAY)).sub(lambda part: " " * len(part[0]), found["when"])
    values = find_values(found["when"], author, loose=True)
    for value in reversed(values):
        rest = rest[: value.start] + rest[value.end :]
    rest = pattern(r"(?:\S+ ){1,2}time|(?:utc|gmt)?[+-]\d+|(?-i:[A-Z]{2,4})").sub("", rest)
    if not all(is_a("time_glue", word) for word in words_of(rest)):
        return None
    moment = find_moment(found["when"], author)
    if moment and moment <= author.now:
        raise UserError(f'"{text}" is in the past. Give a time that is still to come.')
    # In a list, "send Friday" may be asked of the reader; "send this Friday 9am" is not.
    named = (found["it"] or found["this"] or "it").lower() != "it"
    return (
        Setting(Reschedule(at=moment), sure=not listed or named or len(values) > 1)
        if moment
        else None
    )
