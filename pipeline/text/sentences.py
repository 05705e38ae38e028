"""Any message as sentences with their roles, and the language that it is in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from sentencex import segment

from pipeline.draft import Draft, Role, Sentence
from pipeline.text.document import is_table_rule
from pipeline.text.words import load_words

_WORDS = load_words(__package__, "languages.toml")
_COMMON = {code: frozenset(words.split()) for code, words in _WORDS["common_words"].items()}
_GREETING = re.compile(rf"(?i:{_WORDS['greetings']})\b(?:[ ,]+[^\s,!:?]+){{0,6}} ?[,!:.—-]?")
_CLOSING = re.compile(rf"(?i:{_WORDS['closings']})(?:[,.!]|, (?:[A-Z][\w.'-]* ?){{1,3}})?")
_CJK_GREETING = re.compile(rf"[^。！？]{{0,20}}(?:{_WORDS['cjk_greetings']})[\s、，,：:。.！!]*")
_CJK_CLOSING = re.compile(rf"[^。！？，、]{{0,8}}(?:{_WORDS['cjk_closings']})[，,。.！!]?")
_LIST_MARK = r"(?:[-*•–]|\d\d?[.)]|\(\d\d?\)|\(?[a-z]\))[^\S\n]+|・"
_LINE = re.compile(rf"^[^\S\n]*+(?:(?:{_LIST_MARK})(?=\S))?(\S.*)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} .+|\*{1,2}[^*.!?]+\*{1,2}:?|[^.!?。！？]{1,60}[:：]")
_TABLE_ROW = re.compile(r"\|.*\|")
_CONTACT = re.compile(r"\b(?:x|ext\.? ?)\d{3,6}\b|\d{3}[ .-]\d{4}\b|@\w")
_POSTSCRIPT = re.compile(r"(?i:p\.? ?p?\.?s\b)|追伸")
_SUBJECT = re.compile(r"\s*\**subject\**:\**[^\S\n]*([^\n]*)\s*", re.IGNORECASE)
_SURNAME = re.compile(r"\b(?:de la|de los|van der|van den|van de|von der) [A-Z]")
# Plain words that the splitter takes for abbreviations.
_MISSED_END = re.compile(r"(?:(?<= me\.)|(?<= no\.)|(?<=\bOK\.)|(?<= plan [A-Z]\.)) +(?=[A-Z])")
# And the reverse: the full stop of a title, or of a list number in bold, ends nothing.
_TITLE_STOP = re.compile(
    r"(?<![\w'’])(?<!\d )((?i:mrs?|ms|mx|dr|prof|cllr|p\.s)|^[*_]{1,3}\d\d?)\.(?=[*_]* +\w)"
)
_HIDDEN_STOP = "\ue000"
_SIGNATURE_LINES = 8


def split_sentences(text: str) -> list[str]:
    """A line break ends a sentence too. A table's row is one. List marks are dropped."""
    language = detect_language(text)
    lines = (line[1] for line in _LINE.finditer(text) if not is_table_rule(line[1].strip()))
    return [each for line in lines for each in _in_line(line, language)]


def peel_subject(text: str) -> tuple[str, str]:
    """The subject of a text that opens with a "Subject:" line, or "", and the rest."""
    found = _SUBJECT.match(text)
    return (found[1].strip("* \r"), text[found.end() :]) if found else ("", text)


def parse_draft(text: str, subject: str = "") -> Draft:
    """The result's `body` is exactly `text`."""
    lines = [line[1].rstrip() for line in _LINE.finditer(text)]
    sentences, done, language = [], 0, detect_language(text)
    for line, role in zip(_LINE.finditer(text), _roles(lines), strict=True):
        start = line.start(1)
        for words in _in_line(line[1], language) if role == "body" else [line[1].rstrip()]:
            start = text.index(words, start)
            sentences.append(Sentence(text=words, before=text[done:start], role=role))
            done = start = start + len(words)
    if rest := text[done:]:
        last = sentences.pop() if sentences else Sentence(text="", before="")
        sentences.append(last.but(text=last.text + rest))
    return Draft(subject=subject, sentences=tuple(sentences))


