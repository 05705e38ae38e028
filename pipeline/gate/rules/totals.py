"""A total that its items do not add up to."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, groupby

from pipeline.gate.rules.mentions import Mention, excerpt
from pipeline.request import Question
from pipeline.text.wordlists import has, pattern

_MOST_ITEMS = 10


def ask_totals(mentions: Sequence[Mention]) -> Iterator[Question]:
    for kind in ("money", "count"):
        same = [each for each in mentions if each.value.kind == kind]
        totals = [each for each in same if _is_total(each)]
        if len(totals) != 1:
            continue
        (total,) = totals
        items = [each for each in same if each is not total]
        items = items if kind == "money" else _listed_counts(items, total)
        if 2 <= len(items) <= _MOST_ITEMS and _is_wrong(total, items):
            yield _question(total, items)


def _is_total(mention: Mention) -> bool:
    after = mention.note.text[mention.value.end :][:40]
    # "total for those three: $3,250" has a count before its amount.
    clause = pattern(r"[,;] |[$€£]").split(mention.note.text[: mention.value.start][-60:])[-1]
    before = clause if mention.value.kind == "money" else mention.lead
    split_up = mention.value.kind == "count" and pattern(r"(?: [a-z]+){0,2}(?::| \() ?\d").match(
        after
    )
    named = pattern(r"(?: [a-z]+){0,2} (?:total|altogether|in all)\b(?!:? [$€£\d])").match(after)
    return bool(split_up or named) or has("total_word", before)


def _listed_counts(counts: Sequence[Mention], total: Mention) -> list[Mention]:
    """Only counts that open the items of one list: "14 chicken, 12 veggie"."""
    items = [each for each in counts if pattern(r"(?:^|[,:(+] ?|and )$").search(each.lead)]
    by_note = [list(run) for _, run in groupby(items, key=lambda each: each.note.id)]
    runs = [run for run in by_note if len(run) > 1]
    return (
        runs[0]
        if len(runs) == 1
        else []
        if runs
        else [i for i in items if i.note.mark and i.note.id != total.note.id]
    )


def _is_wrong(total: Mention, items: Sequence[Mention]) -> bool:
    notes = {each.note.id: each.note.text for each in (total, *items)}
    if any(has("not_a_sum", text) or "%" in text for text in notes.values()):
        return False
    if (
        total.value.kind == "money"
        and len({(m.value.unit, m.value.per) for m in (total, *items)}) > 1
    ):
        return False
    amounts = [_amount(each) for each in items]
    # Some of the amounts may be no part of it.
    sizes = range(2, len(amounts) + 1)
    sums = {sum(some) for size in sizes for some in combinations(amounts, size)}
    return _amount(total) not in sums and _amount(total) > max(amounts)


def _amount(mention: Mention) -> Decimal:
    meaning = mention.value.meaning
    return meaning if isinstance(meaning, Decimal) else Decimal(0)


def _question(total: Mention, items: Sequence[Mention]) -> Question:
    stated = total.value.text
    added = pattern(r"\d[\d,.]*k?").sub(f"{sum(map(_amount, items)):,f}", stated, count=1)
    working = " + ".join(each.value.text for each in items)
    return Question(
        key=f"total:{stated}:{working}",
        kind="contradiction",
        text=f"{working} add up to {added}, but the total says {stated}. Which is right?",
        quote=excerpt(total.note.text, total.value.start),
        note_ids=(total.note.id,),
        choices=(added,),
        topic="the total",
        wants=(total.value.kind,),
        about=(stated,),
        guess=True,
    )
