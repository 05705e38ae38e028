"""The documented replies to a draft. A remark about the draft must never end up in it."""

from pipeline.author import Author
from pipeline.gate.plain.answers import noted
from pipeline.gate.plain.changes import Unclear, changed, just_a_value, removed, restored
from pipeline.gate.plain.doubts import Sorted
from pipeline.gate.plain.envelope import apply_setting
from pipeline.gate.plain.formats import asks_for_several
from pipeline.gate.plain.options import setting_in
from pipeline.notes.addresses import recipient_of
from pipeline.notes.amend import add_note, amend, is_same
from pipeline.notes.commands import exact_reply
from pipeline.notes.files import detached
from pipeline.notes.people import read_people
from pipeline.notes.recipients import FIELDS
from pipeline.notes.request_line import read_request_line
from pipeline.request import Configure, Readdress, Recipient, Request, Reschedule
from pipeline.text.quotes import contains
from pipeline.text.wordlists import has, pattern
from pipeline.write.plain.letter import GREETING, SIGN_OFF

_NEXT_COMMAND = (
    r"(?:[.;,]| and|, and) (?:then |also )?"
    r"(?=(?:change|replace|remove|delete|add that|b?cc|make it|move \w+ to b?cc|subject:|send "
    r"(?:it|tomorrow|{weekday}))\W)"
)
_POLITE = r"^(?:(?!no subj){filler}[ ,]+){1,4}(?=\w)|,? (?:please|pls|thanks)\W{0,3}$|(?<=\w)[.!]$"
_UNSCHEDULE = (
    r"(?:cancel|remove|clear) the (?:schedule|send time)|don'?t schedule(?: it)?"
    r"|unschedule(?: it)?|send (?:it )?(?:now|right away)(?: instead)?"
)
_CHANGE = (
    r"(?:change|replace|swap|update|correct|move) "
    r"(?:(?:the \w+ )?from )?(\"[^\"]+\"|“[^”]+”|.{1,200}?) (?:to|with) (.+)|(.{1,80}?) "
    r"(?:->|→|should be) (.+)"
)
_WRITING = {"tone", "preset", "size", "language", "audience", "purpose", "variants"}


def commands_in(text: str) -> list[str]:
    parts = (
        part
        for line in ([text] if "```" in text else text.split("\n"))
        for part in pattern(_NEXT_COMMAND).split(line)
    )
    return [part.strip() for part in parts if part.strip()]


def carried_out(state: Sorted, command: str, author: Author, *, answering: bool) -> Sorted | None:
    """None for what is no such form. While `answering`, a bare value is left to the question."""
    if formats := asks_for_several(command.rstrip(".!")):  # where "also" is no filler
        return state._replace(request=amend(state.request, Configure(formats=formats)))
    text = pattern(_POLITE).sub("", command)
    request = exact_reply(state.request, text, author) or _envelope(state.request, text, author)
    request = request or _edited(state.request, text, state.request.clock(author), answering)
    if request:
        return state._replace(request=request)
    words = _to_add(command, answering)
    return noted(state, words, author, "reply") if words else None


def _envelope(request: Request, text: str, author: Author) -> Request | None:
    if pattern(_UNSCHEDULE).fullmatch(text):
        if not request.send_at:
            raise Unclear("No send time is set. Approve sends it.")
        return amend(request, Reschedule(at=None, later=True))
    if (moved := pattern(r"(?:move|put) (.+) (?:to|in|on) (to|cc|bcc)").fullmatch(text)) and (
        people := _known(request, moved[1])
    ):
        return amend(
            request,
            Readdress(add=tuple(p.but(field=FIELDS[moved[2].lower()]) for p in people), later=True),
        )
    gone = pattern(
        r"(?:{removing}|take|don'?t (?:b?cc|send (?:it )?to)) (?:the )?(.+?)"
        r"(?: off| from (?:the )?\w+)?"
    ).fullmatch(text)
    if gone and (people := _known(request, gone[1])):
        return amend(request, Readdress(remove=people, later=True))
    if gone and (kept := _without_files(request, gone[1])) is not None:
        return kept
    instead = pattern(
        r"(?:send (?:it |this )?to|e-?mail|to) (.+) instead|change the "
        r"(?:recipient|address) to (.+)|add (\S+@\S+)"
    ).fullmatch(text)
    named = instead and (instead[1] or instead[2] or instead[3])
    if instead and named and (new := read_people(named, any_case=True)) and new.end == len(named):
        was = () if instead[3] else tuple(p for p in request.recipients if p.field == "to")
        add = tuple(recipient_of(person, "to") for person in new.found)
        return amend(request, Readdress(remove=was, add=add, later=True))
    setting = setting_in(pattern(r"^add (.+) (?:to|in|on|as) (b?cc)$").sub(r"\2 \1", text), author)
    if not setting or (
        isinstance(setting.amendment, Configure)
        and _WRITING & setting.amendment.options.model_dump(exclude_none=True).keys()
    ):
        return None
    if isinstance(setting.amendment, Configure) and setting.amendment == Configure():
        return None
    return apply_setting(request, setting, later=True)


