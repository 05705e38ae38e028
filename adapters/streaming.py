"""What the channels share to show a draft while it is written."""

import re

from adapters.ports import ChannelError

UNCHECKED = "Not checked yet"
STAGES = {
    "read": "Reading",
    "gate": "Looking for gaps",
    "write": "Writing",
    "verify": "Checking the facts",
    "choose": "Choosing a version",
    "review": "Reviewing",
    "revise": "Correcting",
}
_MARKS = re.compile(r"[\\`*_{}\[\]()#+!~|-]|(?<=\d)\.")
# Where a platform would find a link or a mention. A word joiner there cannot be seen.
_LINKABLE = re.compile(r"(?<=\w\.)(?=[^\W\d])|(?<=:)(?=/)|(?<=@)(?=\w)|(?<=<)(?=.)")


def inert(text: str) -> str:
    """As Markdown that formats, links and notifies nothing. A longer text only adds to it."""
    escaped = _MARKS.sub(r"\\\g<0>", _LINKABLE.sub("\u2060", text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;")


def added_to(shown: str, text: str) -> str:
    """A platform's stream can only grow, so one whose writer has started again is given up."""
    if not text.startswith(shown):
        raise ChannelError("The preview no longer matches the draft.", passing=False)
    return text[len(shown) :]
