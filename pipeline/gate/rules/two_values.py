"""Two values for one thing, where the same words introduce both or two digits are swapped."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pipeline.gate.rules.mentions import Mention, excerpt
from pipeline.request import Question
from pipeline.text.wordlists import content_words, has, pattern, words_of
from pipeline.values import Value, same_value

_KINDS = ("date", "time", "money", "percent")
_NUMBERING = ("id", "count", "version")
_NEAREST = 40  # values that each is compared with
_APART = r"\b(?:was|were|from|if|or|unless|otherwise|not|instead|then|other|another|second|next)\b"


def ask_two_values(mentions: Sequence[Mention]) -> Iterator[Question]:
    compared = [
        (each, numbers)
        for each, numbers in zip(mentions, _numbers_in_force(mentions), strict=True)
        if each.value.kind in _KINDS and not each.value.stated
    ]
    values = [each for each, _ in compared]
    corrected = {
        id_
        for id_, text in {m.note.id: m.note.text for m in values}.items()
        if has("correcting", text)
    }
    labels = [_label(each) for each in values]
    for at, later in enumerate(values):
        for was in range(max(0, at - _NEAREST), at):
            first = values[was]
            if first.value.kind != later.value.kind or later.note.id in corrected:
                continue
            if _numbered_apart(compared[was][1], compared[at][1]):
                continue
            alike = _same_thing(labels[was], labels[at]) and _nothing_sets_apart(first, later)
            if (alike or _swapped_digits(first, later)) and not same_value(
                first.value, later.value
            ):
                yield _question(first, later)
                break


def _numbers_in_force(mentions: Sequence[Mention]) -> Iterator[dict[str, Value]]:
    """Which invoice, room or order each value is about: the last one named, or its note's next."""
    latest: dict[str, Value] = {}
    for _, group in groupby(mentions, lambda each: each.note.id):
        of_note = list(group)
        latest = latest | {
            _series(each): each.value for each in reversed(of_note) if each.value.kind in _NUMBERING
        }
        for each in of_note:
            if each.value.kind in _NUMBERING:
                latest = latest | {_series(each): each.value}
            yield latest


def _series(mention: Mention) -> str:
    """The "inv" of "INV-204", or the "invoice" of "invoice 1042"."""
    prefix = pattern("[a-z]*").findall(mention.value.text)[0]
    return "".join([prefix] if prefix else words_of(mention.lead)[-1:]).lower()


def _numbered_apart(a: dict[str, Value], b: dict[str, Value]) -> bool:
    return any(a[series].meaning != b[series].meaning for series in a.keys() & b.keys())


def _label(mention: Mention) -> tuple[set[str], set[str]]:
    """The word nearest to the value, and all that lead up to it."""
    lead = pattern(r"^.*(?:{act_verb}|{speech_verb}|{third_person} again|:(?= *\w))").sub(
        "", mention.lead
    )
    if pattern(_APART).search(lead):
        return set(), set()
    lead = pattern("^ ?{bare_verb} (?=the )").sub("", lead)
    named = pattern(r" ([a-z]+)").match(mention.note.text, mention.value.end)
    if named and lead.endswith("the ") and content_words(named[1]):  # "the March 25 deadline"
        lead = named[1]
    nearest = next(filter(None, map(content_words, reversed(words_of(lead)))), set[str]())
    return nearest, content_words(lead)


def _same_thing(a: tuple[set[str], set[str]], b: tuple[set[str], set[str]]) -> bool:
    return bool(a[0]) and a[0] == b[0] and a[1] >= b[1]


def _nothing_sets_apart(first: Mention, later: Mention) -> bool:
    """As "for adults" and "for children" would, or a day of its own for each."""
    if first.note.id == later.note.id or first.value.per != later.value.per:
        return False
    after = [each.note.text[each.value.end :][:30] for each in (first, later)]
    before = [each.note.text[: each.value.start][-80:] for each in (first, later)]
    qualified = any(pattern(r" (?:for|if|in|on|with|per|at)\b").match(text) for text in after)
    return not qualified and not all(has("calendar_word", text) or ":" in text for text in before)


def _swapped_digits(first: Mention, later: Mention) -> bool:
    a, b = (str(each.value.meaning) for each in (first, later))
    if first.value.kind != "money" or len(a) != len(b) or len(a) < 4 or sorted(a) != sorted(b):
        return False
    differ = [at for at in range(len(a)) if a[at] != b[at]]
    moved = (
        len(differ) == 2 and differ[1] == differ[0] + 1 and "0" not in (a[differ[0]], a[differ[1]])
    )
    return moved and not pattern(_APART).search(first.lead + later.lead)


def _question(first: Mention, later: Mention) -> Question:
    a, b = first.value.text, later.value.text
    quotes = [excerpt(each.note.text, each.value.start) for each in (first, later)]
    return Question(
        key=f"two:{a}:{b}".lower(),
        kind="contradiction",
        text=f'Which is right, {a} or {b}? The notes say "{quotes[0]}" and "{quotes[1]}".',
        quote=quotes[1],
        note_ids=tuple(dict.fromkeys((first.note.id, later.note.id))),
        choices=(a, b),
        wants=(first.value.kind,),
        about=(a, b),
        guess=True,
    )
