"""The signs that a draft says the opposite of a note."""

import re
from collections.abc import Callable, Iterator

from pipeline.checks import lexicon
from pipeline.checks.comparison import Comparison
from pipeline.checks.pairing import RELATED, Pairing
from pipeline.checks.passage import Passage, Vocabulary
from pipeline.checks.support import NOT_SAID, new_words
from pipeline.checks.texts import finding
from pipeline.checks.verdicts import Suspicion, odds_of
from pipeline.findings import Finding
from pipeline.text.words import stem

OTHERWISE = "The notes say otherwise."
_LIKELY = 1.0  # log odds
_STRANGE_WORD, _UNLIKE = 6, 4  # a word unlike any of the source's counts for so many log odds
_MOST_NOTES = 3
_BESIDE = 16  # characters
_CLOSE = 0.7
_TURNS = [
    (lexicon.WE_TO_YOU, lexicon.YOU_TO_US, "The notes have it the other way round."),
    (lexicon.YOU_TO_US, lexicon.WE_TO_YOU, "The notes have it the other way round."),
    (lexicon.TO_COME, lexicon.DONE, "In the notes this has not happened yet."),
]


def reversals(paired: Pairing) -> Iterator[Suspicion]:
    for claim, note in _pairs(paired):
        for written, noted in _counterparts(claim, note):
            yield from _compare(written, noted, claim, note, paired)


def turned_round(paired: Pairing) -> Iterator[Finding]:
    """The same words, but "you owe us" for "we owe you", or "has shipped" for "will ship"."""
    for claim, note in _pairs(paired):
        for one, other, reason in _TURNS:
            if _only(one, other, note) & _only(other, one, claim):
                yield finding("reversed", claim.text, reason, claim, [note], doubt=True)


def contradicted_details(paired: Pairing) -> Iterator[Finding]:
    """For a summary, one sentence of which draws on many places: each detail finds its own."""
    for detail in (detail for claim in paired.claims for detail in claim.details):
        closest = [source for _, source in paired.rank(detail)[:_MOST_NOTES]]
        known = Vocabulary(paired.premises(detail)[:2])
        new = [w for w in detail.words if w not in known and w.stem not in lexicon.COURTESY]
        if not closest or not (new or detail.negated != closest[0].negated):
            continue
        entailed, contradicted = paired.compare.follows(closest, detail)
        strange = max(new_words(detail, paired), default=0)
        if contradicted > _LIKELY and paired.compare.follows(closest[:1], detail)[1] > _LIKELY:
            yield finding("reversed", detail.text, OTHERWISE, detail, closest[:1], doubt=True)
        elif strange and contradicted - entailed / 2 + _STRANGE_WORD * strange > _UNLIKE:
            yield finding("unsupported", detail.text, NOT_SAID, detail, closest[:1], doubt=True)


def _only(form: re.Pattern[str], other: re.Pattern[str], clause: Passage) -> set[str]:
    """The verbs that a clause has in one form and not in the other."""
    verbs = [set(map(stem, each.findall(clause.prose))) for each in (form, other)]
    return (verbs[0] - verbs[1]) & clause.stems


def _pairs(paired: Pairing) -> Iterator[tuple[Passage, Passage]]:
    for claim in paired.claims:
        for rank, (closeness, note) in enumerate(paired.rank(claim)[:_MOST_NOTES]):
            related = paired.carries(claim, note) and closeness >= _CLOSE if rank else True
            if related and closeness >= RELATED and note.place is not None:
                yield claim, note


def _counterparts(claim: Passage, note: Passage) -> list[tuple[Passage, Passage]]:
    """Phrase by phrase, so that a "not" is held against the words that it belongs to."""
    pairs = []
    for written in claim.phrases:
        noted = max(note.phrases, key=lambda each: len(written.shared_with(each)))
        if written.shared_with(noted):
            pairs.append((written, noted))
    for noted in note.phrases:  # "parking isn't" must not go unmatched for being short
        written = max(claim.phrases, key=lambda each: len(noted.shared_with(each)))
        if noted.negated and noted.shared_with(written) and all(noted is not n for _, n in pairs):
            pairs += [] if claim.negated else [(written, noted)]
    unpaired = len(pairs) < len(claim.phrases) and len(note.phrases) == 1
    return [*pairs, (claim, note)] if unpaired or not pairs else pairs


