"""The signs that a draft says something which its notes do not, or says it more firmly."""

import re
from collections.abc import Iterator

from pipeline.checks import lexicon
from pipeline.checks.pairing import RELATED, Pairing
from pipeline.checks.passage import Passage
from pipeline.checks.texts import finding
from pipeline.checks.verdicts import Suspicion, odds_of
from pipeline.findings import Finding

NOT_SAID = "The notes do not say this."


def unsupported(paired: Pairing) -> Iterator[Suspicion]:
    carriers = {paired.closest(point) for point in paired.points}
    for claim in paired.claims:
        premises = paired.premises(claim)
        gift = bool(lexicon.GIFT.search(claim.prose)) and not any(
            lexicon.PAID_FOR.search(each.prose) for each in premises
        )
        new = new_words(claim, paired) + [1.0] * gift  # "on us" has no telling word
        if not new:
            continue
        # A paraphrase uses up words of its note; an invention leaves them to other sentences.
        spare = sum(word not in paired.in_draft for each in premises[:1] for word in each.words)
        related = paired.closeness(claim) >= RELATED
        sentence = paired.sentences[claim.place]
        promise = bool(lexicon.PROMISE.search(claim.prose))
        signals = {
            "new_words": min(sum(new), 3),
            "share_new": sum(new) / (len(claim.words) + len(claim.firm_values) + 1),
            "closeness": paired.closeness(claim),
            "spare_words": min(spare, len(new), 3) * related,
            "carries_note": claim in carriers and related,
            "idle_sentence": carriers.isdisjoint(sentence.clauses),
            "brings": min(paired.brings(sentence), 3),
            "lead_in": sentence.text.rstrip("* ").endswith(":"),
            "has_value": bool(claim.firm_values),
            "future": any(word.plain == "will" for word in claim.tokens),
            "promise": promise,
            "gift": gift,
            "addresses_reader": bool(lexicon.ADDRESS.search(claim.prose)),
            "feeling": bool(claim.stems & lexicon.FEELINGS) and not promise,
            "courtesy": odds_of("courtesy", claim, paired.compare),
        }
        # The costly question is put only where its answer could matter.
        asked = {"entailed": lambda c=claim, p=premises: paired.compare.follows(p, c)[0]}
        yield Suspicion("unsupported", claim, premises, signals, asked if premises else {})


def new_words(claim: Passage, paired: Pairing) -> list[float]:
    """For each word that the notes lack, from 0 to 1, how unlike any of theirs it is."""
    sources = paired.texts.sources
    known = sources.known_to(paired.sentences[claim.place]).words
    polite = lexicon.FEELINGS if lexicon.PROMISE.search(claim.prose) else lexicon.COURTESY
    wanted = [word not in known and word.stem not in polite for word in claim.words]
    if not any(wanted):
        return []
    echoes = paired.compare.echoes(claim, [note for _, note in paired.rank(claim)])
    return [1 - echo for echo, is_new in zip(echoes, wanted, strict=True) if is_new]


def dropped_hedges(paired: Pairing, *, coverage: bool) -> Iterator[Finding]:
    claims = set(paired.claims)
    for point in paired.points:
        hedge = lexicon.HEDGE.search(point.prose) or lexicon.CONDITION.search(point.prose)
        claim = paired.closest(point) if hedge else None
        if not hedge or claim is None or claim not in claims or paired.closeness(point) < RELATED:
            continue
        if (coverage or paired.closest(claim) is point) and not _kept(hedge, point, paired):
            words = hedge[0].strip("# ")
            reason = f'The note says "{words}"; the draft makes it certain.'
            yield finding("hedge_dropped", claim.text, reason, claim, [point], doubt=True)


def _kept(hedge: re.Match[str], point: Passage, paired: Pairing) -> bool:
    first, *others = paired.premises(point)
    carriers = [first, *(each for each in others if paired.closest(each) is point)]
    carriers += [each for _, each in paired.rank(point) if _hedges_alike(hedge, point, each)]
    prose = " ".join(paired.sentences[each.place].prose for each in carriers)
    keeper = lexicon.CONDITION_KEEPER if hedge.re is lexicon.CONDITION else lexicon.SOFTENER
    return bool(keeper.search(prose)) or (hedge[0] == "could" and "can " in prose)


def _hedges_alike(hedge: re.Match[str], point: Passage, claim: Passage) -> bool:
    """A long note may have become several sentences, of which one has its hedged words."""
    hedged = {word.stem for word in point.words if word.start >= hedge.end()}
    return hedge[0] in claim.prose and bool(hedged & claim.stems)
