"""Text as people type it, as numbered notes: by its shape alone, and with no word changed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.text.sentences import split_sentences

PRIVATE_LABEL = re.compile(
    r"""(?:[^\w>"'“‘`|]|_){0,8}private[*_]{0,2} ?[:：][*_]{0,2}\s*""", re.IGNORECASE
)
_BULLET = re.compile(
    r"[ \t]*(?:(?:\(?\d{1,3}[.)]|\(?[a-h]\)|[-*+–—]|o(?= {2}))[ \t]+|-(?=[^\W\d])"
    r"|[•◦▪‣·●○■□➤►→⁃\uf0b7\uf0a7][ \t]*)?"
)
_FENCE = "```"
_LAYOUT = re.compile(r"""[-_=—–─━*#~+.…·•>"'`\s]*""")  # a rule, or a mark with nothing after it
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # as pasted from a terminal
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad")) | {0xA0: " ", 0x202F: " "}
_AFTER_A_STOP = re.compile(r"(?<=[.!?] )[a-z]")
_WRAPS_FROM = 55  # characters
# Each with how many of it show that a message of one line is really a list.
_SEPARATORS = ((re.compile(r" [•◦▪·●] ?"), 1), (re.compile(r" / "), 1), (re.compile(r" -- "), 2))


class Line(NamedTuple):
    """A line, a list item with its continuation, or a code block."""

    number: int  # of its first line in the text
    before: str  # the breaks, indent and list mark in front of it
    text: str


def normalise(text: str) -> str:
    """Undoes what an editor or a terminal added."""
    text = _COLOUR_CODE.sub("", unicodedata.normalize("NFC", text).translate(_INVISIBLE))
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


def split_lines(lines: Sequence[str], apart: frozenset[int] = frozenset()) -> list[Line]:
    """A line in `apart` is someone else's, and is never joined to another."""
    found: list[Line] = []
    breaks = "\n"
    for at, line in _blocks(lines, apart):
        if _is_wordless(line):
            breaks = "\n\n"
        elif found and breaks == "\n" and apart.isdisjoint((at - 1, at)) and _wraps(lines, at):
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {line.strip()}")
        else:
            mark = _mark(line)
            found.append(Line(at, breaks + mark, line[len(mark) :]))
            breaks = "\n"
    is_run_on = len(found) == 1 and not apart and not PRIVATE_LABEL.match(found[0].text)
    return _run_on(found[0]) if is_run_on else found


def wordless_lines(lines: Sequence[str], apart: frozenset[int]) -> Iterator[str]:
    """Such as emoji or `:)`. `split_lines` takes each for a break, so that none stands in for a
    note beside it."""
    for at, line in _blocks(lines, apart):
        text = line[len(_mark(line)) :]
        if at not in apart and _is_wordless(line) and not _LAYOUT.fullmatch(text):
            yield text


def sentences_of(line: Line) -> Iterator[Line]:
    """Also where the author starts a sentence in lower case. Code and table rows stay whole."""
    text = line.text
    if "\n" in text or "\t" in text or text.startswith(("|", "<!--")):
        yield line
        return
    cased, done, before = _AFTER_A_STOP.sub(lambda letter: letter[0].upper(), text), 0, line.before
    for sentence in split_sentences(cased)[:-1]:
        end = cased.index(sentence, done) + len(sentence)
        if any(map(str.isalnum, text[done:end])) and any(map(str.isalnum, text[end : end + 20])):
            yield Line(line.number, before, text[done:end])
            done = len(text) - len(text[end:].lstrip())
            before = text[end:done]
    yield Line(line.number, before, text[done:])


def _is_wordless(line: str) -> bool:
    return not any(map(str.isalnum, line)) and "?" not in line and not line.startswith("|")


def _mark(line: str) -> str:
    found = _BULLET.match(line)
    return found[0] if found and "\n" not in line else ""


def _blocks(lines: Sequence[str], apart: frozenset[int]) -> Iterator[tuple[int, str]]:
    """Each line with its number. A code block or a comment counts as one."""
    at = 0
    while at < len(lines):
        end = at + 1 if at in apart else _end_of_block(lines, at)
        yield at, "\n".join(lines[at:end])
        at = end


def _end_of_block(lines: Sequence[str], at: int) -> int:
    for opens, closes in ((_FENCE, _FENCE), ("<!--", "-->")):
        head, found, rest = lines[at].partition(opens)
        if found and not head.strip() and closes not in rest:
            ends = (end + 1 for end in range(at + 1, len(lines)) if closes in lines[end])
            return next(ends, len(lines))
    return at + 1


def _wraps(lines: Sequence[str], at: int) -> bool:
    """Under a bullet, by its indent. In prose, by a long line that stops in mid-sentence."""
    above, line = lines[at - 1], lines[at]
    if _mark(line).strip() or "\t" in above.strip() or _FENCE in above + line:
        return False
    if line[0] == " " and _mark(above).strip() and len(_mark(line)) >= len(_mark(above)):
        return True
    stops_short = len(above) >= _WRAPS_FROM and (above[-1].isalnum() or above[-1] == ",")
    goes_on = line.lstrip()[0].islower() and (line[-1] in ".!?" or len(line) >= _WRAPS_FROM)
    # People who use no capitals start each new note in lower case too.
    return (
        stops_short
        and goes_on
        and any(_starts_a_sentence(each) for each in lines[max(0, at - 5) : at])
    )


def _starts_a_sentence(line: str) -> bool:
    return len(line) >= _WRAPS_FROM and line[len(_mark(line)) :][:1].isupper() and "@" not in line


def _run_on(line: Line) -> list[Line]:
    for separator, least in _SEPARATORS:
        cuts = [cut for cut in separator.finditer(line.text) if not _joins_two_words(cut)]
        if len(cuts) >= least and "\n" not in line.text:
            starts, ends = [0, *(c.end() for c in cuts)], [*(c.start() for c in cuts), None]
            texts = (line.text[start:end].strip() for start, end in zip(starts, ends, strict=True))
            pieces = ((at, text) for at, text in enumerate(texts) if text)
            return [Line(line.number, "\n" if at else line.before, text) for at, text in pieces]
    return [line]


def _joins_two_words(cut: re.Match[str]) -> bool:
    """As in "$20 / month", "Mon / Wed" and "60 / 40": a note of one word is seldom meant."""
    rest = cut.string[cut.end() : cut.end() + 40]
    is_ratio = cut.string[cut.start() - 1 : cut.start()].isdigit() and rest[:1].isdigit()
    return "/" in cut[0] and bool(
        (is_ratio and cut.string.count(" / ") == 1)
        or re.match(r"[^\W\d]+(?:[,.]| /|$)|(?:month|year|day|hour)\b", rest)
    )
