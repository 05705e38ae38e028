"""All that a Slack message says, from its blocks and attachments, as one piece of markup."""

from collections.abc import Iterator
from itertools import groupby

from adapters.pasted import fenced, markdown_table
from adapters.slack.api import Json
from adapters.slack.markup import TOKEN, escape, unread_token
from adapters.slack.mrkdwn import emoji_of, from_field, from_mrkdwn, own_emoji
from pipeline.text.markup import wrapped

TABLES = ("table", "data_table")
WORDLESS = ("divider", "actions", "input", "context_actions")
NOT_ITS_OWN = {"is_share", "from_url", "original_url", "is_app_unfurl", "is_msg_unfurl"}


def markup_of(message: Json) -> str:
    """Blocks come first: only they tell a list, or bold type, from the same marks typed by hand."""
    text, blocks = message.get("text") or "", message.get("blocks") or ()
    parts = [_block(block) for block in blocks]
    kinds = (block.get("type") for block, part in zip(blocks, parts, strict=True) if part)
    if all(kind in (*TABLES, "image") for kind in kinds):
        parts.insert(0, from_mrkdwn(text))
    # Of a person's attachments only a table is their own. The rest are previews and forwards.
    attached = (block for one in _attachments(message) for block in one.get("blocks") or ())
    parts += [_block(block) for block in attached if block.get("type") in TABLES]
    # Only the text has a group's handle.
    handles = {target: f"<{target}|{label}>" for target, label in TOKEN.findall(text) if label}
    markup = "\n".join(filter(None, parts)).strip("\n")
    return TOKEN.sub(lambda it: handles.get(it[1], it[0]) if it[1][0] == "!" else it[0], markup)


def forwarded_in(message: Json) -> list[Json]:
    return [one for one in message.get("attachments") or () if one.get("is_share")]


def quoted_markup(message: Json) -> str:
    """For an earlier or forwarded message, whose files are not fetched."""
    shared = (one.get("message") or {} for one in message.get("message_blocks") or ())
    blocks = [*(block for one in shared for block in one.get("blocks") or ())]
    blocks += message.get("blocks") or ()
    parts = [markup_of({"text": message.get("text"), "blocks": blocks})]
    parts += map(_attachment, _attachments(message))
    files = (
        unread_token(f"{file.get('name') or 'a file'}, in another message (attach it to yours)")
        for file in message.get("files") or ()
    )
    return "\n".join(filter(None, parts)) + "".join(files)


def _attachments(message: Json) -> list[Json]:
    return [one for one in message.get("attachments") or () if not one.keys() & NOT_ITS_OWN]


def _attachment(attachment: Json) -> str:
    title, link = attachment.get("title") or "", attachment.get("title_link")
    fields = attachment.get("fields") or ()
    lines = [
        attachment.get("pretext"),
        attachment.get("author_name"),
        f"{title} (<{escape(link)}>)" if title and link else title,
        attachment.get("text"),
        *(": ".join(str(it[key]) for key in ("title", "value") if it.get(key)) for it in fields),
        attachment.get("footer"),
    ]
    parts = [*map(from_mrkdwn, filter(None, lines)), *map(_block, attachment.get("blocks") or ())]
    if attachment.get("image_url"):
        parts.append(unread_token("a picture"))
    fallback = (attachment.get("fallback") or "").replace("[no preview available]", "")
    return "\n".join(filter(None, parts)) or from_mrkdwn(fallback) or unread_token("an attachment")


def _block(block: Json) -> str:
    kind = block.get("type")
    if kind == "rich_text":
        return "\n".join(_part(part).removesuffix("\n") for part in block.get("elements") or ())
    if kind in TABLES:
        rows = [[_block(cell or {}) for cell in row] for row in block.get("rows") or ()]
        return "\n".join(["", *markdown_table(rows), ""]) if rows else unread_token("a table")
    if kind in ("raw_text", "raw_number", "markdown", None):
        return escape(str(block.get("text") or block.get("value", "")))
    if kind == "image":
        return unread_token("a picture")
    if kind in WORDLESS:
        return ""
    return "\n".join(_texts(block)) or unread_token(f"a part that Slack calls “{kind}”")


def _texts(part: object) -> Iterator[str]:
    """Every text object, in order, so that a kind of block that is new is still read."""
    match part:
        case {"type": "mrkdwn", "text": str(text)}:
            yield from_mrkdwn(text)
        case {"type": "plain_text", "text": str(text)}:
            yield from_field(text)
        case {"type": "rich_text"} if isinstance(part, dict):
            yield _block(part)
        case dict() if "action_id" not in part:
            yield from _texts(list(part.values()))
        case list():
            yield from (text for child in part for text in _texts(child))


def _part(part: Json) -> str:
    kind, elements = part.get("type"), part.get("elements") or ()
    if kind == "rich_text_list":
        indent = "  " * (part.get("indent") or 0)
        ordered = part.get("style") == "ordered"
        return "\n".join(
            indent + (f"{number}. " if ordered else "- ") + _part(item)
            for number, item in enumerate(elements, (part.get("offset") or 0) + 1)
        )
    if kind == "rich_text_preformatted":
        typed = (escape(it.get("text") or it.get("url") or "") or _inline(it) for it in elements)
        return fenced("".join(typed))
    text = ""
    # Struck words are taken back: without the marks, "~40~ 14 chairs" would state both numbers.
    for struck, run in groupby(elements, lambda it: bool((it.get("style") or {}).get("strike"))):
        words = "".join(map(_inline, run))
        text += wrapped(words, "~~") if struck else words
    if kind == "rich_text_quote":
        return "\n".join(f"&gt; {line}" for line in text.splitlines())
    return text


def _inline(element: Json) -> str:
    text = escape(str(element.get("text") or element.get("fallback") or element.get("value") or ""))
    match element:
        case {"type": "text", "style": {"code": True}}:
            return wrapped(text, "`")
        case {"type": "text"}:
            return text
        case {"type": "user", "user_id": user}:
            return f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            return f"<#{channel}>"
        case {"type": "usergroup"}:
            return f"<!subteam^{element.get('usergroup_id')}|@group>"
        case {"type": "broadcast", "range": audience}:
            return f"<!{audience}>"
        case {"type": "emoji", "unicode": str(points)}:
            return "".join(chr(int(point, 16)) for point in points.split("-"))
        case {"type": "emoji", "name": name}:
            return emoji_of(name, element.get("skin_tone")) or own_emoji(name)
        case {"url": str(url)}:
            return f"<{escape(url).replace('|', '%7C').replace(' ', '%20')}|{text}>"
    return text or unread_token(f"a part that Slack calls “{element.get('type')}”")
