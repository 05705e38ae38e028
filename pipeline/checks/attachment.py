"""Values and names that are all in the notes, but that a draft gives to the wrong thing.

Each is described by the words around it. Two are swapped when each one's surroundings in the draft
are more like the other's in the notes than like its own.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from pipeline.checks import lexicon
from pipeline.checks.passage import Passage
from pipeline.checks.recalled import cited_passages
from pipeline.checks.texts import Texts, finding
from pipeline.checks.value_index import ValueIndex
from pipeline.findings import Finding

_BREAK = re.compile(r"[,(]|\b(?:and|but|while|whereas|vs|versus|against|with|not|then|or)\b")
_LEADS = dict.fromkeys(("from", "was", "instead"), "from") | {"than": "than", "of": "of"}
_LEADS |= dict.fromkeys(("to", "until", "through", "now"), "to")
_BREAK_DISTANCE = 4  # a comma or an "and" parts two words as much as this many words would
_NEARBY = 12  # values; a swap is looked for among so many
_MOST_PLACES = 50
_LONGEST_LINK = 3  # words
_REACH = 150  # characters
_SWAP_MARGIN, _MISPLACED_MARGIN = 0.5, 1.5  # in shared words, roughly


@dataclass(eq=False)
class Anchor:
    key: str  # the same for one value or name, however it is spelled
    family: str
    start: int
    end: int
    passage: Passage
    around: dict[str, float]

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


Noted = dict[str, list[Anchor]]  # by key, each place where the notes have it


def check_attachment(texts: Texts) -> list[Finding]:
    if not texts.statements:
        return []
    recalled = cited_passages(texts)
    notes = texts.sources.said + recalled
    values = (texts.sources.with_context if recalled else texts.sources.known).values
    names = {word.plain for each in notes + texts.statements for word in each.names}
    # A name that comes up again and again has no one place to be moved from.
    mentions = Counter(word.plain for note in texts.sources.notes for word in note.words)
    names = {name for name in names if mentions[name] == 1}
    noted: Noted = defaultdict(list)
    for note in notes:
        for anchor in _anchors(note, values, names):
            noted[anchor.key].append(anchor)
    written = [a for each in texts.statements for a in _anchors(each, values, names)]
    written = [anchor for anchor in written if anchor.key in noted]

    return [*_swapped(written, noted), *_misplaced(written, noted)]


def _swapped(written: list[Anchor], noted: Noted) -> Iterator[Finding]:
    own = {anchor: _fit(anchor, noted[anchor.key]) for anchor in written}
    taken: set[Anchor] = set()
    for a, b in ((a, b) for at, a in enumerate(written, 1) for b in written[at : at + _NEARBY]):
        if a.family != b.family or a.key == b.key or a in taken or b in taken:
            continue
        if (link := _link(a, b)) and any(
            _link(*pair) == link for pair in product(noted[a.key][:_NEARBY], noted[b.key][:_NEARBY])
        ):
            continue
        gains = _fit(a, noted[b.key]) - own[a], _fit(b, noted[a.key]) - own[b]
        far_apart = len(written) > _NEARBY and a.passage is not b.passage
        if min(gains) > -0.1 and sum(gains) > _SWAP_MARGIN * (1 + far_apart):
            taken |= {a, b}
            span = a.passage.text[a.start : b.end] if a.passage is b.passage else a.text
            reason = f"The notes have {a.text} and {b.text} the other way round."
            sources = [source.passage for key in (a.key, b.key) for source in noted[key]]
            yield finding("swapped", span, reason, a.passage, sources, doubt=True)


def _link(a: Anchor, b: Anchor) -> list[str]:
    """The "and" or "or" that lists one after the other, with any words that follow it."""
    between = a.passage.prose[a.end : b.start] if a.passage is b.passage else ""
    words = between.replace(",", " ").split()
    return words if words[:1] in (["and"], ["or"]) and len(words) <= _LONGEST_LINK else []


def _misplaced(written: list[Anchor], noted: Noted) -> Iterator[Finding]:
    """A value in the place of one that the draft does not use."""
    used = {anchor.key for anchor in written}
    unused = [each for key in noted if key not in used for each in noted[key]]
    for anchor in written:
        rivals = [each for each in unused[:_MOST_PLACES] if each.family == anchor.family != "name"]
        rival = max(rivals, key=lambda each: _fit(anchor, [each]), default=None)
        if rival and _fit(anchor, [rival]) > _fit(anchor, noted[anchor.key]) + _MISPLACED_MARGIN:
            reason = f"The notes say {rival.text} here; {anchor.text} belongs to something else."
            yield finding(
                "swapped", anchor.text, reason, anchor.passage, [rival.passage], doubt=True
            )


def _anchors(passage: Passage, values: ValueIndex, names: set[str]) -> list[Anchor]:
    anchors = []
    for value in passage.firm_values:
        source = values.twin(value) or value
        key = f"{source.kind} {source.meaning}"
        anchors.append(Anchor(key, source.kind, value.start, value.end, passage, {}))
    capitals = passage.capitalised
    surnames = {word.end + 1 for word in capitals}
    for word in capitals:
        if word.plain in names and word.start not in surnames:
            anchors.append(Anchor(word.stem, "name", word.start, word.end, passage, {}))
    anchors.sort(key=lambda anchor: anchor.start)
    marks = {(word.start, word.end): word.stem for word in passage.words}
    marks |= {(anchor.start, anchor.end): anchor.key for anchor in anchors}
    for family in {anchor.family for anchor in anchors}:
        rivals = [anchor for anchor in anchors if anchor.family == family]
        for (start, end), mark in marks.items():
            at = bisect_left(rivals, start, key=lambda anchor: anchor.start)
            _share_out(mark, start, end, rivals[max(0, at - 3) : at + 3])
    for anchor in anchors:
        before = passage.prose[max(0, anchor.start - 12) : anchor.start]
        lead = before.replace("instead of", "instead").split()[-1:]
        if lead and lead[0] in _LEADS:
            anchor.around[f"<{_LEADS[lead[0]]}"] = 0.8
    return anchors


def _share_out(mark: str, start: int, end: int, rivals: list[Anchor]) -> None:
    """A word belongs mostly to the nearest of the values that compete for it."""
    if any(rival.start == start for rival in rivals):
        return
    pulls = {}
    for rival in rivals:
        between = rival.passage.prose[min(end, rival.end) : max(start, rival.start)]
        if len(between) < _REACH:
            words = [word for word in between.split() if word not in lexicon.FILLER]
            distance = len(words) + _BREAK_DISTANCE * len(
                _BREAK.findall(between.replace(";", ",,"))
            )
            pulls[rival] = 0.6**distance, distance
    total = sum(pull for pull, _ in pulls.values())
    for rival, (pull, distance) in pulls.items():
        weight = pull / total / (1 + distance / 10)
        rival.around[mark] = max(rival.around.get(mark, 0), weight)


def _fit(anchor: Anchor, places: list[Anchor]) -> float:
    mine = anchor.around
    return max(
        sum(mine[mark] * place.around[mark] for mark in mine.keys() & place.around.keys())
        for place in places[:_MOST_PLACES]
    )
