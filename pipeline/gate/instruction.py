"""Reads what an author's instruction does to the notes, so that a new fact is not 'invented'."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from pipeline.draft import Draft
from pipeline.job import Job
from pipeline.notes.edits import add_note, set_aside
from pipeline.notes.quotes import contains, leave_out, reword
from pipeline.notes.view import request_view, screened
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.write.citations import show_cited
from pipeline.write.own import own_texts


class Replacement(BaseModel):
    note: int
    old: str = Field(description="The exact words of the note that are now wrong.")
    new: str = Field(description="The exact words of the instruction that take their place.")


class Removal(BaseModel):
    note: int
    words: str = Field(description="The exact part to take out; empty for the whole note.")


class Reading(BaseModel):
    add: list[str] = Field(description="Each new fact, in the exact words of the instruction.")
    replace: list[Replacement]
    remove: list[Removal]
    keep_out: list[str] = Field(description="Exact words of the instruction.")
    wording: str = Field(description="Exact words of the instruction; empty if there are none.")
    unlock: list[int] = Field(description="Numbers of author_sentences that it asks to change.")


@dataclass(frozen=True)
class Instructed:
    request: Request
    wording: str  # free of facts, so it is safe for a writer when something was left out
    unlocked: tuple[str, ...]


async def read_instruction(job: Job, request: Request, draft: Draft, text: str) -> Instructed:
    own = dict(enumerate([*own_texts(draft), *[draft.subject] * draft.own_subject], 1))
    given = {
        "notes": request_view(request, job.author)["notes"],
        "draft": screened(show_cited(draft), request),
        "author_sentences": own,
        "instruction": text,
    }
    reading = await job.ask("gate", "gate", load_prompt("instruction"), given, Reading, _decision)
    for replacement in reading.replace:
        if contains(text, replacement.new):
            request = reword(request, replacement.note, replacement.old, replacement.new.strip())
    for removal in reading.remove:
        if removal.note:
            request = leave_out(request, removal.note, removal.words, "removed")
    for aside in filter(lambda words: contains(text, words), reading.keep_out):
        request = set_aside(request, aside.strip(), "private", origin="reply")
    for fact in reading.add:
        if contains(text, fact) and (fact := screened(fact, request)):
            request = add_note(request, fact.strip(), origin="reply")
    wording = reading.wording if contains(text, reading.wording) else ""
    return Instructed(request, wording, tuple(own[at] for at in reading.unlock if at in own))


def _decision(reading: Reading) -> str:
    if reading.add or reading.replace or reading.remove or reading.keep_out:
        return "The instruction changes the notes."
    return "The instruction is only about wording."
