"""Inputs as modal fields, and their values back.

A field holds 3,000 characters, so a long value takes several. Slack may trim what is typed, so
the white space between two fields is kept in the first one's block id and not in either value.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote, unquote

from adapters.cards import Input
from adapters.slack.api import Json
from adapters.slack.mrkdwn import from_field
from adapters.slack.text import size, split, text_object

FIELD_CHARACTERS = 2400  # leaves room to type
LONGEST_GAP = 16
MOST_OPTIONS = 100
OPTION_LABEL = 75


def input_blocks(field: Input) -> Iterator[Json]:
    if field.picks_time:
        # Slack's picker names the person's own zone, which may not be the one in the hint.
        yield _block(field.but(hint=""), field.name, field.label, _picker(field.value))
        return
    longest = max(map(size, [*field.choices, field.value]))
    if 0 < len(field.choices) < MOST_OPTIONS and longest <= OPTION_LABEL:
        yield _block(field, field.name, field.label, _select(field))
        return
    pieces = list(split(field.value, FIELD_CHARACTERS))
    if len(pieces) <= 1:
        yield _block(field, field.name, field.label, _box(field.value, field.multiline))
        return
    for number, piece in enumerate(pieces, 1):
        words = piece[: max(len(piece.rstrip()), len(piece) - LONGEST_GAP)]
        yield _block(
            field.but(required=False, hint=field.hint if number == len(pieces) else ""),
            f"{field.name}|{number}|{quote(piece[len(words) :])}",
            f"{field.label} (part {number} of {len(pieces)})",
            _box(words, multiline=True),
        )


def read_values(state: Json) -> dict[str, str]:
    parts: dict[str, list[tuple[int, str]]] = {}
    for block_id, elements in state.items():
        if (element := elements.get("value")) is None:
            continue  # a menu, which is no field
        name, number, gap = block_id.split("|") if "|" in block_id else (block_id, "1", "")
        typed = (element.get("selected_option") or element).get("value") or ""
        if seconds := element.get("selected_date_time"):
            typed = datetime.fromtimestamp(seconds, UTC).isoformat()
        parts.setdefault(name, []).append((int(number), typed and typed + unquote(gap)))
    values = {name: "".join(text for _, text in sorted(found)) for name, found in parts.items()}
    return {name: from_field(value) for name, value in values.items()}


def _block(field: Input, block_id: str, label: str, element: Json) -> Json:
    block = {
        "type": "input",
        "block_id": block_id,
        "label": text_object(label, 2000),
        "element": {**element, "action_id": "value"},
        "optional": not field.required,
    }
    return block | ({"hint": text_object(field.hint, 2000)} if field.hint else {})


def _box(value: str, multiline: bool) -> Json:
    box = {"type": "plain_text_input", "multiline": multiline or "\n" in value}
    return box | ({"initial_value": value} if value else {})


def _picker(value: str) -> Json:
    initial = {"initial_date_time": int(datetime.fromisoformat(value).timestamp())} if value else {}
    return {"type": "datetimepicker", **initial}


def _select(field: Input) -> Json:
    # A value that is not on offer stays on offer, or saving the form would erase it.
    choices = filter(None, [*field.choices, field.value])
    options = {text: {"text": text_object(text, OPTION_LABEL), "value": text} for text in choices}
    select = {"type": "static_select", "options": list(options.values())}
    return select | ({"initial_option": options[field.value]} if field.value else {})
