"""The word lists in `phrases/`, and patterns built from them.

An entry is a string of single words, or a list of regular expressions. `{name}` in a pattern
stands for any item of the entry `name`, as whole words. Case is ignored.
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

_EDGE = r"(?!(?<=\w)\w)"
_VERBATIM = re.compile(
    r"```.*?```|`[^`\n]+`|\b(?:https?://|www\.)[^\s<>)\"]*[^\s<>)\".,;]|(?<!\S)\S{120,}", re.S
)


@cache
def _entries() -> dict[str, list[str]]:
    entries = {}
    for file in files("pipeline.notes").joinpath("phrases").iterdir():
        for name, items in tomllib.loads(file.read_text("utf-8")).items():
            entries[name] = items.split() if isinstance(items, str) else items
    return entries


def _expand(template: str) -> str:
    def any_item(reference: re.Match[str]) -> str:
        return f"{_EDGE}(?:{_expand('|'.join(_entries()[reference[1]]))}){_EDGE}"

    return re.sub(r"\{([a-z_]+)\}", any_item, template)


@cache
def pattern(template: str) -> re.Pattern[str]:
    return re.compile(_expand(template), re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_a(name: str, text: str) -> bool:
    return pattern(f"{{{name}}}").fullmatch(text) is not None


def has(name: str, text: str) -> bool:
    return pattern(f"{{{name}}}").search(text) is not None


def literal(words: str) -> re.Pattern[str]:
    """These very words, but not inside a longer word or number."""
    inner = r"\s+".join(map(re.escape, words.split()))
    return re.compile(rf"{_EDGE}(?!(?<=\d[.,:])\d){inner}{_EDGE}(?!(?<=\d)[.,:]\d)", re.IGNORECASE)


def mask(text: str) -> str:
    """Blanks code, links and overlong words, at the same length, so that no rule reads them."""
    return _VERBATIM.sub(lambda found: "_" * len(found[0]), text)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:['’]\w+)?", text.lower())


def content_words(text: str) -> set[str]:
    """The words that carry meaning, without plural or past endings."""
    return {
        re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", re.sub("['’]s$", "", word))
        for word in words_of(text)
        if word.isalpha() or word.endswith(("'s", "’s"))
        if not is_a("function_word", word)
    }


def trim(text: str) -> str:
    """Drops the punctuation and joining words that a cut leaves at either end."""
    text = re.sub(r"^(?:[\s,;:]|[.!]+(?=\s|$)|[-–—]+(?=\s|$)|[–—])+", "", text)
    while (shorter := _drop_loose_end(text)) != text:
        text = shorter
    return text


def _drop_loose_end(text: str) -> str:
    text = text.rstrip(" \n,;:–—([")
    rest, _, last = text.rpartition(" ")
    return rest if last in ("and", "but", "-", "--") else text
