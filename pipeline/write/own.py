"""The sentences that the author typed or confirmed, which outlive every redraft."""

from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

from pipeline.draft import SIGN_OFF, Draft, Sentence
from pipeline.note import REASONS
from pipeline.request import Amendment, Mark, Replace
from pipeline.text.quotes import contains, swap
from pipeline.text.sentences import parse_draft


def read_edit(shown: Draft, subject: str, body: str) -> Draft:
    """Unchanged sentences keep their receipts. The rest are the author's own, and cite nothing."""
    sentences = [sentence.but(own=True) for sentence in _split(shown, body)]
    matcher = SequenceMatcher(
        None, [s.text for s in shown.sentences], [s.text for s in sentences], autojunk=False
    )
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change == "replace":
            ids = {id_ for s in shown.sentences[start:end] for id_ in s.stands_for}
            typed = sentences[new_start:new_end]
            sentences[new_start:new_end] = [s.but(replaces=tuple(sorted(ids))) for s in typed]
    unchanged = {sentence.text: sentence for sentence in shown.sentences}
    return shown.but(
        subject=subject,
        own_subject=shown.own_subject or subject != shown.subject,
        sentences=tuple(unchanged.get(s.text, s).but(before=s.before) for s in sentences),
        markdown=True,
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
    return [s.text for s in sentences if s.own and s.role not in SIGN_OFF]


def release(draft: Draft, texts: Collection[str]) -> Draft:
    """The author has asked for these sentences of theirs to be changed."""
    sentences = (s.but(own=False) if s.text in texts else s for s in draft.sentences)
    own_subject = draft.own_subject and draft.subject not in texts
    return draft.but(sentences=tuple(sentences), own_subject=own_subject)


def follow_amendments(draft: Draft, amendments: Sequence[Amendment]) -> Draft:
    """The author's later word wins over their edit: a correction or a removal carries over."""

    def followed(sentence: Sentence) -> Sentence:
        for each in amendments if sentence.own else ():
            theirs = isinstance(each, Mark | Replace) and each.note in sentence.stands_for
            if isinstance(each, Replace) and theirs:
                sentence = sentence.but(text=swap(sentence.text, each.words, each.new))
            elif isinstance(each, Mark) and each.use in REASONS:
                sentence = sentence.but(
                    own=sentence.own and not (theirs or contains(sentence.text, each.words))
                )
        return sentence

    return draft.but(sentences=tuple(map(followed, draft.sentences)))


def renumbered(draft: Draft, ids: Mapping[int, int]) -> Draft:
    """After the first message was edited, and its notes were numbered afresh."""

    def now(old: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(ids[id_] for id_ in old if id_ in ids)

    sentences = (s.but(cites=now(s.cites), replaces=now(s.replaces)) for s in draft.sentences)
    return draft.but(sentences=tuple(sentences))


def keep_own(draft: Draft, earlier: Draft | None) -> Draft:
    """Puts the author's sentences into a new draft where they stood, whatever its writer did."""
    if earlier is None:
        return draft
    if earlier.own_subject:
        draft = draft.but(subject=earlier.subject, own_subject=True)
    said_elsewhere = {id_ for s in earlier.sentences if not s.own for id_ in s.cites}
    after = -1
    for sentence in (s for s in earlier.sentences if s.role not in SIGN_OFF):
        at = _find(draft, sentence, sentence.stands_for - said_elsewhere if sentence.own else set())
        if sentence.own:
            draft = draft.adding(after, sentence) if at is None else draft.replacing(at, sentence)
            at = next(at for at, s in enumerate(draft.sentences) if s.text == sentence.text)
            draft = _set_off(draft, at, sentence)
        if at is not None:
            after = at
        elif sentence.cites:
            after = max(after, *_citing(draft, set(sentence.cites)), -1)
    return _keep_ending(draft, earlier)


def _set_off(draft: Draft, at: int, typed: Sentence) -> Draft:
    """A paragraph that the author started stays one."""
    placed = draft.sentences[at]
    if not at or not typed.before.startswith("\n\n") or typed.mark or "\n\n" in placed.before:
        return draft
    sentences = (*draft.sentences[:at], placed.but(before="\n\n"), *draft.sentences[at + 1 :])
    return draft.but(sentences=sentences)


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
    ending = [sentence for sentence in earlier.sentences if sentence.role in SIGN_OFF]
    if not any(sentence.own for sentence in ending):
        return draft
    message = [sentence for sentence in draft.sentences if sentence.role not in SIGN_OFF]
    # What stood below the sign-off, such as a postscript, stays below it.
    first = earlier.sentences.index(ending[0])
    below = [s for s in earlier.sentences[first:] if s.role in SIGN_OFF or s.own]
    moved = {sentence.text for sentence in below}
    return draft.but(sentences=(*(s for s in message if s.text not in moved), *below))
