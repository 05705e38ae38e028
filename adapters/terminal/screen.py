"""What has been printed, and so which button a command means."""

import re
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text as Line

from adapters.cards import Button, Card, Link
from adapters.events import Place
from adapters.terminal.render import Commands, plain, render
from pipeline.errors import UserError

RULE_STYLES = {"question": "yellow", "blocked": "red", "draft": "cyan", "outcome": "green"}
ASIDES = ("notice", "dialog", "home")


@dataclass(frozen=True)
class Printed:
    number: int
    card: Card
    place: Place | None
    commands: Commands


class Screen:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console()
        self._printed: list[Printed] = []
        self._standing: dict[str, Printed] = {}  # by reference, oldest first

    def say(self, text: str, style: str = "dim") -> None:
        """A long word, such as a link or a path, stays whole so that it can be copied."""
        is_prose = max(map(len, text.split()), default=0) < self.console.width
        self.console.print(
            plain(text, style), soft_wrap=not (is_prose and self.console.is_terminal)
        )

    def show(self, card: Card, place: Place | None, reference: str) -> Printed:
        lines, commands = render(card)
        printed = Printed(len(self._printed) + 1, card, place, commands)
        if card.kind == "status":
            self.say(card.title or card.text)
        elif card.kind != "earlier":
            self._print(printed, lines)
            self._printed.append(printed)
        # Only now: a card that could not be printed must not be approved.
        self._standing[reference] = printed
        return printed

    def commands(self) -> dict[str, Printed]:
        """Those of the latest request's card and of the asides since, never an older request's."""
        found: dict[str, Printed] = {}
        for printed in reversed(self._standing.values()):
            if printed.card.kind == "earlier":
                continue
            found = dict.fromkeys(printed.commands, printed) | found
            if printed.card.kind not in ASIDES:
                break
        return found

    def offers(self, name: str) -> bool:
        """Whether any request's card still has this command."""
        standing = self._standing.values()
        return any(name in each.commands for each in standing if each.card.kind not in ASIDES)

    def find(self, name: str, argument: str) -> tuple[Printed, Button | Link, str]:
        """With what is left of the argument once a card's number, such as #3, is taken off."""
        if numbered := re.fullmatch(r"(#\d+)\s*(.*)", argument):
            printed, argument = self.numbered(numbered[1]), numbered[2]
            offered = dict.fromkeys(printed.commands, printed)
        else:
            offered = self.commands()
        if name not in offered:
            choices = ", ".join(f"/{name}" for name in (*offered, "help"))
            raise UserError(f"There is no /{name} here. You can use {choices}.")
        return offered[name], offered[name].commands[name], argument

    def numbered(self, label: str) -> Printed:
        for printed in self._printed:
            if label.removeprefix("#") == str(printed.number):
                return printed
        raise UserError("Name a card by the number on its top line, such as #3.")

    def _print(self, printed: Printed, lines: list[Line]) -> None:
        style = RULE_STYLES.get(printed.card.kind, "dim")
        title = plain(printed.card.title and f" {printed.card.title} ", "bold")
        number = f" #{printed.number}"
        rest = min(self.console.width, 100) - title.cell_len - len(number) - 2
        top = Line.assemble(("──", style), title, ("─" * max(rest, 2), style), (number, "dim"))
        if not self.console.is_terminal:
            links = (link for link in printed.commands.values() if isinstance(link, Link))
            lines = [*lines, *(plain(f"{link.label}: {link.url}") for link in links)]
        # Final text may be copied, so no line breaks are put into it.
        unbroken = printed.card.kind == "outcome" or not self.console.is_terminal
        self.console.print(Line("\n").join([Line(), top, *lines, Line()]), soft_wrap=unbroken)