def _in_line(line: str, language: str) -> Iterator[str]:
    if _TABLE_ROW.fullmatch(line.strip()):
        return iter([line.strip()])
    cut = segment(language, _TITLE_STOP.sub(rf"\1{_HIDDEN_STOP}", line))
    parts = (part for piece in cut for part in _MISSED_END.split(piece))
    pieces = [part.strip().replace(_HIDDEN_STOP, ".") for part in parts]
    whole = "".join("".join(pieces).split()) == "".join(line.split())
    return filter(None, pieces if whole and all(p in line for p in pieces) else [line.strip()])


def _roles(lines: list[str]) -> list[Role]:
    roles: list[Role] = ["heading" if _HEADING.fullmatch(line) else "body" for line in lines]
    for at, line in enumerate(lines):
        if is_table_rule(line):  # with the row of column names above it
            roles[max(0, at - 1)] = roles[at] = "heading"
    if len(lines) > 1 and _is_greeting(lines[0]):
        roles[0] = "greeting"
    elif len(lines) > 2 and _is_label(lines[0]) and _CJK_GREETING.fullmatch(lines[1]):
        roles[0] = roles[1] = "greeting"  # the firm, then the person
    end = next((at for at, line in enumerate(lines) if at and _POSTSCRIPT.match(line)), len(lines))
    signed = end
    while signed > max(1, end - _SIGNATURE_LINES) and _is_label(lines[signed - 1]):
        signed -= 1
    for at in range(max(1, signed - 1), end):
        line, follows = lines[at], end - at - 1
        ends_on_comma = follows and line.endswith(",") and len(line.split()) < 5
        if _CLOSING.fullmatch(line) or _CJK_CLOSING.fullmatch(line) or ends_on_comma:
            roles[at:end] = ["signature" if index > at else "closing" for index in range(at, end)]
            return roles
    for at in range(signed, end):  # a name with no closing, alone or above its contact details
        name, details = _CONTACT.sub("", lines[at]), any(map(_CONTACT.search, lines[at:end]))
        if (
            _is_name(name)
            and lines[at - 1].endswith(tuple(".!?。！？"))
            and (details or at == end - 1)
        ):
            roles[at:end] = ["signature" for _ in range(at, end)]
            break
    return roles


def _is_greeting(line: str) -> bool:
    if _GREETING.fullmatch(line):
        return not re.search(r", [a-z]+ [a-z]+", line)  # "Hi Ann, it shipped." says something
    return bool(_CJK_GREETING.fullmatch(line)) or (line.endswith(",") and len(line.split()) <= 4)


def _is_label(line: str) -> bool:
    """A line that could belong to a signature: short, and neither a sentence nor a table's row."""
    words = line.split()
    if line.endswith(tuple("。！？|")) or (
        line.endswith((".", "!", "?")) and not _ends_name(words)
    ):
        return False
    return len(words) <= 8


def _ends_name(words: list[str]) -> bool:
    """Whether the last full stop is like that of "Acme Inc." or of an address."""
    return words[-1] != words[-1].lower() or not any(map(str.isalpha, words[-1]))


def _is_name(line: str) -> bool:
    words = line.lstrip("-–— ").split()
    return 0 < len(words) <= 3 and all(word.isalpha() and word.istitle() for word in words)


def detect_language(text: str) -> str:
    """A two-letter code, by script and common words. English unless the text shows otherwise."""
    letters = [letter for letter in text[:2000] if letter.isalpha()]
    scripts = Counter(
        _WORDS["scripts"].get(unicodedata.name(letter, "?").split()[0])
        for letter in letters
        if not letter.isascii()
    )
    del scripts[None]
    if scripts.total() > 0.3 * len(letters):
        return "ja" if scripts["ja"] else str(scripts.most_common(1)[0][0])
    prose = _SURNAME.sub("", text[:4000])
    words = re.findall(r"(?<![\w'’./@-])[^\W\d_]+(?![\w@/]|\.\w)", prose.lower())
    hits = {code: sum(word in common for word in words) for code, common in _COMMON.items()}
    best = max(hits, key=hits.__getitem__)
    telling = {word for word in words if word in _COMMON[best] and word not in _COMMON["en"]}
    return str(best) if len(telling) >= 2 and hits[best] > hits["en"] else "en"


def is_english(text: str) -> bool:
    return detect_language(text) == "en"
