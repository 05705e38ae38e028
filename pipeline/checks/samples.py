"""A voice sample gives a draft its manner. None of its facts may come along."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.checks import lexicon
from pipeline.checks.passage import Passage
from pipeline.checks.texts import Known, Texts, finding
from pipeline.findings import Finding

# It never quotes the sample: findings are shown to approvers.
_REASON = "This comes from another of the author's messages, and not from the notes."
_TELLING_WORDS = 3


def with_sample_leaks(findings: Sequence[Finding], texts: Texts) -> list[Finding]:
    """A sample's value or name is a fault. Its wording may be a turn of phrase, so is a doubt."""
    sources = texts.sources
    samples = [Known(sources.read([each.text])) for each in sources.author.voice.samples]
    if not samples:
        return list(findings)
    written = {passage.place: passage for passage in texts.written}
    found = [
        each.but(doubt=False, blocks=True, reason=_REASON)
        if each.sentence in written and _is_theirs(each, written[each.sentence], samples, texts)
        else each
        for each in findings
    ]
    faulted = {each.sentence for each in found if each.blocks and not each.doubt}
    return [*found, *(each for each in _borrowed(texts, samples) if each.sentence not in faulted)]


def _is_theirs(found: Finding, passage: Passage, samples: list[Known], texts: Texts) -> bool:
    if found.kind not in ("invented_value", "changed_value"):
        return False
    known = texts.sources.with_context.values
    values = [value for value in passage.firm_values if value.text == found.span]
    return any(
        not known.bears_out(value) and (twin := sample.values.twin(value)) and not twin.loose
        for value in values
        for sample in samples
    )


def _borrowed(texts: Texts, samples: list[Known]) -> Iterator[Finding]:
    known = texts.sources.with_context.words
    sentences = [each for sample in samples for each in sample.passages]
    names = {word.stem for each in sentences for word in each.names if word not in known}
    names -= lexicon.COURTESY
    # What the author says in more than one message is a habit.
    uses = Counter(each.wording for each in sentences)
    once = [each for each in sentences if uses[each.wording] == 1]
    for passage in texts.written:
        role = texts.role(passage)
        named = [word for word in passage.capitalised if word.stem in names]
        if named and role not in ("closing", "signature"):
            sure = role in ("greeting", "body") and named[-1] in passage.names
            yield finding("sample", passage.spelling(named[-1]), _REASON, passage, doubt=not sure)
            continue
        new = {word.stem for word in passage.words if word not in known} - lexicon.COURTESY
        if role == "body" and any(len(new & each.stems) >= _TELLING_WORDS for each in once):
            yield finding("sample", passage.text, _REASON, passage, doubt=True)
