"""A card as messages, a modal or the App Home, each within its own limits."""

from collections.abc import Iterable
from itertools import chain

from adapters.cards import Card, Input, Item, Text
from adapters.slack.api import Json
from adapters.slack.blocks import (
    DIVIDER,
    actions,
    button_value,
    layout,
    row,
    small_print,
    with_action_ids,
)
from adapters.slack.inputs import input_blocks
from adapters.slack.markup import escape
from adapters.slack.rich_text import batches, fused, rich, runs
from adapters.slack.text import byte_size, shorten, size, text_object

MESSAGE_BLOCKS = 50
MESSAGE_CHARACTERS = 9000  # undocumented: `msg_blocks_too_long` is reported from about 13,000
FALLBACK_BYTES = 3900  # `chat.update` takes 4,000
VIEW_BLOCKS = 100
MODAL_LABEL = 24
HEADER = 150


def messages(card: Card) -> list[Json]:
    """The `text` and `blocks` of each message. The card's own buttons are in the last."""
    body = [*rich(runs(card.title, "bold")), *chain.from_iterable(map(layout, card.blocks))]
    if body[-1:] == [DIVIDER] and not card.buttons:
        body.pop()
    if not any(block["type"] == "rich_text" for block in body):
        # Slack will not update rich text to a message that has none.
        body = [
            *rich(runs(card.text, "italic")),
            *(part for part in body if part["type"] == "actions"),
        ]
    return paginate([*body, *_buttons(card)], card.text)


def paginate(blocks: list[Json], fallback: str) -> list[Json]:
    if len(blocks) > MESSAGE_BLOCKS:
        blocks = list(fused(blocks))
    pages = list(batches(with_action_ids(blocks), MESSAGE_CHARACTERS, MESSAGE_BLOCKS)) or [[]]
    first = escape(shorten(fallback, FALLBACK_BYTES, byte_size)) or "draftgate"
    return [
        {"text": first if number == 1 else f"Part {number} of {len(pages)}", "blocks": page}
        for number, page in enumerate(pages, 1)
    ]


def modal(card: Card, *, from_home: bool = False) -> Json:
    asks = any(isinstance(block, Input) for block in card.blocks)
    submits = bool(card.buttons) and (asks or (card.kind == "dialog" and len(card.buttons) == 1))
    fits = size(card.title) <= MODAL_LABEL
    blocks = [] if fits else list(rich(runs(card.title, "bold")))
    for block in card.blocks:
        blocks += input_blocks(block) if isinstance(block, Input) and submits else layout(block)
    view: Json = {
        "type": "modal",
        "callback_id": "home" if from_home else "card",
        "title": text_object(card.title if fits and card.title else "draftgate"),
        "close": text_object("Cancel" if submits else "Close"),
        "blocks": _fit_view(blocks, actions(card.buttons[submits:], card.menu)),
    }
    if submits:
        view["submit"] = text_object(card.buttons[0].label, MODAL_LABEL)
        view["private_metadata"] = button_value(card.buttons[0])
    return view


def home(card: Card) -> Json:
    blocks = [{"type": "header", "text": text_object(card.title, HEADER)}] if card.title else []
    for block in card.blocks:
        match block:
            case Item(buttons=[button], quotes=[], links=[]):
                blocks.append(row(block.text, button))
            case Text(style="strong"):
                blocks += [DIVIDER, *layout(block)]
            case _:
                blocks += layout(block)
    return {"type": "home", "blocks": _fit_view(blocks, _buttons(card))}


def _buttons(card: Card) -> Iterable[Json]:
    """Outside a modal there are no inputs: a reply in the thread does the same."""
    return actions([button for button in card.buttons if not button.needs_inputs], card.menu)


def _fit_view(blocks: list[Json], buttons: Iterable[Json]) -> list[Json]:
    last = list(buttons)
    room = VIEW_BLOCKS - len(last)
    if len(blocks) > room:
        blocks = list(fused(blocks))
    if len(blocks) > room:
        blocks = [*blocks[: room - 1], *small_print("There is more than Slack can show here.")]
    return with_action_ids([*blocks, *last])
