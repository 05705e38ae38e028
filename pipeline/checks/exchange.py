"""Swaps found by trial: the draft contradicts a note until two of its words change places."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from pipeline.checks.pairing import RELATED, Pairing
from pipeline.checks.passage import Passage, read_passage
from pipeline.checks.texts import finding
from pipeline.findings import Finding

_LONGEST = 400  # characters
_MOST_TRIALS = 3  # for each note
_GAIN = 7.0  # log odds, of entailment won and contradiction lost together
_ALIKE = 0.15  # how similar two ordinary words must be to be tried


class _Part(NamedTuple):
    start: int
    end: int
    family: str  # a kind of value, "name" or "word"
    noted_at: int | None  # where this note has it; None if only another does


def exchanged(paired: Pairing) -> Iterator[Finding]:
    author, compare = paired.texts.sources.author, paired.compare
    for note in paired.texts.reworded_notes:
        sentences = _carriers(note, paired)
        text = " ".join(each.text for each in sentences)
        if not text or max(len(text), len(note.text)) > _LONGEST:
            continue
        written = read_passage(text, author) if sentences[1:] else sentences[0]
        for a, b in _pairs(written, note, paired)[:_MOST_TRIALS]:
            entailed, contradicted = compare.conveys([written], note)
            if contradicted < max(entailed, -2):
                break
            first, second = text[a.start : a.end], text[b.start : b.end]
            trial = text[: a.start] + second + text[a.end : b.start] + first + text[b.end :]
            now_entailed, now_contradicted = compare.conveys([read_passage(trial, author)], note)
            gain = now_entailed - entailed + contradicted - now_contradicted
            if now_entailed > 0 and gain > _GAIN:
                span = text[a.start : b.end]
                span = span if any(span in each.text for each in sentences) else first
                at = next(each for each in sentences if span in each.text)
                reason = f"The notes have {first} and {second} the other way round."
                yield finding("swapped", span, reason, at, [note], doubt=True)
                break


def _carriers(note: Passage, paired: Pairing) -> list[Passage]:
    """The sentences that say a note, in the draft's order."""
    points = [point for point in note.clauses if paired.closeness(point) >= RELATED]
    places = {claim.place for point in points for claim in paired.premises(point)[:2]}
    return [each for each in paired.texts.statements if each.place in places]


def _pairs(written: Passage, note: Passage, paired: Pairing) -> list[tuple[_Part, _Part]]:
    """Two of a kind that could have changed places, the likeliest first."""
    vectors = dict(
        zip((w.start for w in written.words), paired.compare.word_vectors(written), strict=True)
    )
    scored = []
    for a, b in combinations(sorted(_parts(written, note, paired), key=lambda p: p.start), 2):
        apart = written.text[a.end : b.start].strip()
        if a.family != b.family or a.noted_at == b.noted_at or not apart:
            continue
        if a.family == "word" and ". " in f"{apart} ":  # across sentences, any two would do
            continue
        crossed = a.noted_at is not None and b.noted_at is not None and a.noted_at > b.noted_at
        if not crossed and a.family == "word":
            continue
        likeness = float(vectors[a.start] @ vectors[b.start]) if a.family == "word" else 1
        if likeness >= _ALIKE:
            scored.append((likeness + crossed, a, b))
    return [(a, b) for _, a, b in sorted(scored, key=lambda each: -each[0])]


def _parts(written: Passage, note: Passage, paired: Pairing) -> Iterator[_Part]:
    """The values and words that the draft has from the notes."""
    known = paired.texts.sources.known
    for value in written.firm_values:
        if known.values.twin(value):
            twin = note.index.twin(value)
            yield _Part(value.start, value.end, value.kind, twin.start if twin else None)
    places = {word.stem: word.start for word in note.words}
    names = {word.stem for word in note.capitalised} | {word.stem for word in written.names}
    for word in written.words:
        family = "name" if word.stem in names and word in written.capitalised else "word"
        if word.stem in places or (family == "name" and word in known.words):
            end = word.start + len(written.spelling(word))
            yield _Part(word.start, end, family, places.get(word.stem))
