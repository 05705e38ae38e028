"""Plays a case's author to either strategy, and records both in the same form."""

import re
from collections.abc import Awaitable, Callable

from pipeline.evaluation.cases import Case
from pipeline.evaluation.records import Outcome, Response, Strategy, Text
from pipeline.style.languages import SUBJECT_LABEL
from pipeline.text.words import any_of, load_words

# Takes the notes, and then each later message. Gives the status, and where things stand.
Respond = Callable[[str], Awaitable[tuple[str, Response]]]

_LABELS = any_of(load_words(__package__, "headers.toml")["labels"])
_ADDRESSING = re.compile(rf"[*_ ]*{_LABELS}[* ]*[:：]", re.IGNORECASE)


async def play(case: Case, strategy: Strategy, respond: Respond) -> Outcome:
    """The notes, the `answer` if that brought a question, and then each of `answers`."""
    first, opening = await respond(case.notes)
    answer = [case.answer] if first == "question" and case.answer else []
    status, responses = first, [opening]
    for text in (*answer, *case.answers):
        if status in ("failed", "refused"):
            break
        status, response = await respond(text)
        responses.append(response.but(said=text))
    last = responses[-1]
    return Outcome(
        strategy=strategy,
        first=first,
        status=status,
        message=last.message,
        questions=opening.questions,
        answered=bool(answer),
        later_questions=() if last is opening else last.questions,
        draft=last.draft,
        responses=responses,
    )


def bare_text(subject: str, body: str) -> Text:
    """Without To and Cc lines or the subject's label, which would tell a judge who wrote it."""
    lines = body.strip().split("\n")
    while lines:
        if SUBJECT_LABEL.match(lines[0]):
            subject = subject.strip() or lines[0]
        elif lines[0].strip(" \r-") and not _ADDRESSING.match(lines[0]):
            break
        del lines[0]
    if label := SUBJECT_LABEL.match(subject):
        subject = subject[label.end() :].strip("* \r")
    return Text(subject=subject.strip(), body="\n".join(lines))
