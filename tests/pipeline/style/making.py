from datetime import UTC, datetime

from pipeline.author import Author
from pipeline.draft import Draft, Sentence
from pipeline.note import Note
from pipeline.request import Options, Request
from pipeline.style.guide import Style
from pipeline.style.manners import bundled

NOW = datetime(2027, 3, 9, 9, tzinfo=UTC)
MIRA = Author(now=NOW, name="Mira Voss")


def style(**keys):
    return Style.model_validate(bundled("default.toml") | keys)


def request(*notes, **options):
    numbered = tuple(Note(id=id, text=text) for id, text in enumerate(notes, 1))
    return Request(written_at=NOW, typed=numbered, options=Options(**options))


def draft(*paragraphs, subject="Your delivery"):
    """A paragraph is a Sentence, or the text of one that cites the first note."""
    sentences = [
        Sentence(text=each, before="\n\n", cites=(1,)) if isinstance(each, str) else each
        for each in paragraphs
    ]
    sentences[:1] = [first.but(before="") for first in sentences[:1]]
    return Draft(subject=subject, sentences=tuple(sentences))


def uncited(text, **fields):
    return Sentence(text=text, **{"before": "\n\n"} | fields)
