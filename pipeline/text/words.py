"""Word lists as data, and the stems of English words."""

import re
import threading
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Any

from Stemmer import Stemmer

_STEMMER, _STEMMING = Stemmer("english"), threading.Lock()


def load_words(package: str | None, name: str) -> dict[str, Any]:
    """A TOML file that ships in a package: `load_words(__package__, "words.toml")`."""
    return tomllib.loads(files(package or "").joinpath(name).read_text("utf-8"))


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMER.stemWord(word))
