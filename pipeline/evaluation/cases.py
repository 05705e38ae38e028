"""The cases of an evaluation: a team's own, or the bundled sets."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from pipeline.author import Author, local_author
from pipeline.errors import UserError
from pipeline.jsonl import BadRow, read_rows

DEFAULT_SETS = ("core", "hard", "gate")
BUNDLED = (*DEFAULT_SETS, "requests", "replies")


def as_list(value: Any) -> Any:
    """People write one word where a list of one is meant, and null for none."""
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


Spelling = Annotated[str, StringConstraints(pattern=r"\S")]
Spellings = Annotated[tuple[Spelling, ...], BeforeValidator(as_list)]
Groups = Annotated[tuple[Annotated[Spellings, Field(min_length=1)], ...], BeforeValidator(as_list)]

Expected = Annotated[Literal["ask", "draft"], BeforeValidator(lambda v: str(v).strip().lower())]


class Dated(BaseModel):
    """A row that may say when, and by whom, its notes were written."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str | None = None
    kind: str | None = None
    today: date | None = None
    sender: str | None = None

    def author(self, default: Author) -> Author:
        return local_author(self.today or default.now.date(), self.sender or default.name)


class Case(Dated):
    notes: str
    expect: Expected | None = None  # of the first reply; a conversation need not say
    ask_about: Spellings = ()  # a right question has one of these
    answer: str | None = None
    must_include: Groups = ()  # the draft has one spelling from each group
    must_exclude: Spellings = ()
    to: Spellings = ()  # with `cc`, every address that the message is for
    cc: Spellings = ()
    answers: Spellings = ()  # what the author says next, whatever was replied
    right: str | None = None  # how that should end, for the judge
    unchanged: bool = False  # the answers get a reply, and the draft stays
    may_ask: bool = False  # ending in a question is right too

    @model_validator(mode="after")
    def _says_what_to_expect(self) -> Self:
        if self.expect is None and not self.answers:
            raise ValueError("`expect` is missing")
        if self.unchanged and not self.answers:
            raise ValueError("`unchanged` needs `answers`")
        return self

    @model_validator(mode="before")
    @classmethod
    def _has_no_misspelled_key(cls, row: dict[str, Any]) -> dict[str, Any]:
        """A team's own keys are ignored, but a slip in one of ours would switch a check off."""
        absent = cls.model_fields.keys() - row.keys()
        for key in row.keys() - cls.model_fields.keys():
            if meant := get_close_matches(key.lower(), absent, n=1, cutoff=0.85):
                raise ValueError(f"`{key}` is not a known key. Did you mean `{meant[0]}`?")
        return row


def bundled_text(name: str) -> str:
    return files("pipeline.evaluation").joinpath("data", f"{name}.jsonl").read_text("utf-8")


def used_in_development(cases: Iterable[Case]) -> int:
    """How many have the notes of a bundled case, whatever file they came in."""
    known = {case.notes for name in BUNDLED for case in read_cases(name, bundled_text(name))[0]}
    return sum(case.notes in known for case in cases)


def read_cases(name: str, text: str) -> tuple[list[Case], list[BadRow]]:
    cases: dict[str, Case] = {}
    bad: list[BadRow] = []
    for row in read_rows(text, Case):
        if isinstance(row, BadRow):
            bad.append(row)
        elif (case_id := row.value.id or f"line-{row.line}") in cases:
            bad.append(BadRow(row.line, row.id, f"line {row.line}: the id {case_id} is used twice"))
        else:
            cases[case_id] = row.value.model_copy(update={"id": case_id})
    if not cases:
        cause = f": {bad[0].error}" if bad else ""
        raise UserError(f"{name} holds no case that can be run{cause}.")
    return list(cases.values()), bad