def _known(request: Request, words: str) -> tuple[Recipient, ...]:
    if words.lower() in ("cc", "bcc"):
        return tuple(person for person in request.recipients if person.field == words.lower())
    name = words.lstrip("@")
    wanted = Recipient(address=name) if "@" in name else Recipient(name=name)
    found = tuple(p for p in request.recipients if is_same(p, wanted) or contains(p.name, name))
    if len(found) > 1:
        raise Unclear(f'More than one recipient is "{words}". Give the address.')
    return found


def _without_files(request: Request, words: str) -> Request | None:
    every = pattern(r"(?:all |both )?(?:the )?(?:attachments?|files?)").fullmatch(words)
    rest = detached(request, [file.name for file in request.attachments] if every else [words])
    return rest if rest != request else None


def _edited(request: Request, text: str, author: Author, answering: bool) -> Request | None:
    if back := pattern(r"(?:put back|restore) (.+)|put (.+) back(?: in)?").fullmatch(text):
        return restored(request, back[1] or back[2])
    if own := pattern(r"(?:change|set) the (greeting|sign[- ]?off|closing) to:? (.+)").fullmatch(
        text
    ):
        part = GREETING if own[1].lower() == "greeting" else SIGN_OFF
        return add_note(request, own[2].strip("\"“”'"), "reply", "context", question=part)
    if change := pattern(_CHANGE).fullmatch(text):
        old, new = change[1] or change[3], change[2] or change[4]
        if change[1] or (not answering and just_a_value(new, author)):
            return (
                None
                if has("rewording", text)
                and not contains(" ".join(n.text for n in request.facts), old.strip('"“”'))
                else changed(request, old, new, author)
            )
    if not answering:
        if (
            (made := pattern(r"(?:make|set) (the \w+) (?:to )?(.+)").fullmatch(text))
            and just_a_value(made[2], author)
            and not has("rewording", text)
        ):
            return changed(request, made[1], made[2], author)
        contrast = pattern(
            r"(?:{value_lead} )?(.{1,60}?),? (?:not|instead of) (.{1,60})"
        ).fullmatch(text)
        if contrast and (just_a_value(contrast[1], author) or contrast[1].istitle()):
            return changed(request, contrast[2], contrast[1], author)
        value = just_a_value(
            pattern(r"^(?:tell {third_person}|say) | instead$").sub("", text), author
        )
        if value and pattern(r"\d ?[ap]m|\d:\d|[$€£]|{calendar_word}|{currency}").search(value):
            return changed(request, "it", value, author)
    gone = pattern(r"{removing} (.+)|(?:take|leave) (.+) out").fullmatch(text)
    return removed(request, gone[1] or gone[2]) if gone else None


def _to_add(command: str, answering: bool) -> str:
    text = pattern(r"^(?:{filler}[ ,]+){1,4}(?=\w)").sub("", command)
    if lead := pattern(r"{adding}:? *|(?:add|say) (?=\S)").match(text):
        words = text[lead.end() :]
        sure = pattern(r"(?:that|saying|:|s\.?) *$").search(lead[0]) or words[:1] in ('"', "“")
        stated = pattern(r"{finite_verb}|\d|\w'(?:re|ll|m|ve)\b").search(words) and not has(
            "rewording", words
        )
        if sure or stated:
            return words.strip('"“”')
    if answering:
        return ""
    line = read_request_line(text)
    if pattern(r"(?:tell|ask|remind|thank|let) {third_person} \w|[-•*] ").match(text) or (
        line and line.people
    ):
        return text
    is_more = pattern(r"(?:also|and|oh and|plus),? ").match(command) and has("finite_verb", text)
    return (
        text if is_more and not pattern(r"{rewording}|\?|^(?:it|this|that)\b").search(text) else ""
    )
