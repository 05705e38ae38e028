"""Two values for one thing.

A later value is taken to be about the same thing when the words that name it bring nothing new:
"starts 10am … it starts at 1pm", but not "self-reviews are due … manager reviews are due".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from pipeline.gate.clauses import Mention, clause_around, quoted
from pipeline.notes.lexicon import content_words, has, is_a, pattern
from pipeline.request import Question, Request
from pipeline.values import Value, same_value

_NOUNS = {
    "date": "date", "time": "time", "money": "amount", "percent": "percentage",
    "count": "number", "duration": "length", "id": "number", "range": "time",
}  # fmt: skip
_SENSES = (
    "sense_start",
    "sense_end",
    "sense_due",
    "sense_price",
    "sense_discount",
    "sense_arrive",
    "sense_leave",
)
_SYNONYMS = ("noun_term", "noun_talk", "noun_salary")
_DEFINITE = r"\b(?:the|all|those|these|that|his|her|their|your)(?: full| whole| agreed| same)? $"
_MOST = 8  # values of a kind; more than that is a table, where labels repeat


def find_two_values(request: Request, found: Sequence[Mention]) -> Iterator[Question]:
    by_kind: dict[str, list[Mention]] = defaultdict(list)
    by_kind["room"] = list(_rooms(request))
    for mention in found:
        stated = mention.note.origin not in ("answer", "confirmed")
        if stated and mention.value.kind in _NOUNS and not mention.before.lower().endswith("room "):
            by_kind[mention.value.kind].append(mention)
    for alike in by_kind.values():
        for at, later in enumerate(alike if len(alike) <= _MOST else ()):
            if any(same_value(later.value, earlier.value) for earlier in alike[:at]):
                continue
            rivals = [
                earlier
                for earlier in alike[:at]
                if not _told_apart(earlier, later, found, request.written_at.date())
                and _same_thing(earlier, later, request, only=at == 1)
            ]
            if len(rivals) == 1:
                yield _question(rivals[0], later)


def _rooms(request: Request) -> Iterator[Mention]:
    named = pattern(
        r"\broom (?-i:[A-Z]?\d\w*|[A-Z]\b)|(?!{function_word})(?-i:\b[A-Z][a-z]+) room\b"
    )
    for note in request.notes:
        for room in named.finditer(note.text):
            value = Value("id", room.start(), room.end(), room[0], room[0].lower(), unit="room")
            yield Mention(note, value, *clause_around(note.text, *room.span()))


@cache
def _senses(word: str) -> frozenset[str]:
    named = [sense for sense in (*_SENSES, *_SYNONYMS) if is_a(sense, word)]
    return frozenset(named or (stem.replace("y", "i")[:5] for stem in content_words(word)))


def _meaning(words: str) -> set[str]:
    plain = [
        word for word in re.findall(r"[^\W\d][\w']*", words.lower()) if not is_a("weightless", word)
    ]
    return {sense for word in plain for sense in _senses(word)}


def _label(mention: Mention) -> set[str]:
    """The phrase next to the value; for a verb such as "starts", its subject too."""
    noun = pattern(
        r"(?: off\b)?(?: {month})?(?: (?!{function_word}|{finite_verb}"
        r"|{calendar_word})[^\W\d]+){0,2}"
    ).match(mention.after)
    if noun and (label := _meaning(noun[0])) and mention.value.kind != "time":
        return label
    before = mention.before.replace("first day", "start")
    if not before.strip() and mention.note.text[: mention.start].endswith((", ", "(")):
        before = re.split(r"[,;.] ", mention.note.text[: mention.start].rstrip(", (")[-60:])[-1]
    label = _meaning(noun[0]) if noun else set()
    if label:
        return label
    before = pattern(r".*\bit(?:'s)? ").sub("", before)
    for phrase in reversed(
        pattern(r"(?:(?!last|first){function_word}|{calendar_word}|:|\S*\d\S*)").split(before)
    ):
        label |= _meaning(phrase)
        if label - set(_SENSES):
            break
    purpose = pattern(r"(?: \w+)? for (?:your|the|his|her|their) (\w+)").match(mention.after)
    label = label or _meaning(purpose[1] if purpose else "")
    if not label and before.endswith(" until ") and len(_meaning(mention.after)) < 2:
        return {"sense_end"}
    return label or ({"sense_due"} if before.endswith(" by ") else set())


def _same_thing(earlier: Mention, later: Mention, request: Request, *, only: bool) -> bool:
    """`only` says that no other value of the kind came before, so "the" can mean just this one."""
    a, b = earlier.value, later.value
    if only and a.kind == "count" and a.unit and not b.unit and later.before.endswith(" all "):
        return True
    if (a.kind == "id" and a.unit != "room") or (a.kind == "count" and not a.unit == b.unit != ""):
        return _same_reference(earlier, later)
    known = _meaning(f"{earlier.before} {earlier.after}") | _label(earlier)
    if a.kind == "count":
        return _same_count(earlier, later, known, only=only)
    # What the message is about can be named again without being new.
    first = request.notes[0].text if request.notes[0] is not earlier.note else ""
    subject = _meaning(f"{request.line} {first} {earlier.note.text[: earlier.end]}")
    subject -= _meaning(" ".join(person.name for person in request.recipients))
    label = _label(later)
    new = (label | _meaning(later.before.rpartition(":")[0])) - known - subject
    if label & known and not new:
        return True
    if only and a.kind in ("date", "time"):
        return _same_occasion(earlier, later, known, subject)
    if only and a.kind == "money":
        stands_alone = not new or pattern(r" (?:{finite_verb}|\w+s (?:the|all|every))").match(
            later.after
        )
        return _transposed(earlier, later) or bool(_is_definite(later) and stands_alone)
    if only and a.kind == "id":
        last_word = not later.after.strip(" .!")
        meeting = has("gathering", later.before) and not has("gathering", earlier.before)
        return _transposed(earlier, later) or (meeting and last_word)
    return False


def _is_definite(mention: Mention) -> bool:
    return pattern(_DEFINITE).search(mention.before) is not None


def _same_count(earlier: Mention, later: Mention, known: set[str], *, only: bool) -> bool:
    then, now = _meaning(earlier.before), _meaning(later.before)
    qualified = _meaning(pattern("{calendar_word}").sub("", later.after)) - known
    catered_for = later.before.endswith(" for ") and not qualified and then <= {"need"}
    return (only and (_is_definite(later) or catered_for or _transposed(earlier, later))) or (
        bool(now) and now <= then and not qualified
    )


def _same_occasion(earlier: Mention, later: Mention, known: set[str], subject: set[str]) -> bool:
    """As in "the workshop is on the 18th … see you on the 19th"."""
    starting, label = {"sense_start"}, _label(later)
    if known & set(_SENSES) - starting:
        return False
    if label == starting:
        it = " it " in f" {later.before}"
        ours = " we " in f" {later.before}" and has("occasion", earlier.clause)
        main = not has("prelude", earlier.before)
        return main and (not _label(earlier) or _is_definite(later) or it or ours)
    named_again = label and label | known <= subject | starting and has("occasion", later.clause)
    return bool(
        named_again or pattern(r"\bsee(?:ing)? (?:you|{third_person})\b").search(later.before)
    )


def _same_reference(earlier: Mention, later: Mention) -> bool:
    """Two invoices are common; one invoice with its digits swapped is a slip."""
    names = [
        pattern(r"({reference}|{tally})\W*(?:is |of |number |no\.? )?$").search(m.before)
        for m in (earlier, later)
    ]
    if not names[0] or not names[1] or names[0][1].lower() != names[1][1].lower():
        return (
            earlier.value.kind == "id"
            and earlier.value.text[0] != "#"
            and _transposed(earlier, later)
        )
    return (is_a("tally", names[0][1]) and _label(later) <= _label(earlier)) or _transposed(
        earlier, later
    )


def _transposed(earlier: Mention, later: Mention) -> bool:
    a, b = (re.sub(r"\D", "", mention.value.text) for mention in (earlier, later))
    return (
        len(a) >= 3
        and a != b
        and sorted(a) == sorted(b)
        and sum(x != y for x, y in zip(a, b, strict=True)) == 2
    )


def _told_apart(earlier: Mention, later: Mention, found: Sequence[Mention], today: date) -> bool:
    a, b = earlier.value, later.value
    if earlier.note is later.note and (earlier.start == later.start or b.start - a.end < 8):
        return True
    if earlier.note.heading != later.note.heading or earlier.note.depth or later.note.depth:
        return True
    if (a.per != b.per and a.per and b.per) or (
        a.kind in ("time", "money") and a.unit != b.unit and a.unit and b.unit
    ):
        return True
    if isinstance(a.meaning, date) and isinstance(b.meaning, date):
        one_day = "weekday" in (a.stated, b.stated) and a.meaning.weekday() == b.meaning.weekday()
        if one_day or a.meaning < today <= b.meaning:
            return True
    # Two notes of one shape with a word swapped are about two things.
    own = [_meaning(f"{m.before} {m.after}") for m in (earlier, later)]
    if (
        own[0] - own[1]
        and own[1] - own[0]
        and len(own[0] & own[1]) >= max(2, len(own[0] ^ own[1]) / 2)
    ):
        return True
    particles = [
        pattern(r"\b(?:check|sign|clock|move|load)[- ](in|out)\b").findall(m.before.lower())
        for m in (earlier, later)
    ]
    if particles[0] != particles[1]:
        return True
    marks = [
        {word.lower() for word in pattern("{telling_apart}").findall(m.clause)}
        for m in (earlier, later)
    ]
    known = {"sense_start", *_meaning(earlier.clause)}
    named_again = _is_definite(later) and _meaning(later.after[:24]) & known
    if named_again and not marks[1] - {"after", "before"}:
        return False
    if marks[1] - marks[0] or pattern(
        r"\b(?:was|were|used to|previously|originally|old|normally|usually|currently)\b"
    ).search(earlier.clause):
        return True
    # "Monday starts at 9, Tuesday starts at 10": each has a different value of another kind.
    beside = [
        [o.value for o in found if o.note is m.note and o is not m and o.value.kind != m.value.kind
         and (o.start == m.start or (o.value.kind == "date" and earlier.note is not later.note))]
        for m in (earlier, later)
    ]  # fmt: skip
    if any(x.kind == y.kind and not same_value(x, y) for x in beside[0][:4] for y in beside[1][:4]):
        return True
    qualifiers = [
        pattern(r"\b(?:for|in|to|at) (?:the )?((?!{function_word}|\w+ room|room)[^\W\d]+)").findall(
            m.clause
        )
        for m in (earlier, later)
    ]
    return bool(qualifiers[0] and qualifiers[1]) and not _meaning(
        " ".join(qualifiers[1])
    ) & _meaning(earlier.clause)


def _question(earlier: Mention, later: Mention) -> Question:
    a, b = earlier.value.text, later.value.text
    noun = "room" if later.value.unit == "room" else _NOUNS[later.value.kind]
    return Question(
        key=f"two_values:{a.lower()}:{b.lower()}",
        kind="contradiction",
        text=(
            f'The notes say both "{earlier.clause.strip(" .")}" and '
            f'"{later.clause.strip(" .")}". Which {noun} is right: {a} or {b}?'
        ),
        quote=quoted(earlier.note, later.note),
        note_ids=tuple(dict.fromkeys((earlier.note.id, later.note.id))),
        choices=(a, b),
        topic=f"the {noun}",
        wants=tuple(end.kind for end in later.value.ends[:1]) or (later.value.kind,),
        about=(a, b),
        guess=True,
    )
