"""The signs that a draft leaves a note out."""

from collections.abc import Iterator

from pipeline.checks import lexicon
from pipeline.checks.pairing import Pairing
from pipeline.checks.passage import Passage, Vocabulary, Word
from pipeline.checks.texts import Texts, finding
from pipeline.checks.verdicts import Suspicion, odds_of
from pipeline.findings import Finding

MISSING = "The draft leaves this out."
_ECHOED = 0.5
_INSTRUCTION = 0.5  # log odds


def uncited(texts: Texts) -> Iterator[Finding]:
    """Where meaning cannot be read, a citation has to do."""
    cited = texts.draft.cited
    for note in texts.reworded_notes if cited else ():
        if note.place not in cited and note.place not in texts.sources.topics:
            yield finding("missing_note", note.text, MISSING, None, [note], doubt=True)


def omissions(paired: Pairing) -> Iterator[Suspicion]:
    for point in paired.points:
        words = [word for word in point.words if _carries_meaning(word)] or point.words
        carriers = paired.premises(point)
        near = Vocabulary([paired.sentences[each.place] for each in carriers])
        if words and all(word in near for word in words):
            continue
        if _is_for_the_writer(point, paired):
            continue
        echoes = paired.compare.echoes(point, [other for _, other in paired.rank(point)])
        lost = [1 - echo for word, echo in zip(point.words, echoes, strict=True) if word in words]
        if point.place in paired.texts.sources.topics and not _ignored(point, lost, paired):
            continue
        yield _suspicion(point, lost, carriers, paired)


def carriers_of(paired: Pairing, placed: set[int]) -> Iterator[tuple[int, int]]:
    """For each other note, the sentence that comes closest to stating it, and the note's id."""
    texts, placed = paired.texts, {*placed, *paired.texts.sources.topics}
    for point in sorted(paired.points, key=paired.closeness, reverse=True):
        if point.place in placed or _is_for_the_writer(point, paired):
            continue
        claim = paired.closest(point) if paired.closeness(point) > 0 else None
        if claim and texts.role(claim) == "body":
            assert claim.place is not None and point.place is not None
            placed.add(point.place)
            yield claim.place, point.place


def _is_for_the_writer(note: Passage, paired: Pairing) -> bool:
    """An address, "keep it light" and "don't promise a date" are obeyed, not repeated."""
    if paired.texts.addresses(note):
        return True
    if lexicon.NOT_TO_SAY.match(note.prose) or lexicon.LENGTH.search(note.prose):
        return True
    return not note.firm_values and odds_of("instruction", note, paired.compare) > _INSTRUCTION


def _carries_meaning(word: Word) -> bool:
    return word.stem not in lexicon.DIRECTIONS and not lexicon.HEDGE.fullmatch(word.plain)


def _ignored(topic: Passage, lost: list[float], paired: Pairing) -> bool:
    """A title such as "office move" is covered by a draft that touches on it at all."""
    touched = any(word in paired.in_draft for word in topic.words) or bool(topic.firm_values)
    return not touched and len(lost) > 2 and min(lost) > _ECHOED


def _suspicion(
    point: Passage, lost: list[float], carriers: list[Passage], paired: Pairing
) -> Suspicion:
    shared = {mark for each in carriers for mark in point.shared_with(each)}
    values = [value in shared for value in point.firm_values]
    best = paired.closest(point)
    # Whether the closest sentence is there for the sake of some other note.
    taken = (
        paired.closeness(best) - paired.closeness(point) if best and paired.closeness(point) else 1
    )
    signals = {
        "share_lost": sum(lost) / max(1, len(lost) + 2 * len(values)),
        "lost_words": min(sum(lost), 3),
        "has_value": any(values),
        "closeness": paired.closeness(point),
        "taken": taken,
        "absent": sum(w not in paired.in_draft for w in point.words) / max(1, len(point.words)),
        "instruction": odds_of("instruction", point, paired.compare),
        "asked": bool(lexicon.ASKING.match(point.prose))
        and any(lexicon.ASKING.search(claim.prose) for claim in paired.claims),
    }
    asked = {"conveyed": lambda: paired.compare.conveys(carriers, point)[0]}
    return Suspicion("missing_note", point, carriers, signals, asked if carriers else {})
