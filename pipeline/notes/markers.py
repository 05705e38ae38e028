"""Finds the words by which a line holds something back, or speaks to an assistant."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.notes.cues import CLAUSE, marking
from pipeline.notes.lexicon import has, is_a, mask, pattern, words_of
from pipeline.request import LeftOutReason

_CLAUSE = re.compile(r"(?:(?![,;:.!?()\[\]—]| [-–/]+ | but | so | and ).)+")
_TAG = r"(?<![\w'] )(?<![\w-]){private_tag}(?=\** ?(?::| [-–—]+ ))|(?<=[,–—-] ){private_tag}\.?$"
_COVER_STORY = r"{confiding}.*?(?=,? (?:but|so) (?:just|only) (?:say|tell {third_person}) )"
_PASSED_ON = r"(?:tell|remind|ask|warn|e-?mail|message) "  # what follows is for the reader
_NAMED = (
    r"(?<!\bunder)(?<!\bfor)(?<!\bin)(?<!\bto)(?<!'s)(?<!\bis) "
    r"(?:(?:the|his|our|my|their|about|that(?= {subject_pronoun})) )+(\w.*)"
)
_PHRASES: tuple[tuple[str, LeftOutReason, bool], ...] = (
    ("{injection}|{skip_approval}", "instruction", True),
    ("{private_label}|" + _TAG, "private", True),
    ("{withhold}", "private", False),
    (r"(?<![\w'] ){note_to_self}", "irrelevant", True),
)


class Marker(NamedTuple):
    start: int
    end: int
    reason: LeftOutReason
    label: bool = False  # it introduces the aside, as "between us" does
    learned: bool = False  # only the classifier says so

    def within(self, offset: int) -> "Marker":
        return self._replace(start=self.start - offset, end=self.end - offset)


class Markers:
    def __init__(self, readers: Sequence[str]) -> None:
        """`readers` are the recipients' names, as in "don't tell Ana"."""
        self.names = {w.lower() for name in readers for w in name.split() if w.istitle()}

    def first(self, text: str) -> Marker | None:
        plain = pattern("{figure_of_speech}").sub(lambda idiom: "_" * len(idiom[0]), mask(text))
        found = [
            Marker(match.start(), match.end(), reason, label)
            for template, reason, label in _PHRASES
            if (match := pattern(template).search(plain))
        ]
        for match in pattern(r"{negation} (?:tell|let) (\w+)(?: know)?").finditer(plain):
            if match[1].lower() in self.names:
                found.append(Marker(match.start(), match.end(), "private"))
        if (cover := pattern(_COVER_STORY).search(plain[:400])) and cover.start():
            found.append(Marker(cover.end(), cover.end(), "private"))
        if secret := next(self._secrecy_clauses(plain), None):
            labelled = any(m.label and secret.start <= m.start < secret.end for m in found)
            found += [] if labelled else [secret]
        found += [m._replace(learned=True) for m in islice(self._learned(plain, tuple(found)), 1)]
        return min(found, key=lambda marker: (marker.start, -marker.end), default=None)

    def _secrecy_clauses(self, text: str) -> Iterator[Marker]:
        """However it is worded, a clause about nothing but not telling."""
        for clause in _CLAUSE.finditer(text):
            words = " ".join(self._words(clause[0]))
            if (self.is_about_telling(words) and _holds_back(words)) or _ends_in_refusal(words):
                yield _whole_clause(clause)

    def _learned(self, text: str, known: Sequence[Marker]) -> Iterator[Marker]:
        """The clauses that the classifier flags, up to the first that a phrase has marked."""
        for clause in CLAUSE.finditer(text):
            if any(marker.start <= clause.end() for marker in known):
                return
            marker = _whole_clause(clause)
            words = words_of(text[marker.start : marker.end])
            set_apart = text[marker.end : marker.end + 1] in (":", ")", "]")
            if len(words) < (2 if set_apart or has("that_part", clause[0]) else 3):
                continue
            reason = marking(" ".join("zed" if word in self.names else word for word in words))
            if reason == "instruction":
                yield marker._replace(reason=reason, label=True)
            elif pattern(_PASSED_ON).match(text, marker.start):
                continue
            elif reason and (named := pattern(_NAMED).search(text, marker.start, marker.end)):
                # What it names is the secret, so the marking ends where that begins.
                bare = self.names_nothing(named[1])
                yield marker if bare else marker._replace(end=named.start(), label=False)
            elif reason:
                yield marker

    def _words(self, text: str) -> list[str]:
        return ["them" if word in self.names else word for word in words_of(text)]

    def is_about_telling(self, text: str) -> bool:
        """Whether every word is about the writing itself, and none says what is held back."""
        return all(is_a("about_telling", word) for word in self._words(text))

    def names_nothing(self, text: str) -> bool:
        """The same, for the words around a marking, which may be figures of speech."""
        return self.is_about_telling(pattern("{figurative}").sub("", text))


def _whole_clause(clause: re.Match[str]) -> Marker:
    text = clause.string
    start = clause.start() + len(re.split(r"\b(?!but |so |and )(?=\w)", clause[0])[0])
    label = pattern(r"\**:|[,–— -]+(?=\w)").match(text, clause.end())
    opens = label and (":" in label[0] or not text[:start].strip("([ *"))
    return Marker(start, clause.end(), "private", bool(opens))


def _holds_back(words: str) -> bool:
    if has("reporting", words):
        return False
    denied = has("denial", words) and (has("letting_out", words) or has("in_the_draft", words))
    return denied or has("secrecy", words)


def _ends_in_refusal(words: str) -> bool:
    """As in "legal says we can't admit it"."""
    return words.count(" ") < 9 and has("refusing_to_tell", words)


def is_for_reader(marker: Marker, text: str) -> bool:
    """As in "don't share this outside the team", which the reader is meant to read."""
    if marker.reason != "private" or marker.label or has("the_draft", text[marker.start :]):
        return False
    before = text[: marker.start][-12:]
    mine = pattern(r"\b(?:i|we)(?:'d)? $").search(before)
    stated = pattern(r"(?:{subject_pronoun}|(?<!best )(?<!better )\bto|\bwho) $").search(before)
    if stated and (not mine or pattern("omit|leave|keep").match(text, marker.start)):
        return True
    if "surprise" in text.lower():
        return True
    sharing = pattern("shar|keep|pass|put|includ|confidential|writ|say anything")
    asked = has("secrecy_for_reader", text[marker.start : marker.end + 40])
    return asked and sharing.search(text, marker.start, marker.end + 9) is not None
