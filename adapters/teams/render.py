"""A neutral card as Adaptive Cards 1.5, in as many messages as it needs."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, assert_never

from adapters import cards
from adapters.cards import CHECK_MARKS, Button, Card
from adapters.teams.connector import Json, to_json
from adapters.teams.elements import (
    LONGEST_PARAGRAPH,
    MUTED,
    STRONG,
    Element,
    Run,
    beside,
    box,
    paragraphs,
    row,
    text,
)
from adapters.teams.letter import letter
from pipeline.text.document import Document

CARD_TYPE = "application/vnd.microsoft.card.adaptive"
ACTION_KEY = "draftgate_action"
ROLE_KEY = "draftgate_role"
TIME_OF_DAY = "_time_of_day"  # ends the id of a date's second field
PART_BYTES = 60_000  # Teams takes about 100 KB, counted as UTF-16, and advises under 80 KB
SMALL_WINDOW = 1200  # characters of JSON
SHOWN_BUTTONS = 5  # Teams has room for six, the menu included
OPENS_WINDOW = {"type": "task/fetch"}

Role = Literal["click", "opens", "dialog"]

TEXT_LOOKS: dict[str, Element] = {
    "plain": {},
    "strong": STRONG,
    "muted": MUTED,
    "warning": {"color": "attention"},
}
QUOTED = {"isSubtle": True, "italic": True}
CHECK_COLOURS = {"passed": "good", "failed": "attention", "not_run": "default"}
DIFF_LOOKS: dict[str, Element] = {
    "same": {},
    "removed": {"strikethrough": True, "color": "attention"},
    "added": {"underline": True, "color": "good"},
}
BUTTON_STYLES = {"primary": {"style": "positive"}, "danger": {"style": "destructive"}, "plain": {}}


def messages(card: Card) -> list[Json]:
    return _messages(adaptive_cards(card), card.title or card.text)


def approved_messages(subject: str, body: Document, author: str) -> list[Json]:
    byline = text(f"From {author}, via draftgate", MUTED)
    elements = [*text(subject, STRONG), *letter(body), *byline]
    return _messages(_split(elements, []), f"From {author}")


def adaptive_cards(card: Card) -> list[Json]:
    body = [element for block in card.blocks for element in _block(block, card)]
    return _split(text(card.title, STRONG) + body, _actions(card))


def window(card: Card) -> Json | None:
    """A card as a Teams dialog, or None where it is too long for one."""
    content, *more = adaptive_cards(card.but(title=""))
    size = "large" if len(to_json(content)) > SMALL_WINDOW else "medium"
    attachment = {"contentType": CARD_TYPE, "content": _submitting(content)}
    task = {"title": card.title or "draftgate", "width": "medium", "height": size}
    return None if more else {"task": {"type": "continue", "value": task | {"card": attachment}}}


def _submitting(part: Any) -> Any:
    """A dialog answers to Action.Submit, which every Action.Execute here has as its fallback."""
    if isinstance(part, list):
        return list(map(_submitting, part))
    if not isinstance(part, dict):
        return part
    if part.get("type") == "Action.Execute":
        return part["fallback"]
    return {key: _submitting(value) for key, value in part.items() if key != "msteams"}


def _messages(contents: list[Json], summary: str) -> list[Json]:
    return [
        {
            "type": "message",
            "summary": summary.partition("\n")[0][:80],
            "attachments": [{"contentType": CARD_TYPE, "content": content}],
        }
        for content in contents
    ]


def _split(body: list[Element], actions: list[Element]) -> list[Json]:
    """The buttons come last, with the inputs, since a click carries only its own card's."""
    if _size(body) + _size(actions) <= PART_BYTES:
        return [_card(body, actions)]
    inputs = [element for element in body if element["type"].startswith("Input.")]
    *parts, last = _fill([element for element in body if element not in inputs])
    fits = _size(last + inputs) + _size(actions) <= PART_BYTES
    ending = [_card(last + inputs, actions)] if fits else [_card(last), _card(inputs, actions)]
    return [*map(_card, parts), *(part for part in ending if part["body"] or part["actions"])]


def _card(body: list[Element], actions: Sequence[Element] = ()) -> Json:
    return {"type": "AdaptiveCard", "version": "1.5", "body": body, "actions": list(actions)}


def _size(elements: list[Element]) -> int:
    return len(to_json({"": elements}).encode("utf-16-le", errors="replace"))


def _fill(elements: list[Element]) -> list[list[Element]]:
    parts: list[list[Element]] = [[]]
    room = PART_BYTES
    for element in _divided(elements):
        size = _size([element])
        if size > room and parts[-1]:
            parts.append([])
            room = PART_BYTES
        parts[-1].append(element)
        room -= size
    return parts


def _divided(elements: list[Element]) -> Iterator[Element]:
    for element in elements:
        if element["type"] == "Container" and _size([element]) > PART_BYTES:
            yield from ({**element, "items": items} for items in _fill(element["items"]))
        else:
            yield element


