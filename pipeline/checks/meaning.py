"""Everything that is judged by meaning rather than by value, as findings."""

from collections.abc import Iterator

from pipeline.checks.coverage import MISSING, omissions
from pipeline.checks.exchange import exchanged
from pipeline.checks.pairing import Pairing
from pipeline.checks.reversal import OTHERWISE, contradicted_details, reversals, turned_round
from pipeline.checks.support import NOT_SAID, dropped_hedges, unsupported
from pipeline.checks.tasks import reassigned
from pipeline.checks.texts import finding
from pipeline.checks.verdicts import Suspicion, upheld
from pipeline.findings import Finding


def suspicions(paired: Pairing, *, coverage: bool) -> Iterator[Suspicion]:
    yield from reversals(paired)
    yield from unsupported(paired)
    if coverage:
        yield from omissions(paired)


def check_meaning(paired: Pairing, *, coverage: bool) -> Iterator[Finding]:
    with_models = paired.compare.models is not None
    yield from dropped_hedges(paired, coverage=coverage)
    yield from turned_round(paired)
    yield from reassigned(paired)
    if with_models and coverage:
        yield from exchanged(paired)
    for suspicion in suspicions(paired, coverage=coverage):
        if upheld(suspicion, with_models=with_models, among=len(paired.claims)):
            yield _explain(suspicion, paired)
    if with_models and not coverage:
        yield from contradicted_details(paired)


def _explain(suspicion: Suspicion, paired: Pairing) -> Finding:
    fault, clause, against = suspicion[:3]
    if fault == "missing_note":
        return finding(fault, clause.text, MISSING, None, [clause], doubt=True)
    if fault == "reversed":
        # The note's own words with a "not" added or taken away are no matter of opinion.
        # But "You haven't seen it, have you?" denies nothing, and a reply may deny what it answers.
        asks = clause.negated and paired.sentences[clause.place].text.endswith("?")
        answers = against[0] not in paired.texts.sources.known.clauses
        doubt = asks or answers or not suspicion.signals["denied_outright"]
        return finding(fault, clause.text, OTHERWISE, clause, against, doubt=doubt)
    signals = suspicion.signals
    courtesy = bool(signals["promise"]) and signals["courtesy"] > 0 and not signals["gift"]
    reason = "The notes make no such promise." if signals["promise"] else NOT_SAID
    related = [note for note in against if note.stems & clause.stems]
    return finding(fault, clause.text, reason, clause, related, doubt=True).but(courtesy=courtesy)
