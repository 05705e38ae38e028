"""A note: the author's words as they were typed, and what each part of them is used for."""

from collections.abc import Iterator
from typing import Literal, get_args

from pipeline.frozen import Frozen

Origin = Literal[
    "notes", "answer", "reply", "confirmed", "thread", "quoted", "file", "known", "sent", "column"
]
LeftOutReason = Literal[
    "private", "irrelevant", "instruction", "superseded", "unsettled", "removed"
]
Kept = Literal[
    "fact",  # the draft has to say it
    "context",  # the author's background or wish: the writer reads it, and need not repeat it
    "pasted",  # the same, in someone else's words
]
# A command, such as `bcc: a@b`, was carried out by code, and no writer sees it.
Use = Kept | LeftOutReason | Literal["command"]

KEPT: tuple[Kept, ...] = get_args(Kept)
REASONS: dict[Use, LeftOutReason] = {reason: reason for reason in get_args(LeftOutReason)}
_LOOSE_ENDS = " \t,;"


class Part(Frozen):
    text: str
    use: Use = "fact"


class Note(Frozen):
    id: int  # from 1, never reused within a request
    text: str  # as typed
    before: str = "\n"  # the spacing and list mark in front of it: " ", "\n\n", "\n  - "
    origin: Origin = "notes"
    speaker: str = ""  # who said it, for a note from a thread; for a passage, its place
    file: str = ""  # the digest of the file that it came from, or what it was recalled from
    link: str = ""  # the chat message that it came from
    question: str = ""  # what it answers
    sealed: bool = False  # marked `private:`, so no model sees it while it is left out
    shape: Literal["", "header", "unsure"] = ""  # of a pasted line; "unsure" may be the author's
    parts: tuple[Part, ...] = ()  # as amended; none while it is a fact as typed

    @property
    def pieces(self) -> tuple[Part, ...]:
        return self.parts or (Part(text=self.text),)

    @property
    def amended(self) -> str:
        """All its words as they now stand. An amendment's `start` counts in this."""
        return "".join(part.text for part in self.parts) if self.parts else self.text

    @property
    def is_recalled(self) -> bool:
        """Looked up by the bot: a stored fact, or a line of an earlier message."""
        return self.origin in ("known", "sent")

    @property
    def is_source(self) -> bool:
        """There to be drawn on, and of no interest to the author unless it is."""
        return self.origin == "file" or self.is_recalled

    @property
    def mark(self) -> str:
        """Such as "-" or "2.", where the author wrote it as a list item."""
        return self.before.strip()

    def words(self, *uses: Use) -> str:
        """The words with those uses. An ellipsis stands where others were between them."""
        runs = [""]
        for part in self.pieces:
            if part.use in uses:
                runs[-1] += part.text
            else:
                runs.append("")
        if len(runs) == 1:
            return runs[0]
        return " … ".join(run.strip(_LOOSE_ENDS) for run in runs if any(map(str.isalnum, run)))

    def kept(self, *uses: Kept) -> "Note | None":
        uses = uses or KEPT
        text = self.words(*uses)
        if not text or not self.parts:
            return self if text else None
        return self.but(text=text, parts=tuple(part for part in self.parts if part.use in uses))

    def left_out(self) -> Iterator["LeftOut"]:
        start = 0
        for part in self.parts:
            if reason := REASONS.get(part.use):
                yield LeftOut(note=self.but(text=part.text, parts=()), reason=reason, start=start)
            start += len(part.text)


class LeftOut(Frozen):
    note: Note  # with just the words that are left out
    reason: LeftOutReason
    start: int = 0
