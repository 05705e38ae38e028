"""The marks of Slack's own markup, where it sends text with no blocks to say what they mean."""

import re

from emoji import emojize

from adapters.pasted import fenced
from adapters.slack.markup import unread_token

# Code, links and mentions hold no marks.
VERBATIM = re.compile(r"(```.+?```|`[^`\n]+`|<[^<>\s][^<>]*>|https?://[^\s~*]+)", re.DOTALL)
FENCED = re.compile(r"```[\w+#.-]*\n.*\n```", re.DOTALL)
STRIKE = re.compile(r"(?<![\w~/])~(?=[^\s~/])([^~\n]+)(?<=\S)~(?![\w~])")
BOLD = re.compile(r"(?<![\w*/\\.])\*(?=[^\s*./\\,])([^*\n]+)(?<=[^\s/\\(])\*(?![\w*/]|\.\w)")
EMOJI = re.compile(r":([a-z0-9_+-]{1,80}):(?::skin-tone-([2-6]):)?(?![A-Za-z0-9])")
HELD = "\ufdd0"  # stands for what is verbatim, so that a mark can span a link
LIGHTEST_SKIN = 0x1F3FB


def from_mrkdwn(text: str) -> str:
    """As the same message would read from its blocks."""
    return _decoded(text, is_message=True)


def from_field(text: str) -> str:
    """A dialog's field may hold Markdown, which stays. Slack sends its emoji as codes."""
    return _decoded(text, is_message=False)


def emoji_of(name: str, skin_tone: int | None = None) -> str:
    """Empty for a workspace's own emoji."""
    if re.fullmatch("flag-[a-z]{2}", name):
        return "".join(chr(ord(letter) - ord("a") + ord("🇦")) for letter in name[-2:])
    code = f":{name.replace('-', '_') if name[1:] != '1' else name}:"
    sign = emojize(code, language="alias")
    tone = chr(LIGHTEST_SKIN + skin_tone - 2) if skin_tone else ""
    return "" if sign == code else sign[0] + tone + sign[1:].removeprefix("\ufe0f" * bool(tone))


def own_emoji(name: str) -> str:
    return unread_token(f"the emoji “{name}”, which only your workspace has")


def _decoded(text: str, *, is_message: bool) -> str:
    parts = VERBATIM.split(text.replace(HELD, ""))
    words = STRIKE.sub(r"~~\1~~", HELD.join(parts[::2]))
    if is_message:
        words = BOLD.sub(r"\1", words)
    parts[::2] = EMOJI.sub(lambda found: _emoji(found, is_message), words).split(HELD)
    for at in range(1, len(parts), 2):
        if parts[at].startswith("```") and len(parts[at]) > len("``````"):
            parts[at] = _code_block(parts[at - 1], parts[at], parts[at + 1])
    return "".join(parts)


def _emoji(found: re.Match[str], is_message: bool) -> str:
    name, before = found[1], found.string[found.start() - 1 : found.start()]
    if before.isalnum() and (len(name) < 4 or not name[0].isalpha()):  # 1:100: and a:b:
        return found[0]
    is_own = is_message and name[0].isalpha() and before in ("", " ", "\n")
    return emoji_of(name, int(found[2] or 0)) or (own_emoji(name) if is_own else found[0])


def _code_block(before: str, block: str, after: str) -> str:
    """Slack lets a fence share its line with code and with other words."""
    opens = "\n" if before.rpartition("\n")[2].strip() else ""
    closes = "\n" if after.partition("\n")[0].strip() else ""
    return opens + (block if FENCED.fullmatch(block) else fenced(block[3:-3])) + closes
