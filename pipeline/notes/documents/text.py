"""Plain text and Markdown."""

from collections.abc import Iterator

from pipeline.notes.documents.kinds import text_of
from pipeline.text.passages import Passage, gathered


def passages(name: str, content: bytes) -> Iterator[Passage]:
    text = text_of(name, content)
    done, line = 0, 1
    for passage in gathered(text.split("\n"), ""):
        start = text.index(passage.text.split()[0], done)
        line += text.count("\n", done, start)
        yield passage._replace(place=f"line {line}")
        done = start
        for word in passage.text.split():
            done = text.index(word, done) + len(word)
        line += text.count("\n", start, done)
