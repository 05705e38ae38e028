"""The draft as it is written, in lines that are wiped afterwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live

from adapters.streaming import UNCHECKED
from adapters.terminal.render import plain


def last_lines(text: str, console: Console) -> str:
    """What has scrolled off the screen could not be wiped."""
    lines = plain(text).wrap(console, max(min(console.width, 100) - 2, 1))
    room = max(console.height - 6, 1)
    return "\n".join([f"{UNCHECKED}:", *(f"  {line.plain}" for line in list(lines)[-room:])])


@contextmanager
def live_preview(console: Console) -> Iterator[Callable[[str], None] | None]:
    """For a command with no prompt of its own. A pipe or a file gets none."""
    if not (console.file.isatty() and console.is_interactive):
        yield None
        return
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield lambda text: live.update(plain(last_lines(text, console), "dim"), refresh=True)
