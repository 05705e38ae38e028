"""The model's writer: a whole message, with its working and, where needed, its citations."""

import re
from collections.abc import Coroutine, Iterable, Sequence
from typing import Any

from pydantic import BaseModel

from pipeline.draft import SIGN_OFF, Draft, Working
from pipeline.job import Job
from pipeline.models.base import ModelError
from pipeline.models.bounds import items, letters
from pipeline.notes.view import ranges, request_view, without_ids
from pipeline.preview import Stream
from pipeline.prompts import load_prompt
from pipeline.request import Request
from pipeline.style.brief import writing_brief
from pipeline.style.chatter import without_chatter
from pipeline.style.finish import signed, with_footer, with_subject
from pipeline.style.languages import OTHER_LANGUAGE
from pipeline.style.samples import samples_for, usual_sign
from pipeline.style.signoff import with_name
from pipeline.style.words import authors_words
from pipeline.text.markup import inline_text
from pipeline.text.plural import count
from pipeline.text.sentences import is_english
from pipeline.work import Plan
from pipeline.write.approaches import APPROACHES
from pipeline.write.citations import read_cited, show_cited
from pipeline.write.own import keep_own, own_texts

_PROMPTS = ("write", "write_fields")
_CITING = (*_PROMPTS, "write_cited")
_STARRED = re.compile(r"(?<![\w*\\])\*(?=[^\s*])[^*\n]+(?<=\S)\*(?![\w*])")


class Sum(BaseModel):
    value: str = letters(60)
    formula: str = letters(120)


class Letter(BaseModel):
    subject: str = letters(120)
    body: str = letters(1999)
    sign: str | None = letters(120)
    working: list[Sum] = items(12)


def write_variants(
    job: Job, request: Request, plan: Plan, earlier: Draft | None, stream: Stream
) -> list[Coroutine[Any, Any, Letter]]:
    """Of an earlier draft, the writer sees only the author's own sentences."""
    variants = request.options.variants or job.settings.draftgate_variants
    return [
        _variant(job, request, plan, earlier, approach, None if at else stream)
        for at, approach in enumerate(APPROACHES[:variants])
    ]


async def _variant(
    job: Job,
    request: Request,
    plan: Plan,
    earlier: Draft | None,
    approach: str,
    stream: Stream | None,
) -> Letter:
    """Numbered notes make a model write note by note. So it gets them as typed wherever the
    checks can find each sentence's source by themselves, which is only in English."""
    asked, typed = {"approach": approach}, without_ids(request)
    # The author's edits are put back in their places by the writer's citations.
    if (
        typed
        and not own_texts(earlier)
        and _is_likely_english(job, request, " ".join(typed.values()))
    ):
        letter = await _ask(job, _PROMPTS, request, plan, earlier, asked | typed, stream)
        if is_english(letter.body):
            return letter
        stream = None  # a chat's stream can only grow
    return await _ask(job, _CITING, request, plan, earlier, asked, stream)


def _is_likely_english(job: Job, request: Request, notes: str) -> bool:
    """The gate has yet to say whether a language that the notes name is asked for."""
    if not request.options.language and OTHER_LANGUAGE.search(notes):
        return False
    language = request.options.language or job.author.language or "English"
    return "english" in language.lower() and is_english(notes)


async def rework(
    job: Job,
    request: Request,
    plan: Plan,
    shown: Draft,
    changed: Iterable[int],
    stream: Stream,
    also: Sequence[str] = (),
) -> Letter:
    """The draft that was shown, changed as the author asks. It must hold nothing left out."""
    draft = {
        "subject": shown.subject,
        "body": show_cited(shown),
        "sign": "\n".join(s.text for s in shown.sentences if s.role == "signature"),
        "working": [line.model_dump() for line in shown.working],
    }
    asked = {"draft": draft, "changed": ranges(changed), "also": also}
    return await _ask(job, (*_CITING, "rework"), request, plan, shown, asked, stream)


def as_draft(
    job: Job, letter: Letter, request: Request, plan: Plan, earlier: Draft | None
) -> Draft:
    said = authors_words(request)
    body, in_body = without_chatter(letter.body, said)
    body = with_name(body, job.author, said)
    if request.format in ("slack", "whatsapp"):
        body = _as_bold(body, f"{said}\n{earlier.body if earlier else ''}")
    draft = read_cited(body, inline_text(letter.subject.strip() or in_body), request)
    draft = draft.but(working=as_working(letter.working))
    is_unsigned_notice = letter.sign is None and request.options.subject is False
    draft = finished(job, draft, request, plan, earlier, "" if is_unsigned_notice else letter.sign)
    if all(sentence.role in ("greeting", *SIGN_OFF) for sentence in draft.sentences):
        raise ModelError("invalid")
    return draft


def as_working(lines: Iterable[Sum]) -> tuple[Working, ...]:
    return tuple(Working(value=line.value, formula=line.formula) for line in lines)


def finished(
    job: Job,
    draft: Draft,
    request: Request,
    plan: Plan,
    earlier: Draft | None,
    sign: str | None = None,
) -> Draft:
    draft = draft.but(markdown=True)
    sign = sign if job.models else usual_sign(job.author, request)
    draft = draft if draft.own_signature else signed(draft, request, job.author, sign)
    draft = keep_own(with_subject(draft, request, job.author), earlier)
    return with_footer(draft, request, job.style, plan.message_type)


def writer_view(job: Job, request: Request, plan: Plan) -> dict[str, Any]:
    brief = writing_brief(request, job.author, job.style, plan.message_type)
    brief += [plan.guidance] * bool(plan.guidance)
    return request_view(request, job.author) | {"brief": brief}


async def _ask(
    job: Job,
    prompts: tuple[str, ...],
    request: Request,
    plan: Plan,
    earlier: Draft | None,
    asked: dict[str, Any],
    stream: Stream | None,
) -> Letter:
    own = [text for text in own_texts(earlier) if not await job.leaks(text, request)]
    given = writer_view(job, request, plan) | {"keep_word_for_word_and_in_place": own} | asked
    given["voice"] = await _voice(job, request)
    # Every rule makes the writing a little stiffer, so only those who need this one get it.
    prompts += ("write_sources",) * any(given[name] for name in ("later", "pasted", "thread"))
    hear = stream.hear if stream and job.on_preview else None
    return await job.caller.ask(
        "write", "writer", load_prompt(*prompts), given, Letter, _decision, hear
    )


async def _voice(job: Job, request: Request) -> list[dict[str, str]]:
    """Only the writer sees samples, or a reviewer could take their facts for sources."""
    samples = samples_for(job.author.voice, authors_words(request))
    shown = (
        {"to": each.audience, "text": each.text}
        for each in samples
        if not await job.leaks(f"{each.audience}\n{each.text}", request)
    )
    return [each async for each in shown]


def _as_bold(body: str, typed: str) -> str:
    """A writer gives these apps' own mark for bold, which Markdown would read as italics."""
    return _STARRED.sub(lambda at: at[0] if at[0] in typed else f"*{at[0]}*", body)


def _decision(letter: Letter) -> str:
    return f"Wrote {count(len(letter.body.split()), 'word')}."
