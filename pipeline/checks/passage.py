"""A sentence of a draft or of the notes, taken apart into values, words and clauses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pipeline.author import Author
from pipeline.checks import lexicon
from pipeline.checks.value_index import ValueIndex
from pipeline.text.words import stem
from pipeline.values import Value, find_values, same_value

TOKEN = re.compile(r"w/o\b|w/|b/c\b|&|[^\W\d_]+(?:['’][a-z]+)?", re.IGNORECASE)
_SUBJECTS = r"(?:i|we|you|they|he|she|it|there|please|the|our|your)\b"
_CLAUSE_BREAK = re.compile(
    r"; | [-–—]+ |—|, (?=(?:and|but|so|which|while|whereas|though|although|as|since|plus) )"
    rf"| (?=(?:but|because|although) )| (?=(?:and|so) {_SUBJECTS})|, (?=(?:i|we|please)\b)",
    re.IGNORECASE,
)
_PHRASE_BREAK = re.compile(r", (?!or )| \(|[)!?] ")
_DETAIL_BREAK = re.compile(
    r", | \(|\) | (?=(?:and|but|with|while|that|which|including|by|for|to) )"
)
_OPENS_SENTENCE = re.compile(r"(?:^|[:.!?\"“(|–—]|\s-)[\W_]*$")
_LONGEST_CLAUSE = 300  # characters; a longer one is read in windows


class Word(NamedTuple):
    plain: str  # lower case, shorthand written out
    stem: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Passage:
    text: str
    values: tuple[Value, ...]  # a range as its two ends
    tokens: tuple[Word, ...]  # every word outside the values
    place: int | None = None  # a note's id, or a sentence's index

    @cached_property
    def words(self) -> list[Word]:
        return [word for word in self.tokens if word.plain not in lexicon.FUNCTION_WORDS]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def capitalised(self) -> list[Word]:
        return [
            word
            for word in self.words
            if self.text[word.start].isupper()
            and word.plain not in lexicon.NOT_NAMES
            and word.plain == self.spelling(word).lower()
            and len(word.plain) > 1
        ]

    @cached_property
    def names(self) -> list[Word]:
        """Words whose capital cannot be put down to their place in the sentence."""
        return [
            word
            for word in self.capitalised
            if not _OPENS_SENTENCE.search(self.text[max(0, word.start - 6) : word.start])
        ]

    @cached_property
    def firm_values(self) -> list[Value]:
        return [value for value in self.values if not value.loose]

    @cached_property
    def prose(self) -> str:
        """Lower case and without its values, so that the month of May is no hedge."""
        letters = list(self.text.replace("’", "'").replace("İ", "i").lower())
        for value in self.firm_values:
            letters[value.start : value.end] = "#" * len(value.text)
        return "".join(letters)

    @cached_property
    def negated(self) -> bool:
        return bool(lexicon.NEGATION.search(lexicon.NOT_NEGATION.sub("", self.prose)))

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """What is left when case, punctuation, shorthand and filler are set aside."""
        kept = [(w.start, w.plain) for w in self.tokens if w.plain not in lexicon.FILLER]
        places = [(value.start, "#") for value in self.firm_values]
        return tuple(word for _, word in sorted(kept + places, key=lambda each: each[0]))

    @cached_property
    def clauses(self) -> "list[Passage]":
        return self._split(_CLAUSE_BREAK, fewest_words=3)

    @cached_property
    def phrases(self) -> "list[Passage]":
        return self._split(_PHRASE_BREAK, fewest_words=2)

    @cached_property
    def details(self) -> "list[Passage]":
        return self._split(_DETAIL_BREAK, fewest_words=3)

    @cached_property
    def index(self) -> ValueIndex:
        return ValueIndex(self.values)

    @cached_property
    def refers(self) -> bool:
        """Whether it speaks of what someone else wrote."""
        return bool(lexicon.REFERENCE.search(self.prose))

    @cached_property
    def marks(self) -> frozenset[object]:
        return frozenset((*self.stems, *(value.meaning for value in self.firm_values)))

    def shared_with(self, other: "Passage") -> set[object]:
        """Its words and values that the other has too."""
        values = (value for value in self.firm_values if other.index.twin(value))
        return {*values, *(self.stems & other.stems)}

    def repeats(self, other: "Passage") -> bool:
        return self.wording == other.wording and all(
            map(same_value, self.firm_values, other.firm_values)
        )

    def spelling(self, word: Word) -> str:
        return re.sub(r"['’][a-z]+$", "", self.text[word.start : word.end])

    def _split(self, breaks: re.Pattern[str], fewest_words: int) -> "list[Passage]":
        cuts = [0]
        for mark in breaks.finditer(self.prose):
            following = self.prose[mark.end() : mark.end() + 80].partition(",")[0]
            sides = self.text[cuts[-1] : mark.start()], following
            if all(len(side.split()) >= fewest_words for side in sides):
                cuts.append(mark.end())
        spans = [span for cut in pairwise([*cuts, len(self.text)]) for span in self._windows(*cut)]
        return [self] if len(spans) < 2 else [self._part(*span) for span in spans]

    def _windows(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        while end - start > _LONGEST_CLAUSE:
            reach = start + _LONGEST_CLAUSE // 3, start + _LONGEST_CLAUSE - 30
            gaps = (self.prose.rfind(gap, *reach) + len(gap) for gap in (", ", " "))
            cut = next((gap for gap in gaps if gap > reach[0]), reach[1])
            yield start, cut
            start = cut
        yield start, end

    def _part(self, start: int, end: int) -> "Passage":
        values = [value for value in self.values if start <= value.start and value.end <= end]
        words = [word for word in self.tokens if start <= word.start < end]
        return Passage(
            self.text[start:end].rstrip(" ,;-–—("),
            tuple(replace(v, start=v.start - start, end=v.end - start) for v in values),
            tuple(w._replace(start=w.start - start, end=w.end - start) for w in words),
            self.place,
        )


def read_passage(text: str, author: Author, place: int | None = None) -> Passage:
    found = find_values(text, author, loose=True)
    values = tuple(end for value in found for end in value.ends or (value,))
    taken = {at for value in values if not value.loose for at in range(value.start, value.end)}
    tokens = [
        Word(plain, stem(plain), *token.span())
        for token in TOKEN.finditer(text)
        if token.start() not in taken
        for plain in _written_out(token[0])
    ]
    return Passage(text, values, tuple(tokens), place)


def _written_out(token: str) -> list[str]:
    lower = token.lower().replace("’", "'")
    words = lower if token == "HR" else lexicon.SHORTHAND.get(lower, lower)
    if words.endswith("n't") or words == "cannot":
        return ["not"]
    return words.replace("'ll", " will").partition("'")[0].split()


class Vocabulary:
    """The words of some passages. "perf" is found in "performance", and the other way round."""

    def __init__(self, passages: "list[Passage]") -> None:
        self._stems = {word.stem for passage in passages for word in passage.tokens}
        self._plain = {word.plain for passage in passages for word in passage.words}
        self._openings = {opening for word in self._plain for opening in _openings(word)}

    def __contains__(self, word: Word) -> bool:
        return (
            word.stem in self._stems
            or word.plain in self._openings
            or not self._plain.isdisjoint(_openings(word.plain))
        )


def _openings(word: str) -> Iterator[str]:
    return (word[:size] for size in range(4, min(len(word), 12)))
