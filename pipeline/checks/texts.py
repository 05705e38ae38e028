"""The two sides of a check: what the author said, and what the draft says."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, pairwise

from pipeline.author import Author
from pipeline.checks import lexicon
from pipeline.checks.passage import Passage, Vocabulary, read_passage
from pipeline.checks.spellings import Spellings
from pipeline.checks.value_index import ValueIndex
from pipeline.draft import Draft
from pipeline.findings import SUBJECT, Finding
from pipeline.note import Note
from pipeline.request import Request
from pipeline.style.samples import manner_of
from pipeline.text.markup import inline_text
from pipeline.text.sentences import is_english, split_sentences

_NEW_WORDS_IN_LABEL = 3
_WORDS_IN_ADDRESS = 4
_MOST_ALIKE, _MOST_REPEATS = 20, 4


class Known:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.words = Vocabulary(passages)
        self.values = ValueIndex(value for passage in passages for value in passage.values)

    @cached_property
    def clauses(self) -> list[Passage]:
        return [clause for passage in self.passages for clause in passage.clauses]


class Sources:
    def __init__(self, request: Request, author: Author, draft: Draft | None = None) -> None:
        # "Tomorrow" counts from when the notes were written, however late the draft comes.
        self.author = author.but(now=request.written_at.astimezone(author.now.tzinfo))
        self.request = request
        theirs = {note.id for note in request.notes if note.words("pasted")}
        sentences = enumerate(draft.sentences if draft else ())
        self.citing_others = {SUBJECT, *(at for at, s in sentences if theirs.intersection(s.cites))}
        unmarked = inline_text if draft and draft.markdown else str  # as the draft is read
        self.notes = [s for n in request.facts for s in self.read([unmarked(n.text)], n.id)]
        labels = [request.topic, request.subject, author.name, author.signature]
        labels += [note.words("context") for note in request.notes]
        labels += [note.speaker for note in request.notes if not note.is_recalled]
        labels += manner_of(author)
        labels += [label for person in request.recipients for label in (person.name,)]
        labels += [person.address for person in request.recipients if person.field != "bcc"]
        labels += [attachment.name for attachment in request.attachments]
        labels += ["attached"] if request.attachments else []
        labels += [request.options.audience or "", request.options.purpose or ""]
        self.background = self.read(dict.fromkeys(labels))
        self.said = self.notes + self.background

    @cached_property
    def context(self) -> list[Passage]:
        """Other people's words: a draft may refer to them, but not state them as the author's."""
        request = self.request
        labels = [
            request.quoted.subject if request.quoted else "",
            *(p.name for p in request.offered),
        ]
        # "Friday" in an earlier message counts from the day on which that was sent.
        clocks = {mail.id: self.author.but(now=mail.at) for mail in request.earlier}
        theirs = (self.read([n.words("pasted")], n.id, clocks.get(n.file)) for n in request.notes)
        return [*self.read(labels), *(passage for passages in theirs for passage in passages)]

    @cached_property
    def known(self) -> Known:
        return Known(self.said)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.said + self.context)

    def read(
        self, texts: Iterable[str], place: int | None = None, clock: Author | None = None
    ) -> list[Passage]:
        sentences = (sentence for text in texts for sentence in split_sentences(text))
        return [read_passage(sentence, clock or self.author, place) for sentence in sentences]

    @cached_property
    def topics(self) -> set[int]:
        """The notes that only say what the message, or a part of it, is about."""
        notes = self.request.facts
        listed = any(note.mark for note in notes[1:])
        titles = {note.id for note in notes[:1] if listed and not note.mark}
        return titles | {note.id for note, below in pairwise(notes) if _heads(note, below)}

    def known_to(self, passage: Passage) -> Known:
        """What a sentence may draw on."""
        if self.context and (passage.place in self.citing_others or passage.refers):
            return self.with_context
        return self.known

    @cached_property
    def with_context(self) -> Known:
        return Known(self.said + self.context) if self.context else self.known


def _heads(note: Note, below: Note) -> bool:
    """ "Actions:", "ACTIONS", or a word with a list indented under it."""
    deeper = bool(below.mark) and len(below.before.lstrip("\n")) > len(note.before.lstrip("\n"))
    words = len(note.text.split())
    return note.text.endswith(":") or (words == 1 and (note.text.isupper() or deeper))


class Texts:
    def __init__(self, draft: Draft, sources: Sources) -> None:
        self.draft, self.sources = draft, sources
        places = [(SUBJECT, draft.subject)] if draft.subject else []
        places += [(i, s.text) for i, s in enumerate(draft.sentences) if s.role != "footer"]
        unmarked = inline_text if draft.markdown else str
        self.written = [read_passage(unmarked(text), sources.author, at) for at, text in places]
        notes = " ".join(note.text for note in sources.request.notes)
        self.english = is_english(draft.without_footer) and is_english(notes)
        by_wording: dict[tuple[str, ...], dict[object, list[Passage]]] = defaultdict(dict)
        for source in sources.said:
            meanings = tuple(value.meaning for value in source.firm_values)
            by_wording[source.wording].setdefault(meanings, []).append(source)
        self.copies = {
            passage: copied
            for passage in self.written
            if (copied := self._copied(passage, by_wording))
        }
        copied_notes = {source for each in self.copies.values() for source in each}
        for repeats in (each for group in by_wording.values() for each in group.values()):
            copied_notes.update(repeats if repeats[0] in copied_notes else ())
        # Only what was put in other words needs checking.
        self.reworded = [passage for passage in self.written if passage not in self.copies]
        self.reworded_notes = [note for note in sources.notes if note not in copied_notes]
        self.statements = [each for each in self.reworded if self._states(each)]

    def _states(self, passage: Passage) -> bool:
        """A subject or a heading is mostly a label, but an invention can hide there too."""
        role = self.role(passage)
        if role == "body" or lexicon.PROMISE.search(passage.prose):
            return True
        known = self.sources.known_to(passage).words
        new = [w for w in passage.words if w not in known and w.stem not in lexicon.COURTESY]
        states = len(new) > _NEW_WORDS_IN_LABEL or lexicon.VERB.search(passage.prose)
        return role in ("subject", "heading") and bool(states)

    def addresses(self, note: Passage) -> bool:
        """Whether a note says no more than who the message goes to."""
        named = {*note.capitalised}
        if note is self.sources.notes[0] and len(note.tokens) <= _WORDS_IN_ADDRESS:
            greeted = (each.stems for each in self.written[:2] if self.role(each) == "greeting")
            if not {word.stem for word in named}.isdisjoint(next(greeted, ())):
                return True  # "Callum at the gazette"
        return any(value.kind == "email" for value in note.values) and all(
            word in named or word.stem in lexicon.DIRECTIONS for word in note.words
        )

    def role(self, passage: Passage) -> str:
        if passage.place is None or passage.place == SUBJECT:
            return "subject"
        return self.draft.sentences[passage.place].role

    def _copied(
        self, passage: Passage, by_wording: dict[tuple[str, ...], dict[object, list[Passage]]]
    ) -> list[Passage]:
        """The sources that a sentence repeats, one after another, with nothing else in it."""
        alike = by_wording.get(passage.wording, {})
        exact = alike.get(tuple(value.meaning for value in passage.firm_values))
        groups = [exact] if exact else islice(alike.values(), _MOST_ALIKE)
        whole = [
            each for group in groups for each in group[:_MOST_REPEATS] if passage.repeats(each)
        ]
        pieces = split_sentences(passage.text)
        if whole or len(pieces) < 2:
            return whole
        parts = [self._copied(part, by_wording) for part in self.sources.read(pieces)]
        return [source for part in parts for source in part] if all(parts) else []


def finding(
    kind: str,
    span: str,
    reason: str,
    at: Passage | None = None,
    notes: Iterable[Passage] = (),
    *,
    doubt: bool = False,
) -> Finding:
    return Finding(
        kind=kind,
        about="fact",
        span=span,
        reason=reason,
        sentence=at.place if at else None,
        note_ids=tuple(dict.fromkeys(note.place for note in notes if note.place is not None)),
        doubt=doubt,
    )
