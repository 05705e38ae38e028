"""Who the words after "to", "tell" or "cc" stand for."""

import re
from typing import NamedTuple

from pipeline.notes.addresses import ADDRESS, people_in
from pipeline.request import Contact
from pipeline.text.wordlists import is_a, pattern

_NAME_WORD = (
    r"(?:@[\w.-]{1,40}(?<!\.)|[^\W\d_](?:[^\W\d_]|['’-](?=\w)){0,40}+)"
    r"(?:(?<=\b\w)\.|(?<=\b[DMS][rs])\.|(?<=Mrs)\.|(?<=Prof)\.)?"
)
_WORD = re.compile(rf" ?({_NAME_WORD})(?![\w@]|[.+]\S*@)")
_IN_BRACKETS = rf"[<(\[](?:mailto:)?{ADDRESS.pattern}[>)\]]"
_DIRECTORY_ENTRY = re.compile(
    rf"[\"“][^\"”]{{1,80}}[\"”] ?{_IN_BRACKETS}|[^\W\d][\w'’-]+, [^\W\d][\w-]+ (?=<){_IN_BRACKETS}"
    rf"|<?(?:mailto:)?{ADDRESS.pattern}>?"
)
_THEIR_ADDRESS = re.compile(rf" ?(?P<one>{_IN_BRACKETS})|(?: at| on)? (?P<bare>{ADDRESS.pattern})")
_CHANNEL = re.compile(r"(?:the )?(#[^\W\d][\w-]*)(?: channel)?")
_AND = re.compile(r",? (?:and|&|\+) (?!b?cc\b)|[,;] ?| (?=\S{0,64}@)", re.IGNORECASE)
_MODIFIER = r"(?:(?!{function_word}|{finite_verb})[\w-]+ )"
_GROUP = (
    rf"(?:all (?:of )?)?(?:(?:the|our|my|this) {_MODIFIER}{{0,2}}|{_MODIFIER}??){{group}}"
    r"(?: {group})?(?![-'’.+]\w|@)"
)
# Where someone works is no part of their name.
_WORKPLACE = (
    r" (?:at|from|in|of) (?:(?:the |our )?{group}(?: \d\w?)?|(?!{calendar_word})"
    r"(?-i:[A-Z])[\w&'’-]*"
    r"(?: (?!{finite_verb})(?-i:[A-Z])[\w&'’-]+(?! {finite_verb})){0,2})| \([\w ]{1,20}\)"
)
_SET_OFF = r"(?= ?(?::|[-–—]+ |[,(] ?\S+@|\.?$))"
_PLAIN_WORD = (
    r"(?: (?!{finite_verb}|{calendar_word}|{topic_word}|{conjunction}|to\b)[^\W\d][\w'-]*)"
)
# Any few words may describe the readers, if punctuation shows where they end.
_DESCRIPTION = rf"(?:the|our|my){_PLAIN_WORD}{{1,2}}{_SET_OFF}"
_WHEREABOUTS = rf" (?:at|from|in|of|on){_PLAIN_WORD}{{1,4}}{_SET_OFF}"
_LONGEST_NAME = 5


class People(NamedTuple):
    found: tuple[Contact, ...]  # addresses are not yet validated
    end: int


def read_people(text: str, at: int = 0, *, any_case: bool = False) -> People | None:
    """The list that starts exactly at `at`. With `any_case`, "noor" is a name too."""
    first = _one(text, at, any_case)
    if not first:
        return None
    people, end, settled = list(first.found), first.end, (len(first.found), first.end)
    while (joint := _AND.match(text, end)) and (more := _one(text, joint.end(), False)):
        people, end = [*people, *more.found], more.end
        # After a comma, a capitalised word is as likely to open the first note.
        plain = more.found[0].address or text[joint.end()] in "@#" or text[end : end + 1] in ":"
        if plain or joint[0].strip() not in ",;":
            settled = (len(people), end)
    return People(tuple(people[: settled[0]]), settled[1])


