"""Messages that show how a person writes: which to keep, which to show, and how they sign."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.author import Author, Sample, Voice
from pipeline.request import Request
from pipeline.style.languages import GREETING
from pipeline.style.words import squash
from pipeline.text.wordlists import content_words
from pipeline.work import Work

MOST_PASTED, MOST_LEARNED, MOST_SHOWN = 8, 6, 3
LONGEST = 1200  # characters
_CLOSING_THEN_NAME = re.compile(
    r"(?:^|\n|(?<=[.!?] ))(?P<closing>(?:[^\W\d]+ ){0,3}[^\W\d]+[,!])(?P<gap> |\s*\n)[-–—~ ]*"
    r"(?P<name>[^\W\d]+\.?(?: [^\W\d]+\.?)?)[ \t]*(?=\n|$)"
)
_HAILS = re.compile(r"[^\W\d]+(?: [^\W\d]+){1,2}(?= [^\W\d]+[,!][ \t]*\n)")  # "Ey up" Helen,
_LAST_LINE = re.compile(r"\n[-–—~ ]*([^\W\d]+)\.?$")


class SignOff(NamedTuple):
    closing: str  # "Cheers,"
    name: str  # "M"
    on_one_line: bool


def with_sample(voice: Voice, sample: Sample) -> Voice:
    """Latest first. What is learned never pushes out what the person pasted."""
    text = sample.text.strip()
    if len(text) > LONGEST:  # the manner shows most at the two ends
        head, tail = text[: LONGEST * 2 // 3], text[-LONGEST // 3 :]
        text = f"{head.rpartition(' ')[0]} […] {tail.partition(' ')[2]}"
    others = (each for each in voice.samples if each.text != text)
    samples = [sample.but(text=text), *others]
    pasted = [each for each in samples if not each.source][:MOST_PASTED]
    learned = [each for each in samples if each.source][:MOST_LEARNED]
    return voice.but(samples=tuple(each for each in samples if each in (*pasted, *learned)))


def shows_manner(versions: Sequence[Work]) -> bool:
    """A draft that was approved as it came shows the model's manner, and not the author's."""
    if (checked := versions[-1].checked) is None:
        return False
    notes = versions[-1].request.notes
    wished = checked.writer and any(n.origin == "reply" and n.words("context") for n in notes)
    draft = checked.draft
    return bool(wished or draft.own_signature or any(each.own for each in draft.sentences))


def samples_for(voice: Voice, words: str) -> list[Sample]:
    """Those to a reader whom the words name come first, then one for each other audience."""
    said = content_words(_without_domains(words))
    ranked = sorted(
        voice.samples,
        key=lambda each: (
            -len(said & content_words(_without_domains(each.audience))),
            bool(each.source),
        ),
    )
    first = {each.audience: each for each in reversed(ranked)}.values()
    return sorted(ranked, key=lambda each: each not in first)[:MOST_SHOWN]


def sign_offs(author: Author) -> list[SignOff]:
    return [found for each in author.voice.samples for found in _sign_off(each.text, author.name)]


def greetings_of(author: Author) -> list[str]:
    found = (GREETING.match(each.text) for each in author.voice.samples)
    return [greeting[0] for greeting in found if greeting]


def manner_of(author: Author) -> list[str]:
    """The words that a writer is meant to copy, which are therefore no inventions."""
    closings = (f"{each.closing} {each.name}".strip() for each in sign_offs(author))
    hails = (found[0] for each in author.voice.samples if (found := _HAILS.match(each.text)))
    return list(dict.fromkeys([*greetings_of(author), *hails, *closings]))


def usual_sign(author: Author, request: Request) -> str | None:
    """For an email that no model writes."""
    names = (each.name for each in sign_offs(author) if request.format == "email")
    return next(names, None)


def _sign_off(text: str, name: str) -> Iterator[SignOff]:
    """A name counts only if it starts as the author's does: a pasted mail may be someone else's."""

    def is_theirs(signed: str) -> bool:
        return not name or squash(signed)[:1] == squash(name)[:1]

    def is_short_for(signed: str) -> bool:
        initials = "".join(word[0] for word in name.split())
        return any(squash(whole).startswith(squash(signed)) for whole in (name, initials))

    ending = "\n" + "\n".join(text.strip().split("\n")[1:][-6:])
    found = [each for each in _CLOSING_THEN_NAME.finditer(ending) if is_theirs(each["name"])]
    if found:
        yield SignOff(found[-1]["closing"], found[-1]["name"], found[-1]["gap"] == " ")
    elif (last := _LAST_LINE.search(ending)) and is_short_for(last[1]):
        yield SignOff("", last[1], on_one_line=False)


def _without_domains(text: str) -> str:
    return re.sub(r"@\S+", "", text)
