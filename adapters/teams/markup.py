"""A Teams message, which may be HTML, as the plain text that its author saw."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import groupby

from adapters.pasted import markdown_table
from adapters.teams.activity import QuotedMessage
from pipeline.text.markup import wrapped

MentionText = Callable[[str, str], str]  # from a mention's label and its number, if it has one

BLOCKS = {"p", "div", "ul", "ol", "li", "tr", "table", "pre", "blockquote", "hr", "codeblock"} | {
    f"h{level}" for level in range(1, 7)
}
HTML = re.compile(
    r"</(?:p|div|li|ul|ol|span|a|strong|b|em|i|table|blockquote|pre|code|s|strike|del|emoji)>|<br\s*/?>",
    re.I,
)
MENTION_OR_ENTITY = re.compile(r"<at(?: [^<>]*)?>([^<]*)</at>|&#?\w+;")
OPENS_NOTHING = re.compile(r"""<(?!/?[a-z](?:[^<>"']|"[^<"]*"|'[^<']*')*+>|!--[^<>]*-->)""", re.I)
CELL_BREAKS = ("p", "div", "br")  # a table's row stays on one line
SPACE = " \t\r\n"
MAX_DEPTH = 8
CELL = "\ufdd0"  # opens a cell, until the whole table has been read
CODE = ("pre", "codeblock")
QUOTE_PLACEHOLDER = re.compile(r"<quoted [^<>]*/>|<attachment id=[^<>]*></attachment>")


def at_name(label: str, number: str) -> str:
    return f"@{label}"


def read_text(text: str, mention: MentionText = at_name) -> str:
    """For an activity's `text`, where "<ana@example.com>" and "a=1&copy=2" are not markup."""
    if HTML.search(text):
        return read_html(text, mention)

    def read(found: re.Match[str]) -> str:
        return html.unescape(found[0]) if found[1] is None else mention(html.unescape(found[1]), "")

    return _tidy(MENTION_OR_ENTITY.sub(read, QUOTE_PLACEHOLDER.sub("", text)))


def read_html(markup: str, mention: MentionText = at_name) -> str:
    return read_message(markup, mention)[0]


def read_quotes(markup: str) -> list[QuotedMessage]:
    return read_message(markup, at_name)[1]


def read_message(markup: str, mention: MentionText) -> tuple[str, list[QuotedMessage]]:
    """Its own text, and the messages that it replies to or forwards, which are no part of that."""
    reader = _Reader(mention)
    # The parser searches all the rest for the end of each tag or comment that is left open.
    reader.feed(OPENS_NOTHING.sub("&lt;", markup))
    reader.close()
    quotes = []
    for quote in reader.quoted:
        said = {"originalMessageContent" if quote.whole else "preview": _joined(quote.lines)}
        sender = {"senderId": quote.sender_id, "senderName": quote.sender_name}
        quotes.append(QuotedMessage.model_validate(said | sender))
    return _joined(reader.lines), quotes


def _joined(lines: list[str]) -> str:
    return _tidy("\n".join(_tables(lines)))


def _tables(lines: list[str]) -> Iterator[str]:
    for is_table, run in groupby(lines, lambda line: CELL in line):
        if not is_table:
            yield from run
            continue
        rows = [line.split(CELL) for line in run]
        margins = [row[0] for row in rows]
        cells = [[cell.strip() for cell in row[1:]] for row in rows]
        if len(rows) > 1 and max(map(len, cells)) > 1 and not any(margins):
            yield from ("", *markdown_table(cells), "")
        else:  # it only lays something out, such as a signature
            for margin, row in zip(margins, cells, strict=True):
                yield margin + " | ".join(filter(None, row))


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").splitlines()).strip()


@dataclass
class _Inline:
    """An element whose words are rewritten once they have all been read."""

    tag: str
    start: int
    rewrite: Callable[[str], str]


@dataclass
class _Quoted:
    depth: int
    whole: bool
    sender_id: str = ""
    sender_name: str = ""
    lines: list[str] = field(default_factory=list)


class _Reader(HTMLParser):
    def __init__(self, mention: MentionText) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.quoted: list[_Quoted] = []
        self._mention = mention
        self._words: list[str] = []
        self._inline: list[_Inline] = []
        self._lists: list[int | None] = []  # for a numbered list, its next number
        self._mark = ""
        self._quotes = 0
        self._quote: _Quoted | None = None
        self._preformatted = False
        self._in_cell = False
        self._spanned = ""  # the further columns that the last cell took

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if self._in_cell and tag in CELL_BREAKS:
            self.handle_data(" ")
        elif tag in BLOCKS:
            self._end_line()
            self._open_block(tag, given)
        elif tag == "br":
            self._end_line(keep_blank=not self._lists)
        elif tag in ("td", "th"):
            self._in_cell = True
            span = given.get("colspan", "")
            self._words.append(self._spanned + CELL)
            self._spanned = CELL * (int(span) - 1) if re.fullmatch("[0-9]", span) else ""
        elif tag == "emoji" or given.get("itemtype", "").endswith("/Emoji"):
            self._words.append(given.get("alt", ""))
        elif "@" in tag or "://" in (self.get_starttag_text() or "")[:10]:
            self._words.append(self.get_starttag_text() or "")
        elif rewrite := self._rewriter(tag, given):
            self._inline.append(_Inline(tag, len(self._words), rewrite))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._in_cell = False
        if tag in BLOCKS and not (self._in_cell and tag in CELL_BREAKS):
            self._end_line()
            self._close_block(tag)
        elif self._inline and self._inline[-1].tag == tag:
            element = self._inline.pop()
            self._words[element.start :] = [element.rewrite("".join(self._words[element.start :]))]

    def handle_data(self, data: str) -> None:
        if not self._preformatted:
            if not self._words or self._words[-1].endswith(" "):
                data = data.lstrip(SPACE)
            # Line breaks between words are kept, since Teams mixes plain lines with markup.
            if self._lists or self._in_cell or "\n" not in data.strip(SPACE):
                data = re.sub(f"[{SPACE}]+", " ", data)
        for number, line in enumerate(data.split("\n")):
            if number:
                self._end_line(keep_blank=True)
            if line:
                self._words.append(line)

    def close(self) -> None:
        super().close()
        self._end_line()
        self._fence(opens=False)

    def _rewriter(self, tag: str, given: dict[str, str]) -> Callable[[str], str] | None:
        if self._quote and given.get("itemprop") == "mri":
            self._quote.sender_id = given.get("itemid", "")
            return self._name_sender
        if tag == "code" and not self._preformatted:
            return lambda words: wrapped(words, "`")
        if tag == "at" or given.get("itemtype", "").endswith("/Mention"):
            mention = at_name if self._quote else self._mention
            return lambda label: mention(label, given.get("itemid", ""))
        if tag == "a":
            return lambda label: _link(label, given.get("href", ""))
        if tag in ("s", "strike", "del") or "line-through" in given.get("style", ""):
            return lambda words: wrapped(words, "~~")
        return None

    def _name_sender(self, name: str) -> str:
        self.quoted[-1].sender_name = name.strip()
        return ""

    def _open_block(self, tag: str, given: dict[str, str]) -> None:
        if tag == "ul":
            self._lists.append(None)
        elif tag == "ol":
            start = given.get("start", "")
            self._lists.append(int(start) if re.fullmatch("[0-9]{1,6}", start) else 1)
        elif tag == "li":
            number = self._lists[-1] if self._lists else None
            self._mark = "- " if number is None else f"{number}. "
            if number is not None:
                self._lists[-1] = number + 1
        elif tag == "blockquote":
            self._quotes += 1
            kind = given.get("itemtype", "").rpartition("/")[2]
            if kind in ("Reply", "Forward") and not self._quote:
                self._quote = _Quoted(self._quotes, whole=kind == "Forward")
                self.quoted.append(self._quote)
        elif tag == "tr":
            self._spanned = ""
        elif tag in CODE:
            self._fence(opens=True)

    def _close_block(self, tag: str) -> None:
        if tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        elif tag == "li":
            self._mark = ""
        elif tag == "blockquote" and self._quotes:
            if self._quote and self._quotes == self._quote.depth:
                self._quote = None
            self._quotes -= 1
        elif tag in CODE:
            self._fence(opens=False)

    def _fence(self, *, opens: bool) -> None:
        if opens != self._preformatted:
            self._preformatted = opens
            self._add("```")

    def _end_line(self, *, keep_blank: bool = False) -> None:
        line = "".join(self._words).rstrip("\r")
        self._words.clear()
        self._inline.clear()
        if not (line or keep_blank):
            return
        if (self._lists or self._mark) and not self._preformatted:
            if not line.strip():
                return
            indent = "  " * min(max(len(self._lists) - 1, 0), MAX_DEPTH)
            line = indent + (self._mark or "  ") + line.strip()
            self._mark = ""
        self._add(line)

    def _add(self, line: str) -> None:
        lines, outer = (self._quote.lines, self._quote.depth) if self._quote else (self.lines, 0)
        lines.append("> " * min(self._quotes - outer, MAX_DEPTH) + line)


def _link(label: str, target: str) -> str:
    """The target counts, since the label may say something else."""
    if target.startswith("mailto:"):
        address = target.removeprefix("mailto:").partition("?")[0]
        return address if "@" in label or not label.strip() else f"{label} <{address}>"
    if not target or label.rstrip("/") in (
        target.rstrip("/"),
        target.partition("//")[2].strip("/"),
    ):
        return label
    if not label.strip() or label.startswith(("http://", "https://")):
        return target
    return f"{label} ({target})"
