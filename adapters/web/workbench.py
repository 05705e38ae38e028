"""A draft beside its notes: which sentence rests on which, and where the findings lie."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise

from pydantic import ValidationError

from adapters.cards import Action, Button, Card, Diff, Item, Letter
from adapters.diff import word_diff
from adapters.ports import Transcript
from adapters.web.letter import Marked, Piece
from adapters.web.unmet import unmet
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Check, Finding
from pipeline.note import LeftOut, Note
from pipeline.request import Request
from pipeline.text.markup import plain_body
from pipeline.work import Checked, Variant

VERSIONS_COMPARED = 10


@dataclass(frozen=True)
class Receipts:
    notes: tuple[Note, ...]
    background: tuple[Note, ...]  # the lines of a pasted mail or a thread that nothing cites
    left_out: tuple[LeftOut, ...]
    missing: list[int]  # notes that the draft lacks, in whole or in part
    subject: list[Piece]
    letter: Letter
    sentences: list[Marked]


@dataclass(frozen=True)
class Choice:
    variant: Variant
    title: str
    use: Button | None = None


@dataclass(frozen=True)
class Workbench:
    receipts: Receipts
    changes: list[tuple[int, Diff]]  # each version against the one before, latest first
    variants: list[Choice]  # the draft itself first; empty where there is no other
    checklist: tuple[Check, ...]
    unmet: list[str]
    put_back: dict[int, Button]  # the card's own, by the place of the left-out note


def workbench_for(card: Card, transcript: Transcript) -> Workbench | None:
    """Only for a card that shows exactly the latest draft."""
    work = transcript.versions[-1] if transcript.versions else None
    if work is None or (checked := work.checked) is None:
        return None
    if not any(isinstance(it, Letter) and it.text == checked.draft.body for it in card.blocks):
        return None
    texts = [as_text(version.checked.draft) for version in transcript.versions if version.checked]
    changes = [
        (number, word_diff(old, new))
        for number, (old, new) in enumerate(pairwise(texts), 2)
        if old != new and number > len(texts) - VERSIONS_COMPARED
    ]
    return Workbench(
        receipts=receipts(work.request, checked.draft, checked.findings),
        changes=changes[::-1],
        variants=_choices(card, checked, transcript) if checked.variants else [],
        checklist=checked.checklist,
        unmet=list(unmet(transcript, work.request.options, checked)),
        put_back={
            int(button.action.argument): button
            for item in card.blocks
            if isinstance(item, Item) and item.left_out
            for button in item.buttons
        },
    )


def receipts(request: Request, draft: Draft, findings: Sequence[Finding]) -> Receipts:
    def marked(text: str, index: int) -> list[Piece]:
        return underline(text, [finding for finding in findings if finding.sentence == index])

    kept = {note.id for note in request.notes}

    def numbered(ids: Iterable[int]) -> list[int]:
        return sorted(kept.intersection(ids))

    cited = draft.cited
    shown = [note for note in request.notes if not note.is_source or note.id in cited]
    aside = {note.id for note in shown if note.words("pasted") == note.text} - cited
    lacking = (note for found in findings if found.sentence is None for note in found.note_ids)
    return Receipts(
        notes=tuple(note for note in shown if note.id not in aside),
        background=tuple(note for note in shown if note.id in aside),
        left_out=request.left_out,
        missing=numbered(lacking),
        subject=marked(draft.subject, SUBJECT),
        letter=Letter.of(draft),
        sentences=[
            Marked(sentence.before, marked(sentence.text, index), numbered(sentence.cites))
            for index, sentence in enumerate(draft.sentences)
        ],
    )


def underline(text: str, findings: Sequence[Finding]) -> list[Piece]:
    """Cuts the text where findings begin and end. One whose words are not there takes it all."""
    spans = [(_place(text, finding.span), finding) for finding in findings]
    cuts = sorted({0, len(text), *(edge for place, _ in spans for edge in place)})
    return [
        Piece(text[start:end], tuple(found for (a, b), found in spans if a <= start < b))
        for start, end in pairwise(cuts)
    ]


def as_text(draft: Draft) -> str:
    body = plain_body(draft)
    return f"Subject: {draft.subject}\n\n{body}" if draft.subject else body


def _choices(card: Card, checked: Checked, transcript: Transcript) -> list[Choice]:
    scored = {variant.draft.body: variant for variant in _scored(transcript)}

    def with_scores(variant: Variant) -> Variant:
        known = scored.get(variant.draft.body, variant)
        return variant.but(score=known.score, scores=known.scores)

    current = Variant(
        draft=checked.draft, score=0, checklist=checked.checklist, passed=not checked.blocked
    )
    choices = [Choice(with_scores(current), "This draft")]
    is_open = card.kind in ("draft", "blocked")
    for index, variant in enumerate(checked.variants):
        action = Action(
            verb="variant",
            conversation=transcript.conversation,
            version=len(transcript.versions),
            argument=str(index),
        )
        use = Button(label="Use this one", action=action) if is_open and variant.passed else None
        choices.append(Choice(with_scores(variant), f"Alternative {index + 1}", use))
    return choices


def _scored(transcript: Transcript) -> Iterator[Variant]:
    """Only the trace keeps the scores of a variant that became the draft."""
    for span in chain.from_iterable(transcript.traces):
        if span.stage == "choose" and isinstance(span.input, list):
            with suppress(ValidationError):
                yield from map(Variant.model_validate, span.input)


def _place(text: str, words: str) -> tuple[int, int]:
    patterns = (rf"(?<!\w){re.escape(words)}(?!\w)", re.escape(words)) if words else ()
    found = next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)
    return found.span() if found else (0, len(text))
