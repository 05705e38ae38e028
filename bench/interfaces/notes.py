"""Requests of any size. No two are alike, so that no cache can answer for the work."""

from dataclasses import dataclass
from random import Random

LINES = (
    "the {place} depot holds {count} {goods}",
    "invoice {number} for the {goods} in {place} comes to ${amount:,}",
    "{person} inspected the {goods} in {place} and found {count} damaged",
    "we expect the {place} order of {goods} to take longer than usual",
    "the price of {goods} for {place} does not include delivery",
    "{person} will confirm ticket OPS-{number} with the {place} team",
    "the {goods} spec is at https://example.com/specs/{number}",
)
PLACES = ("Leeds", "Ghent", "Porto", "Lyon", "Turin", "Graz", "Malmö", "Cork", "Basel", "Brno")
GOODS = ("chairs", "desks", "lamps", "shelves", "monitors", "cables", "rugs", "lockers", "stools")
PEOPLE = ("Ines", "Kofi", "Ravi", "Lena", "Marek", "Yuki")
REQUEST_LINE = "Email tomas@example.com an update on the orders"


@dataclass(frozen=True)
class Case:
    lines: tuple[str, ...]

    @property
    def notes(self) -> str:
        return "\n".join([REQUEST_LINE, *(f"- {line}" for line in self.lines)])

    @property
    def with_gap(self) -> str:
        return self.notes.replace("are ready", "cost TBD")

    @property
    def prose(self) -> str:
        return " ".join(f"{line[0].upper()}{line[1:]}." for line in self.lines)

    revision = "change ready to packed"


def new_case(size: int, random: Random) -> Case:
    pairs = random.sample([(place, goods) for place in PLACES for goods in GOODS], size - 1)
    lines = (line(index, *pair, random) for index, pair in enumerate(pairs))
    return Case((f"the {random.randrange(2, 90)} samples are ready", *lines))


def line(index: int, place: str, goods: str, random: Random) -> str:
    return LINES[index % len(LINES)].format(
        place=place,
        goods=goods,
        person=random.choice(PEOPLE),
        count=random.randrange(2, 90),
        number=random.randrange(1000, 9999),
        amount=random.randrange(100, 20_000),
    )
