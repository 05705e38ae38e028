"""What a reviewer's quote has to be, for its ruling on a doubt to count.

An honest quote often shares no word with a paraphrase or a translation. So the test is where it
comes from: a note that has to do with the doubted sentence.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from pipeline.checks import lexicon
from pipeline.draft import SIGN_OFF, Draft, Sentence
from pipeline.findings import SUBJECT, Finding
from pipeline.note import Note
from pipeline.request import Request
from pipeline.text.markup import inline_text
from pipeline.text.quotes import contains
from pipeline.text.sentences import is_english
from pipeline.text.wordlists import content_words, terms_of, words_of
from pipeline.text.words import stem

# What is "unsaid" does not hold the draft up, and the card lists it.
Outcome = Literal["open", "cleared", "unsaid"]
Receipt = tuple[int, int]  # a sentence's place and a note's id

_SHORTEST_QUOTE = 4  # characters, unless it is a figure or the whole of a note
_WORDS_IN_LABEL = 2


def outcome_of(doubt: Finding, quote: str, draft: Draft, request: Request) -> Outcome:
    if doubt.sentence is None:
        return _of_absence(doubt, quote, draft, request)
    return "cleared" if _bears_on(doubt, quote, draft, request) else "open"


def receipts(doubt: Finding, quote: str, draft: Draft, request: Request) -> Iterator[Receipt]:
    """What a ruling that cleared a doubt shows of where a sentence came from."""
    if doubt.sentence is None:
        places = _stating(doubt, _quoted_sentences(quote, draft), draft)[:1]
        yield from ((at, id_) for at in places for id_ in doubt.note_ids)
    elif not _sentence(draft, doubt.sentence).cites:
        facts = (note for note in _quoted_notes(quote, request) if note.words("fact"))
        yield from [(doubt.sentence, note.id) for note in facts][:1]


def turned_down(doubts: Sequence[Finding], request: Request) -> Iterator[Finding]:
    """Missing words of a choice that the author was offered, where they answered with another."""
    for each in request.answered:
        said = terms_of(each.text)
        likeness = {choice: len(said & terms_of(choice)) for choice in each.question.choices}
        chosen = [choice for choice, shared in likeness.items() if shared == max(likeness.values())]
        for doubt in (doubt for doubt in doubts if doubt.sentence is None):
            was_offered = any(contains(choice, doubt.span) for choice in likeness)
            if was_offered and not any(contains(text, doubt.span) for text in (each.text, *chosen)):
                yield doubt


def _of_absence(doubt: Finding, quote: str, draft: Draft, request: Request) -> Outcome:
    """It is shown in the draft, or owned up to."""
    quoted = _quoted_sentences(quote, draft)
    if _stating(doubt, quoted, draft):
        return "cleared"
    # What the author said afterwards may be why it is no longer needed.
    reasons = (
        n for n in request.notes if n.id in doubt.note_ids or n.origin in ("answer", "reply")
    )
    return "unsaid" if quoted or any(_stands(quote, note.text) for note in reasons) else "open"


def _quoted_sentences(quote: str, draft: Draft) -> list[int]:
    sentences = {at: _sentence(draft, at) for at in (SUBJECT, *range(len(draft.sentences)))}
    quoted = [
        at
        for at, s in sentences.items()
        if _stands(quote, s.before + s.text) or _stands(quote, inline_text(s.text))
    ]
    if not quoted and _stands(quote, draft.body):  # it runs over several
        return [at for at, s in sentences.items() if terms_of(s.text) & terms_of(quote)]
    return quoted


def _stating(doubt: Finding, places: list[int], draft: Draft) -> list[int]:
    """A greeting or a sign-off can obey a note but not state one."""
    missing = terms_of(doubt.span)
    return [
        at
        for at in places
        if (s := _sentence(draft, at)).role not in ("greeting", *SIGN_OFF)
        if s.stands_for & {*doubt.note_ids} or terms_of(s.text) & missing
    ]


def _bears_on(doubt: Finding, quote: str, draft: Draft, request: Request) -> bool:
    sentence = _sentence(draft, doubt.sentence or 0)
    notes = _quoted_notes(quote, request)
    labels = [request.subject, *(each.label for each in request.recipients)]
    labels += [each.name for each in request.attachments]
    texts = [*(note.text for note in notes), *(each for each in labels if _stands(quote, each))]
    if any(terms_of(text) & terms_of(sentence.text) for text in texts):
        return True
    ids = {note.id for note in notes}
    words = doubt.span.lower().replace("’", "'")
    is_wished = any(_stands(quote, note.words("context")) for note in notes)
    spare = ids.difference(*(each.stands_for for each in draft.sentences if each is not sentence))
    if lexicon.PROMISE.search(words):
        readers = [part for each in request.recipients for part in (each.name, each.address)]
        is_envelope = any(part and contains(text, part) for text in texts for part in readers)
        is_polite = doubt.courtesy and is_wished and not is_envelope
        # A citation is no proof, and counts here if the note is stated nowhere else.
        return is_polite or bool(spare & sentence.stands_for)
    # A fact that no other sentence states may be what this one puts in other words.
    if any(note.id in spare and _stands(quote, note.words("fact")) for note in notes):
        return True
    if ids & {*sentence.stands_for, *doubt.note_ids}:
        return True
    if _is_a_result(doubt, draft) and (is_wished or any(map(_bears_on_sums, texts))):
        return True
    # Nothing ties a label, a translation or sympathy to one note.
    stems = {stem(word) for word in words_of(doubt.span)}
    if sentence.role != "body" or not is_english(sentence.text) or stems & lexicon.FEELINGS:
        return bool(texts)
    # Any other courtesy is occasioned by the author's background and wishes.
    return bool(stems & lexicon.COURTESY) and is_wished


def _is_a_result(doubt: Finding, draft: Draft) -> bool:
    """A worked-out value with a label at most. It rests on more notes than a writer cites."""
    is_bare = len(content_words(doubt.span)) <= _WORDS_IN_LABEL
    figures = terms_of(doubt.span) - content_words(doubt.span)
    return is_bare and any(figures & terms_of(line.value) for line in draft.working)


def _bears_on_sums(note: str) -> bool:
    return any(map(str.isdigit, note)) or bool(lexicon.TOTAL.search(note.lower()))


def _sentence(draft: Draft, at: int) -> Sentence:
    return Sentence(text=draft.subject, role="heading") if at == SUBJECT else draft.sentences[at]


def _quoted_notes(quote: str, request: Request) -> list[Note]:
    notes = request.notes
    return [note for note in notes if _stands(quote, note.text)] or [
        note
        for at in range(len(notes) - 1)
        if _stands(quote, f"{notes[at].text} {notes[at + 1].text}")
        for note in notes[at : at + 2]
    ]


def _stands(quote: str, text: str) -> bool:
    quote = quote.strip(" .,…")
    telling = len(quote.encode()) >= _SHORTEST_QUOTE or any(map(str.isdigit, quote))
    return (telling or quote == text) and contains(text, quote)
