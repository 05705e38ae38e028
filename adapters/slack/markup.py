"""Slack's message markup, to and from plain text."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

TOKEN = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
CODE_OR_BULLET = re.compile(
    r"(^```\n.*?^```$)|^([ \t]*)[•◦▪]\ufe0e?[ \t]+", re.MULTILINE | re.DOTALL
)
SCHEME = re.compile(r"^(https?://|tel:)")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def unread_token(what: str) -> str:
    """Stands in the markup for what cannot be read. Nobody can type one: brackets are escaped."""
    return f"<!unread|{escape(what)}>"


def unread_in(markup: str) -> list[str]:
    return [unescape(label) for target, label in TOKEN.findall(markup) if target == "!unread"]


def mentioned(markup: str) -> dict[str, str]:
    """The id of each person and channel, with the label that came with it, if any."""
    return {
        target[1:]: unescape(label) for target, label in TOKEN.findall(markup) if target[0] in "@#"
    }


def without_mention(markup: str, user: str) -> str:
    return re.sub(rf"<@{re.escape(user)}(\|[^<>]*)?>[,:]?[ \xa0]?", "", markup)


def plain(markup: str, names: Mapping[str, str]) -> str:
    """Entities are decoded last and once, so that typed brackets never become markup."""
    text = TOKEN.sub(lambda token: _token(token[1], token[2] or "", names), markup)
    return CODE_OR_BULLET.sub(lambda found: found[1] or f"{found[2]}- ", unescape(text)).strip()


def _token(target: str, label: str, names: Mapping[str, str]) -> str:
    sign, name = target[0], target[1:]
    if sign in "@#":
        return sign + (escape(names.get(name, "")) or label or name)
    if target == "!unread":
        return ""
    if sign == "!":
        return label or "@" + name.partition("^")[0]
    if target.startswith("mailto:"):
        address = unquote(target.removeprefix("mailto:").partition("?")[0])
        return f"{label} &lt;{address}&gt;" if label and "@" not in label else address
    if target.startswith("tel:") or label == SCHEME.sub("", target):
        return label or SCHEME.sub("", target)  # Slack linked what was typed as plain words
    shortened = SCHEME.sub("", label).partition("…")[0]
    if not label or label == target or ("…" in label and shortened in target):
        return target
    return f"{label} ({target})"