def _block(block: cards.Block, card: Card) -> list[Element]:
    match block:
        case cards.Text():
            return text(block.text, TEXT_LOOKS[block.style], "small")
        case cards.Fields():
            rows = [row(label, value, "none") for label, value in block.rows]
            return box(rows)
        case cards.Letter():
            sheet = box(letter(block.document), style="emphasis", spacing="medium")
            return [*sheet, *text(block.addresses, MUTED, "small")]
        case cards.CheckResults():
            return paragraphs(_check_results(block), "medium")
        case cards.Diff():
            return box(paragraphs(_changes(block)))
        case cards.Item():
            return _item(block, card)
        case cards.Links():
            return _action_rows(_links(block.links))
        case cards.Input(picks_time=True):
            return _pickers(block)
        case cards.Input():
            return [_input(block, card)]
        case _:
            assert_never(block)


def _check_results(block: cards.CheckResults) -> Iterator[Run]:
    for line in block.lines:
        for check in line:
            mark = {"color": CHECK_COLOURS[check.state], "size": "small", **STRONG}
            yield f"{CHECK_MARKS[check.state]}\xa0", mark
            yield check.label + ("\n" if check is line[-1] else "\u2003 "), MUTED


def _changes(diff: cards.Diff) -> Iterator[Run]:
    previous = "same"
    for change, words in diff.parts:
        if (previous, change) == ("removed", "added"):
            yield " → ", {}  # or 600 changed to 500 would read as 600500
        yield words, DIFF_LOOKS[change]
        previous = change


def _item(item: cards.Item, card: Card) -> list[Element]:
    quotes = [line for quote in item.quotes for line in text(quote, QUOTED, "small")]
    actions = [*(_button(button, card) for button in item.buttons), *_links(item.links)]
    if item.left_out and len(item.text) <= LONGEST_PARAGRAPH:
        return [beside(text(item.text, MUTED), _action_rows(actions))]
    items = [*text(item.text), *quotes, *_action_rows(actions)]
    look: Element = {"style": "warning"} if item.warning else {"separator": True}
    return box(items, spacing="medium", **look)


def _input(block: cards.Input, card: Card) -> Element:
    element: Element = {"type": "Input.Text", "id": block.name, "label": block.label}
    if block.choices:
        choices = [{"title": choice, "value": choice} for choice in block.choices]
        element |= {"type": "Input.ChoiceSet", "choices": choices}
    elif block.multiline:
        element["isMultiline"] = True
    # Outside a dialog, an empty field must not hold up the card's other buttons.
    if block.required and card.kind == "dialog":
        element |= {"isRequired": True, "errorMessage": "Please fill this in."}
    optional = {"value": block.value, "placeholder": block.hint}
    return element | {name: value for name, value in optional.items() if value}


def _pickers(block: cards.Input) -> list[Element]:
    date, time = ({"value": part} if part else {} for part in block.clock_time)
    return [
        {"type": "Input.Date", "id": block.name, "label": block.label, **date},
        {"type": "Input.Time", "id": block.name + TIME_OF_DAY, "label": "Time", **time},
        *text(block.hint, MUTED, "small"),
    ]


def _actions(card: Card) -> list[Element]:
    shown, extra = card.buttons[:SHOWN_BUTTONS], card.buttons[SHOWN_BUTTONS:]
    return [
        *(_button(button, card) for button in shown),
        *({**_button(button, card), "mode": "secondary"} for button in (*extra, *card.menu)),
    ]


def _action_rows(actions: list[Element]) -> list[Element]:
    return [
        {"type": "ActionSet", "spacing": "small", "actions": actions[start : start + SHOWN_BUTTONS]}
        for start in range(0, len(actions), SHOWN_BUTTONS)
    ]


def _role(button: Button, card: Card) -> Role:
    if button.opens:
        return "opens"
    if card.kind == "dialog":
        return "dialog"
    return "click"


def _has_required_input(card: Card) -> bool:
    return any(isinstance(block, cards.Input) and block.required for block in card.blocks)


def _button(button: Button, card: Card) -> Element:
    role = _role(button, card)
    data = {ACTION_KEY: button.action.pack(), ROLE_KEY: role}
    common = {"title": button.label, "data": data, **BUTTON_STYLES[button.style]}
    if role == "opens":  # only Action.Submit can open a window
        return {"type": "Action.Submit", **common, "data": {**data, "msteams": OPENS_WINDOW}}
    if role == "dialog" and button not in card.buttons and _has_required_input(card):
        common["associatedInputs"] = "None"  # or the empty field would hold this button up too
    return {
        "type": "Action.Execute",
        "verb": button.action.verb,
        **common,
        "fallback": {"type": "Action.Submit", **common},
    }


def _links(links: Sequence[cards.Link]) -> list[Element]:
    """Teams does not open mailto links, and would show a dead button."""
    return [
        {"type": "Action.OpenUrl", "title": link.label, "url": link.url}
        for link in links
        if link.url.startswith(("https://", "http://"))
    ]
