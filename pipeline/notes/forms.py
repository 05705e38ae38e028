"""The exact forms, which code carries out with or without a model: `cc: a@b`, `subject:` and
`private:`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline.note import Note
from pipeline.notes.addresses import checked_address, people_in
from pipeline.notes.recipients import FIELDS
from pipeline.notes.split import PRIVATE_LABEL, Line, sentences_of, split_lines
from pipeline.request import Amendment, Configure, Options, Readdress, Recipient

_PRIVATE_HEADING = re.compile(r"[*_#\[ ]{0,8}private(?: notes?)?[*_:：\] ]{0,5}", re.IGNORECASE)
_PRIVATE_TAG = re.compile(r"[(\[]private[)\]][.!]?$|^[(\[]private[)\]]", re.IGNORECASE)
_ADDRESSES = re.compile(
    r"(?P<field>to|cc|bcc|from)(?:(?P<colon> ?:) *| +)(?P<list>.*@.*)", re.IGNORECASE
)
_ONE_ADDRESS = re.compile(
    r'(?:"[^"]{1,80}" ?|(?:[^\s<>@]{1,40} ){0,5})<[^<>\s]+>|(?<![^\s,;])[^\s,;@]+@[^\s,;]+'
)
_SUBJECT = re.compile(r"subject ?: *(\S.*)", re.IGNORECASE)
_VARIANTS = re.compile(r"([1-5]) variants?", re.IGNORECASE)


def command_in(text: str, *, listed: bool = False, later: bool = False) -> Amendment | None:
    """What a whole line asks for. In a list, "cc a@b" may well be meant for the reader."""
    if found := _SUBJECT.fullmatch(text):
        return Configure(subject=" ".join(found[1].split()), later=later)
    if found := _VARIANTS.fullmatch(text):
        return None if listed else Configure(options=Options(variants=int(found[1])), later=later)
    found = _ADDRESSES.fullmatch(text)
    if not found or (listed and not found["colon"]) or not _only_addresses(found["list"]):
        return None
    field, people = found["field"].lower(), people_in(found["list"])
    if len(people) != found["list"].count("@"):
        checked_address(found["list"])  # says what is wrong with it
    if field == "from":
        return Configure(sender=checked_address(people[0].address), later=later)
    added = (
        Recipient(name=person.name, address=checked_address(person.address), field=FIELDS[field])
        for person in people
    )
    return Readdress(add=tuple(added), later=later)


def _only_addresses(listed: str) -> bool:
    rest = _ONE_ADDRESS.sub(" ", listed)
    return set(re.findall(r"\w+", rest)) <= {"and"}


def private_lines(lines: Sequence[Line]) -> Iterator[int]:
    """The places of the lines that are marked private, or stand under a private heading."""
    for at, line in enumerate(lines):
        if _PRIVATE_HEADING.fullmatch(line.text) and not line.text.isalpha():
            yield from range(at, _end_of_section(lines, at))
        elif PRIVATE_LABEL.match(line.text) or _PRIVATE_TAG.search(line.text):
            yield from range(at, end_of_nesting(lines, at))


def without_private(text: str) -> str:
    """Private lines are left blank, so that the others keep their numbers."""
    rows = text.split("\n")
    lines = split_lines(rows)
    ends = dict(pairwise([*dict.fromkeys(line.number for line in lines), len(rows)]))
    marked = [*(lines[at] for at in private_lines(lines)), *filter(_has_label_inside, lines)]
    private = {row for line in marked for row in range(line.number, ends[line.number])}
    return "\n".join("" if at in private else row for at, row in enumerate(rows)).strip()


def _has_label_inside(line: Line) -> bool:
    if not PRIVATE_LABEL.search(line.text):  # spares splitting every line of a long document
        return False
    sentences = (each for piece in split_lines([line.text]) for each in sentences_of(piece))
    return any(PRIVATE_LABEL.match(s.text) for s in sentences)


def _end_of_section(lines: Sequence[Line], at: int) -> int:
    heading, below = lines[at], range(at + 2, len(lines))
    if heading.text.startswith("#"):
        return next((end for end in below if lines[end].text.startswith("#")), len(lines))
    if (nested := end_of_nesting(lines, at)) > at + 1 and heading.before.strip():
        return nested
    return next((end for end in below if ends_block(lines[end - 1], lines[end])), len(lines))


def ends_block(above: Line | Note, line: Line | Note) -> bool:
    """A blank line does, but not between two items of a list."""
    return line.before.startswith("\n\n") and not (above.before.strip() and line.before.strip())


def end_of_nesting(lines: Sequence[Line | Note], at: int) -> int:
    level = _indent(lines[at])
    ends = (end for end in range(at + 1, len(lines)) if _indent(lines[end]) <= level)
    return next(ends, len(lines))


def _indent(line: Line | Note) -> int:
    spacing = line.before.lstrip("\n").expandtabs(4)
    return len(spacing) - len(spacing.lstrip()) + 2 * (line.before.strip() in ("◦", "○"))
