"""A total that its parts do not add up to."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from pipeline.gate.clauses import Mention, quoted
from pipeline.notes.lexicon import has, pattern
from pipeline.request import Question

_MOST_PARTS = 30
_MOST_UNSURE = 5


def find_wrong_totals(found: Sequence[Mention]) -> Iterator[Question]:
    for kind in ("money", "count", "duration"):
        alike = [m for m in found if m.value.kind == kind and _is_quantity(m)]
        if len(alike) > _MOST_PARTS:
            continue
        named = [m for m in alike if _is_total(m, found)]
        named = named or _claimed(alike)
        total = named[-1] if len(named) == 1 else None if named else _broken_down(alike)
        parts = [mention for mention in alike if mention is not total]
        if total and not named and total.note is parts[0].note:
            parts = [part for part in parts if part.note is total.note]
        if total and (question := _checked(total, parts, found)):
            yield question


def _amount(mention: Mention) -> Decimal:
    value = mention.value
    return value.meaning if isinstance(value.meaning, Decimal) else value.figure or Decimal(0)


def _is_quantity(mention: Mention) -> bool:
    """Not the 3 of "room 3"."""
    if mention.value.kind != "count":
        return True
    return not pattern(r"(?:{reference}|{numbered}|\bat)\W*$").search(mention.before)


def _is_total(mention: Mention, found: Sequence[Mention]) -> bool:
    if not (has("total", mention.clause) or mention.before.rstrip().endswith("=")):
        return False
    rivals = [
        m
        for m in found
        if m.note is mention.note
        and m.start == mention.start
        and m.value.kind in ("money", mention.value.kind)
    ]

    def distance(other: Mention) -> int:
        cues = pattern("{total}|=").finditer(other.note.text, other.start, other.end)
        return min(
            (min(abs(c.start() - other.value.end), abs(other.value.start - c.end())) for c in cues),
            default=0,
        )

    priced = mention.value.kind != "money" and any(m.value.kind == "money" for m in rivals)
    return not priced and min(rivals, key=distance) is mention


def _claimed(alike: Sequence[Mention]) -> list[Mention]:
    """The $985 of "flight $420, hotel $380, meals $95. Please reimburse $985"."""
    if len(alike) < 3 or any(has("claiming", part.clause) for part in alike[1:-1]):
        return []
    share = sum(map(_amount, alike[:-1])) / (_amount(alike[-1]) or 1)
    largest = _amount(alike[-1]) > max(map(_amount, alike[:-1]))
    asked = pattern(r"{claiming}(?: (?:me|us|is|for|the|full))*:? $").search(alike[-1].before)
    return [alike[-1]] if asked and largest and 0.75 <= share <= 1.25 else []


def _broken_down(alike: Sequence[Mention]) -> Mention | None:
    """The 30 of "30 lunches: 14 chicken, 12 veggie"."""
    if len(alike) < 3 or _amount(alike[0]) <= max(map(_amount, alike[1:])):
        return None
    first, second = alike[0], alike[1]
    together = first.note is second.note
    between = (
        first.note.text[first.value.end : second.value.start]
        if together
        else f"{first.note.text[first.value.end :]} {second.before}"
    )
    if pattern(
        r"\b(?:split|breakdown|broken down|made up of|in (?:two|three|\d) \w+ments)\b"
    ).search(between):
        return first
    opens_list = together and re.fullmatch(r"[\w ]{0,30}(?:: | \(| [-–—] )(?:\w+ ){0,2}", between)
    share = sum(map(_amount, alike[1:])) / _amount(first)
    if opens_list:
        return first if share >= 0.7 else None
    # Parts that stand apart in a run of their own, and come close.
    run = (
        second.note is alike[-1].note
        and not second.before
        and (not together or ". " in between[-2:])
    )
    return first if run and first.value.kind == "count" and 0.8 <= share <= 1.25 else None


def _checked(total: Mention, parts: list[Mention], found: Sequence[Mention]) -> Question | None:
    kind = total.value.kind
    if kind != "count" and any(_unit(part) != _unit(total) for part in parts):
        return None
    if kind == "money" and any(m.value.kind == "percent" for m in found):
        return None
    if pattern(
        r"\b(?:tax|vat|gst|about|roughly|approx|around|so far|including|incl|after|with)\b|~"
    ).search(total.clause):
        return None
    readings = [_readings(part, found) for part in parts]
    multiplied = len(parts) == 1 and readings[0][:1] != [_amount(parts[0])]
    if (
        (len(parts) < 2 and not multiplied)
        or sum(len(r) > 1 for r in readings) > _MOST_UNSURE
        or [] in readings
    ):
        return None
    sums = [sum(choice, Decimal(0)) for choice in product(*readings)]
    stated = _amount(total)
    if stated in sums or not stated / 2 <= sums[0] <= stated * 2:
        return None
    if kind != "money" and any(
        part.value.unit == total.value.unit and has("adjusting", part.clause) for part in parts
    ):
        return None
    figure = f"{sums[0]:,.2f}".removesuffix(".00")
    right = re.sub(
        r"\d(?:[\d,.]*\d)?(?:[km]\b)?", figure, total.value.text, count=1, flags=re.IGNORECASE
    )
    right = right if right != total.value.text else figure
    return Question(
        key=f"total:{kind}",
        kind="contradiction",
        text=(
            f"The parts add up to {right}, but the total is given as "
            f"{total.value.text}. Which is right?"
        ),
        quote=quoted(total.note),
        note_ids=tuple(dict.fromkeys(m.note.id for m in (total, *parts))),
        choices=(right, total.value.text),
        topic="the total",
        wants=(kind,),
        about=(total.value.text,),
        guess=True,
    )


def _unit(mention: Mention) -> str:
    if mention.value.kind == "duration":
        return re.sub(r"[\d.\s-]", "", mention.value.text)[:1]
    return mention.value.unit


def _readings(part: Mention, found: Sequence[Mention]) -> list[Decimal]:
    """What the part may add, most likely first. Empty where that cannot be told."""
    amount = _amount(part)
    if part.value.kind == "money":
        counts = [
            m
            for m in found
            if m.note is part.note and m.value.kind in ("count", "duration") and _is_quantity(m)
        ]
        near = [m for m in counts if m.start == part.start] or counts
        each = (
            part.value.per
            or pattern(r"(?:\b(?:at|x)|[@×*]) ?$").search(part.before)
            or pattern(r" ?(?:each|ea\b|apiece|per |a \w+|/|[x×] ?\d)").match(part.after)
        )
        if each and len(near) == 1:
            return [amount * _amount(near[0]), amount]
        if each:
            return []
        if len(near) == 1:
            return [amount, amount * _amount(near[0])]
    if has("adjusting", part.clause):
        signed = (
            -amount
            if pattern(r"\b(?:discount|off|less|minus|credit|paid)\b").search(part.clause)
            else amount
        )
        return [signed, -signed, Decimal(0)]
    return [amount]
