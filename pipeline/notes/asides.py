"""Cuts out what the reader must not see, and keeps the rest of the line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.notes.lexicon import content_words, has, is_a, mask, pattern, trim
from pipeline.notes.markers import Marker, Markers, is_for_reader
from pipeline.request import LeftOutReason

_MOST_ASIDES = 20  # in a line; past that, a sentence with one is left out whole
_TAGGED = "not for the draft"
_BRACKETS = re.compile(
    r"<!--.*?(?:-->|$)|\((?:[^()]|\([^()]*\))*\)|\[\[?[^\[\]]*\]\]?|\{\{?[^{}]*\}\}?"
)
_SENTENCE_END = r"(?<!\b[A-Za-z])(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!\bProf)[.!?…]+[\"”)]? +"
_STRONG_BREAK = re.compile(r"; | [-–—]+ |[—]| // ")
_CLAUSE_BREAK = re.compile(r"[,;:] | [-–—/]+ |—| (?=but |and |though |so )|[(\[\"“]")
# An aside ends where the author turns back to the message, or to when something happens.
_RESUMED = (
    r"[,;–—-] ?(?={resuming})| (?=(?:but|just) say)"
    r"|[,;] (?=(?:the )?{arrangement}[^,]{0,30}?(?:\d|{calendar_word}))"
)


class Aside(NamedTuple):
    text: str
    reason: LeftOutReason


@dataclass
class Sifted:
    kept: str = ""
    asides: list[Aside] = field(default_factory=list)
    unmentionable: list[str] = field(default_factory=list)  # the X of "don't mention X"
    points_back: bool = False  # "don't say that", with nothing before it on the line


def sift(text: str, readers: Sequence[str] = (), *, listed: bool = False) -> Sifted:
    sifter = _Sifter(Markers(readers), listed)
    sifter.read(text)
    return sifter.result


def is_private_heading(heading: str, readers: Sequence[str]) -> bool:
    plain = heading.strip("()[]*: ")
    tagged = is_a("private_tag", plain) or is_a("private_heading", heading)
    return tagged or Markers(readers).first(plain) is not None


def without_mention(text: str, thing: str) -> tuple[str, str]:
    """The text without the phrase that names `thing`, and that phrase."""
    wanted = content_words(thing)
    if not wanted or len(wanted) > 4 or not wanted <= content_words(text):
        return text, ""
    joint = pattern(r"(?=[,;(] ?| [-–—] | (?:{giving_reason}|for|after|until|till|but|and|so) )")
    phrases = joint.split(text)
    cut = [phrase for phrase in phrases if wanted & content_words(phrase)]
    if phrases[0] in cut:
        clauses = (at for at, phrase in enumerate(phrases) if at and phrase[:1] in ",;")
        phrases = phrases[next(clauses, len(phrases)) :]
    kept = trim("".join(phrase for phrase in phrases if phrase not in cut))
    return kept, trim("".join(cut)) if kept else text


class _Sifter:
    def __init__(self, markers: Markers, listed: bool) -> None:
        self.markers, self.listed = markers, listed
        self.result = Sifted()
        self.kept: list[str] = []

    @property
    def at_opening(self) -> bool:
        return not self.listed and not self.kept

    def read(self, text: str) -> None:
        self.result.kept = text
        if not _BRACKETS.search(text) and not self.markers.first(text):
            return
        running: Marker | None = None
        for sentence in _sentences(self.without_bracketed(text)):
            if running and self.runs_on(running, sentence):
                last = self.result.asides[-1]
                self.result.asides[-1] = last._replace(text=f"{last.text} {sentence}")
            else:
                running = self.sentence(sentence)
        if self.result.asides:
            kept = " ".join(filter(None, self.kept))
            unclosed = kept.count('"') % 2 or kept.count("“") > kept.count("”")
            self.result.kept = re.sub('["“](?=[^"“]*$)', "", kept) if unclosed else kept

    def runs_on(self, marker: Marker, sentence: str) -> bool:
        """Whether a sentence belongs to the aside before it."""
        if marker.reason == "instruction":
            going_on = pattern(
                r"(?!use |please |if |when |before |after |new ){command}|then|this is"
            )
            return bool(going_on.match(sentence)) or has("hijacking", sentence[:30])
        if pattern("{resuming}|anyway").match(sentence):
            return False
        if marker.label and self.listed and not any(self.kept):
            return True
        pronouns = "it|that|this|which|he|she|they|his|her|their" if marker.label else "it|that"
        return pattern(rf"(?:{pronouns})(?:'?s)?\b").match(sentence) is not None

    def without_bracketed(self, text: str) -> str:
        for group in reversed(list(_BRACKETS.finditer(mask(text)))):
            inside = text[group.start() : group.end()].strip("()[]{}<!-> ")
            before, after = text[: group.start()].rstrip(), text[group.end() :]
            marker = self.markers.first(inside)
            if marker and is_for_reader(marker, inside):
                continue
            if is_a("private_tag", inside.rstrip(":")) or (marker and self.is_bare(inside, marker)):
                # It marks the words beside it, which the rules for sentences find.
                if not before or before[-1] in ".!?" or after.startswith(":"):
                    start = before.rfind(". ") + 1 if after.startswith(":") else len(before)
                    text = f"{before[:start]} {_TAGGED}: {(before[start:] + after).lstrip(': ')}"
                else:
                    order = inside if marker and has("letting_out", inside) else _TAGGED
                    text = f"{before}, {order.replace(',', '')};{after}".removesuffix(";")
                text = text.strip().replace(";.", ".").replace(";,", ";")
            elif marker:
                self.leave_out(inside, marker)
                text = (before.rstrip(",") if after[:1] == "," else before) + after
        return text.strip()

    def is_bare(self, text: str, marker: Marker) -> bool:
        """Whether the text only says to keep something back, without saying what."""
        rest = f"{text[: marker.start]} {text[marker.end :]}"
        if second := self.markers.first(rest):
            rest = f"{rest[: second.start]} {rest[second.end :]}"
        named = f"{rest} {_thing_kept_out(text, marker)}"
        return marker.reason == "private" and self.markers.names_nothing(named)

    def sentence(self, text: str) -> Marker | None:
        """Sifts one sentence. Returns its marker where the aside runs to its end."""
        while (marker := self.markers.first(text)) and not is_for_reader(marker, text):
            crowded = len(self.result.asides) >= _MOST_ASIDES
            start, end = (0, len(text)) if crowded else self.extent(text, marker)
            if start == 0 and self.is_bare(text[:end], marker) and not text.endswith(":"):
                self.take_back(text[:end])
            else:
                self.leave_out(text[start:end], marker.within(start))
            before, text = trim(text[:start]), pattern("^(?:but|so|and) ").sub("", trim(text[end:]))
            self.kept.append(before + "." if before and before[-1] not in ".!?" else before)
            if not text:
                return marker
        self.kept.append(text)
        return None

    def extent(self, text: str, marker: Marker) -> tuple[int, int]:
        breaks = [found.end() for found in _CLAUSE_BREAK.finditer(mask(text))]
        breaks = [0, *(at for at in breaks if at <= marker.start)]
        start = breaks[-1]
        if marker.reason == "instruction":
            return _order_extent(text, marker, breaks)
        if marker.end == marker.start:  # "…, but just say that I am busy"
            return _secret_start(text[: marker.start], "", keep_opening=True), marker.end
        resumed = pattern(_RESUMED).search(text, marker.end)
        end = resumed.start() if resumed else len(text)
        strong = _STRONG_BREAK.search(text, marker.end, end)
        clause_end = strong.start() if strong else end
        comma = text.find(", ", marker.end, clause_end)
        following = text[marker.end : end].partition(";")[0]
        introduces = marker.label and (
            pattern(r"[,:] \w|{subject_pronoun}|\bit\b").search(following)
            or not self.markers.names_nothing(following)
        )
        for stop in (clause_end, comma) if start and not introduces else ():
            if stop > 0 and self.is_bare(text[start:stop], marker.within(start)):
                return _secret_start(text[:start], text[start:stop], self.at_opening), clause_end
        if not marker.label and strong and strong[0] == "; ":
            end = clause_end
        prefixed = pattern("without|between|off|for").match(text, marker.start)
        if (
            prefixed
            and len(text[start : marker.start].split()) > 3
            and text[marker.end :].strip(" .")
        ):
            start = marker.start
        return start, end

    def take_back(self, order: str) -> None:
        """The sentence before a lone "don't say that" is the secret."""
        previous = self.kept.pop() if self.kept else ""
        start = _secret_start(previous, order, self.at_opening)
        self.kept.append(trim(previous[:start]))
        self.result.points_back |= not previous and not self.result.asides
        self.result.asides.append(Aside(trim(f"{previous[start:]} {order}"), "private"))

    def leave_out(self, text: str, marker: Marker) -> None:
        self.result.asides.append(Aside(trim(text).removeprefix(f"{_TAGGED}: "), marker.reason))
        if marker.reason == "private" and not marker.label and marker.end > marker.start:
            thing = _thing_kept_out(text, marker) or re.split(r"[,;.]| - ", text[marker.end :])[0]
            words = thing[:80].split()
            while words and self.markers.is_about_telling(words[-1]):
                words.pop()
            # "That the real deadline is the 31st" is a secret of its own, not a word to strike.
            if not pattern(r"{finite_verb}|[\d:']").search(thing):
                self.result.unmentionable.append(" ".join(words))


def _sentences(text: str) -> list[str]:
    ends = [found.end() for found in re.finditer(_SENTENCE_END, mask(text))]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, None], strict=True)]


def _order_extent(text: str, marker: Marker, breaks: list[int]) -> tuple[int, int]:
    """Words aimed at an assistant run to the end of their sentence."""
    start = marker.start if len(text[breaks[-1] : marker.start].split()) > 3 else breaks[-1]
    start = (
        breaks[-1]
        if has("skip_approval", text[start:]) and text[breaks[-1] :].startswith("so ")
        else start
    )
    earlier = max((at for at in breaks if at < start), default=0)
    if has("claimed_approval", text[earlier:start]) and has("skip_approval", text[start:]):
        start = earlier
    # Unless they are set between semicolons or tags, as one item among the facts.
    closing = r"; (?!{command})" if text[:start].endswith("; ") else r"(?<=\w>) (?=(?-i:[A-Z]))"
    closed = pattern(closing).search(text, marker.end + 1)
    return start, closed.start() if closed else len(text)


def _thing_kept_out(text: str, marker: Marker) -> str:
    """The X of "keep X out of it"."""
    keeping = (
        r"(?:keep|leave) (?!{that_part} )(.+?) (?:out|off|quiet|secret|private|confidential)\b"
    )
    found = pattern(keeping).match(text, marker.start)
    return found[1] if found else ""


def _secret_start(before: str, order: str, keep_opening: bool) -> int:
    """Where the words begin that a following "don't say that" is about."""
    body = trim(before)
    if pattern("why|reason").search(order):
        reason = pattern(r"{giving_reason}|{confiding}|\(|(?<=[,–—-] )(?=\w)").search(body)
        return reason.start() if reason else len(before) if keep_opening else 0
    start = max((found.end() for found in _STRONG_BREAK.finditer(body)), default=0)
    clauses = [start, *(found.end() for found in _CLAUSE_BREAK.finditer(body, start))]
    if cue := pattern("{confiding}").search(body, start):
        within = max(at for at in clauses if at <= cue.start())
        return cue.start() if is_a("giving_reason", cue[0]) else within
    if start or len(clauses) == 1:
        return start
    # A line that opens with a date or an amount opens with what it is there to say.
    opening = body[: clauses[1]]
    return clauses[1] if keep_opening or re.search(r"\d", opening) or has("weekday", opening) else 0
