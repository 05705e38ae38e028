"""Text as people type it, split into list items and lines."""

import re
import unicodedata
from dataclasses import dataclass, replace

from pipeline.notes.lexicon import is_a, mask

_BULLET = re.compile(
    r"(?:(?P<number>\(?\d{1,3}[.)]|\(?[a-h]\))\s+|[-*+–—]\s+|[•◦▪‣·●○■□➤►→⁃\uf0b7\uf0a7]\s*"
    r"|-(?=[^\W\d])|-(?=[$€£])|o {2,})(?:\[[ xX]\]\s+)?"
)
_HEADING = re.compile(r"#{1,6} +(.+?)[ #]*|\*\*([^*]{1,60}?):?\*\*:?")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # as pasted from a terminal
_RULE = re.compile(r"[-*_=•|:\s]*")
_PLAIN = str.maketrans("‘’", "''", "\ufeff\u200b\u2060\u00ad")
# Each with how many of it show that one line is really a list.
_SEPARATORS = (
    (re.compile(r" [•◦▪·●] ?"), 1),
    (re.compile(r" / "), 1),
    (re.compile(r" (?:--|\||//|\*) "), 2),
    (re.compile(r"(?<!\d) - | - (?!\d)"), 3),
)
_INLINE_NUMBER = re.compile(r"(?:^| )\(?(\d{1,2})[.)] (?=\S)")


@dataclass(frozen=True)
class Item:
    text: str
    mark: str = ""
    depth: int = 0
    heading: str = ""


def normalise(text: str) -> str:
    text = _COLOUR_CODE.sub("", unicodedata.normalize("NFC", text).translate(_PLAIN))
    lines = (re.sub(r"\s", " ", line.expandtabs(4)).rstrip() for line in text.splitlines())
    return "\n".join(lines).strip("\n")


def split_items(text: str) -> list[Item]:
    items = _under_headings(_logical_lines(text))
    if len(items) == 1 and "\n" not in items[0].text:
        return _split_run_on(items[0])
    return items


def _logical_lines(text: str) -> list[Item]:
    """One item a bullet or line, with wrapped lines rejoined. A blank line is an empty item."""
    items: list[Item] = []
    indents: list[int] = []
    for line in re.findall(r"^ *```(?s:.*?)```$|^.*$", text, re.MULTILINE):
        indent, words = len(line) - len(line.lstrip()), line.strip()
        if "\n" in words:
            items.append(Item(words))
        elif _RULE.fullmatch(words):
            items.append(Item(""))
        elif bullet := _BULLET.match(words):
            indents = [*(outer for outer in indents if outer < indent - 1), indent]
            mark = f"{bullet['number'].strip('().')}." if bullet["number"] else "-"
            depth = max(len(indents) - 1, words[0] in "◦○" and bool(items and items[-1].mark))
            items.append(Item(_squeeze(words[bullet.end() :]), mark, int(depth)))
        elif items and _continues(items[-1], indented=bool(indents) and indent > indents[0]):
            items[-1] = replace(items[-1], text=f"{items[-1].text} {_squeeze(words)}")
        else:
            indents = []
            items.append(Item(_squeeze(words)))
    return items


def _squeeze(words: str) -> str:
    return re.sub(" +", " ", words)


def _continues(previous: Item, *, indented: bool) -> bool:
    if previous.mark and indented:
        return True
    last = previous.text.rpartition(" ")[2]
    dangling = is_a("preposition", last) or last in ("the", "a", "and", "is", "be", "that")
    return len(previous.text) > 55 and (dangling or last.endswith(","))


def _under_headings(lines: list[Item]) -> list[Item]:
    items: list[Item] = []
    heading, marked_up = "", False
    filled = [
        (line, at > 0 and not lines[at - 1].text) for at, line in enumerate(lines) if line.text
    ]
    for at, (line, after_blank) in enumerate(filled):
        following = filled[at + 1][0] if at + 1 < len(filled) else None
        title = None if line.mark else _HEADING.fullmatch(line.text)
        label = at > 0 and not line.mark and line.text.endswith(":") and len(line.text) <= 60
        if title and following and (following.mark or not _HEADING.fullmatch(following.text)):
            heading, marked_up = title[1] or title[2], True
        elif label and following and following.mark:
            heading, marked_up = line.text[:-1], False
        else:
            if title or (not line.mark and not marked_up and (after_blank or items[-1:])):
                heading = ""
            text = (title[1] or title[2]) if title else line.text
            items.append(replace(line, text=text, heading=heading))
    return items


def _split_run_on(item: Item) -> list[Item]:
    masked = mask(item.text)
    numbers = list(_INLINE_NUMBER.finditer(masked))
    cuts: list[re.Match[str]] = []
    if len(numbers) > 1 and all(int(found[1]) == n for n, found in enumerate(numbers, 1)):
        cuts = numbers
    for separator, least in _SEPARATORS:
        found = list(separator.finditer(masked))
        if not cuts and len(found) >= least:
            cuts = [cut for cut in found if not _joins_alternatives(masked, cut)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), None]
    parts = [item.text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return [replace(item, text=parts[0]), *(Item(part, "/") for part in parts[1:] if part)]


def _joins_alternatives(text: str, cut: re.Match[str]) -> bool:
    """As in "Mon / Wed", "2 * 3" and "$20 / month"."""
    before = text[max(0, cut.start() - 20) : cut.start()].rpartition(" ")[2]
    after = re.split("[ ,.]", text[cut.end() : cut.end() + 20])[0]
    if is_a("weekday", before) and is_a("weekday", after):
        return True
    rate = after in ("month", "mo", "year", "yr", "hour", "hr", "day", "week", "seat", "person")
    return before[-1:].isdigit() and (rate or (after.isdigit() and "*" in cut[0]))
