"""Sets someone else's mail apart from the author's own words, by shape alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.author import Author
from pipeline.notes.headers import Head, offered_by
from pipeline.notes.openings import BULLET, RULE, next_filled, opening_at
from pipeline.request import QuotedMail

_MARKS = re.compile(r"[ \t]{0,8}(?:> ?)+")
_COMPARISON = re.compile(r"\s*>=?\s?[$€£]?\d[\d,.]*(?<![.,])(?![\d,.)])")
_FULL_LINE = 60  # characters, from which a mail program may have wrapped it
_LONG_FOOTER = 200


class Pasted(NamedTuple):
    """Places of lines. All other lines are the author's own."""

    header: frozenset[int] = frozenset()
    body: frozenset[int] = frozenset()
    unsure: frozenset[int] = frozenset()  # those of the body that may be the author's after all
    mail: QuotedMail | None = None


def find_pasted(lines: Sequence[str], author: Author) -> Pasted:
    code = set(_between(lines, "```"))
    marked = _marked(lines, code)
    bare = [
        "" if at in code else _MARKS.sub("", line, count=1) if marked[at] else line
        for at, line in enumerate(lines)
    ]
    header, heads, start, guessed = _openings(bare, marked, author)
    body = {at for at in range(len(lines)) if marked[at] or _lost_its_mark(lines, marked, at)}
    unsure = {at for at in body if _COMPARISON.match(lines[at]) and len(body) == 1 and not header}
    unsure |= {
        at for at in range(len(lines)) if at not in body and _among_quotes(lines, marked, at)
    }
    body |= unsure
    fenced = set(_between(lines, '"""'))
    body |= fenced
    if start is None and not body and (start := _greeting(bare, author)) is not None:
        guessed = True
    if start is not None and start not in fenced:
        body |= set(range(start, len(lines)))
        own = sum(bool(lines[at].strip()) for at in set(range(start)) - body - header)
        last = max([start - 1, *header]) + 1
        below = start if guessed else _own_words_from(lines, marked, last, heads, own)
        unsure = {at for at in range(below, len(lines)) if not marked[at]}
    header |= {at for at in unsure if RULE.fullmatch(lines[at].strip())}
    body = {at for at in body - header if lines[at].strip()}
    if not body and not header:
        return Pasted()
    subject = next((head.subject for head in heads if head.subject), "")
    mail = QuotedMail(text="", subject=subject, offered=offered_by(heads or [Head()], author))
    return Pasted(frozenset(header), frozenset(body), frozenset(unsure & body), mail)


def _openings(
    lines: Sequence[str], marked: Sequence[bool], author: Author
) -> tuple[set[int], list[Head], int | None, bool]:
    """The header lines, what they say, where text with no marks starts, and if that is a guess."""
    header: set[int] = set()
    heads: list[Head] = []
    start, guessed = None, False
    top = at = next_filled(lines, 0)
    while at < len(lines):
        found = opening_at(lines, at, author, first=at == top and not marked[at], marked=marked)
        if found is None:
            if not marked[at] and at > top and _introduces(lines, at, marked):
                header.add(at)
            at = next_filled(lines, at + 1)
            continue
        below = next_filled(lines, found.end)
        if start is None and not marked[at] and below < len(lines) and not marked[below]:
            start, guessed = (found.end, False) if found.sure else (at, True)
        heads.append(found.head)
        if found.sure:
            header.update(range(at, found.end), _announcement(lines, at, top))
        at = below
    return {at for at in header if lines[at].strip()}, heads, start, guessed


def _is_lead_in(line: str) -> bool:
    """Such as "Begin forwarded message:" or "Ana wrote:"."""
    plain = not BULLET.match(line) and not re.search(r"[\d@,]", line)
    return line.rstrip().endswith((":", "：")) and len(line.split()) <= 5 and plain


def _introduces(lines: Sequence[str], at: int, marked: Sequence[bool]) -> bool:
    if not (_is_lead_in(lines[at]) or RULE.fullmatch(lines[at].strip())):
        return False
    below = next_filled(lines, at + 1)
    return below < len(lines) and marked[below] and not any(marked[max(0, at - 2) : at])


