"""The templates, and the files that they refer to."""

import hashlib
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from adapters.cards import CHECK_MARKS, Letter
from adapters.streaming import STAGES
from adapters.web.letter import letter_html

MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
LINK_SCHEMES = ("https://", "http://", "mailto:", "sms:", "/unsent?")


def render(template: str, **given: Any) -> str:
    return _environment().get_template(template).render(given)


def compile_templates() -> None:
    for name in _environment().list_templates():
        _environment().get_template(name)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def static_files() -> dict[str, str]:
    folder = files("adapters.web") / "static"
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


@cache
def examples() -> list[dict[str, str]]:
    text = (files("adapters.web") / "examples.toml").read_text("utf-8")
    return list(tomllib.loads(text)["examples"])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("adapters.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"CHECK_MARKS": CHECK_MARKS, "STAGES": STAGES, "digest": digest}
    environment.globals |= {"Letter": Letter, "letter_html": letter_html}
    environment.tests["linkable"] = lambda url: url.startswith(LINK_SCHEMES)
    return environment
