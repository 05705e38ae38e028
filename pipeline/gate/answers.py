"""Merges the author's answers into the notes."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.author import Author
from pipeline.gate.settling import leave_out, say_unsettled, settle
from pipeline.gate.wanted import supplies
from pipeline.notes import edits, read_reply
from pipeline.notes.context import add_quoted
from pipeline.notes.lexicon import content_words, has, is_a, pattern
from pipeline.notes.lines import Item, split_items
from pipeline.notes.notes import Notebook
from pipeline.notes.quoted import read_pasted, split_quoted
from pipeline.notes.reader import checked_text, has_request_line
from pipeline.request import Answered, Question, Request

LEAVE_OUT = "Leave it out"
SAY_UNSETTLED = "Say it is not settled"
_OFFER = " If you are not sure, I can leave it out or say that it is not settled."
_ANOTHER_MATTER = r"(?:also|btw|oh and|add|remove|delete|change|b?cc|subject|send (?:it|this))\b"


class Progress(NamedTuple):
    request: Request
    questions: tuple[Question, ...]  # still open


def apply_reply(
    request: Request, questions: Sequence[Question], text: str, author: Author
) -> Progress:
    """A typed reply, which may answer some questions, all of them or none."""
    book = Notebook(request, author)
    split = split_quoted(checked_text(text), has_request_line)
    if split.quoted:
        add_quoted(book, read_pasted(split.quoted))
    if questions and questions[0].kind == "no_facts" and not _picks_someone(split.own, questions):
        return _apply(book, questions, {questions[0].key: split.own})
    items = [Item(_sifted(book, item), item.mark) for item in split_items(split.own)]
    answers, others = _assign(items, questions, edits.clock(request, author))
    progress = _apply(book, questions, answers)
    revised = (
        read_reply(progress.request, "\n".join(others), author).request
        if others
        else progress.request
    )
    return Progress(revised, progress.questions)


def apply_answers(
    request: Request, questions: Sequence[Question], answers: Mapping[str, str], author: Author
) -> Progress:
    """Answers by question key, from buttons or a form."""
    book = Notebook(request, author)
    texts = {
        question.key: text
        if question.kind == "no_facts"
        else _sifted(book, Item(" ".join(text.split())))
        for question in questions
        if (text := checked_text(answers.get(question.key, "")))
    }
    return _apply(book, questions, texts)


def draft_without(request: Request, questions: Sequence[Question]) -> Progress:
    """Whatever is in doubt is left out. With nothing to say, that question stays open."""
    for question in questions:
        if question.kind != "no_facts":
            request = _recorded(leave_out(request, question), question, "")
    return Progress(request, tuple(q for q in questions if q.kind == "no_facts"))


def _sifted(book: Notebook, item: Item) -> str:
    """On its own, "leave it out" is an answer and not an aside."""
    declining = pattern(r"(?:{not_sure}[,.] )?({leaving_out})[.!]?").fullmatch(item.text)
    return declining[1] if declining else book.sifted(item, "answer")


def _recorded(request: Request, question: Question, text: str) -> Request:
    return request.but(answered=(*request.answered, Answered(question=question, text=text)))


def _apply(book: Notebook, questions: Sequence[Question], answers: Mapping[str, str]) -> Progress:
    still_open = []
    for question in questions:
        text = answers.get(question.key, "").strip()
        plain = text.rstrip(".! ")
        optional = question.kind in ("gap", "placeholder", "contradiction")
        if question.kind != "no_facts" and is_a("leaving_out", plain):
            book.request = _recorded(leave_out(book.request, question), question, "")
        elif optional and is_a("saying_unsettled", plain):
            book.request = _recorded(say_unsettled(book.request, question), question, "Not settled")
        elif _is_unsure(text):
            still_open.append(_with_ways_out(question) if optional else question)
        elif text and settle(book, question, text):
            if question.kind != "no_facts":
                book.request = _recorded(book.request, question, text)
        else:
            still_open.append(question)
    return Progress(book.close(), tuple(still_open))


def _is_unsure(text: str) -> bool:
    unsure = pattern(
        r"(?:(?:sorry|hmm+|um+|honestly|and),? )?(?:(?:the )?[\w ]{1,20}(?::| is"
        r"|,)? )?{not_sure}(?:[ ,]+[^\W\d]+){0,5}\W*|\?+"
    )
    return (
        unsure.fullmatch(text) is not None
        and not has("calendar_word", text)
        and not re.search(r"\d", text)
    )


def _with_ways_out(question: Question) -> Question:
    choices = tuple(dict.fromkeys((*question.choices, LEAVE_OUT, SAY_UNSETTLED)))
    return question.but(text=question.text.removesuffix(_OFFER) + _OFFER, choices=choices)


def _picks_someone(text: str, questions: Sequence[Question]) -> bool:
    return any(text.strip().lower() in choice.lower() for q in questions for choice in q.choices)


def _assign(
    items: list[Item], questions: Sequence[Question], author: Author
) -> tuple[dict[str, str], list[str]]:
    """Each question's part of the reply, and the parts that are about something else."""
    answers: dict[str, str] = {}
    others: list[str] = []
    whole = " ".join(item.text for item in items).rstrip(".! ")
    if is_a("leaving_out", whole) or is_a("saying_unsettled", whole) or is_a("not_sure", whole):
        return {question.key: whole for question in questions}, []
    last: Question | None = None
    for item in items:
        number = int(item.mark[:-1]) if item.mark[:-1].isdecimal() else 0
        if 0 < number <= len(questions) > 1:
            answers[questions[number - 1].key] = item.text
            continue
        joints = (
            r"(?:[,;.]| and) " if len(questions) > 1 else rf"[,;.] (?:and )?(?={_ANOTHER_MATTER})"
        )
        for part in filter(None, pattern(joints).split(item.text)):
            unanswered = [question for question in questions if question.key not in answers]
            if pattern(_ANOTHER_MATTER).match(part) and not (
                unanswered and pattern("change").match(part) and unanswered[0].choices
            ):
                others.append(part)
            elif question := _answered_by(part, unanswered, author, first=last is None):
                answers[question.key], last = part, question
            elif last and len(items) == 1:
                answers[last.key] += f", {part}"
            else:
                others.append(part)
    return answers, others


def _answered_by(
    part: str, questions: list[Question], author: Author, *, first: bool
) -> Question | None:
    words = content_words(part)
    named = [
        q for q in questions if words & content_words(" ".join([q.topic or q.text, *q.choices]))
    ]
    fitting = [q for q in questions if supplies(part, q.wants[:1], author)]
    fitting = fitting or [q for q in questions if supplies(part, q.wants, author)]
    for candidates in ([q for q in named if q in fitting], named, fitting):
        if candidates:
            return candidates[0]
    picks = (
        questions
        and questions[0].choices
        and pattern(r"\b(?:first|second|former|latter|both)\b").search(part)
    )
    if _is_unsure(part) or picks or (first and len(questions) == 1):
        return questions[0] if questions else None
    free = [q for q in questions if not q.wants or q.wants[0] in ("name", "place", "id")]
    return free[0] if free else None
