"""The sentences that the author typed or confirmed, which outlive every redraft."""

from collections.abc import Collection
from difflib import SequenceMatcher

from pipeline.draft import ADDED_BY_CODE, Draft, Sentence
from pipeline.notes.quotes import contains, substitutions, swap
from pipeline.request import Request
from pipeline.text.sentences import parse_draft


def read_edit(shown: Draft, subject: str, body: str) -> Draft:
    """Unchanged sentences keep their receipts. The rest are the author's own."""
    sentences = [sentence.but(own=True) for sentence in _split(shown, body)]
    matcher = SequenceMatcher(
        None, [s.text for s in shown.sentences], [s.text for s in sentences], autojunk=False
    )
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change == "replace":
            cites = tuple(sorted({id_ for s in shown.sentences[start:end] for id_ in s.cites}))
            sentences[new_start:new_end] = [
                s.but(cites=cites) for s in sentences[new_start:new_end]
            ]
    unchanged = {sentence.text: sentence for sentence in shown.sentences}
    return Draft(
        subject=subject,
        own_subject=shown.own_subject or subject != shown.subject,
        sentences=tuple(unchanged.get(s.text, s).but(before=s.before) for s in sentences),
    )


def _split(shown: Draft, body: str) -> list[Sentence]:
    """An untouched signature or footer stays in one piece, however many lines it has."""
    ending: list[Sentence] = []
    for added in reversed([s for s in shown.sentences if s.role in ("signature", "footer")]):
        head, found, tail = body.rpartition(f"\n{added.text}")
        if found and head.strip() and (not tail or (tail.startswith("\n\n") and tail.strip())):
            body = head.rstrip()
            ending[:0] = [added.but(before=f"{head[len(body) :]}\n"), *parse_draft(tail).sentences]
    return [*parse_draft(body).sentences, *ending]


def own_texts(draft: Draft | None) -> list[str]:
    sentences = draft.sentences if draft else ()
    return [s.text for s in sentences if s.own and s.role not in ADDED_BY_CODE]


def release(draft: Draft, texts: Collection[str]) -> Draft:
    """The author has asked for these sentences of theirs to be changed."""
    sentences = (s.but(own=False) if s.text in texts else s for s in draft.sentences)
    own_subject = draft.own_subject and draft.subject not in texts
    return draft.but(sentences=tuple(sentences), own_subject=own_subject)


def follow_notes(draft: Draft, old: Request, new: Request) -> Draft:
    """The author's later word wins over their edit: a corrected or removed note carries over."""
    now = {note.id: note.text for note in new.notes}
    swaps = {n.id: substitutions(n.text, now[n.id]) for n in old.notes if n.id in now}
    gone = [left.note for left in new.left_out if left not in old.left_out]

    def followed(sentence: Sentence) -> Sentence:
        text = sentence.text
        for id_ in sentence.cites:
            for was, is_now in swaps.get(id_, ()):
                text = swap(text, was, is_now)
        stale = any(note.id in sentence.cites or contains(text, note.text) for note in gone)
        cites = tuple(id_ for id_ in sentence.cites if id_ in now)
        return sentence.but(text=text, cites=cites, own=not stale)

    was, is_now = ((r.subject, r.format, r.options.subject, r.quoted) for r in (old, new))
    return draft.but(
        sentences=tuple(followed(s) if s.own else s for s in draft.sentences),
        own_subject=draft.own_subject and was == is_now,
    )


def keep_own(draft: Draft, earlier: Draft | None) -> Draft:
    """Puts the author's sentences into a new draft, whatever its writer did with them."""
    if earlier is None:
        return draft
    if earlier.own_subject:
        draft = draft.but(subject=earlier.subject, own_subject=True)
    said_elsewhere = {id_ for s in earlier.sentences if not s.own for id_ in s.cites}
    after = -1
    for sentence in earlier.sentences:
        at = _find(draft, sentence, set(sentence.cites) - said_elsewhere if sentence.own else set())
        if sentence.own and sentence.role not in ADDED_BY_CODE:
            draft = draft.adding(after, sentence) if at is None else draft.replacing(at, sentence)
            at = draft.sentences.index(next(s for s in draft.sentences if s.text == sentence.text))
        if at is not None:
            after = at
        elif sentence.cites:
            after = max(after, *_citing(draft, set(sentence.cites)), -1)
    return _keep_ending(draft, earlier)


def _find(draft: Draft, sentence: Sentence, replaces: set[int]) -> int | None:
    """The same sentence, or else the one that says what it was written to say."""
    places = list(enumerate(draft.sentences))
    same = (
        at for at, s in places if s.text == sentence.text or s.role == sentence.role == "greeting"
    )
    rival = (at for at, s in places if not s.own and s.cites and set(s.cites) <= replaces)
    return next(same, next(rival, None))


def _citing(draft: Draft, ids: set[int]) -> list[int]:
    return [at for at, sentence in enumerate(draft.sentences) if ids & set(sentence.cites)]


def _keep_ending(draft: Draft, earlier: Draft) -> Draft:
    roles = [sentence.role for sentence in earlier.sentences]
    start = next((at for at, role in enumerate(roles) if role in ADDED_BY_CODE), len(roles))
    ending = tuple(s for s in earlier.sentences[start:] if s.role in ADDED_BY_CODE)
    if not any(sentence.own for sentence in ending):
        return draft
    message = (sentence for sentence in draft.sentences if sentence.role not in ADDED_BY_CODE)
    return draft.but(sentences=(*message, *ending))
