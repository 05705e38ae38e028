"""People, firms and products that a draft names and the notes do not."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline.checks import lexicon
from pipeline.checks.local.models import LocalModels
from pipeline.checks.passage import Passage, Vocabulary, Word
from pipeline.checks.texts import Texts, finding
from pipeline.findings import Finding

_LONGEST_ACRONYM = 5

Named = tuple[Word, Passage]


def check_names(texts: Texts, models: LocalModels | None) -> Iterator[Finding]:
    if not texts.reworded:
        return
    known = KnownNames(texts.sources.said + texts.sources.context)
    in_draft, sender = Vocabulary(texts.written), texts.sources.author.name.lower()
    absent = [
        (word, source)
        for source in texts.sources.said
        for word in _likely_names(source, models)
        if word not in in_draft and word.plain not in sender
    ]
    for passage in texts.reworded:
        role = texts.role(passage)
        if role in ("closing", "signature") or _signs_off(passage, texts):
            continue
        likely = set(_likely_names(passage, models))
        inside = set(passage.names) if role == "body" else set()
        for word in {
            word.plain: word for word in passage.capitalised if word in likely or word in inside
        }.values():
            if known.has(word, passage):
                continue
            name, greeting = passage.spelling(word), role == "greeting"
            rival = known.in_place_of(word, passage)
            if not rival and word in likely:
                rival = _rival(passage, absent, greeting=greeting)
            if rival:
                reason = f"The notes name {rival[1].spelling(rival[0])}, not {name}."
                doubt = not greeting or _could_shorten(rival[0].plain, word.plain)
                yield finding("changed_name", name, reason, passage, rival[1:], doubt=doubt)
            elif word in likely and (greeting or (models and word in inside)):
                reason = "This name is not in the notes."
                yield finding("invented_name", name, reason, passage, doubt=True)


class KnownNames:
    def __init__(self, sources: list[Passage]) -> None:
        self._words = Vocabulary(sources)
        self._text = " ".join(source.text for source in sources).lower()
        self._initials = {acronym for source in sources for acronym in _acronyms(source.tokens)}
        self._named = [(word, source) for source in sources for word in source.capitalised]
        self._acronyms = {w.plain for w, source in self._named if source.spelling(w).isupper()}

    def has(self, word: Word, passage: Passage) -> bool:
        compound = any(map(str.isupper, passage.spelling(word)[1:]))  # GoodCo is not "good"
        if word.plain in self._text if compound else word in self._words:
            return True
        near = [each for each in passage.capitalised if abs(each.start - word.start) < 30]
        in_address = rf"(?<![a-z]){re.escape(word.plain)}|{re.escape(word.plain)}[@.]"
        return (
            word.plain in self._initials  # SSO for "single sign-on"
            or word.plain[:2] in self._acronyms  # French for FR
            or not self._acronyms.isdisjoint(_acronyms(near))  # Chief Financial Officer for CFO
            or bool(re.search(in_address, self._text))  # Tomas for tomas.k@example.com
        )

    def in_place_of(self, word: Word, passage: Passage) -> Named | None:
        """The "Premium" of the notes' "Premium Plan", for the "Deluxe" of "Deluxe Plan"."""
        following = [each.plain for each in passage.capitalised if each.start == word.end + 1]
        for (first, source), (second, other) in pairwise(self._named):
            adjacent = source is other and second.start == first.end + 1
            if adjacent and [second.plain] == following and first.stem not in passage.stems:
                return first, source
        return None


def _could_shorten(short: str, word: str) -> bool:
    """ "Cllr" for "Councillor": its letters in order, and no vowel, which a name would have."""
    letters = iter(word)
    return set(short).isdisjoint("aeiouy") and all(letter in letters for letter in short)


def _rival(passage: Passage, absent: list[Named], *, greeting: bool) -> Named | None:
    rivals = [
        (word, source)
        for word, source in absent
        if (source.place is None if greeting else source.stems & passage.stems)
    ]
    return max(rivals, key=lambda each: len(each[1].stems & passage.stems), default=None)


def _likely_names(passage: Passage, models: LocalModels | None) -> list[Word]:
    inside = passage.names
    if not models:
        in_title_case = len(inside) > 2 and len(inside) + 1 >= len(passage.words)
        return [] if in_title_case else [w for w in inside if w.stem not in lexicon.COURTESY]
    within = set(inside)
    return [
        word
        for word in passage.capitalised
        if word.stem not in lexicon.COURTESY
        and models.is_name(passage.spelling(word), opens_sentence=word not in within)
    ]


def _signs_off(passage: Passage, texts: Texts) -> bool:
    return passage is texts.written[-1] and len(passage.tokens) <= 3 and passage.text[-1].isalpha()


def _acronyms(words: Sequence[Word]) -> Iterator[str]:
    letters = "".join(word.plain[0] for word in words)
    for size in range(2, _LONGEST_ACRONYM + 1):
        yield from (letters[at : at + size] for at in range(len(letters) - size + 1))