def _announcement(lines: Sequence[str], at: int, top: int) -> list[int]:
    above = next((n for n in range(at - 1, max(top, at - 4), -1) if lines[n].strip()), None)
    if above is None:
        return []
    return [above] if _is_lead_in(lines[above]) or RULE.fullmatch(lines[above].strip()) else []


def _between(lines: Sequence[str], fence: str) -> Iterator[int]:
    inside = False
    for at, line in enumerate(lines):
        if inside or line.lstrip().startswith(fence):
            yield at
            inside ^= line.count(fence) % 2 == 1


def _marked(lines: Sequence[str], code: set[int]) -> list[bool]:
    """People use `>>` as an arrow. In mail it stands only beside lines with one mark."""
    marks = [None if at in code else _MARKS.match(line) for at, line in enumerate(lines)]
    depths = [found[0].count(">") if found else 0 for found in marks]
    introduced = any(
        depth and lines[at - 1].rstrip().endswith(":") and "@" in lines[at - 1]
        for at, depth in enumerate(depths)
        if at > 1
    )
    is_mail = introduced or 1 in depths
    return [is_mail and depth > 0 for depth in depths]


def _lost_its_mark(lines: Sequence[str], marked: Sequence[bool], at: int) -> bool:
    """The end of a quoted line that a mail program wrapped."""
    ends_a_sentence = lines[at][:1].islower() and lines[at - 1].rstrip()[-1:].isalnum()
    return ends_a_sentence and _under_a_full_quote(lines, marked, at)


def _among_quotes(lines: Sequence[str], marked: Sequence[bool], at: int) -> bool:
    """A long line of prose, set in a quotation with no gap and after no question."""
    is_prose = len(lines[at]) >= 2 * _FULL_LINE and "?" not in lines[at - 1]
    return is_prose and _under_a_full_quote(lines, marked, at)


def _under_a_full_quote(lines: Sequence[str], marked: Sequence[bool], at: int) -> bool:
    between = 0 < at < len(lines) - 1 and marked[at - 1] and marked[at + 1]
    return between and len(lines[at - 1]) >= _FULL_LINE


def _greeting(lines: Sequence[str], author: Author) -> int | None:
    """A mail with no header shows only by greeting the author."""
    name = author.name.partition(" ")[0]
    greets = re.compile(rf"(?:[^\W\d]+ ){{1,2}}{re.escape(name)},", re.IGNORECASE)
    for at, line in enumerate(lines[:-1]):
        if name and greets.fullmatch(line.strip()):
            # The reader may be a namesake.
            return None if re.search(rf"(?i)\b{re.escape(name)}\b", " ".join(lines[:at])) else at
    return None


def _own_words_from(
    lines: Sequence[str], marked: Sequence[bool], start: int, heads: list[Head], own: int
) -> int:
    """Where the author may have gone on, below a mail that has no marks. `own` lines are above."""
    start = next_filled(lines, start)
    rest = range(start + 1, len(lines))
    if quoted := [at for at in range(max(0, start - 1), len(lines)) if marked[at]]:
        return quoted[-1] + 1
    paragraphs = [at for at in rest if lines[at].strip() and not lines[at - 1].strip()]
    names = {word for head in heads for word in head.sender.name.lower().split()}
    signed = max((at for at in rest if _signs(lines[at], names)), default=None)
    if signed is not None:
        after = [
            at for at in paragraphs if at > signed and (own < 2 or len(lines[at]) < _LONG_FOOTER)
        ]
        listed = [at for at in rest if at > signed and BULLET.match(lines[at])]
        return min([*after, *listed], default=len(lines))
    indented = start < len(lines) and lines[start].startswith("  ")
    for at in rest:
        line, above = lines[at], lines[at - 1].strip()
        jotted = line[:1].islower() or line[:1] == "^" or BULLET.match(line)
        is_footer = own >= 2 and not jotted and len(line) >= _FULL_LINE
        ruled_off = RULE.fullmatch(above) and not is_footer
        if (not above and jotted) or ruled_off or (indented and line[:1].strip()):
            return at
    return paragraphs[-1] if paragraphs and own < 2 else len(lines)


def _signs(line: str, names: set[str]) -> bool:
    words = re.findall(r"[^\W\d]+", line.lower())
    return 0 < len(words) <= 4 and words[-1] in names and "@" not in line
