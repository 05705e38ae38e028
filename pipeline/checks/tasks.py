"""Who does what: a request to the reader that became the author's promise, or the reverse.

The two share their topic, so neither looks dropped and neither looks invented.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.checks import lexicon
from pipeline.checks.pairing import RELATED, Pairing
from pipeline.checks.passage import Passage
from pipeline.checks.texts import finding
from pipeline.findings import Finding

_MARKS = {"reader": lexicon.READERS_TASK, "author": lexicon.AUTHORS_TASK}
_REASONS = {
    "reader": "In the notes this is for the reader to do.",
    "author": "In the notes this is for you to do, not the reader.",
}


class Task(NamedTuple):
    doer: str
    marks: frozenset[object]  # the words and values of what is to be done


def reassigned(paired: Pairing) -> Iterator[Finding]:
    claims_of: dict[Passage, list[Passage]] = defaultdict(list)
    for claim in paired.claims:
        for closeness, note in paired.rank(claim):
            claims_of[note] += [claim] if closeness >= RELATED else []
    for note, claims in claims_of.items():
        for task in _tasks(note):
            if taker := _taken_over(task, claims, paired):
                reason = _REASONS[task.doer]
                yield finding("reversed", taker.text, reason, taker, [note], doubt=True)


def _taken_over(task: Task, claims: list[Passage], paired: Pairing) -> Passage | None:
    """The clause that gives a task to the other side, if none says it better and leaves it be."""
    best: tuple[int, Passage | None] = (0, None)
    for claim in claims:
        others = [each.marks for each in _tasks(claim) if each.doer != task.doer]
        theirs = frozenset().union(*others)
        kept = len(task.marks & (claim.marks - theirs))
        if kept and kept >= best[0]:
            best = kept, None
        taken = task.marks & theirs
        if len(taken) > best[0] and not _noted(taken, task, claim, paired):
            best = len(taken), claim
    return best[1] if 2 * best[0] >= min(4, len(task.marks)) else None


def _noted(marks: frozenset[object], task: Task, claim: Passage, paired: Pairing) -> bool:
    """Whether the notes give the other side a task in those words too."""
    notes = (note for _, note in paired.rank(claim))
    return any(each.doer != task.doer and marks <= each.marks for n in notes for each in _tasks(n))


def _tasks(clause: Passage) -> Iterator[Task]:
    """Each runs from the words that say who is to act, up to the next such words."""
    starts = sorted(
        (found.start(), found.end(), doer)
        for doer, pattern in _MARKS.items()
        for found in pattern.finditer(clause.prose)
    )
    for at, (_, start, doer) in enumerate(starts):
        end = starts[at + 1][0] if starts[at + 1 :] else len(clause.text)
        words = {word.stem for word in clause.words if start <= word.start < end}
        values = {value.meaning for value in clause.firm_values if start <= value.start < end}
        yield Task(doer, frozenset(words | values))
