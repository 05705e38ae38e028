"""Carries a change of the facts from one format's notes to another's. Wishes stay behind."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from pipeline.note import KEPT, Note, Part, Use
from pipeline.notes.amend import amend, marks, next_id
from pipeline.request import Add, Mark, Replace, Request
from pipeline.steps import Share


def shared(request: Request, change: Share) -> Request:
    """The same request where the change does not bear on it."""
    gone = [note for note in change.was if not _same(change.now, note)]
    pairs = []
    for note in change.now:
        # An edit of the first message leaves a note's place, but not its text.
        edited = (each for each in gone if (each.id, each.origin) == (note.id, note.origin))
        pairs.append((_same(change.was, note) or next(edited, None), note))
    changed = [(was, now) for was, now in pairs if was is None or was.pieces != now.pieces]
    # A correction may come as one note set aside and another added.
    corrects = any("superseded" in _uses(now) for _, now in changed)
    all_of_it = corrects or not change.corrections_only
    for was, now in changed:
        if mine := _same(request.typed, was or now):
            withdrawn = now.but(parts=(Part(text=now.amended, use="superseded"),))
            request = _follow(request, mine, was or withdrawn, now, all_of_it)
        elif was is None and all_of_it:
            request = _added(request, now)
    for note in gone:
        if all(note is not was for was, _ in pairs) and (mine := _same(request.typed, note)):
            stated = mine.words("fact")
            request = amend(request, *(marks(mine, "", "superseded", later=True) if stated else ()))
    return request


def _same(notes: Sequence[Note], note: Note) -> Note | None:
    """Each draft numbers its later notes by itself, and may hold an edited note as amended."""
    alike = [each for each in notes if each.origin == note.origin]
    found = [each for each in alike if each.text == note.text] or [
        each for each in alike if each.amended == note.amended
    ]
    return min(found, key=lambda each: abs(each.id - note.id), default=None)


def _added(request: Request, note: Note) -> Request:
    if note.origin in ("reply", "answer"):
        parts = (p.but(use="command") if p.use == "context" else p for p in note.parts)
        note = note.but(parts=tuple(parts))
    if not note.kept():
        return request
    return amend(request, Add(note=note.but(id=next_id(request)), later=True))


def _follow(request: Request, mine: Note, was: Note, now: Note, all_of_it: bool) -> Request:
    if not mine.amended or not was.amended:  # all its words were replaced by nothing
        return _added(request, now)
    before = _uses(_reworded(request.but(typed=(was,)), was, now.amended)[1])
    result, note = _reworded(request, mine, now.amended)
    uses = [
        new if new != own and _passes(old, new, own, all_of_it) else None
        for old, new, own in zip(before, _uses(now), _uses(note), strict=True)
    ]
    start = 0
    for use, run in groupby(uses):
        words = now.amended[start : start + len(list(run))]
        if use:
            result = amend(
                result, Mark(note=note.id, start=start, words=words, use=use, later=True)
            )
        start += len(words)
    return result


def _passes(old: Use, new: Use, own: Use, all_of_it: bool) -> bool:
    """What was kept from one reader is never put back for them by way of another draft."""
    if old == new:
        return False
    if new == "private" or own == "superseded":
        return True
    if own in KEPT:
        return new == "superseded" or (all_of_it and new not in KEPT)
    return all_of_it and own == old and old in ("removed", "unsettled")


def _reworded(request: Request, note: Note, text: str) -> tuple[Request, Note]:
    request = amend(request, *reversed(list(_replacements(note, text))))
    return request, request.note(note.id) or note


def _replacements(note: Note, text: str) -> Iterator[Replace]:
    old, new = (re.findall(r"\w+|\W", each) for each in (note.amended, text))
    starts = [0, *accumulate(map(len, old))]
    runs: list[list[int]] = []
    for change, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change == "equal":
            continue
        if a == b:  # a replacement needs words to stand on
            a, b, c, d = (a - 1, b, c - 1, d) if a else (a, b + 1, c, d + 1)
        if runs and a < runs[-1][1]:
            a, _, c, _ = runs.pop()
        runs.append([a, b, c, d])
    for a, b, c, d in runs:
        words, to = "".join(old[a:b]), "".join(new[c:d])
        yield Replace(note=note.id, start=starts[a], words=words, new=to, later=True)


def _uses(note: Note) -> list[Use]:
    return [part.use for part in note.pieces for _ in part.text]
