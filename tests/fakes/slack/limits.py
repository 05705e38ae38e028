"""Block Kit's documented limits, and the rule that the bot's text notifies nobody."""

import json
import re

from tests.fakes.slack.reading import interactive

MESSAGE_CHARACTERS = 13_000  # not documented, but widely reported as msg_blocks_too_long


class Refusal(Exception):
    def __init__(self, code, detail=""):
        super().__init__(code, detail)
        self.code = code


def require(condition, detail, code="invalid_blocks"):
    if not condition:
        raise Refusal(code, detail)


def check_message(text, blocks, *, longest_text):
    require(text or blocks, "nothing to show", "no_text")
    require(len(text.encode()) <= longest_text, "top-level text", "msg_too_long")
    require(not re.search(r"[<>]", text), "top-level text is not escaped")
    require(len(blocks) <= 50, "over 50 blocks")
    require(sum(map(len, _texts(blocks))) <= MESSAGE_CHARACTERS, "", "msg_blocks_too_long")
    _check_blocks(blocks)


def check_view(view):
    blocks = view["blocks"]
    require(len(blocks) <= 100, "over 100 blocks")
    require(len(json.dumps(view, ensure_ascii=False).encode()) <= 250_000, "", "view_too_large")
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata")
    if view["type"] == "modal":
        for part in ("title", *({"submit", "close"} & view.keys())):
            _check_text(view[part], 24)
        asks = any(block["type"] == "input" for block in blocks)
        require("submit" in view or not asks, "a modal with inputs needs submit")
    _check_blocks(blocks)


def _check_blocks(blocks):
    block_ids = [block["block_id"] for block in blocks if "block_id" in block]
    action_ids = [element["action_id"] for block in blocks for element in interactive(block)]
    for ids in (block_ids, action_ids):
        require(len(set(ids)) == len(ids), "an id is repeated")
        require(all(0 < len(one) <= 255 for one in ids), "an id's length")
    for block in blocks:
        _check_block(block)
        for element in interactive(block):
            _check_element(element)


def _check_block(block):
    match block["type"]:
        case "section":
            _check_text(block["text"], 3000)
        case "header":
            _check_text(block["text"], 150)
        case "context":
            require(0 < len(block["elements"]) <= 10, "context elements")
            for element in block["elements"]:
                _check_text(element, 3000)
        case "rich_text":
            require(block["elements"], "empty rich text")
            require(all(part["elements"] for part in block["elements"]), "empty section")
            require(all(_texts(block)), "empty text")
            require(sum(map(len, _texts(block))) <= 3000, "rich text over 3000")
        case "actions":
            require(0 < len(block["elements"]) <= 25, "actions elements")
        case "input":
            for part in {"label", "hint"} & block.keys():
                _check_text(block[part], 2000)
            _check_element(block["element"])
        case kind:
            require(kind == "divider", f"unknown block {kind}")


def _check_element(element):
    match element["type"]:
        case "button":
            _check_text(element["text"], 75)
            require(0 < len(element["value"]) <= 2000, "button value")
            require(element.get("style", "primary") in ("primary", "danger"), "button style")
        case "overflow" | "static_select" as kind:
            options = element["options"]
            require(0 < len(options) <= (5 if kind == "overflow" else 100), "options")
            require(element.get("initial_option", options[0]) in options, "initial_option")
            for option in options:
                _check_text(option["text"], 75)
                require(0 < len(option["value"]) <= 150, "option value")
        case "datetimepicker":
            require(len(str(element.get("initial_date_time", 10**9))) == 10, "initial_date_time")
        case "plain_text_input":
            require(0 < len(element.get("initial_value", " ")) <= 3000, "initial_value")
        case kind:
            require(False, f"unknown element {kind}")


def _check_text(text, limit):
    require(0 < len(text["text"]) <= limit, f"text of {len(text['text'])}, limit {limit}")
    require(text["type"] == "plain_text" or text.get("verbatim"), "mrkdwn that is not verbatim")
    require(not re.search(r"<!", text["text"]), "a broadcast")


def _texts(part):
    if isinstance(part, str):
        return
    if isinstance(part, dict) and isinstance(part.get("text"), str):
        yield part["text"]
    elif isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            yield from _texts(child)
