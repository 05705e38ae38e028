"""Dates that disagree with themselves or with each other, or that depend on an unknown zone."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from pipeline.author import Author
from pipeline.gate.clauses import Mention, quoted
from pipeline.notes.edits import spell_date
from pipeline.notes.lexicon import has, pattern
from pipeline.request import Question, Request
from pipeline.values import Value


def find_date_conflicts(found: Sequence[Mention], author: Author) -> Iterator[Question]:
    dated = [mention for mention in found if mention.value.kind == "date"]
    for mention in found:
        for value in mention.value.ends or (mention.value,):
            if value.wrong_weekday and isinstance(value.meaning, date):
                nearest = _nearest(value.meaning, value.weekday or 0)
                yield _which_day(mention, value.text, value.meaning, nearest, author)
    for first, second in pairwise(dated):
        yield from _one_day_twice(first, second, author)
    yield from _reply_after_event(dated)
    yield from _end_before_start(dated)
    yield from _length_against_span(found)


def _nearest(day: date, weekday: int) -> date:
    return day + timedelta((weekday - day.weekday() + 3) % 7 - 3)


def _which_day(mention: Mention, words: str, one: date, other: date, author: Author) -> Question:
    choices = (spell_date(other, author), spell_date(one, author))
    return Question(
        key=f"weekday:{words.lower()}",
        kind="contradiction",
        text=f'"{words}" names two different days. Which date is right: {" or ".join(choices)}?',
        quote=quoted(mention.note),
        note_ids=(mention.note.id,),
        choices=choices,
        topic="the date",
        wants=("date",),
        about=(words,),
    )


def _one_day_twice(first: Mention, second: Mention, author: Author) -> Iterator[Question]:
    """As in "March 17 (Thursday)" and "tomorrow, March 11"."""
    a, b, text = first.value, second.value, first.note.text
    joined = first.note is second.note and pattern(r",? \(?|, (?:a|which is|that's) ").fullmatch(
        text, a.end, b.start
    )
    if (
        not joined
        or a.stated == b.stated
        or not isinstance(a.meaning, date)
        or not isinstance(b.meaning, date)
    ):
        return
    if (
        joined[0] == ", "
        and second.after.strip(" .")
        and not pattern(r" (?:at|from|\d)").match(second.after)
    ):
        return  # The second date opens a clause of its own.
    one, other = (b.meaning, a.meaning) if a.stated == "weekday" else (a.meaning, b.meaning)
    if "weekday" in (a.stated, b.stated):
        other = _nearest(one, other.weekday())
    if one != other and not a.readings & b.readings:
        end = b.end + ("(" in joined[0] and text.startswith(")", b.end))
        yield _which_day(first, text[a.start : end], one, other, author)


def _reply_after_event(dated: Sequence[Mention]) -> Iterator[Question]:
    replies = [
        m
        for m in dated
        if pattern(r"\b(?:rsvps?|register|sign[- ]ups?)\b.*\b(?:by|due|before|closes?)\b").search(
            m.before
        )
    ]
    events = [m for m in dated if m not in replies]
    if len(replies) == len(events) == 1:
        reply, event = replies[0].value, events[0].value
        if (
            isinstance(reply.meaning, date)
            and isinstance(event.meaning, date)
            and not reply.stated
            and not event.stated
            and reply.meaning > event.meaning
        ):
            text = (
                f"The reply deadline, {reply.text}, is after the event on "
                f"{event.text}. By what date should people reply?"
            )
            yield _doubt(text, replies[0], events[0], "the reply date", ("date",))


def _end_before_start(dated: Sequence[Mention]) -> Iterator[Question]:
    if len(dated) != 2 or any(mention.value.stated for mention in dated):
        return
    start, end = dated
    ordered = (
        has("opening", start.before) and has("closing", end.before) and len(end.before.split()) <= 3
    )
    if (
        ordered
        and isinstance(start.value.meaning, date)
        and isinstance(end.value.meaning, date)
        and timedelta(0) < start.value.meaning - end.value.meaning < timedelta(45)
    ):
        text = f'"{end.clause}" comes before "{start.clause}". What date should it be?'
        yield _doubt(text, end, start, "the end date", ("date",))


def _length_against_span(found: Sequence[Mention]) -> Iterator[Question]:
    """As in "a 2 hour workshop, 1pm to 4pm"."""
    spans = [m for m in found if m.value.ends and m.value.ends[0].kind in ("time", "date")]
    lengths = [m for m in found if m.value.kind == "duration"]
    if (
        len(spans) != 1
        or len(lengths) != 1
        or not isinstance(stated := lengths[0].value.meaning, timedelta)
    ):
        return
    fair = _fair_lengths(*spans[0].value.ends)
    whole = pattern(
        r"{occasion}|\b(?:long|total|off|leave|pto|vacation|lasts?|window|stay|nights?)\b"
    ).search(lengths[0].clause)
    comparable = fair and max(fair) / 3 <= stated <= max(fair) * 3
    if whole and comparable and stated not in fair and not has("part_of_it", lengths[0].clause):
        text = (
            f'"{lengths[0].value.text}" does not match "{spans[0].value.text}". How long '
            "is it, or which times or dates are right?"
        )
        yield _doubt(text, lengths[0], spans[0], "the length", ("duration", "time", "date"))


def _fair_lengths(low: Value, high: Value) -> list[timedelta]:
    start, end = low.meaning, high.meaning
    if isinstance(start, time) and isinstance(end, time):
        length = datetime.combine(date.min, end) - datetime.combine(date.min, start)
        return [length % timedelta(hours=12), length % timedelta(hours=24)]
    if isinstance(start, date) and isinstance(end, date) and 0 < (days := (end - start).days) < 99:
        working = sum((start + timedelta(n)).weekday() < 5 for n in range(days + 1))
        counts = (days, days + 1, working, working - 1, (days + 3) // 7 * 7)
        return [timedelta(count) for count in counts]
    return []


def _doubt(
    text: str, doubted: Mention, other: Mention, topic: str, wants: tuple[str, ...]
) -> Question:
    return Question(
        key=f"mismatch:{topic}",
        kind="contradiction",
        text=text,
        quote=quoted(doubted.note, other.note),
        note_ids=(doubted.note.id, other.note.id),
        topic=topic,
        wants=wants,
        about=(doubted.value.text,),
        guess=True,
    )


def find_unknown_zone(
    request: Request, found: Sequence[Mention], author: Author
) -> Iterator[Question]:
    relative = next(
        (m for m in found if m.value.kind == "date" and m.value.stated == "relative"), None
    )
    if author.timezone or not (relative or request.send_at):
        return
    needed = f'which day "{relative.value.text}" is' if relative else "when to send this"
    yield Question(
        key="timezone",
        kind="timezone",
        text=f"Which time zone or city are you in? I need it to know {needed}.",
        quote=quoted(relative.note) if relative else "",
        note_ids=(relative.note.id,) if relative else (),
        topic="the time zone",
    )
