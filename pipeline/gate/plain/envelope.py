"""Takes the request line, the options and the reader's address out of what the draft must say."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.gate.plain.doubts import Sorted, held
from pipeline.gate.plain.formats import listed_in
from pipeline.gate.plain.options import Setting, manner_in, may_be_send_time, setting_in
from pipeline.note import Note, Use
from pipeline.notes.addresses import ADDRESS, recipient_of
from pipeline.notes.amend import amend, is_same, whole
from pipeline.notes.people import is_group, read_people
from pipeline.notes.recipients import own_words, stands_in
from pipeline.notes.request_line import RequestLine, read_request_line
from pipeline.request import Configure, Contact, Mark, Readdress, Recipient, Request
from pipeline.text.wordlists import has, pattern, words_of
from pipeline.values.zones import UnclearTime

_JOINT = re.compile(r"(?:[\s,;:.!)]|[-–—]+(?=\s|$))*")
_CLAUSE_END = re.compile(r"[,;:] | [-–—]+ | \(|\)| (?=(?:and )?b?cc\b)|$", re.IGNORECASE)
_MOST_CLAUSES = 8
# In "for refunds, cc billing@example.com" it is the reader who is to copy.
_A_RULE = r"(?:^|[,;:] )(?:for|if|when|whenever|on|any|from now)\b|\balways\b"


def take_request_line(
    request: Request, note: Note, author: Author
) -> tuple[Request, RequestLine | None]:
    line = read_request_line(note.text)
    if not line:
        return request, None
    text = note.text
    manner = manner_in(f"{line.verb} {line.kind}")
    request = _addressed(request, Readdress(add=tuple(recipient_of(p, "to") for p in line.people)))
    request = amend(request, Configure(options=manner, formats=listed_in(line.kind))).but(
        topic=line.topic
    )
    start, end = _past_joint(text, line.end), len(text)
    spans: list[tuple[int, int, Use]] = []
    while start < end and (found := _leading_setting(text, start, author)):
        request = apply_setting(request, found[0])
        spans.append((start, start := _past_joint(text, found[1]), found[0].use))
    while start < end and (found := _trailing_setting(text[:end], start, author)):
        request = apply_setting(request, found[0])
        spans.append((found[1], end, found[0].use))
        end = found[1]
    said = line.act is not None and (start < end or line.about or has("feeling_verb", line.verb))
    opening = line.act or 0 if said and not (spans and spans[0][0] < start) else start
    if (
        not line.verb
        and "," in text[line.end : start]
        and pattern("{of_the_reader}").match(text, start)
    ):
        spans.append((start, end, "irrelevant"))
    spans += [(*found.span(), "context") for found in ADDRESS.finditer(text, 0, line.end)]
    marked = (
        Mark(note=note.id, start=a, words=text[a:b], use=use)
        for a, b, use in [(0, opening, "context"), *spans]
        if a < b
    )
    return amend(request, *marked), line


def take_settings(state: Sorted, notes: list[Note], author: Author) -> Sorted:
    """A sentence that does nothing but set options."""
    for note in notes:
        try:
            found = list(_settings(note, author))
        except UnclearTime as question:
            state = held(state, "option", [note], asks=str(question))
            continue
        if found and all(_is_sure(each, note, state.request) for each in found):
            request = state.request
            for setting in found:
                request = apply_setting(request, setting)
            use: Use = "command" if any(each.use == "command" for each in found) else "context"
            state = state._replace(request=amend(request, whole(note, use)))
        elif found or may_be_send_time(note.text) or _may_be_an_option(note):
            state = held(state, "option", [note], can_do=len(found) == 1)
    return state


def apply_setting(request: Request, setting: Setting, *, later: bool = False) -> Request:
    amendment = setting.amendment.but(later=later)
    if isinstance(amendment, Readdress) and not later:
        return _addressed(request, amendment)
    return amend(request, amendment)


def take_addresses(request: Request, notes: list[Note]) -> Request:
    """An address that stands by itself. One that is not plainly the reader's is only offered."""
    first_line = {
        note.id for note in notes[:1] + list(takewhile(lambda n: "\n" not in n.before, notes[1:]))
    }
    for above, note in zip([None, *notes], notes, strict=False):
        now = request.note(note.id)
        if not now or "@" not in now.words("fact") or note.mark:
            continue
        people = read_people(note.text)
        if (
            people
            and not note.text[people.end :].strip(" .,;")
            and all(p.address for p in people.found)
        ):
            led_up_to = (
                above
                and above.words("fact")
                and pattern(r"(?:[:?]|{preposition})$").search(above.text[-20:])
            )
            wraps = bool(above and above.text.endswith((",", ";")) and "@" in above.text)
            if not led_up_to and not _is_signature(notes, note):
                request = _as_readers(request, people.found, sure=wraps)
                request = amend(request, whole(note, "context"))
        elif note.id in first_line:
            request = _in_first_line(request, now)
    return request


def _is_sure(setting: Setting, note: Note, request: Request) -> bool:
    if not isinstance(setting.amendment, Readdress):
        return setting.sure
    if any(person.field == "to" and not person.address for person in setting.amendment.add):
        # Not the "To: Mrs Adeyemi" further down an order for flowers.
        has_reader = any(person.field == "to" for person in request.recipients)
        return not (has_reader or "@" in request.typed[0].text)
    # Under "for refunds:", it is the reader who is to copy.
    above = (each for each in reversed(request.facts) if each.id < note.id)
    heading = next((each for each in above if each.before != note.before), None)
    return not (note.mark and heading and heading.text.endswith(":"))


