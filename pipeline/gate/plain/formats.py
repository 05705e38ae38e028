"""The documented words for a format, for several, and for one draft among several."""

from collections.abc import Collection

from pipeline.request import Format, Wanted
from pipeline.text.wordlists import pattern, words_of

_WORDS: dict[str, Format] = {
    "email": "email",
    "mail": "email",
    "slack": "slack",
    "teams": "teams",
    "whats": "whatsapp",
    "whatsapp": "whatsapp",
    "sms": "sms",
    "text": "sms",
}
_SEVERAL = (
    r"(?:(?:write|draft|send|make) (?:it|this) )?(?:as|formats?:) (?:an? )?({format_list})"
    r"|(?:and |please )?also (?:as )?(?:an? )?({format_list}|{one_format})(?:,? please)?"
    r"|as an? ({one_format}) (?:too|as well)"
)
_THE = r"the {one_format}(?: draft| version| one)?"
# Each with what takes the place of the words that name the draft.
_NAMING = (
    (rf"^(?:(?:in|for|on) {_THE}[,:]?|{_THE}:) ", ""),
    (rf" (?:in|for|on|to|from) {_THE}\W*$", ""),
    (rf"(?:(?<=^discard )|(?<=^save )|(?<=^make )|(?<=^send )|(?<=n.t send )){_THE}", "it"),
)


def formats_in(words: str) -> list[Format]:
    return list(dict.fromkeys(_WORDS[word] for word in words_of(words) if word in _WORDS))


def listed_in(words: str) -> tuple[Wanted, ...] | None:
    """ "an email, a Slack post and a text"."""
    found = pattern("{format_list}").search(words)
    return _wanted(found[0]) if found else None


def asks_for_several(text: str) -> tuple[Wanted, ...] | None:
    found = pattern(_SEVERAL).fullmatch(text)
    return _wanted(" ".join(found.groups(""))) if found else None


def named_draft(reply: str, among: Collection[Format]) -> tuple[Format, str] | None:
    """The draft that a reply names, and the reply as that draft alone would have got it."""
    for form, instead in _NAMING:
        if found := pattern(form).search(reply):
            [name] = formats_in(found[0])
            if name in among:
                return name, reply[: found.start()] + instead + reply[found.end() :]
    return None


def _wanted(words: str) -> tuple[Wanted, ...]:
    return tuple(Wanted(format=name) for name in formats_in(words))