def _compare(
    written: Passage, noted: Passage, claim: Passage, note: Passage, paired: Pairing
) -> Iterator[Suspicion]:
    flipped, opposed = written.negated != noted.negated, _opposed(written, noted)
    here, there = Vocabulary([claim]), Vocabulary([note])
    lost = [word for word in noted.words if word not in here]
    added = [word for word in written.words if word not in there]
    polite = all(word.stem in lexicon.COURTESY for word in written.words)
    if not (flipped or opposed or (lost and added and not polite)):
        return
    if flipped and _said_elsewhere(written, noted, claim, paired):
        return
    plain = noted if written.negated else written
    negated = written if plain is noted else noted
    only_later = "until" in {w.plain for w in negated.tokens} - {w.plain for w in plain.tokens}
    implied = only_later or bool(lexicon.IMPLIED_NEGATION.search(plain.prose))
    denied = flipped and not implied and _denied(negated, plain)
    if not (paired.compare.models or opposed or (denied and not lost)):
        return  # anything less plain needs a model to confirm it
    shared = len(written.shared_with(noted))
    signals = {
        "flipped": flipped and not implied,
        "implied": flipped and implied,
        "denied": denied,
        "denied_outright": denied and not lost,
        "flipped_alone": flipped and not (added if plain is written else lost),
        "opposite": opposed,
        "overlap": shared / (shared + len(lost) + len(added) + 1),
        "lost_for_good": any(word not in paired.in_draft for word in lost),
        "carries_note": paired.carries(claim, note),
        "courtesy": odds_of("courtesy", claim, paired.compare),
        "question": claim.text.endswith("?"),
    }
    asked = _contradictions(paired.compare, (written, noted), (claim, note))
    asked["backward"] = lambda: signals["flipped"] and paired.compare.conveys([claim], noted)[1]
    yield Suspicion("reversed", written, [note], signals, asked)


def _said_elsewhere(written: Passage, noted: Passage, claim: Passage, paired: Pairing) -> bool:
    """Both have a match that agrees: "not the belt" has its own, as has "belt incl fitting"."""

    def agree(a: Passage, b: Passage) -> bool:
        return a.negated == b.negated and bool(a.shared_with(b))

    notes = (phrase for _, note in paired.rank(claim) for phrase in note.phrases)
    others = (phrase for other in paired.claims if other is not claim for phrase in other.phrases)
    overlap = len(noted.shared_with(written))
    return any(agree(written, phrase) for phrase in notes) and any(
        agree(noted, phrase) and len(noted.shared_with(phrase)) >= overlap for phrase in others
    )


def _contradictions(
    compare: Comparison, phrases: tuple[Passage, Passage], clauses: tuple[Passage, Passage]
) -> dict[str, Callable[[], float]]:
    """The model sees contradiction in many a harmless pair, but seldom from three angles."""
    (written, noted), (claim, note) = phrases, clauses

    def forward() -> float:
        return max(0, compare.follows([noted], written)[1])

    def both_ways() -> float:
        return forward() and max(0, min(forward(), compare.conveys([written], noted)[1]))

    def in_full() -> float:
        return forward() and max(0, compare.follows([note], claim)[1])

    return {"contradicted": forward, "both_ways": both_ways, "in_full": in_full}


def _denied(negated: Passage, plain: Passage) -> bool:
    """Whether the very word that follows the "not" stands without it in the other."""
    negation = lexicon.NEGATION.search(negated.prose)
    following = [word for word in negated.words if negation and word.start >= negation.end()]
    if negation and not following and negation[0] == "n't":  # "parking isn't"
        following = negated.words[-1:]
    if not negation or not following or following[0].stem not in plain.stems:
        return False
    # "Can't make May 6, travelling" does not deny the travelling.
    return "," not in negated.prose[negation.end() : following[0].start]


def _opposed(a: Passage, b: Passage) -> bool:
    """ "Before June" against "after June": opposites, each beside the same word or value."""
    x, y = ({word.plain for word in each.tokens} for each in (a, b))
    return a.negated == b.negated and any(
        not (x & other or y & one) and _beside(a, one) & _beside(b, other)
        for pair in lexicon.OPPOSITES
        for one, other in (pair, pair[::-1])
    )


def _beside(passage: Passage, words: frozenset[str]) -> set[object]:
    marks: list[tuple[int, object]] = [(word.start, word.stem) for word in passage.words]
    marks += [(value.start, value.meaning) for value in passage.firm_values]
    places = [word.start for word in passage.tokens if word.plain in words]
    return {mark for at, mark in marks if any(0 < abs(at - place) < _BESIDE for place in places)}
