"""A card's parts as Block Kit blocks.

Words go in `rich_text` elements or escaped `plain_text`, where Slack reads no markup and so no
typed `@here` or `<!channel>` can notify anyone.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import assert_never

from adapters import cards
from adapters.cards import Action, Button, Link
from adapters.slack.api import Json
from adapters.slack.rich_text import batches, fused, message, rich, runs
from adapters.slack.text import BLOCK_CHARACTERS, size, split, text_object

OPENS = "+"
BUTTON_LABEL = 75
MOST_ACTIONS = 25
MOST_IN_MENU = 5
MOST_IN_CONTEXT = 10
LONGEST_URL = 3000
DIFF_STYLES = {"same": "", "removed": "strike", "added": "bold"}
WARNING = "⚠️ "
DIVIDER: Json = {"type": "divider"}


def layout(block: cards.Block) -> Iterator[Json]:
    match block:
        case cards.Text(style="muted"):
            yield from small_print(block.text)
        case cards.CheckResults():
            # One element each, so that a line never breaks between a mark and its words.
            for checks in block.lines:
                marks = (text_object(cards.marked(check)) for check in checks)
                for line in batches(marks, BLOCK_CHARACTERS, MOST_IN_CONTEXT):
                    yield {"type": "context", "elements": line}
        case cards.Text():
            mark = WARNING if block.style == "warning" else ""
            yield from rich(runs(mark + block.text, "bold" if block.style == "strong" else ""))
        case cards.Fields():
            rows = ([*runs(label, "bold"), *runs(f"  {value}")] for label, value in block.rows)
            yield from rich(_joined(rows, "\n"))
        case cards.Letter():
            yield from (DIVIDER, *message(block.document), DIVIDER, *small_print(block.addresses))
        case cards.Diff():
            yield from rich(_changes(block))
        case cards.Item(left_out=True, buttons=[button]) if size(block.text) <= BLOCK_CHARACTERS:
            yield row(block.text, button)
        case cards.Item():
            yield from _item(block)
        case cards.Links():
            yield from rich(_links(block.links))
        case cards.Input():
            return
        case _:
            assert_never(block)


def small_print(text: str) -> Iterator[Json]:
    for line in text.splitlines():
        for piece in split(line.strip()):
            yield {"type": "context", "elements": [text_object(piece)]}


def actions(buttons: Sequence[Button], menu: Sequence[Button] = ()) -> Iterator[Json]:
    """What does not fit in Slack's menu, from its top, becomes buttons."""
    buttons, menu = [*buttons, *menu[:-MOST_IN_MENU]], menu[-MOST_IN_MENU:]
    elements = [_button(button) for button in buttons]
    if menu:
        elements.append({"type": "overflow", "options": [_choice(button) for button in menu]})
    for start in range(0, len(elements), MOST_ACTIONS):
        yield {"type": "actions", "elements": elements[start : start + MOST_ACTIONS]}


def row(text: str, button: Button) -> Json:
    return {"type": "section", "text": text_object(text), "accessory": _button(button)}


def with_action_ids(blocks: list[Json]) -> list[Json]:
    """Slack wants them unique. They mean nothing: a button's value says what it does."""
    rows = (block["elements"] for block in blocks if block["type"] == "actions")
    beside = [block["accessory"] for block in blocks if "accessory" in block]
    for number, element in enumerate(chain(*rows, beside)):
        element["action_id"] = f"{element['type']}_{number}"
    return blocks


def button_value(button: Button) -> str:
    return (OPENS if button.opens else "") + button.action.pack()


def read_button_value(value: str) -> tuple[Action, bool]:
    """The action, and whether it opens a dialog. Raises ValueError for a value that is not ours."""
    return Action.unpack(value.removeprefix(OPENS)), value.startswith(OPENS)


def _item(item: cards.Item) -> Iterator[Json]:
    yield from fused(
        [
            *rich(runs((WARNING if item.warning else "") + item.text)),
            *rich(runs("\n".join(item.quotes)), "rich_text_quote"),
            *rich(_links(item.links)),
        ]
    )
    yield from actions(item.buttons)


def _changes(diff: cards.Diff) -> Iterator[Json]:
    previous = "same"
    for change, words in diff.parts:
        if "same" not in (previous, change):
            yield from runs(" ")  # or 600 changed to 500 would read as 600500
        yield from runs(words, DIFF_STYLES[change])
        previous = change


def _links(links: Iterable[Link]) -> Iterator[Json]:
    rows = (
        [{"type": "link", "url": link.url, "text": link.label}]
        if size(link.url) <= LONGEST_URL
        else runs(f"{link.label} (too long for a link)")
        for link in links
    )
    return _joined(rows, "  ·  ")


def _joined(rows: Iterable[list[Json]], separator: str) -> Iterator[Json]:
    for number, elements in enumerate(rows):
        yield from runs(separator if number else "")
        yield from elements


def _button(button: Button) -> Json:
    style = {} if button.style == "plain" else {"style": button.style}
    return {"type": "button", **_choice(button), **style}


def _choice(button: Button) -> Json:
    return {"text": text_object(button.label, BUTTON_LABEL), "value": button_value(button)}
