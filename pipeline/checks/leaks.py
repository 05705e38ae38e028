"""Words and values that only a left-out note holds."""

from pipeline.checks import lexicon
from pipeline.checks.passage import Passage
from pipeline.checks.texts import Known, Sources, finding
from pipeline.findings import Finding
from pipeline.request import Request
from pipeline.text.quotes import contains

# It never quotes the note: findings are shown to the writer and to approvers.
_REASON = "This comes from a note that was left out."


def find_leaks(written: list[Passage], sources: Sources) -> list[Finding]:
    findings = [
        finding("leak", address, "This is a Bcc, which the reader must not see.", passage)
        for address in _hidden_addresses(sources.request)
        for passage in written
        if contains(passage.text, address)
    ]
    for left in sources.request.left_out:
        aside = Known(sources.read([left.note.text], left.note.id))
        words = [word for each in aside.passages for word in each.words]
        telling = {word.stem for word in words if word not in sources.with_context.words}
        telling -= lexicon.COURTESY | lexicon.PRIVATE_MARKS
        # One word is enough where it is all there is to a secret, or names someone.
        alone = {word.stem for each in aside.passages for word in each.names}
        alone = (telling if len(telling) == 1 else alone) if left.reason == "private" else set()
        kept = sources.known if left.reason == "private" else sources.with_context
        for passage in written:
            if span := _value(passage, aside, kept) or _words(passage, telling, alone):
                findings.append(finding("leak", span, _REASON, passage, aside.passages))
    return findings


def _hidden_addresses(request: Request) -> list[str]:
    hidden = (person.address for person in request.recipients if person.field == "bcc")
    return [
        each for each in hidden if each and not any(contains(n.text, each) for n in request.notes)
    ]


def _value(passage: Passage, aside: Known, kept: Known) -> str:
    for value in passage.firm_values:
        hidden = aside.values.twin(value)
        if hidden and not hidden.loose and not kept.values.bears_out(value):
            return value.text
    return ""


def _words(passage: Passage, telling: set[str], alone: set[str]) -> str:
    hits = [word for word in passage.words if word.stem in telling]
    found = {word.stem for word in hits}
    if len(found) >= min(4, max(2, len(telling) / 2)) or found & alone:
        return passage.text[hits[0].start : hits[-1].end]
    return ""
