"""Directions about the writing, in plain words: "firm but polite", "in Spanish", "no subject"."""

import re
from typing import Any

from pipeline.errors import UserError
from pipeline.notes.lexicon import has, is_a, pattern
from pipeline.request import Options

MAX_VARIANTS = 5
_CHOICES = {
    "format": ("email", "slack", "teams", "whatsapp"),
    "size": ("small", "medium", "large"),
    "preset": ("professional", "friendly", "persuasive", "creative"),
}
_SETTING = (
    r"(?:--)?(format|channel|size|length|preset|tone|language|audience|purpose"
    r"|variants)(?: ?[:=] ?|(?<=--)| )(.{1,80})"
)
# In a list, "size: large" is more likely to be about a shirt.
_ALSO_FACTS = ("format", "channel", "size", "purpose", "preset", "variants")
_SETTINGS = (
    (
        (
            r"(?:as an?|on|for|via|in|over|by|(?:make|send) it (?:an?|on"
            r"|as an?)) (?P<format>{format_name})(?: message| post| format)?"
        ),
        "format",
    ),
    (r"(?:in|into|to(?= {language}$)) (?P<language>{language})", "language"),
    (r"(?P<variants>\d+|one|two|three|four|five) (?:variants?|versions|drafts)", "variants"),
    (r"(?P<subject>no|without|with)(?: an?)? subject(?: line)?", "subject"),
    (r"(?P<size>{small_size}|{large_size}|medium)", "size"),
)
_DIRECTION = (
    r"(?:(?:please|pls|and|but|just) )*(?P<lead>{direction_lead} )?"
    r"(?P<rest>(?:(?:{tone_word}|{manner_word}|{direction_glue}|\0)(?:,? |[-/]| & |$))+)"
)
_ADVERBS = {"gently": "gentle"}


def read_direction(text: str, *, alone: bool) -> Options | None:
    """The options that `text` sets, if that is all it says.

    Inside a sentence "friendly" may describe anyone, so there it needs "keep it" or the like.
    """
    words = re.sub(r"[^\w'’]+$", "", text.strip("(* "))
    if not words or len(words) > 90:
        return None
    converting = pattern(r"(?:as an?|make it|send it) ").match(words)
    chosen: dict[str, Any] = {}
    for template, name in _SETTINGS:
        if found := pattern(rf"\b{template}\b").search(words):
            chosen[name] = found[name]
            words = f"{words[: found.start()]}\0{words[found.end() :]}"
    direction = pattern(_DIRECTION).fullmatch(words)
    if not direction:
        return None
    rest, led = direction["rest"], bool(direction["lead"] or converting) or "tone" in words
    toned = has("tone_word", rest)
    explicit = (
        led or set(chosen) & {"variants", "subject"} or pattern(r"^\w+ly$|\w but \w").search(rest)
    )
    if not explicit and not (alone and (toned or _stands_alone(chosen, rest))):
        return None
    if toned or has("manner_word", rest):
        negated = pattern("don'?t|do not").match(direction["lead"] or "")
        chosen["tone"] = ("not " if negated else "") + _tone(rest)
    return _options(chosen) if chosen else None


def _stands_alone(chosen: dict[str, str], rest: str) -> bool:
    if "format" in chosen:
        return False  # "on Teams" is as often where a meeting is.
    sized = is_a("small_size", chosen.get("size", "")) and chosen["size"].lower() != "small"
    return sized or "language" in chosen or bool(pattern("not too|length|size").search(rest))


def _tone(words: str) -> str:
    words = pattern(
        r"\0|\b(?:in|with|use|an?|tone|way|voice|please|pls|tho|though|preset|more|bit|etc)\b"
    ).sub("", words)
    words = pattern(r"^(?:\W|and\b|but\b)+|(?:\W|\band|\bbut)+$").sub(
        "", " ".join(words.lower().split())
    )
    return re.sub(r"\w+ly\b", lambda word: _adjective(word[0]), words)


def _adjective(adverb: str) -> str:
    return _ADVERBS.get(adverb) or (adverb[:-2] if is_a("tone_word", adverb[:-2]) else adverb)


def read_setting(text: str, *, listed: bool) -> Options | None:
    """As in "tone: dry but kind" and "--format slack". An unknown choice is refused."""
    found = pattern(_SETTING).fullmatch(text.rstrip("."))
    if not found or not (text.startswith("--") or re.match(r"\w+ ?[:=]", text)):
        return None
    name, value = found[1].lower(), found[2].strip()
    certain = text.startswith("--") or "=" in text
    if listed and not certain and name in _ALSO_FACTS and not is_a("format_name", value):
        return None
    if name == "language" and listed and not is_a("language", value):
        return None
    try:
        return _options({{"length": "size", "channel": "format"}.get(name, name): value})
    except UserError:
        if certain or not (listed or " " in value):
            raise
        return None


def options_in_kind(words: str) -> Options:
    """What "a short, friendly Slack message" asks for."""
    chosen = {}
    if found := pattern("{format_name}").search(words):
        chosen["format"] = found[0]
    if found := pattern("short|brief|concise|one[- ]liner|long|detailed|medium").search(words):
        chosen["size"] = "small" if "liner" in found[0] else found[0]
    if found := pattern("{tone_word}(?:(?:,| and| but| yet)? {tone_word})*").search(words):
        chosen["tone"] = _tone(found[0])
    return _options(chosen)


def _options(chosen: dict[str, Any]) -> Options:
    if chosen.get("tone", "").lower() in ("persuasive", "creative"):
        chosen["preset"] = chosen.pop("tone")
    return Options(**{name: _value(name, words) for name, words in chosen.items()})


def _value(name: str, words: str) -> Any:
    plain = words.lower()
    if name == "subject":
        return plain == "with"
    if name == "variants":
        spelt = ["one", "two", "three", "four", "five"]
        count = spelt.index(plain) + 1 if plain in spelt else int(plain) if plain.isdecimal() else 0
        if not 1 <= count <= MAX_VARIANTS:
            raise UserError(f"I can write 1 to {MAX_VARIANTS} variants, not {words}.")
        return count
    if name == "size":
        plain = (
            "small"
            if is_a("small_size", plain)
            else "large"
            if is_a("large_size", plain)
            else plain
        )
    if name == "format":
        plain = re.sub(r"^(?:ms|microsoft)|\W", "", plain)
    if name not in _CHOICES:
        return words.title() if name == "language" else words
    if plain not in _CHOICES[name]:
        raise UserError(f'"{words}" is not a {name} that I know. Use {", ".join(_CHOICES[name])}.')
    return plain