def is_group(name: str) -> bool:
    return pattern(rf"#.*|{_GROUP}|(?:the|our|my) .*").fullmatch(name) is not None


def names_someone(text: str) -> bool:
    """Whether a later "she" could stand for someone in these words."""
    named = (
        r"(?<=\w )(?!{calendar_word})(?-i:[A-Z][a-z]+)|^(?!{subject_pronoun})(?-i:[A-Z][a-z]+)"
        r"(?:'s| {finite_verb})"
    )
    return pattern(f"{named}|{{role}}|{{relative}}").search(text) is not None


def _one(text: str, at: int, any_case: bool) -> People | None:
    if entry := _DIRECTORY_ENTRY.match(text, at):
        return People(tuple(people_in(entry[0])), entry.end())
    if channel := _CHANNEL.match(text, at):
        return People((Contact(name=channel[1]),), channel.end())
    name, end = _name(text, at, False)
    group = pattern(_GROUP).match(text, at)
    if (
        group
        and group.end() >= end
        and not (name and group[0].startswith(f"{name} ") and _goes_on(text, group.end()))
    ):
        name, end = _described(text, group)
    elif not name:
        name, end = _name(text, at, any_case)
    if not name and any_case and (described := pattern(_DESCRIPTION).match(text, at)):
        name, end = described[0], described.end()
    if not name:
        return None
    if workplace := pattern(_WORKPLACE).match(text, end) or pattern(_WHEREABOUTS).match(text, end):
        end = workplace.end()
    if address := _THEIR_ADDRESS.match(text, end):
        found = people_in(address["one"] or address["bare"])[-1]
        return People((found.but(name=name),), address.end())
    return People((Contact(name=name),), end)


def _described(text: str, group: re.Match[str]) -> tuple[str, int]:
    """ "my landlord Mr. Abernathy" is Mr. Abernathy; in "the team Kwame is out", he is not."""
    last = group[0].split()[-1]
    if is_a("role", last) and not re.search("[^s]s$", last):
        bracket = text.startswith(" (", group.end())
        name, end = _name(text, group.end() + 1 + bracket, False)
        if name and text[group.end()] == " " and not _goes_on(text, end):
            return name, end + (bracket and text.startswith(")", end))
    return group[0], group.end()


def _name(text: str, at: int, any_case: bool) -> tuple[str, int]:
    words: list[re.Match[str]] = []
    while len(words) < _LONGEST_NAME and (
        word := _WORD.match(text, words[-1].end() if words else at)
    ):
        titled = bool(words) and is_a("title", words[-1][1].rstrip("."))
        if not _is_name(word[1], first=not words, any_case=titled or (any_case and not words)):
            break
        words.append(word)
        if word[1].lower() == word[1].upper():  # no capitals show where such a name ends
            break
    if (
        len(words) > 1
        and _goes_on(text, words[-1].end())
        and not is_a("title", words[-2][1].rstrip("."))
    ):
        words.pop()  # "tell Ana Bob is late"
    while words and words[-1][1].islower() and is_a("name_particle", words[-1][1]):
        words.pop()
    if not words or words[-1][1].endswith(("'s", "’s")) or is_a("title", words[-1][1].rstrip(".")):
        return "", at
    return text[at : words[-1].end()].strip().lstrip("@"), words[-1].end()


def _is_name(word: str, *, first: bool, any_case: bool) -> bool:
    if word[0] == "@":
        return first
    if is_a("title", word.rstrip(".")) or (not first and is_a("name_particle", word)):
        return True
    if first and word in ("Will", "May"):
        return True
    if is_a("not_a_name", word) or (not first and word.endswith(("'s", "’s"))):
        return False
    return any_case or (
        not word[0].islower() if first else word[0].isupper() and not (word[1:] and word.isupper())
    )


def _goes_on(text: str, at: int) -> bool:
    """Whether the word before `at` is the subject of a note."""
    return (
        pattern(r" (?:{finite_verb}|#?\d+\b(?!@)|(?!need)[a-z]{3,}ed\b)").match(text, at)
        is not None
    )
