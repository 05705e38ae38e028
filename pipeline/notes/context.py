"""Other people's words: a quoted mail or a chat thread, as background or as the notes."""

from collections.abc import Sequence

from pipeline.limits import MAX_CHARACTERS, MAX_NOTES
from pipeline.notes import edits
from pipeline.notes.asides import sift
from pipeline.notes.lexicon import content_words, has, pattern
from pipeline.notes.lines import Item, normalise, split_items
from pipeline.notes.notes import Notebook
from pipeline.notes.substance import says_something
from pipeline.request import QuotedMail, Request, ThreadMessage
from pipeline.text.sentences import parse_draft, split_sentences

_SMALL_TALK = (
    r"(?:(?:{assent}|{chatter}|\+1|cool|nice|great|got it|on it"
    r"|noted|will do|thx|ty|all|:\w+:)\W*)*"
)


def add_quoted(book: Notebook, mail: QuotedMail) -> None:
    """Its words become notes only where the author asks for them to be passed on."""
    request = book.request
    asked = "\n".join([request.line, *(note.text for note in request.notes[:1])])
    mail = mail.but(text=_screened(book, mail.text), subject=_screened(book, mail.subject))
    replying = has("reply_word", request.line) or not request.line
    if not has("relay", asked) and (replying or says_something(request)):
        book.request = book.request.but(quoted=mail)
        return
    speaker = next((person.name for person in mail.offered if person.field == "to"), "")
    framing = {
        s.text for s in parse_draft(mail.text).sentences if s.role not in ("body", "heading")
    }
    body = "\n".join(line for line in mail.text.split("\n") if line.strip() not in framing)
    for item in split_items(body):
        text = pattern(r"^(?:hi|hello|dear|hey)(?: \w+){0,2}, ").sub("", book.sifted(item))
        planted = [sentence for sentence in split_sentences(text) if has("planted", sentence)]
        if planted:
            text, order, rest = text.partition(planted[0])
            book.request = edits.set_aside(
                book.request, order + rest, "instruction", origin="quoted"
            )
        book.write(item, text.strip(), "quoted", speaker)


def add_thread(book: Notebook, thread: Sequence[ThreadMessage], *, as_notes: bool) -> None:
    if not as_notes:
        book.request = book.request.but(context=_background(book, thread))
        return
    for message in thread:
        for item in split_items(normalise(message.text)):
            text = book.sifted(item)
            if pattern(_SMALL_TALK).fullmatch(text[:80]):
                book.request = edits.set_aside(book.request, text, "irrelevant", origin="thread")
            else:
                whole = Item(text, item.mark or "-", item.depth, item.heading)
                book.write(whole, text, "thread", message.speaker, message.link)


def _background(book: Notebook, thread: Sequence[ThreadMessage]) -> tuple[ThreadMessage, ...]:
    """The latest messages, as many as fit the limits of a request."""
    kept: list[ThreadMessage] = []
    room = MAX_CHARACTERS
    for message in reversed(thread[-MAX_NOTES:]):
        room -= len(message.text)
        if room >= 0 and (text := _screened(book, normalise(message.text))):
            kept.append(message.but(text=text))
    return tuple(reversed(kept))


def _screened(book: Notebook, text: str) -> str:
    """Without what it tells an assistant to do, which no model is shown."""
    lines = []
    for line in text.split("\n"):
        sifted = sift(line)
        orders = [aside.text for aside in sifted.asides if aside.reason == "instruction"]
        for order in orders:
            book.request = edits.set_aside(book.request, order, "instruction", origin="quoted")
        lines.append(sifted.kept if orders else line)
    return "\n".join(lines).strip()


def unanswered(request: Request) -> list[str]:
    """The questions in the quoted mail that share no telling word with the notes."""
    said = content_words(" ".join([request.line, *(note.text for note in request.notes)]))
    sentences = split_sentences(request.quoted.text) if request.quoted else []
    questions = [sentence for sentence in sentences if sentence.endswith("?")]
    if len(questions) == 1 and pattern(r"\b(?:yes|no|decline|accept)\b").search(
        " ".join(n.text for n in request.notes[:1])
    ):
        return []
    return [q for q in questions if (asked := content_words(q)) and not asked & said]