def _may_be_an_option(note: Note) -> bool:
    alone = "\n" in note.before and not note.mark
    timed = alone and pattern("{maybe_send_time} {time_word}").match(note.text)
    return bool(timed or pattern("bcc .*@").match(note.text))


def _is_signature(notes: list[Note], note: Note) -> bool:
    above = notes[max(0, notes.index(note) - 4) : notes.index(note)]
    return any(pattern(r"[^\W\d]+(?: [^\W\d]+)?,").fullmatch(each.text) for each in above[1:])


def _in_first_line(request: Request, note: Note) -> Request:
    fact = note.words("fact")
    for found in list(ADDRESS.finditer(fact))[:_MOST_CLAUSES]:
        person, before = Contact(address=found[0]), fact[: found.start()]
        named = _reader_called(request, person)
        apart = pattern(r"(?:^|[,(<]) ?$").search(before[-3:]) and not pattern(
            "{finite_verb}|{bare_verb}"
        ).search(before)
        if not (named or apart) or pattern("{preposition} $").search(before[-20:]):
            continue
        request = _as_readers(request, (person,), sure=False)
        if not fact[found.end() :].strip(" .)>") or not before.strip(" (<"):
            start = note.amended.rfind(found[0])
            request = amend(request, Mark(note=note.id, start=start, words=found[0], use="context"))
    return request


def _as_readers(request: Request, people: tuple[Contact, ...], *, sure: bool) -> Request:
    readers = [person for person in request.recipients if person.field == "to"]
    for person in people:
        new, named = recipient_of(person, "to"), _reader_called(request, person)
        if named:
            change = Readdress(remove=(named,), add=(new.but(name=new.name or named.name),))
        elif sure or not readers:
            change = Readdress(add=(new,))
        elif any(is_same(new, known) for known in request.recipients):
            continue
        else:
            change = Readdress(offer=(new,))
        request = _addressed(request, change)
    return request


def _reader_called(request: Request, person: Contact) -> Recipient | None:
    """The reader with no address yet, whose name is in this one."""
    said = set(
        re.findall(r"[^\W\d_]+", f"{person.name} {person.address.partition('@')[0]}".lower())
    )
    unaddressed = (each for each in request.recipients if each.field == "to" and not each.address)
    named = (
        each
        for each in unaddressed
        if any(
            len(word) > 2 and word in said
            for word in words_of(each.name)
            if word != "the" or not is_group(each.name)
        )
    )
    return next(named, None)


def _addressed(request: Request, change: Readdress) -> Request:
    """An address below a paste could be part of it, so it is only offered."""
    own = own_words(request)
    doubtful = tuple(p for p in change.add if p.address and not stands_in(own, p.address))
    offered = {word for person in request.offered for word in words_of(person.name)[:1]}
    add = tuple(
        p for p in change.add if p not in doubtful and (p.address or p.name.lower() not in offered)
    )
    names = {person.address.lower(): person.name for person in request.offered}
    add = tuple(p.but(name=p.name or names.get(p.address.lower(), "")) for p in add)
    # Copies that an exact form added are named again, so that the readers come first.
    copies = tuple(
        p for p in request.recipients if p.field != "to" and add and add[0].field == "to"
    )
    change = change.but(remove=change.remove + copies)
    return amend(request, change.but(add=add + copies, offer=change.offer + doubtful))


def _past_joint(text: str, at: int) -> int:
    joint = _JOINT.match(text, at)
    return joint.end() if joint else at


def _leading_setting(text: str, start: int, author: Author) -> tuple[Setting, int] | None:
    """The longest run of clauses from `start` that is one setting, and its end."""
    when = pattern(r"(?<![,:-] )({time_word}[^,;]{0,40}?) that ").match(text, start)
    with suppress(UserError):  # "Email Ana tomorrow at 9am that …"
        if when and (setting := setting_in(f"send {when[1]}", author)):
            return setting, when.end()
    ends = [found.start() for found in _CLAUSE_END.finditer(text, start + 1)]
    ends = [end for end in ends if "@" in text[max(start, end - 80) : end]][-1:] + ends[
        :_MOST_CLAUSES
    ]
    for end in sorted(set(ends), reverse=True):
        words = text[start:end]
        runs_on = pattern("subject.*, (?:b?cc|send|from) ").search(words)
        if not runs_on and (setting := setting_in(words, author)):
            return setting, end
    return None


def _trailing_setting(text: str, start: int, author: Author) -> tuple[Setting, int] | None:
    cuts = [found for found in _CLAUSE_END.finditer(text.rstrip(").!"), start) if found[0]]
    for cut in reversed(cuts[-_MOST_CLAUSES:]):
        words, said = text[cut.end() :], text[start : cut.start()]
        setting = setting_in(words, author, listed=True)
        if not setting or (
            isinstance(setting.amendment, Readdress) and pattern(_A_RULE).search(said)
        ):
            continue
        # "the room is ready, warm" ends in a fact.
        is_manner = isinstance(setting.amendment, Configure) and len(words.split()) == 1
        if not is_manner and setting.sure:
            return setting, cut.start()
    return None


def _settings(note: Note, author: Author) -> Iterator[Setting]:
    text, listed = note.text, bool(note.mark)
    if setting := setting_in(text, author, listed=listed):
        yield setting
    elif 1 < len(clauses := re.split(r"[,;] | (?=and b?cc |bcc )", text)) <= _MOST_CLAUSES:
        found = list(takewhile(bool, (setting_in(each, author, listed=listed) for each in clauses)))
        yield from filter(None, found if len(found) == len(clauses) else ())
