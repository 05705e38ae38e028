"""Which rules fired in a turn, the same for an evaluation and for real use."""

from typing import Any

from pipeline.work import Checked, Turn


def new_draft(turn: Turn) -> Checked | None:
    """Any other turn only carries an earlier draft along."""
    return turn.work.checked if turn.work and turn.status in ("draft", "blocked") else None


def rules_fired(turn: Turn) -> set[str]:
    """The kinds of finding that are open, and those that Verify found on the way."""
    checked = new_draft(turn)
    verified: list[Any] = [span.output for span in turn.trace if span.stage == "verify"]
    earlier = {
        found["kind"] for output in verified if output for found in output.get("findings", ())
    }
    return earlier | {finding.kind for finding in (checked.findings if checked else ())}
