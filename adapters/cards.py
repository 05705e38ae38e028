"""The one neutral card that every channel renders. Only a letter may hold markup."""

from typing import Annotated, Literal, Self, assert_never

from pydantic import Field

from pipeline.draft import Draft
from pipeline.findings import Check
from pipeline.frozen import Frozen
from pipeline.request import Format
from pipeline.text.document import Document, as_typed, parse
from pipeline.text.markup import for_format, hidden_addresses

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
    format: Format = "email"  # whose marks a copy of it gets

    @classmethod
    def of(cls, draft: Draft, format: Format = "email") -> Self:
        return cls(text=draft.body, markdown=draft.markdown, format=format)

    @property
    def document(self) -> Document:
        return parse(self.text) if self.markdown else as_typed(self.text)

    @property
    def addresses(self) -> str:
        """Where its linked words lead, to be shown under it."""
        links = hidden_addresses(self.document)
        return "\n".join(f"Link “{words}” goes to {address}" for words, address in links)

    def text_for(self, format: Format) -> str:
        return for_format(self.text, format) if self.markdown else self.text


class CheckResults(Frozen):
    kind: Literal["check_results"] = "check_results"
    checks: tuple[Check, ...]

    @property
    def lines(self) -> list[list[Check]]:
        """Those that passed share the first. Each of the others has its own."""
        passed = [check for check in self.checks if check.state == "passed"]
        return [*[passed] * bool(passed), *([each] for each in self.checks if each not in passed)]


def marked(check: Check) -> str:
    return f"{CHECK_MARKS[check.state]} {check.label}"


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
    left_out: bool = False  # a left-out note, which is small print beside the draft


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
    # A date and time in ISO 8601. It comes back with no offset where the picker has no zone.
    picks_time: bool = False

    @property
    def clock_time(self) -> tuple[str, str]:
        """The date and the time of day, for such a picker."""
        return self.value[:10], self.value[11:16]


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
    menu: tuple[Button, ...] = ()  # under "More"
    key: str = ""  # set as it is shown, by which `Channel.find` knows it again

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.title, *map(plain_text, self.blocks)]))


def plain_text(block: Block) -> str:
    match block:
        case Text():
            return block.text
        case Letter():
            return block.text_for("email")
        case Fields():
            return "\n".join(f"{label}: {value}" for label, value in block.rows)
        case CheckResults():
            return "\n".join("   ".join(map(marked, line)) for line in block.lines)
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
