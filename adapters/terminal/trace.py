"""A trace, and the list of requests that have one, as printed text."""

from collections.abc import Sequence
from textwrap import indent

from adapters.cards import plain_text
from adapters.events import channel_of
from adapters.ports import ThreadSummary
from adapters.terminal.screen import Screen
from adapters.web.trace import Run
from pipeline.errors import UserError


def print_requests(requests: Sequence[ThreadSummary]) -> None:
    if not requests:
        raise UserError("No requests are stored yet.")
    screen, width = Screen(), max(len(request.status) for request in requests)
    for request in requests:
        columns = (
            request.conversation,
            f"{request.updated_at.astimezone():%Y-%m-%d %H:%M}",
            channel_of(request.thread).ljust(len("terminal")),
            request.status.ljust(width),
            " ".join(request.title.split()),
        )
        screen.say("  ".join(columns), "")


def print_runs(runs: Sequence[Run]) -> None:
    screen = Screen()
    for number, run in enumerate(runs, 1):
        screen.say(f"Turn {number}: {' · '.join(filter(None, (run.action, run.cost)))}", "bold")
        screen.say(indent(f"{run.words}\n" if run.words else "", "  "), "")
        for step in run.steps:
            span = step.span
            prompt = span.prompt_version and f"prompt {span.prompt_version}"
            facts = (step.label, span.actor, prompt, step.time, step.tokens)
            screen.say(" · ".join(filter(None, facts)), "bold cyan")
            screen.say(f"  {span.decision}", "")
            changed = "\n".join(map(plain_text, step.changes))
            for label, text in (("In", step.given), ("Out", step.produced), ("Changed", changed)):
                if text:
                    screen.say(f"  {label}\n{indent(text, '    ')}")
            screen.say("")
