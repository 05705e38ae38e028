"""The checklist of whether a draft is ready to send."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.author import Author
from pipeline.draft import SIGN_OFF, Draft
from pipeline.findings import SUBJECT, Check, Finding
from pipeline.notes.columns import is_field
from pipeline.request import Options, Request
from pipeline.style import faults, signoff
from pipeline.style.chatter import find_chatter
from pipeline.style.faults import WORDS
from pipeline.style.guide import Style
from pipeline.style.languages import (
    ENGLISH,
    GREETING,
    Language,
    evident_language,
    language_named,
    language_of,
)
from pipeline.style.manners import FORMATS, SIZES, FormatManner, resolve_options, tones_in
from pipeline.style.words import (
    authors_words,
    content,
    count_words,
    length,
    passages,
    prose,
    squash,
    whole,
)

LONGEST_SUBJECT = 100
LONGEST_SENTENCE = 60
_LONGEST_FAREWELL = 10  # words
_REVERSES = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Fault(NamedTuple):
    span: str
    reason: str
    sentence: int | None = None
    blocks: bool = False


@dataclass(frozen=True)
class _Reading:
    draft: Draft
    request: Request
    author: Author
    options: Options
    manner: FormatManner
    notes: str
    language: Language | None

    def written(self) -> Iterator[tuple[int, str]]:
        """The passages that the author did not type."""
        return ((place, text) for place, text, own in passages(self.draft) if not own)


def _subject(it: _Reading) -> Iterator[Fault]:
    subject = it.draft.subject.strip()
    if not subject:
        yield Fault("", "There is no subject.", SUBJECT)
    elif not it.draft.own_subject and subject.lower().strip(".!") in WORDS["vague_subjects"]:
        yield Fault(subject, "The subject does not say what this is about.", SUBJECT)
    elif not it.draft.own_subject and len(subject) > LONGEST_SUBJECT:
        yield Fault(subject, "The subject is too long for an inbox to show.", SUBJECT)


def _greeting(it: _Reading) -> Iterator[Fault]:
    for first in it.draft.sentences[:1]:
        by_name = first.text.endswith((",", ":")) and count_words(first.text) <= 6
        if not (first.role == "greeting" or by_name or GREETING.match(first.text)):
            yield Fault("", "There is no greeting.")


def _purpose(it: _Reading) -> Iterator[Fault]:
    said = content(it.draft)
    small_talk = whole(*WORDS["pleasantries"])
    if not said:
        yield Fault("", "The message says nothing.", blocks=not it.draft.body.strip())
    elif all(small_talk.search(s.text) and not s.cites and not s.own for _, s in said[:2]):
        yield Fault(said[0][1].text, "It is slow to say why you write.", said[0][0])


def _next_step(it: _Reading) -> Iterator[Fault]:
    asked = whole(*WORDS["notes_ask"]).search("\n".join(note.text for note in it.request.notes))
    body = it.draft.body
    if asked and "?" not in body and not whole(*WORDS["draft_asks"]).search(body):
        yield Fault(asked[0], "Your notes ask the reader for something, and the draft does not.")


def _closing(it: _Reading) -> Iterator[Fault]:
    closings = [
        (place, s.text)
        for place, s in enumerate(it.draft.sentences)
        if s.role == "closing" or signoff.has_closing(s.text, alone=s.role != "signature")
    ]
    for place, text in closings[1:]:
        yield Fault(text, "There is more than one closing.", place)
    if not closings and it.manner.letter and it.language and not _was_edited(it.draft):
        yield Fault("", "There is no closing.")


def _signature(it: _Reading) -> Iterator[Fault]:
    lines = [line.strip() for line in it.draft.body.splitlines()]
    names = [line for line in lines if signoff.is_name(line, it.author)]
    if len(names) > max(1, sum(signoff.is_name(line, it.author) for line in _signed(it.author))):
        yield Fault(names[-1], "It is signed more than once.")
    signed = names or any(s.role == "signature" for s in it.draft.sentences)
    if it.manner.letter and _signed(it.author) and not signed and not _was_edited(it.draft):
        yield Fault("", "It is not signed.")


def _length(it: _Reading) -> Iterator[Fault]:
    """Only excess counts, and not where the notes need the room: nothing is padded or dropped."""
    size, words, noted = SIZES.get(it.options.size or ""), length(it.draft), count_words(it.notes)
    allowed = max(size.most * 1.1, noted * 1.5) if size else 80 + noted * 4
    if words > allowed and not _was_edited(it.draft):
        limit = f"a {it.options.size} message" if size else "these notes"
        yield Fault(f"{words} words", f"At {words} words it is long for {limit}.")


def _tone(it: _Reading) -> Iterator[Fault]:
    clashes = whole(*(word for tone in tones_in(it.options.tone) for word in tone.clashes), "!!")
    for place, text in it.written():
        for span in clashes.findall(prose(text))[:1]:
            if not whole(span).search(it.notes):
                yield Fault(span, f'"{span}" does not sound {it.options.tone}.', place)


def _placeholder(it: _Reading) -> Iterator[Fault]:
    for place, text, own in passages(it.draft):
        for span in faults.placeholders(text, it.notes):
            if is_field(it.request, span):
                continue
            yield Fault(
                span, f"{span} is a placeholder. What should it say?", place, blocks=not own
            )


def _chatter(it: _Reading) -> Iterator[Fault]:
    notes = "\n".join(note.text for note in it.request.notes)
    for place, text in it.written():
        if (span := find_chatter(text, notes)) and squash(span) not in squash(it.notes):
            yield Fault(span, "This is the model talking, not your message.", place, blocks=True)


def _markup(it: _Reading) -> Iterator[Fault]:
    for place, text in it.written():
        if span := faults.raw_markup(text, it.notes):
            yield Fault(span, "These marks would show as they are.", place)


def _direction(it: _Reading) -> Iterator[Fault]:
    for place, text, _ in passages(it.draft):
        if _REVERSES.search(text):
            reason = "It has hidden characters that change the direction of the text."
            yield Fault(_REVERSES.sub("␛", text), reason, place)


def _cut_off(it: _Reading) -> Iterator[Fault]:
    for place, last in content(it.draft)[-1:]:
        if last.own:
            return
        in_prose = it.manner.letter and not last.before.strip()
        if span := faults.broken_end(last.text, it.notes):
            # Above a name, "See you then," may well be the closing.
            signed = any(each.role in SIGN_OFF for each in it.draft.sentences[place:])
            closes = signed and span.endswith(",") and len(last.text.split()) <= _LONGEST_FAREWELL
            reason = "The text stops in the middle of a sentence."
            yield Fault(span, reason, place, blocks=not closes)
        elif in_prose and (span := faults.open_end(last.text, it.notes)):
            yield Fault(span, "The last sentence looks unfinished.", place)


def _attachment(it: _Reading) -> Iterator[Fault]:
    for place, sentence in content(it.draft):
        if not it.request.attachments and (span := faults.promised_attachment(sentence.text)):
            yield Fault(span, "It mentions an attachment, and no file is attached.", place)
            return


def _repetition(it: _Reading) -> Iterator[Fault]:
    seen: set[str] = set()
    for place, sentence in content(it.draft):
        words = squash(sentence.text)
        if words in seen and count_words(sentence.text) > 3 and squash(it.notes).count(words) < 2:
            yield Fault(sentence.text, "This is said twice.", place)
        seen.add(words)


def _readable(it: _Reading) -> Iterator[Fault]:
    longest_note = max((count_words(note.text) for note in it.request.notes), default=0)
    for place, text in it.written():
        if count_words(text) > max(LONGEST_SENTENCE, longest_note + 10):
            yield Fault(text, "This sentence is too long to read easily.", place)


def _language(it: _Reading) -> Iterator[Fault]:
    asked = language_named(it.options.language)
    noted = " ".join(note.text for note in it.request.notes)
    wanted = asked if it.options.language else evident_language(noted)
    written = evident_language(_said(it.draft))
    if wanted and written and wanted is not written:
        yield Fault("", f"It is in {written.name}, not {wanted.name}.")


def _said(draft: Draft) -> str:
    return " ".join(sentence.text for _, sentence in content(draft))


def _signed(author: Author) -> list[str]:
    return signoff.signature_of(author).splitlines()


def _was_edited(draft: Draft) -> bool:
    return any(sentence.own for sentence in draft.sentences)


# By name: what the checklist says of a point that holds, and how it is tested.
POINTS: dict[str, tuple[str, Callable[[_Reading], Iterator[Fault]]]] = {
    "subject": ("Has a subject", _subject),
    "greeting": ("Has a greeting", _greeting),
    "purpose": ("Gets to the point", _purpose),
    "next_step": ("Any next step is clear", _next_step),
    "closing": ("One closing at most", _closing),
    "signature": ("Signed once at most", _signature),
    "length": ("Length fits", _length),
    "tone": ("Tone fits", _tone),
    "placeholder": ("No placeholders", _placeholder),
    "chatter": ("No model chatter", _chatter),
    "markup": ("No raw markup", _markup),
    "direction": ("No hidden change of direction", _direction),
    "cut_off": ("Not cut off", _cut_off),
    "attachment": ("No missing attachment", _attachment),
    "repetition": ("Nothing said twice", _repetition),
    "readable": ("No overlong sentence", _readable),
    "language": ("In the right language", _language),
}
# The rest are matters of craft, in which a rule of thumb is wrong too often to interrupt for.
_ON_THE_CARD = ("placeholder", "attachment", "markup", "direction", "cut_off")
_NEED_ENGLISH = ("next_step", "tone")


def check_readiness(
    draft: Draft, request: Request, author: Author, style: Style, message_type: str
) -> tuple[tuple[Check, ...], list[Finding]]:
    options, manner = resolve_options(request.options, author), FORMATS[request.format]
    language = language_of(_said(draft))
    notes = f"{authors_words(request)}\n{style.rules_for(message_type).footer}"
    reading = _Reading(draft, request, author, options, manner, notes, language)
    fits = {"subject": bool(options.subject), "greeting": manner.letter}
    checks, findings = [], []
    for name, (label, test) in POINTS.items():
        if not fits.get(name, True):
            continue
        if name in _NEED_ENGLISH and language is not ENGLISH:
            checks.append(Check(name=name, state="not_run", label=f"{label}: English only"))
            continue
        found = [Finding(kind=name, about="readiness", **f._asdict()) for f in test(reading)]
        state = "failed" if found else "passed"
        checks.append(Check(name=name, state=state, label=found[0].reason if found else label))
        findings += [each for each in found if each.blocks or name in _ON_THE_CARD]
    return tuple(checks), findings
