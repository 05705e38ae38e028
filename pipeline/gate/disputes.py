"""The answer to a contradiction: one value wins, and replaces the other everywhere."""

import re
from datetime import date

from pipeline.author import Author
from pipeline.notes import edits
from pipeline.notes.corrections import correct
from pipeline.notes.lexicon import content_words, has, is_a, pattern, words_of
from pipeline.notes.lines import Item
from pipeline.notes.notes import Notebook
from pipeline.request import Question, Request
from pipeline.values import Value, find_values, same_value

_PLACES = (
    r"(?:the )?(?:first|former|1st)(?: one)?|1|a",
    r"(?:the )?(?:second|latter|last|2nd)(?: one)?|2|b",
)


def settle_dispute(book: Notebook, question: Question, text: str, author: Author) -> bool:
    plain = text.rstrip(".! ")
    if pattern("{keeping_both}(?:[,.] .*)?").fullmatch(plain):
        return True
    if question.key.startswith(("total:", "mismatch:")) and _corrects_a_part(
        book, question, text, author
    ):
        return True
    winner = _winner(question, plain, author)
    disputed = question.about or question.choices
    if (
        len(disputed) > 1
        and winner
        and not any(_is_choice(v, question, author) for v in find_values(winner, author))
    ):
        disputed = _named_in(text, disputed, book.request) or disputed
    if winner and (request := _replaced(book.request, disputed, winner, author)) != book.request:
        book.request = _without_repeats(request)
    elif not winner or not question.about:
        if question.about or is_a("assent", plain):
            return False
        # A model's question, with nothing that code can replace: the answer stands as a note.
        book.write(Item(text), text, "answer")
        return True
    _keep_new_facts(book, text, question, author)
    return True


def _without_repeats(request: Request) -> Request:
    """Two notes that differed only in the disputed value are now one."""
    seen = set()
    for note in request.notes:
        if (said := (note.heading, note.text.lower().rstrip("."))) in seen:
            request = request.but(notes=tuple(n for n in request.notes if n is not note))
        seen.add(said)
    return request


def _named_in(text: str, disputed: tuple[str, ...], request: Request) -> tuple[str, ...]:
    """The one value whose own words the answer repeats, if the two were different things."""
    clauses = [c for note in request.notes for c in re.split(r"[,;.] ", note.text)]
    words = [
        set(words_of(" ".join(c.replace(value, "") for c in clauses if value in c)))
        for value in disputed
    ]
    said = {
        word
        for word in words_of(text)
        if not pattern("{determiner}|{finite_verb}|{subject_pronoun}|at|on|by").fullmatch(word)
    }
    named = tuple(
        value
        for value, own in zip(disputed, words, strict=True)
        if said & (own - set.intersection(*words))
    )
    return named if len(named) == 1 else ()


def _corrects_a_part(book: Notebook, question: Question, text: str, author: Author) -> bool:
    """As in "shipping is $800", where the total was right."""
    before = book.request
    for clause in re.split(r"[,;.] | and ", text):
        values = find_values(clause, author)
        if (
            values
            and not has("total", clause)
            and not any(_is_choice(v, question, author) for v in values)
        ):
            named = content_words(clause) & content_words(" ".join(n.text for n in before.notes))
            ranged = values[0].kind == "range"
            corrected = (
                correct(book.request, clause, author, strong=True) if named or ranged else None
            )
            book.request = corrected[0] if corrected else book.request
    if book.request == before:
        return False
    if total := next(
        (c for c in re.split(r"[,;.] ", text) if has("total", c) and find_values(c, author)), None
    ):
        book.request = _replaced(
            book.request, question.about, find_values(total, author)[0].text, author
        )
    return True


def _is_choice(value: Value, question: Question, author: Author) -> bool:
    return any(_matches(value, choice, author) for choice in question.choices)


def _matches(value: Value, choice: str, author: Author) -> bool:
    for offered in find_values(choice, author):
        if (
            isinstance(offered.meaning, date)
            and isinstance(value.meaning, date)
            and value.stated == "weekday"
        ):
            return offered.meaning.weekday() == value.meaning.weekday()
        if same_value(value, offered) or (
            value.kind == "count"
            and re.search(rf"(?<![\d,.:]){re.escape(value.text)}(?![\d,.])", choice)
        ):
            return True
    return False


def _winner(question: Question, text: str, author: Author) -> str:
    choices = [
        choice
        for choice in question.choices
        if not is_a("leaving_out", choice) and not is_a("saying_unsettled", choice)
    ]
    if text in choices:
        return text
    denied: list[Value] = []
    for value in find_values(text, author):
        if pattern(r"\b(?:not|ignore|instead of|forget) (?:the )?$").search(
            text[: value.start]
        ) or pattern(r"(?: \w+)? (?:is|was) (?:a typo|wrong|old|a mistake|out of date)").match(
            text, value.end
        ):
            denied.append(value)
        elif (
            len(matching := [choice for choice in choices if _matches(value, choice, author)]) == 1
        ):
            return value.text if value.kind == "date" and not value.stated else matching[0]
        elif (
            (value.ends or (value,))[0].kind in question.wants
            or not question.wants
            or (value.kind == "count" and len(text) > 1)
        ):
            return value.text
    left = [c for c in choices if not any(_matches(value, c, author) for value in denied)]
    if denied and len(left) == 1:
        return left[0]
    if question.key.startswith("total:") and pattern(
        r"(?:parts|items|breakdown|lines) (?:is|are) (?:right|correct)"
        r"|(?:fix|correct|update) the total|total (?:is|was) wrong"
    ).search(text):
        return choices[0]
    placed = (
        choice
        for place, choice in zip(_PLACES, choices, strict=False)
        if pattern(place).fullmatch(text)
    )
    said = set(words_of(text))
    shared = set.intersection(*(set(words_of(choice)) for choice in choices)) if choices else set()
    worded = [choice for choice in choices if said & set(words_of(choice)) - shared]
    return next(placed, worded[0] if len(worded) == 1 else "")


def _replaced(request: Request, disputed: tuple[str, ...], winner: str, author: Author) -> Request:
    for words in disputed:
        if words == winner:
            continue
        values = find_values(words, author)
        if (
            len(values) == 1
            and values[0].text == words
            and not values[0].ends
            and not values[0].wrong_weekday
        ):
            request = edits.replace_value(request, values[0], winner, author)
        else:
            request = edits.replace_words(request, words, winner)
    return request


def _keep_new_facts(book: Notebook, text: str, question: Question, author: Author) -> None:
    """A clause of the answer that brings a value of another kind is a note of its own."""
    known = find_values(
        "\n".join([*(n.text for n in book.request.notes), *question.about, *question.choices]),
        author,
    )
    for clause in re.split(r"[,;.] (?!\d{4})", text):
        fresh = [v for v in find_values(clause, author) if not any(same_value(v, k) for k in known)]
        if any(value.kind not in (*question.wants, "count", "range") for value in fresh):
            corrected = correct(book.request, clause, author, strong=True)
            book.request = corrected[0] if corrected else book.request
            if not corrected:
                book.write(Item(clause), clause, "answer")
