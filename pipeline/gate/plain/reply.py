"""A reply, read without a model: an answer, a documented form, or nothing that it can act on."""

from collections.abc import Mapping, Sequence

from pipeline.author import Author
from pipeline.gate.plain.answers import answered, is_unsure, noted, with_ways_out, without_lead
from pipeline.gate.plain.asides import marked_from
from pipeline.gate.plain.changes import Unclear
from pipeline.gate.plain.doubts import Sorted, doubt_of
from pipeline.gate.plain.first import open_questions
from pipeline.gate.plain.reply_forms import carried_out, commands_in
from pipeline.gate.reading import Reading
from pipeline.gate.rules.mentions import excerpt
from pipeline.gate.rules.needs import supplies
from pipeline.notes.amend import is_same
from pipeline.notes.pasted import find_pasted
from pipeline.notes.read import checked_text
from pipeline.notes.request_line import has_request_line, read_request_line
from pipeline.request import Question, Recipient, Request
from pipeline.style.message_types import MessageType
from pipeline.text.wordlists import is_a, pattern
from pipeline.work import Command

_WHAT_WORKS = (
    "Without a model I can change a value (`change 40 to 14`), add or remove a note "
    "(`add that parking is free`, `remove the discount`), and set recipients, the subject or the "
    "send time (`cc Ines`, `subject: …`, `send tomorrow 9am`). For other wording, use Edit."
)
_NO_ANSWER = 'I could not take "{}" as the answer. Give a value, or say "right as it is".'
_NEXT_ANSWER = (
    r"\n|; |(?<!day), (?!20\d\d\b)|\. (?=(?-i:[A-Z]))| and (?=\W?\d|the |{calendar_word})"
)
Types = Mapping[str, MessageType]


def read_reply_plainly(
    request: Request,
    questions: Sequence[Question],
    text: str,
    author: Author,
    types: Types,
) -> Reading:
    text, author = checked_text(text), author.but(timezone=author.timezone or request.timezone)
    if _is_new_request(request, questions, text):
        return Reading(request, tuple(questions), command=Command(name="new", argument=text))
    state = Sorted(request, tuple(filter(doubt_of, questions)))
    if questions and questions[0].kind == "no_facts":
        return answer_plainly(request, questions, {questions[0].key: text}, author, types)
    rows = text.split("\n")
    pasted = find_pasted(rows, author)
    above = "\n".join(rows[: min(pasted.header | pasted.body, default=len(rows))])
    cut = len(above) if questions and _is_stock_answer(above) else marked_from(above)
    if text[cut:].strip():
        state = noted(
            state,
            pattern(r"^{adding}:? +(?=.*\w)").sub("", text[cut:].strip("\n")),
            author,
            "reply",
        )
    others, problems = [], []
    for command in commands_in(text[:cut]):
        try:
            done = (
                None
                if questions and _is_stock_answer(command)
                else carried_out(state, command, author, answering=bool(questions))
            )
        except Unclear as unclear:
            problems.append(str(unclear))
            continue
        others += [] if done else [command]
        state = done or state
    if questions:
        answers = _assigned("\n".join(others), questions, author) if others else {}
        return _answering(state, questions, answers, author, types, problems)
    if others:
        named = f'I did nothing about "{excerpt(others[0])}". ' if state.request != request else ""
        problems.append(named + _WHAT_WORKS)
    return _reading(request, state, questions, author, types, problems)


def answer_plainly(
    request: Request,
    questions: Sequence[Question],
    answers: Mapping[str, str],
    author: Author,
    types: Types,
) -> Reading:
    state = Sorted(request, tuple(filter(doubt_of, questions)))
    return _answering(state, questions, answers, author, types, [])


def _answering(
    state: Sorted,
    questions: Sequence[Question],
    answers: Mapping[str, str],
    author: Author,
    types: Types,
    problems: list[str],
) -> Reading:
    before, asked = state.request, list[Question]()
    # The last first, so that filling one blank leaves the words before the others as they were.
    for question in reversed(questions):
        text = checked_text(answers.get(question.key, "")).strip()
        if (
            question.kind != "no_facts"
            and not _is_stock_answer(text)
            and text[(cut := marked_from(text)) :]
        ):
            state, text = noted(state, text[cut:], author, "reply"), text[:cut].strip()
        if text and (
            done := answered(
                state, question, text, before.clock(author) if not doubt_of(question) else author
            )
        ):
            state = done
        elif is_unsure(text):
            question = with_ways_out(question)
        elif text:
            problems = [
                *problems,
                _NO_ANSWER.format(excerpt(text)),
            ]
        asked.insert(0, question)
    return _reading(before, state, asked, author, types, problems)


def _reading(
    before: Request,
    state: Sorted,
    asked: Sequence[Question],
    author: Author,
    types: Types,
    problems: Sequence[str],
) -> Reading:
    request, message = state.request, " ".join(dict.fromkeys(problems))
    settled = request.settled
    worded = {question.key: question for question in asked}
    found = open_questions(request, state.doubts, author, types)
    # The rules do not know a question that they did not ask, such as "which Noor?".
    others = [q for q in asked if q.contacts and q.key not in settled]
    return Reading(request, (*(worded.get(q.key, q) for q in found), *others), message)


def _is_new_request(request: Request, questions: Sequence[Question], text: str) -> bool:
    line = read_request_line(text.partition("\n")[0]) if has_request_line(text) else None
    readers = [person for person in request.recipients if person.field == "to"]
    if not line:
        return False
    same = all(
        any(
            is_same(Recipient(name=person.name, address=person.address), each)
            or each.name.lower().startswith(f"{person.name.lower()} ")
            for each in readers
        )
        for person in line.people
    )
    if questions and questions[0].kind == "no_facts":
        return bool(readers) and not same
    return not (same and line.people and "\n" not in text and not line.about and not line.kind)


def _is_stock_answer(text: str) -> bool:
    plain = without_lead(text)
    return any(is_a(name, plain) for name in ("as_it_is", "leaving_out", "saying_unsettled"))


def _assigned(text: str, questions: Sequence[Question], author: Author) -> dict[str, str]:
    """The question that each part answers: by its number, its kind of value or its place."""
    if len(questions) == 1:
        return {questions[0].key: text}
    if _is_stock_answer(text) or is_a("agreeing", text.rstrip(".!")) or is_unsure(text):
        return {q.key: text for q in questions if q.kind not in ("recipient", "timezone")}
    numbered = pattern(r"(?:^|\s)(\d)[.):] +((?:(?!\s\d[.):] ).)+)").findall(text)
    if numbered and text[0].isdigit() and all(0 < int(n) <= len(questions) for n, _ in numbered):
        return {questions[int(n) - 1].key: answer.rstrip(",;") for n, answer in numbered}
    answers: dict[str, str] = {}
    loose = []
    for part in filter(str.strip, pattern(_NEXT_ANSWER).split(text)):
        fitting = (q for q in questions if q.key not in answers and supplies(part, q.wants, author))
        if question := next(fitting, None):
            answers[question.key] = part
        else:
            loose.append(part)
    rest = [question for question in questions if question.key not in answers]
    if len(loose) == len(rest):
        return answers | {question.key: part for question, part in zip(rest, loose, strict=True)}
    if loose and (untyped := [q for q in rest if not q.wants]):
        return answers | {untyped[0].key: ", ".join(loose)}
    return {next(iter(answers), questions[0].key): text} if loose else answers
