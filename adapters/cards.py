"""The one neutral card that every channel renders. All text in it is plain, never markup."""

from typing import Annotated, Literal, Self, assert_never

from pydantic import Field

from pipeline.findings import Check
from pipeline.frozen import Frozen

CHECK_MARKS = {"passed": "✓", "failed": "✗", "not_run": "○"}


class Action(Frozen):
    """What a button does. It carries no text, and packs into at most 75 ASCII characters."""

    verb: str
    conversation: str = ""
    version: int = 0
    argument: str = ""

    def pack(self) -> str:
        return f"{self.verb}|{self.conversation}|{self.version}|{self.argument}"

    @classmethod
    def unpack(cls, packed: str) -> Self:
        """Raises ValueError for anything that `pack` did not write."""
        verb, conversation, version, argument = packed.split("|")
        return cls(verb=verb, conversation=conversation, version=int(version), argument=argument)


class Button(Frozen):
    label: str
    action: Action
    style: Literal["plain", "primary", "danger"] = "plain"
    opens: bool = False  # ask `View.dialog` and show that, instead of submitting a click
    needs_inputs: bool = False  # a channel that leaves a card's inputs out leaves this out too


class Link(Frozen):
    label: str
    url: str


class Text(Frozen):
    kind: Literal["text"] = "text"
    text: str
    style: Literal["plain", "strong", "muted", "warning"] = "plain"
    left_out: bool = False  # about left-out notes, so a page that lists those can skip it


class Fields(Frozen):
    kind: Literal["fields"] = "fields"
    rows: tuple[tuple[str, str], ...]


class Letter(Frozen):
    """The message itself: the largest thing on its card, and never shortened."""

    kind: Literal["letter"] = "letter"
    text: str
    markdown: bool = False


class CheckResults(Frozen):
    kind: Literal["check_results"] = "check_results"
    checks: tuple[Check, ...]


class Diff(Frozen):
    kind: Literal["diff"] = "diff"
    parts: tuple[tuple[Literal["same", "removed", "added"], str], ...]


class Item(Frozen):
    """A question, a finding or a sentence, with the words that it rests on and its own buttons."""

    kind: Literal["item"] = "item"
    text: str
    quotes: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    buttons: tuple[Button, ...] = ()
    warning: bool = False


class Links(Frozen):
    kind: Literal["links"] = "links"
    links: tuple[Link, ...]


class Input(Frozen):
    """Its value goes with a click on any button of the card, under `name`.

    On a card that is not a dialog a typed reply does the same, so a channel may leave it out.
    """

    kind: Literal["input"] = "input"
    name: str
    label: str
    value: str = ""
    hint: str = ""
    multiline: bool = False
    choices: tuple[str, ...] = ()
    required: bool = False


Block = Annotated[
    Text | Fields | Letter | CheckResults | Diff | Item | Links | Input, Field(discriminator="kind")
]


CardKind = Literal[
    "status",  # work is under way, and this card will be replaced
    "question",
    "draft",
    "blocked",
    "outcome",
    "earlier",  # what a card becomes once the conversation has moved past it
    "notice",
    "dialog",  # its only button, if it has one, submits it
    "home",
]


class Card(Frozen):
    kind: CardKind
    title: str = ""
    blocks: tuple[Block, ...] = ()
    buttons: tuple[Button, ...] = ()
    menu: tuple[Button, ...] = ()  # at most five, under "More"

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.title, *map(plain_text, self.blocks)]))


def plain_text(block: Block) -> str:
    match block:
        case Text() | Letter():
            return block.text
        case Fields():
            return "\n".join(f"{label}: {value}" for label, value in block.rows)
        case CheckResults():
            return "   ".join(f"{CHECK_MARKS[check.state]} {check.label}" for check in block.checks)
        case Diff():
            marks = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
            return "".join(marks[change].format(words) for change, words in block.parts)
        case Item():
            return "\n".join([block.text, *(f"> {quote}" for quote in block.quotes)])
        case Links():
            return "\n".join(f"{link.label}: {link.url}" for link in block.links)
        case Input():
            return ""
        case _:
            assert_never(block)
