"""How the variants of a draft differ, and what a button asks of a rewrite."""

from pipeline.text.words import load_words

_ASKED = load_words(__package__, "approaches.toml")
APPROACHES: list[str] = _ASKED["approaches"]
INSTRUCTIONS: dict[str, str] = _ASKED["instructions"]
