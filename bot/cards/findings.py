"""Findings and left-out notes, each beside the words that it is about."""

from collections.abc import Sequence

from adapters.cards import Block, Button, Item
from bot.cards.buttons import button
from bot.cards.wording import muted, shortened
from bot.domain.state import Conversation
from pipeline.findings import SUBJECT, Finding
from pipeline.limits import MAX_CHARACTERS
from pipeline.note import LeftOut, Note

MOST_FINDINGS = 8
REASONS = {
    "private": "private",
    "irrelevant": "not relevant",
    "instruction": "an instruction, not part of the message",
    "superseded": "replaced",
    "unsettled": "not settled",
    "removed": "you removed it",
}


def finding_items(conversation: Conversation) -> list[Block]:
    numbered = sorted(enumerate(conversation.checked.findings), key=lambda each: not each[1].blocks)
    items: list[Block] = [
        finding_item(finding, conversation.request.notes, _remedies(conversation, index, finding))
        for index, finding in numbered[:MOST_FINDINGS]
    ]
    if len(numbered) > MOST_FINDINGS:
        items.append(muted(f"{len(numbered) - MOST_FINDINGS} more will show as these are settled."))
    return items


def finding_item(finding: Finding, notes: Sequence[Note], buttons: tuple[Button, ...] = ()) -> Item:
    cited = [
        note.text
        for note in notes
        if note.id in finding.note_ids and note.text != finding.span and not note.is_recalled
    ]
    quoted = f"“{shortened(finding.span, 200)}”: " if finding.span not in finding.reason else ""
    return Item(
        text=f"{quoted}{finding.reason}",
        quotes=tuple(f"Note: {shortened(text, 300)}" for text in cited[:3]),
        buttons=buttons,
        warning=finding.blocks,
    )


def left_out_items(conversation: Conversation, last: int = 0, length: int = 160) -> list[Item]:
    """The `last` few, or all of them. For the author alone."""
    return [
        Item(
            text=left_out_line(each, length),
            buttons=(button(conversation, "Put back", "put_back", index),),
            left_out=True,
        )
        for index, each in list(enumerate(conversation.request.left_out))[-last:]
    ]


def left_out_line(gone: LeftOut, length: int = MAX_CHARACTERS) -> str:
    note = gone.note
    what = f"“{shortened(note.text, length)}”"
    if note.origin == "column":
        what = f"the column “{note.text.strip('{}')}”"
    return f"Left out: {what} ({REASONS[gone.reason]})"


def _remedies(conversation: Conversation, index: int, finding: Finding) -> tuple[Button, ...]:
    if not finding.blocks:
        return ()
    remedies = []
    if finding.sentence is not None and finding.sentence != SUBJECT:
        remedies.append(button(conversation, "Remove sentence", "remove", finding.sentence))
    if finding.about == "fact":
        label = "Leave it out" if finding.sentence is None else "Confirm it is right"
        remedies.append(button(conversation, label, "confirm", index))
    return tuple(remedies)
