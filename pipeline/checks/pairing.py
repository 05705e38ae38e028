"""Which clause of a draft goes with which clause of its notes."""

from collections import Counter
from functools import cached_property

from pipeline.checks.comparison import Comparison
from pipeline.checks.passage import Passage, Vocabulary
from pipeline.checks.shortlist import SHORTLIST, Shortlist
from pipeline.checks.texts import Texts

RELATED = 0.45  # the closeness below which two clauses are about different things
_MOST_PREMISES = 3
_LONG_SOURCE = 30  # sentences of other people's words


class Pairing:
    """A writer's word for where a sentence came from is no proof. It only says where to look."""

    def __init__(self, texts: Texts, compare: Comparison) -> None:
        self.texts, self.compare = texts, compare
        self.claims = [clause for each in texts.statements for clause in each.clauses]
        self.points = [clause for note in texts.reworded_notes for clause in note.clauses]
        self.sentences = {each.place: each for each in texts.written}
        self._sides: dict[object, Shortlist] = {}
        self._ranked: dict[Passage, list[tuple[float, Passage]]] = {}

    @cached_property
    def in_draft(self) -> Vocabulary:
        return Vocabulary(self.texts.written)

    def rank(self, clause: Passage) -> list[tuple[float, Passage]]:
        """The clauses on the other side, closest first."""
        if clause not in self._ranked:
            others = self._others(clause).near(clause)
            scored = [(self.compare.closeness(clause, other), other) for other in others]
            self._ranked[clause] = sorted(scored, key=lambda each: -each[0])[:SHORTLIST]
        return self._ranked[clause]

    def closest(self, clause: Passage) -> Passage | None:
        return next((other for _, other in self.rank(clause)), None)

    def closeness(self, clause: Passage) -> float:
        return next((closeness for closeness, _ in self.rank(clause)), 0.0)

    def carries(self, claim: Passage, note: Passage) -> bool:
        """Whether no other part of the draft is closer to this note."""
        return note in self._points and self.closest(note) is claim

    def premises(self, clause: Passage) -> list[Passage]:
        """The closest clause on the other side, and the next ones that account for more of it."""
        chosen: list[Passage] = []
        wanted = clause.shared_with(clause)
        for _, other in self.rank(clause):
            if not chosen or (wanted & clause.shared_with(other) and len(chosen) < _MOST_PREMISES):
                chosen.append(other)
                wanted -= clause.shared_with(other)
        return chosen

    def brings(self, sentence: Passage) -> int:
        """How many of the notes' words and values stand in this sentence and in no other."""
        known = self.texts.sources.known
        words = {word.stem for word in sentence.words if word in known.words}
        values = {value.meaning for value in sentence.firm_values if known.values.twin(value)}
        return sum(self._mentions[mark] == 1 for mark in words | values)

    @cached_property
    def _mentions(self) -> Counter[object]:
        body = (each for each in self.texts.written if self.texts.role(each) == "body")
        return Counter(mark for each in body for mark in each.marks)

    def notes_behind(self, index: int) -> tuple[int, ...]:
        """The ids of the notes that a sentence of the draft draws on."""
        sentence = self.sentences.get(index)
        if sentence is None:
            return ()
        notes = self.texts.copies.get(sentence, [])
        if self.texts.role(sentence) == "body" and not notes:
            if not self.texts.english and (cites := self.texts.draft.sentences[index].cites):
                return cites
            claims = [each for each in sentence.clauses if self.closeness(each) >= RELATED]
            notes = [note for claim in claims for note in self.premises(claim)]
        return tuple(sorted({note.place for note in notes if note.place is not None}))

    def faithfulness(self) -> float:
        """From 0 to 1: how like its closest sentence the average note is."""
        likeness = [
            max((self.compare.similarity(point, other) for _, other in self.rank(point)), default=0)
            for point in self.points
        ]
        likeness += [1.0] * (len(self.texts.sources.notes) - len(self.texts.reworded_notes))
        return min(1.0, max(0.0, sum(likeness) / len(likeness))) if likeness else 1.0

    @cached_property
    def _settled(self) -> set[Passage]:
        """What was copied is not worth a model's time."""
        copies = self.texts.copies
        return {*copies, *(c for notes in copies.values() for note in notes for c in note.clauses)}

    @cached_property
    def _uncited(self) -> set[Passage]:
        """Nor is the rest of a long document or mail, where the draft names the parts it used."""
        sources, cited = self.texts.sources, self.texts.draft.cited
        rest = [each for each in sources.context if each.place not in cited]
        if len(sources.context) <= _LONG_SOURCE or len(rest) == len(sources.context):
            return set()
        places = {n.speaker for n in sources.request.notes if n.is_source and n.id not in cited}
        rest += (label for label in sources.background if label.text in places)
        return {clause for each in rest for clause in each.clauses}

    def _others(self, clause: Passage) -> Shortlist:
        known = None
        if clause not in self._points:
            known = self.texts.sources.known_to(self.sentences[clause.place])
        if known not in self._sides:
            clauses = known.clauses if known else self._carriers
            self._sides[known] = Shortlist(clauses, self._settled | self._uncited, self.compare)
        return self._sides[known]

    @cached_property
    def _points(self) -> set[Passage]:
        return set(self.points)

    @cached_property
    def _carriers(self) -> list[Passage]:
        """A subject, a heading or a "Thanks," may carry a note too."""
        texts, roles = self.texts, ("subject", "heading", "closing")
        statements = set(texts.statements)
        labels = [each for each in texts.reworded if each not in statements]
        framing = [each for each in labels if texts.role(each) in roles]
        return [*self.claims, *texts.copies, *framing]
