"""Checking a draft that was written elsewhere."""

from adapters.cards import Action, Button, Card, Input
from bot.cards.checked import check_lines, your_notes
from bot.cards.findings import finding_item
from bot.cards.notices import notice
from bot.cards.wording import counted
from bot.domain.events import TextChecked

CHECK = Action(verb="check")


def check_offer() -> Card:
    text = (
        "I can check anyone's draft against notes. Write “check”, then the notes, "
        "a line with ---, and the draft. Or use the form."
    )
    return notice(text).but(buttons=(Button(label="Check a draft", action=CHECK, opens=True),))


def check_dialog() -> Card:
    inputs = tuple(
        Input(name=name, label=name.title(), multiline=True, required=True)
        for name in ("notes", "draft")
    )
    submit = Button(label="Check", action=CHECK, style="primary")
    return Card(kind="dialog", title="Check a draft", blocks=inputs, buttons=(submit,))


def check_result(result: TextChecked) -> Card:
    report = result.report
    if report is None:
        return notice(f"I could not check that. {result.problem}")
    faults = sum(finding.blocks for finding in report.findings)
    title = "No problems found" if report.ok else f"{counted(faults, 'problem')} found"
    if report.ok and not report.complete:
        title = "Not fully checked"
    items = [finding_item(finding, result.notes) for finding in report.findings]
    lines = check_lines(report.checks, your_notes(len(result.notes)))
    return Card(kind="notice", title=title, blocks=(*lines, *items))
