"""Finding words in a draft, and in what its author wrote."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pipeline.draft import Draft, Sentence
from pipeline.findings import SUBJECT
from pipeline.request import Request

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"  # scripts that put no space between words
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W{_UNSPACED}][^\s{_UNSPACED}]*")
# A letter of a script that spaces its words. Naming the others instead is far slower to compile.
_LETTER = r"(?=\w)[\x00-\u0dff\u1e00-\u1fff]"
_NOT_PROSE = re.compile(r"`[^`\n]+`|https?://\S+|(?<![\w.+-])[\w.+-]+@[\w.-]+")


def authors_words(request: Request) -> str:
    """All that the author supplied and that may appear in the draft."""
    notes = (note.text for note in request.notes)
    names = (recipient.name for recipient in request.recipients)
    subjects = (request.subject, request.quoted.subject if request.quoted else "")
    return "\n".join(filter(None, (*subjects, *names, *notes)))


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, longest first, however they are spaced or quoted."""
    spelled = (
        r"[\s-]+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words)
        for phrase in sorted(phrases, key=len, reverse=True)
        if (words := re.findall(r"(?:\S(?<!\w-)|-(?!\w))+", phrase))
    )
    return f"(?:{'|'.join(spelled) or '(?!)'})"


@lru_cache(maxsize=1024)
def whole(*phrases: str) -> re.Pattern[str]:
    """Finds the phrases as whole words, in any case."""
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return re.compile(f"{edge}(?i:{any_of(phrases)}){edge}")


def prose(text: str) -> str:
    """The text without its code, links and addresses, to which no rule of style applies."""
    return _NOT_PROSE.sub("…", text)


def squash(text: str) -> str:
    """For comparing two texts whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def content(draft: Draft) -> list[tuple[int, Sentence]]:
    """The sentences that say something, with their places."""
    return [(i, s) for i, s in enumerate(draft.sentences) if s.role in ("body", "heading")]


def length(draft: Draft) -> int:
    return sum(count_words(sentence.text) for _, sentence in content(draft))


def passages(draft: Draft) -> Iterator[tuple[int, str, bool]]:
    """The place and text of the subject and each sentence, and whether the author typed it."""
    yield SUBJECT, draft.subject, draft.own_subject
    for index, sentence in enumerate(draft.sentences):
        if sentence.role not in ("signature", "footer") or sentence.own:
            yield index, sentence.text, sentence.own
