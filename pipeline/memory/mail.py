"""The author's earlier messages: which a request may mean, and what following one changes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pipeline.note import Note, Part
from pipeline.notes.addresses import ADDRESS
from pipeline.notes.amend import amend, marks, next_id
from pipeline.notes.split import sentences_of, split_lines
from pipeline.request import (
    Add,
    Configure,
    EarlierMail,
    Options,
    QuotedMail,
    Readdress,
    Recipient,
    Request,
)
from pipeline.text.days import long_day
from pipeline.text.quotes import contains
from pipeline.text.sentences import parse_draft
from pipeline.text.wordlists import content_words, words_of
from pipeline.text.words import load_words

_CUES = load_words(__package__, "cues.toml")
_EARLIER = frozenset(_CUES["earlier"].split())
_GENERAL = content_words(f"{_CUES['general']} {' '.join(_EARLIER)}")
MOST_MAILS = 3
_LONGEST = 3000  # characters of one mail


def matching_mail(
    text: str, mails: Iterable[EarlierMail], *, named_only: bool = False
) -> list[EarlierMail]:
    """By reader, else by subject, latest first. Only the headers are looked at."""
    latest = sorted(mails, key=lambda mail: mail.at, reverse=True)
    if not latest:
        return []
    words = _mentions(text)
    by_subject = sorted(latest, key=lambda mail: -len(words & content_words(mail.subject)))
    if theirs := [mail for mail in by_subject if words & _readers(mail.recipients)]:
        return theirs[:MOST_MAILS]
    if not named_only and _EARLIER.isdisjoint(words_of(text)):
        return []
    about = [mail for mail in by_subject if words & content_words(mail.subject)]
    means_latest = not named_only and any(contains(text, cue) for cue in _CUES["latest"])
    return about[:MOST_MAILS] or latest[: int(means_latest)]


def is_to(text: str, people: Iterable[Recipient]) -> bool:
    """Whether the text has the address of one of them, or a word of a name or mailbox."""
    return not _mentions(text).isdisjoint(_readers(people))


def _mentions(text: str) -> set[str]:
    return {*ADDRESS.findall(text.lower()), *content_words(ADDRESS.sub("", text))} - _GENERAL


def _readers(people: Iterable[Recipient]) -> set[str]:
    labels = " ".join(person.label for person in people if person.field == "to").lower()
    return {*ADDRESS.findall(labels), *content_words(re.sub(r"@\S+|[._]", " ", labels))}


def day_of(mail: EarlierMail) -> str:
    return long_day(mail.at)


def label_of(mail: EarlierMail) -> str:
    to = ", ".join(p.name or p.address for p in mail.recipients if p.field == "to")
    return " ".join(filter(None, (mail.subject and f"“{mail.subject}”", to and f"to {to}")))


def statuses(mails: Iterable[EarlierMail]) -> str:
    return "\n".join(
        f"{label_of(mail)}: {mail.status or f'Sent on {day_of(mail)}.'}" for mail in mails
    )


def with_mails(request: Request, mails: Sequence[EarlierMail]) -> Request:
    """Each becomes notes that a draft may cite. Of one that did not go there is only its status."""
    for mail in mails:
        source = f"Your message of {day_of(mail)}"
        notes = (
            Note(
                id=id_,
                text=text,
                before=before,
                origin="sent",
                speaker=source,
                file=mail.id,
                parts=(Part(text=text, use="pasted"),),
            )
            for id_, (text, before) in enumerate(_lines(mail), next_id(request))
        )
        request = amend(request, *(Add(note=note) for note in notes))
    shown = (mail.but(body="", recipients=tuple(_open(mail))) for mail in mails)
    return request.but(earlier=tuple(shown))


def only(request: Request, mails: Sequence[EarlierMail]) -> Request:
    """The others stop being sources, so that no fact of theirs can pass the checks."""
    kept = {mail.id for mail in mails}
    others = (n for n in request.typed if n.origin == "sent" and n.file not in kept)
    request = amend(request, *(mark for note in others for mark in marks(note, "", "command")))
    return request.but(earlier=tuple(mails))


def following(request: Request, mail: EarlierMail, *, in_thread: bool) -> Request:
    """To the people who had that message, unless the author names others. Never to its Bcc."""
    if not mail.went:
        return request
    theirs = list(_open(mail))
    named = [
        person
        for person in request.recipients
        if person.field == "to" and not person.address and is_to(person.name, theirs)
    ]
    others = [p for p in request.recipients if p not in named]
    addresses = {person.address.lower() or person.chat for person in theirs}
    readers = [p.address.lower() or p.chat for p in request.recipients if p.field == "to"]
    if in_thread and readers and not named and addresses.isdisjoint(readers):
        return request
    placed = {person.address.lower() or person.chat for person in others}
    added = tuple(
        person.but(name=person.name or next((p.name for p in named if is_to(p.name, [person])), ""))
        for person in theirs
        if (person.address.lower() or person.chat) not in placed
    )
    request = amend(request, Readdress(remove=tuple(named)), Readdress(add=added))
    if request.options.format is None and mail.format != "email":
        request = amend(request, Configure(options=Options(format=mail.format)))
    if not in_thread or request.quoted:
        return request
    request = amend(request, Configure(sender=request.sender or mail.sender or None))
    thread = QuotedMail(
        subject=mail.subject, message_id=mail.message_id, references=mail.references
    )
    return request.but(quoted=thread)


def only_chases(text: str, mail: EarlierMail) -> bool:
    """Whether the text asks for a chase, and has no word that does not point at this message."""
    headers = words_of(" ".join([mail.subject, *(person.label for person in mail.recipients)]))
    opens = text.strip().lower().startswith(tuple(f"{cue} " for cue in _CUES["chasing"]))
    rest = (word for word in words_of(text) if word not in headers)
    return opens and all(word.isalpha() and content_words(word) <= _GENERAL for word in rest)


def with_plain_chase(request: Request, mail: EarlierMail) -> Request:
    """With no model to pick from it, a chase repeats what the message said."""
    words = _CUES["plain_chase"]
    day = f"{mail.at.day} {mail.at:%B}"
    body = [each for each in parse_draft(mail.body).sentences if each.role in ("body", "heading")]
    source, stock = f"Your message of {day_of(mail)}", "The usual words of a chase"
    said = [
        (words["opening"].format(day=day), "\n", stock),
        *((each.text, each.before or "\n\n", source) for each in body),
        (words["closing"], "\n\n", stock),
    ]
    request = amend(request, *(m for n in request.facts for m in marks(n, "", "context")))
    notes = (
        Note(id=id_, text=text, before=before, origin="sent", speaker=speaker, file=mail.id)
        for id_, (text, before, speaker) in enumerate(said, next_id(request))
    )
    return following(amend(request, *(Add(note=note) for note in notes)), mail, in_thread=True)


def _open(mail: EarlierMail) -> Iterator[Recipient]:
    return (person for person in mail.recipients if person.field != "bcc")


def _lines(mail: EarlierMail) -> Iterator[tuple[str, str]]:
    if not mail.went:
        yield statuses([mail]), "\n"
        return
    copied = ", ".join(p.name or p.address for p in mail.recipients if p.field == "cc")
    yield f"Sent on {day_of(mail)}: {label_of(mail)}" + f", cc {copied}" * bool(copied), "\n"
    for line in split_lines(mail.body[:_LONGEST].split("\n")):
        for sentence in sentences_of(line):
            yield sentence.text, sentence.before or "\n"
