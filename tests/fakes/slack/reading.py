"""What a person sees in Block Kit blocks."""

import re
from datetime import UTC, datetime


def unescaped(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def readable(blocks, names=None):
    text = "\n".join(filter(None, map(_words, blocks)))
    return re.sub(r"\0(\w+)\0", lambda found: (names or {}).get(found[1], found[1]), text)


def _words(part):
    match part["type"]:
        case "text":
            return part["text"]
        case "link":
            return part["url"] if part["text"] == part["url"] else f"{part['text']} ({part['url']})"
        case "plain_text":
            return unescaped(part["text"])
        case "mrkdwn":
            return unescaped(re.sub(r"<@(\w+)>", "@\0\\1\0", part["text"]))
        case "section" | "header":
            return _words(part["text"])
        case "input":
            return _words(part["label"])
        case "rich_text" | "context":
            return "\n".join(map(_words, part["elements"]))
        case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
            return "".join(map(_words, part["elements"]))
        case "rich_text_list":
            numbers = enumerate(part["elements"], part.get("offset", 0) + 1)
            mark = "  " * part["indent"] + ("{}. " if part["style"] == "ordered" else "• ")
            return "\n".join(mark.format(number) + _words(item) for number, item in numbers)
    return ""


def interactive(block):
    if "accessory" in block:
        return [block["accessory"]]
    return block["elements"] if block["type"] == "actions" else []


def controls(blocks):
    """Each button and menu item, as its label and the action that Slack reports for it."""
    for block in blocks:
        for element in interactive(block):
            action = {key: element[key] for key in ("type", "action_id")}
            if element["type"] == "button":
                yield _words(element["text"]), action | {"value": element["value"]}
            for option in element.get("options", ()):
                yield _words(option["text"]), action | {"selected_option": option}


def fields(blocks):
    return {_words(block["label"]): block for block in blocks if block["type"] == "input"}


def initial_value(block):
    element = block["element"]
    if seconds := element.get("initial_date_time"):
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    return element.get("initial_value") or element.get("initial_option", {}).get("value", "")
