"""The answers that code settles, with a model or without."""

from collections.abc import Iterable

from pipeline.gate import files
from pipeline.gate.earlier import with_chosen_mail
from pipeline.gate.timezone import with_timezone
from pipeline.notes.addresses import ADDRESS, checked_address
from pipeline.notes.amend import amend, marks
from pipeline.notes.files import chosen_use
from pipeline.request import Answered, Contact, Question, Readdress, Request
from pipeline.text.wordlists import is_a, words_of

_PLACES = ("first", "second", "third", "fourth", "fifth")


def answer_choice(request: Request, question: Question, text: str) -> Request | None:
    """None unless the text says which of several people or messages is meant, what a file is
    for, or names a time zone."""
    if question.kind == "file":
        return files.answered(request, [question], text)
    settled = None
    if question.kind == "timezone":
        settled = with_timezone(request, text)
    elif question.contacts and (contact := _picked(question, text)):
        named = [p for p in request.recipients if p.name == question.quote and not p.address]
        chosen = [p.but(**contact.model_dump(exclude_defaults=True)) for p in named]
        settled = amend(request, Readdress(remove=tuple(named), add=tuple(chosen), later=True))
    settled = settled or with_chosen_mail(request, question, text)
    return settled and recorded(settled, question, text)


def draft_without(request: Request, questions: Iterable[Question]) -> Request:
    """A note with a blank or a disputed value is left out. With nothing to say, nothing changes."""
    for question in questions:
        if question.kind in ("placeholder", "contradiction"):
            notes = filter(None, map(request.note, question.note_ids))
            request = amend(
                request, *(m for n in notes for m in marks(n, "", "unsettled", later=True))
            )
        if question.kind == "file":
            request = chosen_use(request, files.digest_of(question), "removed")
        elif question.kind != "no_facts":
            request = recorded(request, question, "")
    return request


def recorded(request: Request, question: Question, text: str) -> Request:
    return request.but(answered=(*request.answered, Answered(question=question, text=text)))


def _picked(question: Question, text: str) -> Contact | None:
    contacts, said = question.contacts, set(words_of(text))
    if text in question.choices[: len(contacts)]:
        return contacts[question.choices.index(text)]
    if len(addresses := ADDRESS.findall(text)) == 1 and len(text.split()) <= 4:
        address = checked_address(addresses[0])
        known = (each for each in contacts if each.address.lower() == address.lower())
        return next(known, Contact(address=address))
    if said & {"not", "neither"}:
        return None
    said = {word for word in said - {"one", "mean"} if not is_a("function_word", word)}
    fitting = [
        contact
        for at, contact in enumerate(contacts)
        if said
        <= {*words_of(f"{contact.name} {contact.address}"), str(at + 1), *_PLACES[at : at + 1]}
    ]
    return fitting[0] if len(fitting) == 1 else None
