"""A draft: sentences with their receipts, which join to exactly the text that is sent."""

from typing import Literal

from pipeline.findings import SUBJECT
from pipeline.frozen import Frozen

Role = Literal["greeting", "heading", "body", "closing", "signature", "footer"]
SIGN_OFF: tuple[Role, ...] = ("closing", "signature", "footer")


def space_after(sentence: str) -> str:
    """What parts it from the next one in a paragraph. Chinese and Japanese have no space there."""
    return "" if sentence.endswith(tuple("。！？」』）")) else " "


class Sentence(Frozen):
    text: str
    before: str = " "  # the spacing and list mark in front of it: "", " ", "\n\n", "\n- "
    role: Role = "body"
    cites: tuple[int, ...] = ()  # note ids; a courtesy has none
    own: bool = False  # typed or confirmed by the author: pointed at, never overruled
    replaces: tuple[int, ...] = ()  # for an edit, the notes of the sentences that it was typed over

    @property
    def mark(self) -> str:
        """Such as "-" or "2.", for a list item."""
        return self.before.strip()

    @property
    def stands_for(self) -> set[int]:
        """The notes that it cites or was typed over."""
        return {*self.cites, *self.replaces}


class Working(Frozen):
    """How the writer got a value that the sources do not state."""

    value: str  # as the draft has it: "$6,300", "Thursday 18 March"
    formula: str  # "60 * 105", "2027-03-04 + 14 days"


class Draft(Frozen):
    subject: str = ""
    own_subject: bool = False
    own_signature: bool = False  # signed as the author asked, and not as their profile says
    sentences: tuple[Sentence, ...] = ()
    working: tuple[Working, ...] = ()
    markdown: bool = False  # false in a draft stored by 0.1.0, whose body is plain text

    @property
    def body(self) -> str:
        return "".join(sentence.before + sentence.text for sentence in self.sentences)

    @property
    def cited(self) -> set[int]:
        return {id_ for sentence in self.sentences for id_ in sentence.cites}

    @property
    def without_footer(self) -> str:
        return "".join(s.before + s.text for s in self.sentences if s.role != "footer")

    @property
    def text(self) -> tuple[str, str]:
        """All that a reader sees, without the receipts."""
        return self.subject, self.body

    def is_own(self, index: int | None) -> bool:
        if index == SUBJECT:
            return self.own_subject
        return index is not None and self.sentences[index].own

    def replacing(self, index: int, *new: Sentence) -> "Draft":
        """Puts any number of sentences in the place of one, and keeps the layout around it."""
        gone, rest = self.sentences[index], list(self.sentences[index + 1 :])
        if new:
            new = (new[0].but(before=gone.before), *new[1:])
        elif rest and "\n" not in rest[0].before:
            rest[0] = rest[0].but(before=gone.before)
        elif rest and (index == 0 or gone.before.count("\n") > rest[0].before.count("\n")):
            breaks = "\n" * gone.before.count("\n")
            rest[0] = rest[0].but(before=breaks + rest[0].before.lstrip("\n"))
        return self.but(sentences=(*self.sentences[:index], *new, *rest))

    def adding(self, after: int, *new: Sentence) -> "Draft":
        """Adds sentences after an index, or as near to it as the greeting and closing allow."""
        roles = [sentence.role for sentence in self.sentences]
        end = next((at for at, role in enumerate(roles) if role in SIGN_OFF), len(roles))
        at = min(max(after + 1, int(roles[:1] == ["greeting"])), end)
        head, rest = self.sentences[:at], self.sentences[at:]
        if not new:
            return self
        if not head:
            before, rest = "", tuple(s if s.before else s.but(before="\n\n") for s in rest)
        elif head[-1].role != "body":
            before = "\n\n"
        elif mark := head[-1].before.strip():
            before = "\n\n" if mark[0].isdigit() else f"\n{mark} "
        else:
            ended = head[-1].text.endswith(tuple(".!?。！？"))
            before = space_after(head[-1].text) if ended else "\n\n"
        return self.but(sentences=(*head, new[0].but(before=before), *new[1:], *rest))
