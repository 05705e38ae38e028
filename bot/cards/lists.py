"""A person's open, scheduled and sent drafts."""

from adapters.cards import Action, Block, Button, Card, Item, Text
from bot.cards.profile import profile_card
from bot.cards.wording import OUTCOMES, muted, shortened
from bot.domain.people import zone_of
from bot.domain.situation import Situation
from bot.domain.state import Phase, Summary

STATUS: dict[Phase, str] = {
    "new": "Writing",
    "offering": "Needs a choice",
    "working": "Writing",
    "asking": "Needs an answer",
    "stalled": "Needs a retry",
    "review": "Ready to review",
    "second_approval": "Awaiting approval",
    "waiting": "Scheduled",
    "sending": "Sending",
    "undelivered": "Not delivered",
    "finished": "Finished",
    "discarded": "Discarded",
    "refused": "Refused",
}
OPEN: tuple[Phase, ...] = ("asking", "stalled", "review", "second_approval", "undelivered")
# Each title with its phases, and how many rows it shows.
SECTIONS: tuple[tuple[str, tuple[Phase, ...], int], ...] = (
    ("Open", ("working", *OPEN), 8),
    ("Scheduled", ("waiting", "sending"), 50),
    ("Done", ("finished",), 8),
)


def status_of(summary: Summary) -> str:
    return OUTCOMES.get(summary.outcome) or STATUS[summary.phase]


def drafts_card(situation: Situation) -> Card:
    blocks: list[Block] = []
    for title, phases, most in SECTIONS:
        if found := [summary for summary in situation.recent if summary.phase in phases]:
            blocks.append(Text(text=title, style="strong"))
            blocks += [_row(summary, situation) for summary in found[:most]]
            if len(found) > most:
                blocks.append(muted("…and earlier ones."))
    empty = [muted("No drafts yet. Send me some notes.")]
    return Card(kind="notice", title="Your drafts", blocks=tuple(blocks or empty))


def home_card(situation: Situation) -> Card:
    profile = profile_card(situation.profile)
    blocks = (
        *drafts_card(situation).blocks,
        Text(text=profile.title, style="strong"),
        *profile.blocks,
    )
    return Card(kind="home", title="Your drafts", blocks=blocks, buttons=profile.buttons)


def _row(summary: Summary, situation: Situation) -> Item:
    def acting(label: str, verb: str) -> tuple[Button]:
        return (
            Button(label=label, action=Action(verb=verb, conversation=summary.id, argument="list")),
        )

    buttons: tuple[Button, ...] = ()
    if summary.phase == "waiting":
        buttons = acting("Undo", "undo")
    elif summary.phase in OPEN:
        buttons = acting("Show", "show")
    at = (summary.due_at or summary.updated_at).astimezone(zone_of(situation.profile))
    title = shortened(summary.title) or "Untitled"
    to = f" · to {shortened(summary.to_line)}" if summary.to_line else ""
    text = f"{title} · {status_of(summary)} · {at.day} {at:%b, %H:%M}{to}"
    return Item(text=text, buttons=buttons)
