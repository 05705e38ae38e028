"""Whether words say anything, or only point at something: "the usual", "that other thing"."""

import re

from pipeline.notes.lexicon import pattern, words_of
from pipeline.notes.people import is_among
from pipeline.request import Request

_DAY_AS_LABEL = r"(?<=about ){calendar_word}\W*$|{calendar_word}(?= (?:stuff|thing))"


def says_something(request: Request) -> bool:
    return any(_telling_words(note.text, request) for note in request.notes)


def _telling_words(text: str, request: Request) -> list[str]:
    if re.search(r"\d", text):
        return [text]
    words = [
        word
        for word in words_of(pattern(_DAY_AS_LABEL).sub("", text))
        if not pattern("{function_word}|{vague_word}(?:'s)?|{tone_word}").fullmatch(word)
        and not is_among(word, request.recipients)
    ]
    # "The meeting is today" is made of vague words, yet states something.
    states = pattern(
        r"(?:meeting|call|project|issue|problem|plan|deal|test) (?:is|was|went|has) \w"
    ).search(text)
    return words or ([text] if states and "what" not in text else [])
