"""Write: a whole draft, by the model or by the plain composer."""

from collections.abc import Coroutine
from typing import Any

from pydantic import BaseModel, Field

from pipeline.draft import ADDED_BY_CODE, Draft
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.notes.view import request_view, screened
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.style.brief import writing_brief
from pipeline.style.finish import finish, finish_edit
from pipeline.text.plural import count
from pipeline.work import Plan
from pipeline.write.citations import read_cited, show_cited
from pipeline.write.own import keep_own, own_texts
from pipeline.write.plain import compose

# Claude takes no temperature, so variants differ by what they are asked for.
APPROACHES = (
    "",
    "Lead with what matters most to the reader.",
    "Be as brief as the notes allow.",
    "Give the background first, and end on what is asked.",
    "Make it easy to scan.",
)
_SHORT_CHAT_WORDS = 60


class Letter(BaseModel):
    subject: str = Field(description="A short, specific subject; empty for a chat message.")
    body: str = Field(
        description="The message from its greeting on, with no sign-off. Blank lines part "
        "paragraphs. Each sentence drawn from notes is followed by their ids, as in [n1,3]."
    )


def compose_plain(job: Job, request: Request, plan: Plan, earlier: Draft | None) -> Draft:
    with job.tracer.span("write", request.notes) as span:
        draft = finished(job, request, plan, compose(request, plan, job.author), earlier)
        span.output, span.decision = draft, "Set out the author's own words, with no model."
    return draft


def write_variants(
    job: Job, request: Request, plan: Plan, earlier: Draft | None, instruction: str = ""
) -> list[Coroutine[Any, Any, Draft]]:
    """Of an earlier draft, the writer sees only the author's own sentences."""
    asked = {"outline": plan.outline, "instruction": screened(instruction, request)}
    return [
        _write(job, "write", request, plan, earlier, asked | {"approach": approach})
        for approach in APPROACHES[: _variant_count(job, request)]
    ]


async def rework(
    job: Job, request: Request, plan: Plan, shown: Draft, instruction: str, changed: list[int]
) -> Draft:
    """The draft that was shown, changed as the author asks."""
    asked = {
        "draft": {
            "subject": screened(shown.subject, request),
            "body": screened(show_cited(shown), request),
        },
        "instruction": screened(instruction, request),
        "changed_notes": changed,
    }
    return await _write(job, "rework", request, plan, shown, asked)


def finished(job: Job, request: Request, plan: Plan, draft: Draft, earlier: Draft | None) -> Draft:
    kind, verbatim = plan.message_type, job.models is None
    draft = finish(draft, request, job.author, job.style, kind, verbatim=verbatim)
    return finish_edit(keep_own(draft, earlier), request, job.style, kind)


def writer_view(job: Job, request: Request, plan: Plan) -> dict[str, Any]:
    brief = writing_brief(request, job.author, job.style, plan.message_type)
    return {"brief": screened(brief, request)} | request_view(request, job.author)


async def _write(
    job: Job, task: str, request: Request, plan: Plan, earlier: Draft | None, asked: dict[str, Any]
) -> Draft:
    typed = own_texts(earlier)
    leaks = await job.leaks("\n".join(typed), request)
    own = [text for text in typed if not any(words in text for words in leaks)]
    given = writer_view(job, request, plan) | {"author_sentences": own} | asked
    letter = await job.ask(
        "write", "writer", load_prompt(task, "writing"), given, Letter, _decision
    )
    draft = finished(job, request, plan, read_cited(letter.body, letter.subject, request), earlier)
    if all(sentence.role in ("greeting", *ADDED_BY_CODE) for sentence in draft.sentences):
        raise ModelError("invalid")
    return draft


def _variant_count(job: Job, request: Request) -> int:
    words = sum(len(note.text.split()) for note in request.notes)
    is_short_chat = request.format != "email" and words <= _SHORT_CHAT_WORDS
    return request.options.variants or (1 if is_short_chat else job.settings.draftgate_variants)


def _decision(letter: Letter) -> str:
    return f"Wrote {count(len(letter.body.split()), 'word')}."
