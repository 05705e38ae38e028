"""What a model says to its user around a message, and must not reach the reader."""

import re

from pipeline.style.languages import GREETING, SUBJECT_LABEL
from pipeline.style.words import squash, whole

_EAGER = r"(?:sure|certainly|of course|okay|ok|absolutely|got it)(?: thing)?[,!.]+\s*"
_HANDS_OVER = (
    r"(?:here(?:['’]s| is)|below is|I(?:['’]ve| have) (?:drafted|written))"
    r" (?:your|an?|the) (?:[\w-]+,? ){0,4}?(?P<thing>e-?mail|message|draft|version|reply|response)"
    r"(?: draft)?(?:(?: (?:for|you|to|based|about|in|with|that)\b[^:.!\n]{0,90})?:"
    r"|(?: for you)?[.!])"
)
_OPENING = re.compile(rf"[*_]*(?P<eager>{_EAGER})?{_HANDS_OVER}[*_]*(?:\s+|$)", re.IGNORECASE)
_OFFER = re.compile(
    r"(?:^|(?<=[.!?] ))[*_(]*(?:want|do you want|would you like|let me know if|shall I|should I"
    r"|I can|feel free to)\b[^.!?\n]{0,60}?\b(?P<thing>(?:more|less) (?:formal|casual|concise)"
    r"|(?:the|a different) tone|(?:it|this) (?:shorter|longer|friendlier)|the placeholders"
    r"|(?:adjust|customi[sz]e|tweak|edit) this (?:draft|e-?mail|message))\b"
    r"[^.!?\n]{0,60}[.!?*_)]*$",
    re.IGNORECASE,
)
_RULE = re.compile(r"([-*_=])\1{2,}")
_FENCED_WHOLE = re.compile(r"```(?:text|markdown|email)?\n([^`]*)\n```")
_SCAFFOLD = re.compile(r"(?:user|assistant|system|Assistant|Human):.*|</?(?:think|email|draft)>")
_CONFESSION = re.compile(
    r"\bas an? (?:AI|language model|large language model)(?=,| language)", re.I
)


def without_chatter(body: str, notes: str) -> tuple[str, str]:
    """The message alone, and its subject if the writer put that in the body."""
    body, subject = body.strip(), ""
    if "```" not in notes and (fenced := _FENCED_WHOLE.fullmatch(body)):
        body = fenced[1].strip()
    lines = body.split("\n")
    while lines:
        first = without_opening(lines[0].strip(), notes)
        if label := SUBJECT_LABEL.match(first):
            subject, first = first[label.end() :].strip("* "), ""
        greeted = any(GREETING.match(line) for line in lines[1:4])
        if first and not _RULE.fullmatch(first) and not (greeted and is_opening(first)):
            lines[0] = first
            break
        del lines[0]
    while lines:
        line = lines[-1].rstrip()
        # A longer turn of a made-up dialogue may hold a fact, so the checks get it.
        stray = is_scaffold(line, notes) and len(line.split()) <= 4
        if (last := without_offer(line, notes)) and not stray and not _RULE.fullmatch(last):
            lines[-1] = last
            break
        del lines[-1]
    return "\n".join(lines), subject


def without_opening(text: str, notes: str) -> str:
    """'Here is the draft:' is a real sentence where the notes speak of a draft."""
    found = _OPENING.match(text)
    if not found or (not found["eager"] and whole(found["thing"]).search(notes)):
        return text
    return text if squash(found[0]) in squash(notes) else text[found.end() :]


def without_offer(text: str, notes: str) -> str:
    found = _OFFER.search(text)
    if not found or whole(found["thing"].split()[-1]).search(notes):
        return text
    return text[: found.start()].rstrip()


def is_opening(text: str) -> bool:
    return bool(_OPENING.match(text) or re.fullmatch(_EAGER, text, re.IGNORECASE))


def is_scaffold(text: str, notes: str) -> bool:
    """A turn of a made-up dialogue, or a tag of the model's own."""
    return bool(_SCAFFOLD.fullmatch(text)) and text.partition(":")[0] + ":" not in notes.lower()


def find_chatter(text: str, notes: str) -> str:
    """The words of a sentence that are chatter, if any. The author's own words never are."""
    confession = _CONFESSION.search(text)
    found = (
        (text if is_scaffold(text, notes) else "")
        or text.removesuffix(without_opening(text, notes))
        or text.removeprefix(without_offer(text, notes))
        or (confession[0] if confession else "")
    )
    return found.strip() if found and squash(found) not in squash(notes) else ""
