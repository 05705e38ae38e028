"""A card as lines of text, with a command for each button and link.

There are no side borders, so that a letter can be copied as it stands.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import assert_never

from rich.style import Style
from rich.text import Text as Line

from adapters import cards
from adapters.cards import Block, Button, Card, Link, marked
from pipeline.text.markup import plain_spans
from pipeline.text.spans import Span

Commands = dict[str, Button | Link]

# "Send me a test" must not look like the command that sends the draft.
RESERVED = ("attach", "back", "help", "new", "quit", "send")
TEXT_STYLES = {"plain": "", "strong": "bold", "muted": "dim", "warning": "yellow"}
CHECK_STYLES = {"passed": "green", "failed": "red", "not_run": "dim"}
LOOKS = {"bold": "bold", "italic": "italic", "strike": "strike", "code": "cyan"}
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str, style: str = "") -> Line:
    """No text may move the cursor or reorder a line: it could hide what is being approved."""
    return Line(CONTROLS.sub("\ufffd", text), style)


def render(card: Card) -> tuple[list[Line], Commands]:
    commands: Commands = {}
    lines = [line for block in card.blocks for line in _block(block, commands)]
    # A typed reply does the work of a card's inputs.
    buttons = tuple(button for button in card.buttons if not button.needs_inputs)
    for row, label_style in ((buttons, ""), (card.menu, "dim")):
        if row:
            lines.append(_row([_offer(_name(b, commands), b, commands, label_style) for b in row]))
    return lines, commands


def _block(block: Block, commands: Commands) -> Iterator[Line]:
    match block:
        case cards.Text():
            yield plain(block.text, TEXT_STYLES[block.style])
        case cards.Fields():
            width = max((len(label) for label, _ in block.rows), default=0)
            for label, value in block.rows:
                yield Line.assemble(plain(label.ljust(width + 2), "dim"), plain(value))
        case cards.Letter():
            yield Line.assemble("\n", *map(_span, plain_spans(block.document)), "\n")
        case cards.CheckResults():
            for line in block.lines:
                yield _row(plain(marked(check), CHECK_STYLES[check.state]) for check in line)
        case cards.Diff():
            looks = {
                "same": ("{}", "dim"),
                "removed": ("[-{}-]", "red"),
                "added": ("[+{}+]", "green"),
            }
            yield Line().join(
                plain(looks[change][0].format(words), looks[change][1])
                for change, words in block.parts
            )
        case cards.Item(left_out=True):
            yield _row([plain(block.text), _numbered(block.buttons, commands)])
        case cards.Item():
            yield plain(block.text, "yellow" if block.warning else "")
            quoted = (line for quote in block.quotes for line in quote.split("\n"))
            yield from (plain(f"  > {line}", "dim") for line in quoted)
            if block.buttons or block.links:
                yield Line("  ") + _numbered((*block.buttons, *block.links), commands)
        case cards.Links():
            yield _numbered(block.links, commands)
        case cards.Input():
            pass
        case _:
            assert_never(block)


def _span(span: Span) -> Line:
    return plain(span.text, " ".join(LOOKS[look] for look in sorted(span.looks)))


def _numbered(targets: Iterable[Button | Link], commands: Commands) -> Line:
    return _row(_offer(_number(commands), target, commands) for target in targets)


def _offer(name: str, target: Button | Link, commands: Commands, label_style: str = "") -> Line:
    commands[name] = target
    label = plain(target.label, label_style)
    if isinstance(target, Link):
        label.stylize(Style(link=CONTROLS.sub("", target.url)))
    typed = Line(f"/{name}", "bold cyan")
    return typed if target.label.lower() == name else Line(" ").join([typed, label])


def _name(button: Button, commands: Commands) -> str:
    """The label's first word where that is free, so that "Approve and send" is /approve."""
    words = re.findall(r"\w+", button.label.lower())
    names = ("-".join(words[:length]) for length in range(1, len(words) + 1))
    free = (name for name in names if name not in (*commands, *RESERVED) and name[0].isalpha())
    return next(free, None) or _number(commands)


def _number(commands: Commands) -> str:
    return next(str(number) for number in count(1) if str(number) not in commands)


def _row(parts: Iterable[Line]) -> Line:
    return Line("   ").join(parts)
