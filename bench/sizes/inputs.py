"""Generated sources of any size, each with the facts that a draft has to find in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from bench.interfaces.notes import GOODS, LINES, PEOPLE, line
from tests.fakes import documents

LINES_A_PAGE = 45
LINES_A_PASSAGE = 7
# Made-up towns give the text about as many different words as real documents have.
SYLLABLES = [start + end for start in "bdfgklmnprstv" for end in ("a", "el", "in", "or")]


@dataclass(frozen=True)
class Fact:
    town: str
    months: int

    @property
    def text(self) -> str:
        return f"The {self.town} boiler warranty lasts {self.months} months."

    @property
    def request(self) -> str:
        return f"Email tomas@example.com\n- how long the {self.town} boiler warranty lasts"


def new_fact(random: Random) -> Fact:
    return Fact(f"{town(random)}wick", random.randrange(13, 99))


def town(random: Random) -> str:
    return "".join(random.choices(SYLLABLES, k=2)).capitalize()


def sentences(count: int, random: Random) -> list[str]:
    kinds = (random.randrange(len(LINES)) for _ in range(count))
    lines = (line(kind, town(random), random.choice(GOODS), random) for kind in kinds)
    return [f"{text[0].upper()}{text[1:]}." for text in lines]


def passages(count: int, facts: Sequence[Fact], random: Random) -> list[str]:
    texts = [" ".join(sentences(LINES_A_PASSAGE, random)) for _ in range(count)]
    for at, fact in zip(random.sample(range(count), len(facts)), facts, strict=True):
        texts[at] = f"{fact.text} {texts[at]}"
    return texts


def pdf(pages: int, fact: Fact, random: Random) -> bytes:
    drawn = (
        "".join(documents.line(text, 750 - 15 * at) for at, text in enumerate(page))
        for page in _pages(pages, fact, random)
    )
    return bytes(documents.pdf(*drawn))


def word_file(pages: int, fact: Fact, random: Random) -> bytes:
    paragraphs = (
        " ".join(page[at : at + 5])
        for page in _pages(pages, fact, random)
        for at in range(0, LINES_A_PAGE, 5)
    )
    return bytes(documents.word(*paragraphs))


def workbook(rows: int, fact: Fact, random: Random) -> bytes:
    header = ("Order", "Town", "Goods", "Buyer", "Count", "Price", "Remark")
    remarks = sentences(rows, random)
    remarks[random.randrange(rows)] = fact.text
    body = (
        (
            *(10_000 + at, town(random), random.choice(GOODS), random.choice(PEOPLE)),
            *(random.randrange(2, 90), random.randrange(10_000) / 100, remark),
        )
        for at, remark in enumerate(remarks)
    )
    return bytes(documents.saved(documents.workbook(header, *body)))


def mail_thread(mails: int, fact: Fact, random: Random) -> str:
    """Each of about 600 characters, with the fact in the oldest."""
    texts = [*passages(mails - 1, [], random), *passages(1, [fact], random)]
    people = ("Tomas Berg <tomas@example.com>", "Sam Okafor <sam@example.com>")
    return "\n\n".join(
        f"From: {people[at % 2]}\nSent: {28 - at % 28} February 2026 09:{at % 60:02}\n"
        f"To: {people[1 - at % 2]}\nSubject: RE: Orders\n\n"
        f"Hello,\n\n{text}\n\nRegards,\n{people[at % 2].split()[0]}"
        for at, text in enumerate(texts)
    )


def _pages(count: int, fact: Fact, random: Random) -> list[list[str]]:
    pages = [sentences(LINES_A_PAGE, random) for _ in range(count)]
    random.choice(pages)[random.randrange(LINES_A_PAGE)] = fact.text
    return pages
