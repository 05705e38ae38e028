"""Formats, tones, presets and sizes, by name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pipeline.author import Author
from pipeline.request import Options
from pipeline.text.words import load_words


@dataclass(frozen=True)
class FormatManner:
    label: str
    guide: str
    letter: bool = False  # has a subject, a greeting, a closing and a signature


@dataclass(frozen=True)
class Tone:
    guide: str
    clashes: list[str]
    formal: bool = False


@dataclass(frozen=True)
class Preset:
    tone: str
    guide: str


@dataclass(frozen=True)
class SizeRange:
    least: int
    most: int


def bundled(name: str) -> dict[str, Any]:
    return load_words(__package__, name)


_DATA = bundled("manners.toml")
FORMATS = {name: FormatManner(**row) for name, row in _DATA["formats"].items()}
TONES = {name: Tone(**row) for name, row in _DATA["tones"].items()}
PRESETS = {name: Preset(**row) for name, row in _DATA["presets"].items()}
SIZES = {name: SizeRange(**row) for name, row in _DATA["sizes"].items()}


def resolve_options(options: Options, author: Author) -> Options:
    """What was asked for, then the preset, then the profile. Size and language may stay open."""
    chosen_format = options.format or "email"
    letter = FORMATS[chosen_format].letter
    preset = PRESETS.get(options.preset or "")
    tone = options.tone or (preset.tone if preset else author.tone)
    return options.but(
        format=chosen_format,
        tone=tone or ("professional" if letter else "friendly"),
        subject=letter if options.subject is None else options.subject,
        language=options.language or author.language or None,
    )


def tones_in(description: str | None) -> list[Tone]:
    """The known tones that a description such as "urgent but respectful" asks for."""
    wanted = re.sub(r"\b(?:not|less|never|without)\b[^,;]*", "", (description or "").lower())
    return [TONES[word] for word in re.findall(r"\w+", wanted) if word in TONES]


def taken_for(formats: Iterable[str]) -> str:
    return f"I took that to be about {' and '.join(map(the_draft, formats))}."


def the_draft(format: str) -> str:
    label = FORMATS[format].label
    return f"the {label.lower()}" if format in ("email", "sms") else f"the {label} message"
