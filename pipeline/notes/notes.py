"""Turns one line or list item into notes, with its asides left out and its corrections made."""

import re
from datetime import date

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_CHARACTERS, MAX_NOTES, MAX_RECIPIENTS
from pipeline.notes import edits
from pipeline.notes.asides import is_private_heading, sift, without_mention
from pipeline.notes.corrections import apply_corrections
from pipeline.notes.envelope import take_envelope
from pipeline.notes.lexicon import mask, pattern, trim
from pipeline.notes.lines import Item
from pipeline.notes.people import checked_address
from pipeline.request import Origin, Request
from pipeline.text.sentences import split_sentences
from pipeline.values import find_values

_CHATTER = r"(?:^|(?<=, )|(?<= - )).[^,]*\b{chatter}\W*$"
_UNFINISHED = (
    r"(?:\b(?:approx|no|ext|inv|est|incl|ref|appt|dept|min|max|re)\. (?-i:[^A-Z])"
    r"|\b(?:mrs?|ms|mx|dr|prof)\. .|\?\?[:/]|[:/]\?\? .)$"
)
_MUSING = r"\D{0,80}{musing}\D{0,200}?{getting_to_it}[ ,:]+(?:that )?"


class Notebook:
    """A request while text is being read into it."""

    def __init__(self, request: Request, author: Author) -> None:
        self.request, self.author = request, author
        self.readers: list[str] = []  # names known before they are recipients
        self._unmentionable: list[str] = []
        self._hidden_below: int | None = None  # the depth of a private item, for its sub-items

    def sifted(self, item: Item, origin: Origin = "notes") -> str:
        """The item's text without its asides."""
        nested = self._hidden_below is not None and item.mark and item.depth > self._hidden_below
        names = [*self.readers, *(person.name for person in self.request.recipients)]
        if nested or (item.heading and is_private_heading(item.heading, names)):
            self.request = edits.set_aside(self.request, item.text, "private", origin=origin)
            return ""
        sifted = sift(self._unstruck(item.text), names, listed=bool(item.mark))
        if sifted.points_back and self.request.notes and origin == "notes":
            self.request = edits.remove(self.request, self.request.notes[-1], "private")
        for aside in sifted.asides:
            self.request = edits.set_aside(self.request, aside.text, aside.reason, origin=origin)
        self._unmentionable += sifted.unmentionable
        hidden = sifted.asides and not sifted.kept and (item.mark or item.text.endswith(":"))
        self._hidden_below = (item.depth if item.mark else -1) if hidden else None
        return sifted.kept

    def _unstruck(self, text: str) -> str:
        for struck in reversed(list(re.finditer(r"~~([^~]+)~~ ?", mask(text)))):
            self.request = edits.set_aside(self.request, struck[1], "superseded")
            text = text[: struck.start()] + text[struck.end() :]
        return text

    def without_envelope(self, item: Item, text: str) -> str:
        listed = item.mark not in ("", "/")
        self.request, text = take_envelope(self.request, text, self.author, listed=listed)
        return text

    def write(
        self, item: Item, text: str, origin: Origin, speaker: str = "", link: str = ""
    ) -> None:
        if (musing := pattern(_MUSING).match(text)) and origin in ("notes", "request_line"):
            self.request = edits.set_aside(self.request, trim(musing[0]), "irrelevant")
            text = text[musing.end() :]
        whole = item.mark or "\n" in text
        for sentence in [text] if whole else _sentences(text):
            if (
                (chatter := pattern(_CHATTER).search(sentence[-200:]))
                and not any(letter.isdigit() for letter in chatter[0])
                and (item.mark or chatter.start())
            ):
                self.request = edits.set_aside(self.request, chatter[0], "irrelevant")
                sentence = trim(sentence.removesuffix(chatter[0]))
            count = len(self.request.notes)
            self.request = edits.add_note(
                self.request,
                self.dated(_without_mention_marks(sentence)),
                origin=origin,
                heading=item.heading,
                depth=item.depth,
                mark="-" if item.mark == "/" else item.mark,
                speaker=speaker,
                link=link,
            )
            check_count(len(self.request.notes))
            if len(self.request.notes) > count:
                self.request = apply_corrections(
                    self.request, edits.clock(self.request, self.author)
                )

    def dated(self, text: str) -> str:
        """A "tomorrow" typed on a later day than the first notes is written as its date."""
        if (
            self.author.now.date()
            == self.request.written_at.astimezone(self.author.now.tzinfo).date()
        ):
            return text
        for value in reversed(find_values(text, self.author)):
            if value.stated == "relative" and isinstance(value.meaning, date):
                text = (
                    text[: value.start]
                    + edits.spell_date(value.meaning, self.author)
                    + text[value.end :]
                )
        return text

    def close(self) -> Request:
        """Applies each "don't mention X" to the other notes, and checks the recipients."""
        request = self.request
        for thing in self._unmentionable:
            for note in request.notes:
                kept, cut = without_mention(note.text, thing)
                if cut:
                    request = edits.rewrite(
                        request, note, (0, len(note.text)), kept, None if kept else "private"
                    )
                    request = edits.set_aside(request, cut, "private")
            request = request.but(line=without_mention(request.line, thing)[0])
        if len(request.recipients) > MAX_RECIPIENTS:
            count = len(request.recipients)
            raise UserError(f"That is {count} recipients; the limit is {MAX_RECIPIENTS}.")
        people = (
            p.but(address=checked_address(p.address)) if p.address else p
            for p in request.recipients
        )
        check_length(sum(len(note.text) for note in request.notes) - len(request.line))
        return request.but(recipients=tuple(people))


def _without_mention_marks(text: str) -> str:
    """Chat adapters write a mention as "@Ana Silva"."""
    marks = {found.start() for found in re.finditer(r"(?<![^\s(])@(?=\w)", mask(text))}
    return "".join(c for at, c in enumerate(text) if at not in marks or not text[at + 1].isupper())


def _sentences(text: str) -> list[str]:
    """A fragment after an abbreviation or a stand-in stays with its sentence."""
    spans: list[tuple[int, int]] = []
    for sentence in split_sentences(text):
        start = text.index(sentence, spans[-1][1] if spans else 0)
        runs_on = spans and pattern(_UNFINISHED).search(text[max(0, start - 12) : start + 1])
        spans.append((spans.pop()[0] if runs_on else start, start + len(sentence)))
    return [text[start:end] for start, end in spans]


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UserError(
            f"That is {characters:,} characters; the limit is {MAX_CHARACTERS:,} a request."
        )


def check_count(notes: int) -> None:
    if notes > MAX_NOTES:
        raise UserError(f"That is more than the limit of {MAX_NOTES} notes a request. Split it up.")
