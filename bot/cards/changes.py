"""What changed between two versions, in as few words as show it."""

import re

from adapters.cards import Block, Diff
from adapters.diff import Part, word_diff
from bot.cards.wording import muted
from bot.domain.state import Conversation, checked_of
from pipeline.text.markup import plain_body
from pipeline.work import Work

CONTEXT_WORDS = 4
# Past either of these it is a rewrite, and the draft itself is easier to read than the diff.
LONGEST_DIFF = 1500
MOST_EDITS = 8


def what_changed(conversation: Conversation) -> list[Block]:
    if conversation.version < 2:
        return []
    before, after = conversation.versions[-2:]
    since = f"since draft {conversation.version - 1}"
    old, new = _text(before), _text(after)
    if old == new:
        details = {
            "recipients": before.request.recipients != after.request.recipients,
            "attachments": before.request.attachments != after.request.attachments,
            "formatting": checked_of(before).draft.body != checked_of(after).draft.body,
            "send time": before.request.send_at != after.request.send_at,
        }
        changed = " and ".join(name for name, differs in details.items() if differs)
        return [muted(f"Changed {since}: the {changed}." if changed else f"Same words {since}.")]
    parts = word_diff(old, new).parts
    brief = tuple(
        _abridged(part, first=at == 0, last=at == len(parts) - 1) for at, part in enumerate(parts)
    )
    edits = sum(change == "same" for change, _ in brief) - 1
    if edits > MOST_EDITS or sum(len(words) for _, words in brief) > LONGEST_DIFF:
        return [muted(f"Rewritten {since}: {len(old.split())} words are now {len(new.split())}.")]
    return [muted(f"Changed {since}:"), Diff(parts=brief)]


def _text(version: Work) -> str:
    draft = checked_of(version).draft
    body = re.sub(r"(?m)^ *- ", "", plain_body(draft))  # on one line, a bullet reads as a minus
    return " ".join(f"{draft.subject} · {body}".removeprefix(" · ").split())


def _abridged(part: Part, *, first: bool, last: bool) -> Part:
    change, text = part
    words = text.split(" ")
    head = [] if first else words[:CONTEXT_WORDS]
    tail = [] if last else words[-CONTEXT_WORDS - 1 :]
    if change != "same" or len(words) <= len(head) + len(tail) + 1:
        return part
    return change, " ".join([*head, "…", *tail])
