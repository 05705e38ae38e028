"""Whether a file is to be read or sent: by an exact form, by the model, or by asking."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Literal

from pydantic import BaseModel

from pipeline.job import Job
from pipeline.models.bounds import items, letters
from pipeline.notes.amend import amend, marks
from pipeline.notes.files import chosen_use, given_files, is_mail, is_text, with_files
from pipeline.prompts import load_prompt
from pipeline.request import FileUse, GivenFile, Question, Request
from pipeline.text.plural import count
from pipeline.text.quotes import contains
from pipeline.text.wordlists import words_of

CHOICES: dict[FileUse, str] = {
    "send": "Send as attachment",
    "read": "Only read it",
    "both": "Both",
    "notes": "Use as my notes",
    "removed": "Leave it out",
}
_ANSWERS: dict[str, FileUse] = {
    "send": "send", "attach": "send", "attachment": "send", "read": "read", "both": "both",
    "notes": "notes", "leave": "removed", "remove": "removed", "neither": "removed",
}  # fmt: skip
_FILLER = {"as", "an", "only", "just", "it", "them", "use", "my", "out", "please", "the", "file"}
# It never sends a file. It only shows that a text file or a mail may not be for reading.
_ATTACHING = re.compile(r"attach|enclos", re.IGNORECASE)
_ATTACH = re.compile(
    r"(?:^|(?<=[,.;] ))(?:[-*•] )?(?P<form>(?:(?:please|also|and) )*attach:? (?P<what>.{1,200}?)"
    r"(?: too| as well| please)?)(?=[.!]?$|[,.;] )(?!, (?:if|unless|but|not)\b)",
    re.IGNORECASE | re.MULTILINE,
)


class Ruling(BaseModel):
    file: int
    use: Literal["send", "read", "both", "notes", "removed", "unclear"]
    words: str = letters(150)


class FileUses(BaseModel):
    files: list[Ruling] = items(10)
    says_more: bool


def undecided(request: Request) -> list[GivenFile]:
    return [each for each in request.files if each.use == "open"]


def speaks_of(file: GivenFile, said: str) -> bool:
    name = file.file.name
    return bool(_ATTACHING.search(said)) or contains(said, name)


def by_form(request: Request, said: str, *, later: bool = False) -> Request:
    """`attach quote.pdf` or `attach this`."""
    named = [each for _, files in _forms(request, said) for each in files]
    uses = (each.but(use="both" if each.use == "read" else "send") for each in named)
    return with_files(request, (each.but(fixed=later) for each in uses if later or not each.fixed))


def without_forms(request: Request, said: str) -> str:
    for form, _ in _forms(request, said):
        said = said.replace(form, "")
    return said.strip(" \n,;") if any(map(str.isalnum, said)) else ""


def with_forms_marked(request: Request) -> Request:
    """An exact form was carried out, so the message need not say it."""
    own = (note for note in request.typed if note.origin == "notes")
    found = ((note, form) for note in own for form, _ in _forms(request, note.words("fact")))
    return amend(request, *(mark for note, form in found for mark in marks(note, form, "context")))


def by_kind(request: Request, said: str) -> Request:
    """A text file is notes and a mail is to be answered, unless the author may mean otherwise."""
    settled = []
    for each in undecided(request):
        stem = PurePath(each.file.name).stem
        is_named = stem.lower() != "notes" and contains(said, re.sub(r"[-_]", " ", stem))
        if is_text(each.file) and not (is_named or speaks_of(each, said)):
            settled.append(each.but(use="notes"))
        elif is_mail(each.file) and not re.search(r"(?i)\battach(?:ment)?\b", said):
            settled.append(each.but(use="read"))
    return with_files(request, settled)


def likeliest(request: Request, said: str) -> Request:
    """Only to start work on while the model decides."""
    request = by_kind(request, said)
    sent = (each for each in undecided(request) if _ATTACHING.search(said))
    return with_files(request, (each.but(use="send") for each in sent if not is_text(each.file)))


async def by_model(
    job: Job, request: Request, said: str, *, later: bool = False
) -> tuple[Request, bool]:
    """Also whether more was said. The model sees no content, so no file can have itself sent."""
    files = dict(enumerate(given_files(request) if later else undecided(request), 1))
    given = {
        "author_words": said,
        "files": {at: each.file.name for at, each in files.items()},
        "now": {at: each.use for at, each in files.items() if each.use != "open"},
        "asked": [question.text for question in ask_about_files(request, has_model=True)] * later,
    }
    reply = await job.caller.ask("read", "gate", load_prompt("files"), given, FileUses, _decision)
    ruled = []
    for ruling in reply.files:
        each = files.get(ruling.file)
        if each is None or ruling.use in ("unclear", each.use):
            continue
        use: FileUse = "read" if ruling.use == "notes" and not is_text(each.file) else ruling.use
        is_safe = use in ("read", "notes") and each.use == "open"
        if is_safe or contains(said, ruling.words):
            ruled.append(each.but(use=use, fixed=later))
    return with_files(request, ruled), reply.says_more


def ask_about_files(request: Request, *, has_model: bool) -> list[Question]:
    return [_question(each, has_model) for each in undecided(request)]


def answered(request: Request, questions: Sequence[Question], text: str) -> Request | None:
    """None unless the text is just one of the choices."""
    words = set(words_of(text)) - _FILLER
    uses = {_ANSWERS.get(word) for word in words}
    use = uses.pop() if len(uses) == 1 else None
    if use is None or not questions or (len(questions) > 1 and "them" not in words_of(text)):
        return None
    files = {each.file.sha256: each.file for each in request.files}
    for digest in map(digest_of, questions):
        is_document = use == "notes" and not is_text(files[digest])
        request = chosen_use(request, digest, "read" if is_document else use)
    return request


def digest_of(question: Question) -> str:
    return question.key.removeprefix("file:")


def _question(each: GivenFile, has_model: bool) -> Question:
    name = each.file.name
    uses: list[FileUse] = ["send", "read", "removed"]
    text = f"Should I send {name} with the message, or only read it?"
    if each.problem:
        uses.remove("read")
        text = f"{each.problem} Should I send it as an attachment, or go on without it?"
    elif is_text(each.file):
        uses[1:2] = ["notes", "read"] if has_model else ["notes"]
        text = f"Should I send {name} with the message, or is it your notes?"
    elif has_model:
        uses.insert(2, "both")
        text = f"Should I send {name} with the message, only read it, or both?"
    if each.has_private:
        text += " It has lines marked private, which the reader would see in an attachment."
    choices = tuple(CHOICES[use] for use in uses)
    return Question(key=f"file:{each.file.sha256}", kind="file", text=text, choices=choices)


def _forms(request: Request, said: str) -> Iterator[tuple[str, list[GivenFile]]]:
    files = given_files(request)
    # "This" is what came with the words. Among several, a text file or a mail may not be meant.
    new = undecided(request) or [each for each in files if each.use != "removed"]
    documents = not any(is_text(each.file) or is_mail(each.file) for each in new)
    for found in _ATTACH.finditer(said):
        what = found["what"].lower()
        names = {name.removeprefix("the ") for name in (what, *what.split(" and "))}
        named = [each for each in files if each.file.name.lower() in names]
        if len(named) >= max(1, len(names) - 1):
            yield found["form"], named
        elif (len(new) == 1 and what in ("this", "it", "this file", "the file")) or (
            new and documents and what in ("these", "them", "these files", "the files")
        ):
            yield found["form"], new


def _decision(reply: FileUses) -> str:
    sent = sum(each.use in ("send", "both") for each in reply.files)
    return f"Of {count(len(reply.files), 'file')}, {sent} to be sent."
