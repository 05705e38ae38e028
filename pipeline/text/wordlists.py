"""The word lists in `lists/`, and patterns built from them.

An entry is a string of single words, or a list of regular expressions. `{name}` in a pattern
stands for any item of the entry `name`, as whole words. Case and the style of an apostrophe are
ignored.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files

from pipeline.text.words import load_words, stem

_EDGE = r"(?!(?<=\w)\w)"
_VERBATIM = re.compile(r"```.*|`[^`\n]+`|\b(?:https?://|www\.)\S+", re.DOTALL)
_APOSTROPHE = re.compile(r"(\[(?:\\.|[^\]\\])*\])|'")


@cache
def _entries() -> dict[str, list[str]]:
    return {
        name: items.split() if isinstance(items, str) else items
        for file in files("pipeline.text").joinpath("lists").iterdir()
        for name, items in load_words(__package__, f"lists/{file.name}").items()
    }


def _expand(template: str) -> str:
    def any_item(reference: re.Match[str]) -> str:
        return f"{_EDGE}(?:{_expand('|'.join(_entries()[reference[1]]))}){_EDGE}"

    return re.sub(r"\{([a-z_]+)\}", any_item, template)


@cache
def pattern(template: str) -> re.Pattern[str]:
    either = _APOSTROPHE.sub(lambda found: found[1] or "['’]", _expand(template))
    return re.compile(either, re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_a(name: str, text: str) -> bool:
    return pattern(f"{{{name}}}").fullmatch(text) is not None


def has(name: str, text: str) -> bool:
    return pattern(f"{{{name}}}").search(text) is not None


def without_code(text: str) -> str:
    """Hides code and links, at the same length, so that no rule reads them."""
    return _VERBATIM.sub(lambda found: "\0" * len(found[0]), text)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:['’]\w+)?", text.lower())


def content_words(text: str) -> set[str]:
    """The stems of the words that carry meaning."""
    words = (word.replace("’", "'") for word in words_of(text))
    return {stem(word) for word in words if word[0].isalpha() and not is_a("function_word", word)}


def terms_of(text: str) -> set[str]:
    """Its content words and its figures."""
    figures = (word for word in words_of(text.replace(",", "")) if word[0].isdigit())
    return content_words(text).union(figures)
