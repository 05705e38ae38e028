"""Who the words after "to", "tell" or "cc" stand for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from email_validator import EmailNotValidError, validate_email

from pipeline.errors import UserError
from pipeline.notes.lexicon import is_a, pattern
from pipeline.request import Recipient

_ADDRESS = r"[^\s<>()\[\],;:\"@]+@[^\s<>()\[\],;:\"]*[^\s<>()\[\],;:\".!?]"
_QUOTED_NAME = re.compile(rf"[\"“]([^\"”]+)[\"”] ?<({_ADDRESS})>")
_BARE_ADDRESS = re.compile(rf"<?(?:mailto:)?({_ADDRESS})>?")
_THEIR_ADDRESS = re.compile(rf" ?[<(\[](?:mailto:)?({_ADDRESS})[>)\]]| (?:at |on )?({_ADDRESS})")
_CHANNEL = re.compile(r"(?:the )?(#[^\W\d][\w-]*)(?: channel)?")
_WORD = re.compile(r" ?(@?\w+(?:[-'’&.]\w+)*|&)")
_AND = re.compile(r",? (?:and|&|\+) |[,;] ?| (?=\S+@|@)", re.IGNORECASE)
_BOUNDARY = (
    r"$| ?[^\w\s]| (?:that|to|if|whether|know|{topic_word}|saying|asking|please|pls|"
    r"and|for|on|with|cc|bcc|{subject_pronoun}|{question_word})\b"
)


class Found(NamedTuple):
    people: tuple[Recipient, ...]
    end: int


def checked_address(address: str) -> str:
    try:
        return validate_email(address, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError as error:
        raise UserError(f"{address[:80]} is not a valid email address. {error}") from None


def at_boundary(text: str, at: int) -> bool:
    return pattern(_BOUNDARY).match(text, at) is not None


def read_people(text: str, at: int = 0) -> Found | None:
    """The list of addressees that starts exactly at `at`. Addresses are not yet validated."""
    found = _one(text, at)
    if not found:
        return None
    people, end = list(found.people), found.end
    settled = Found(found.people, end)
    while (joint := _AND.match(text, end)) and (more := _one(text, joint.end(), listed=True)):
        if pattern(" (?:{finite_verb}|[a-z]+ed)\\b").match(text, more.end) and "," in joint[0]:
            break
        people += more.people
        end = more.end
        # After a comma, a capitalised word is as likely to open the first note.
        explicit = more.people[0].address or text[joint.end()] in "@#"
        last = text[end : end + 1] in ("", ":") and (
            text[joint.end()].isupper() or is_a("department", more.people[0].name)
        )
        if explicit or last or joint[0].strip() not in ",;":
            settled = Found(tuple(people), end)
    return settled


def is_group(name: str) -> bool:
    words = name.lower().split()
    return bool(words) and (
        name.startswith("#")
        or words[0] in ("the", "our", "my", "all", "a", "an", "this")
        or any(is_a("group", word) for word in name.split() if word.islower())
        or (is_a("group", words[0]) and not is_a("title", words[0]))
        or (name.isupper() and len(name) > 1)
    )


def is_among(name: str, people: Iterable[Recipient]) -> bool:
    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.lower())) - {
            "the",
            "our",
            "my",
            "all",
            "mr",
            "ms",
            "mrs",
        }

    return any(words(name) & words(f"{p.name} {p.address.partition('@')[0]}") for p in people)


def _one(text: str, at: int, *, listed: bool = False) -> Found | None:
    if quoted := _QUOTED_NAME.match(text, at):
        return Found((Recipient(name=quoted[1], address=quoted[2]),), quoted.end())
    if bare := _BARE_ADDRESS.match(text, at):
        return Found((Recipient(address=bare[1]),), bare.end())
    if channel := _CHANNEL.match(text, at):
        return Found((Recipient(name=channel[1]),), channel.end())
    named = _described(text, at) or _name(text, at, lower_case=True, listed=listed)
    if not named:
        return None
    name, end = named
    if office := pattern(r"['’]s (?:office|team|assistant)\b").match(text, end - 2):
        name, end = name[:-2], office.end()
    end = _past_affiliation(text, end)
    if address := _THEIR_ADDRESS.match(text, end):
        return Found((Recipient(name=name, address=address[1] or address[2]),), address.end())
    return Found((Recipient(name=name),), end)


def _words(text: str, at: int, most: int) -> list[re.Match[str]]:
    words: list[re.Match[str]] = []
    while len(words) < most and (word := _WORD.match(text, at)):
        if text.startswith("@", word.end()) or (words and word[1].startswith("@")):
            break
        words.append(word)
        abbreviated = is_a("title", word[1]) or (len(word[1]) == 1 and word[1].isupper())
        at = word.end() + (abbreviated and text.startswith(". ", word.end()))
    return words


def _name(text: str, at: int, *, lower_case: bool, listed: bool = False) -> tuple[str, int] | None:
    """As in "Dr. Ana de Souza", "@Noor" and, where little else could be meant, "noor"."""
    words = _words(text, at, 6)
    if not words or not _could_open_name(words[0][1], text, words[0].end()):
        return None
    first, titled = words[0][1].lstrip("@"), is_a("title", words[0][1]) and len(words) > 1
    if first.islower() and not titled and not words[0][1].startswith("@"):
        if not lower_case or (listed and not at_boundary(text, words[0].end())):
            return None
        return first if is_group(first) else first.title(), words[0].end()
    count = 1 + titled
    while count < len(words) and _continues_name(words, count, text):
        count += 1
    name = text[words[0].start(1) : words[count - 1].end()].lstrip("@")
    return name.title() if name.islower() else name, words[count - 1].end()


def _could_open_name(word: str, text: str, end: int) -> bool:
    if word.startswith("@") or word == "IT":
        return True
    if re.search(r"^\d|\d$|['’]s$", word) or word == "&":
        return False
    # Will, May and April are people too.
    if word.istitle() and (is_a("month", word) or is_a("modal", word)):
        return not re.match(r" (?:\d|you\b)", text[end : end + 5])
    return not is_a("not_a_name", word)


def _continues_name(words: list[re.Match[str]], at: int, text: str) -> bool:
    word = words[at][1]
    if is_a("name_particle", word) or word == "&":
        company = word == "&" and at + 2 < len(words) and words[at + 2][1].istitle()
        return at + 1 < len(words) and words[at + 1][1].istitle() and (word != "&" or company)
    if is_a("company_suffix", word):
        return True
    if not word[0].isupper() or not _could_open_name(word, text, words[at].end()):
        return False
    if word.isupper() and len(word) > 1:
        return text[words[at].end() : words[at].end() + 1] in ("", ":", ",")
    opens_note = pattern(" (?:{finite_verb}|[#\\d]|[a-z]+ed\\b)").match(text, words[at].end())
    return not opens_note and not is_a("note_opener", word)


def _described(text: str, at: int) -> tuple[str, int] | None:
    """As in "the design team", "all managers" and "my student Anika"."""
    words = _words(text, at, 7)
    lead = 0
    while lead < len(words) and pattern("the|my|our|all|an?|this|of").fullmatch(words[lead][1]):
        lead += 1
    last = None
    for index, word in enumerate(words[lead : lead + 4], lead):
        if is_a("group", word[1]) and (last is None or not is_a("note_opener", word[1])):
            last = index
        elif (
            last is not None
            or is_a("function_word", word[1])
            or (
                not lead
                and (index > 1 or (word[1].istitle() and not _is_plural_next(words, index)))
            )
        ):
            break
    if last is None:
        return _described_loosely(text, words, lead)
    if (
        not lead
        and last
        and words[0][1].islower()
        and is_a("role", words[last][1])
        and not pattern("new|head|senior|lead|former|prospective").fullmatch(words[0][1])
    ):
        return None
    named_next = last + 1 < len(words) and words[last + 1][1].istitle()
    if not lead and named_next and words[last][1].istitle() and not is_a("role", words[last][1]):
        return None  # "Hotel Marlow"
    end = words[last].end()
    if (is_a("role", words[last][1]) or words[last][1] in ("shift", "desk")) and (
        named := _name_after_role(text, end)
    ):
        return named
    if part := pattern(r" (?:of|in|on) (?:the )?(?:\w+ )?(?-i:[A-Z\d])\w*(?=[:,]|$| that)").match(
        text, end
    ):
        end = part.end()
    return text[at:end], end


def _is_plural_next(words: list[re.Match[str]], index: int) -> bool:
    """Tells "Acme team" and "Year 9 parents" from "Priya sales are up"."""
    return any(
        is_a("group", word[1]) and not is_a("department", word[1]) and not is_a("role", word[1])
        for word in words[index + 1 : index + 3]
    ) and (is_a("numbered", words[index][1]) or is_a("crowd", words[index + 1][1]))


def _described_loosely(text: str, words: list[re.Match[str]], lead: int) -> tuple[str, int] | None:
    """An unlisted noun counts where the phrase plainly ends: "tell the beekeepers that"."""
    if lead and words[lead - 1][1].lower() == "all" and at_boundary(text, words[lead - 1].end()):
        return "all", words[lead - 1].end()
    if not lead or words[0][1].lower() in ("a", "an", "this"):
        return None
    for word in words[lead : lead + 3]:
        if is_a("function_word", word[1]) or is_a("message_noun", word[1]):
            break
        if not word[1].istitle() and (named := _name_after_role(text, word.end())):
            return named
        if at_boundary(text, word.end()) or pattern(r"(?<=s) (?:the|our) ").match(text, word.end()):
            return text[words[0].start(1) : word.end()], word.end()
    return None


def _name_after_role(text: str, at: int) -> tuple[str, int] | None:
    opening = pattern(r" \(?|, (?=\S+(?: \S+)?[,:])").match(text, at)
    named = _name(text, opening.end(), lower_case=False) if opening else None
    if not opening or not named or (named[0].isupper() and len(named[0]) > 1):
        return None
    if pattern(r" (?:{finite_verb}|\d)").match(text, named[1]):
        return None
    return named[0], named[1] + ("(" in opening[0] and text.startswith(")", named[1]))


def _past_affiliation(text: str, at: int) -> int:
    """As in "at Brightwater Dental", "in payroll", "(CFO)" and "the caterer"."""
    affiliation = pattern(
        r" (?:at|from|in|@|of) (?!{calendar_word}|{language}|{format_name}|\S+@)"
        r"(?:(?-i:[A-Z])[\w&'-]*(?: (?!I\b"
        r"|{calendar_word})(?:& )?(?-i:[A-Z])[^\W\d]+(?![\w-]"
        r"| {finite_verb})){0,3}"
        r"|(?:the |our )?(?:\w+ )??{group}|the \w+(?=" + _BOUNDARY + "))"
        r"| \((?:the |our |my )?(?:\w+ )?(?:{group}|(?-i:[A-Z])[^\W\d]+)\)"
        r"|,? (?:the|our|my) (?:\w+ )?{role}(?=" + _BOUNDARY + ")"
    )
    while found := affiliation.match(text, at):
        at = found.end()
    return at
