"""The word lists of `words.toml`, as look-up tables and pattern fragments."""

from pipeline.text.words import load_words

WORDS = load_words(__package__, "words.toml")


def numbered(rows: list[str], first: int) -> dict[str, int]:
    return {word: number for number, row in enumerate(rows, first) for word in row.split()}


def named(table: dict[str, str]) -> dict[str, str]:
    return {word: name for name, row in table.items() for word in row.split()}
