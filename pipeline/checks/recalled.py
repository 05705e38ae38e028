"""How a draft's use of stored facts and earlier mail bears on the other checks."""

from collections.abc import Sequence

from pipeline.author import Author
from pipeline.checks.passage import Passage
from pipeline.checks.texts import Sources, Texts
from pipeline.draft import Draft, Sentence
from pipeline.findings import Finding
from pipeline.request import Request
from pipeline.text.markup import inline_text

# A day or a small number may be in such a note by chance.
_TELLING = ("link", "email", "phone", "money", "id")


def with_receipts(draft: Draft, request: Request, author: Author) -> Draft:
    """A sentence with a link or an amount that only one such note holds cites it, marked or not."""
    recalled = {note.id for note in request.notes if note.is_recalled}
    if not recalled:
        return draft
    sources = Sources(request, author, draft)
    passages = [each for each in sources.context if each.place in recalled]

    def with_receipt(sentence: Sentence) -> Sentence:
        if sentence.role != "body" or recalled.intersection(sentence.cites):
            return sentence
        written = (
            v for each in sources.read([inline_text(sentence.text)]) for v in each.firm_values
        )
        new = (v for v in written if v.kind in _TELLING and not sources.known.values.bears_out(v))
        holders = ({each.place or 0 for each in passages if each.index.twin(v)} for v in new)
        found = {id_ for ids in holders if len(ids) == 1 for id_ in ids}
        return sentence.but(cites=tuple(sorted({*sentence.cites, *found}))) if found else sentence

    return draft.but(sentences=tuple(map(with_receipt, draft.sentences)))


def cited_passages(texts: Texts) -> list[Passage]:
    cited = _recalled(texts) & texts.draft.cited
    return [each for each in texts.sources.context if each.place in cited] if cited else []


def without_pointers(findings: Sequence[Finding], texts: Texts) -> list[Finding]:
    """A note such as "send him my link" is met by a sentence that cites it along with the link."""
    recalled = _recalled(texts)
    met = {id_ for s in texts.draft.sentences if recalled & set(s.cites) for id_ in s.cites}
    return [
        each
        for each in findings
        if not (each.kind == "missing_note" and each.note_ids and met.issuperset(each.note_ids))
    ]


def _recalled(texts: Texts) -> set[int]:
    return {note.id for note in texts.sources.request.notes if note.is_recalled}
