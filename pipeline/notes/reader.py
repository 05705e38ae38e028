"""The Read stage: a person's first message as a request."""

from dataclasses import replace

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_NOTES
from pipeline.notes import edits
from pipeline.notes.context import add_quoted, add_thread
from pipeline.notes.lexicon import has, pattern
from pipeline.notes.lines import Item, normalise, split_items
from pipeline.notes.notes import Notebook, check_count, check_length
from pipeline.notes.people import checked_address
from pipeline.notes.quoted import read_eml, read_pasted, split_quoted
from pipeline.notes.redraft import carry_over
from pipeline.notes.request_line import RequestLine, read_request_line
from pipeline.request import QuotedMail, Recipient, Request
from pipeline.steps import SetNotes

_LONGEST_TOPIC = 6  # words; a longer one is a fact that the draft must cover
_HEAD = 600  # characters of a message in which its request line is looked for


def read_request(step: SetNotes, author: Author, earlier: Request | None = None) -> Request:
    text = checked_text(step.text)
    if not any(letter.isalnum() for letter in text) and not step.mail and not step.from_thread:
        raise UserError("The notes are empty. Say who the message is for and what it should say.")
    written_at = earlier.written_at if earlier else author.now
    request = Request(written_at=written_at, options=step.options, attachments=step.attachments)
    book = Notebook(request, author)
    split = split_quoted(text, has_request_line)
    read_items(book, split_items(split.own))
    mail = read_eml(step.mail) if step.mail else read_pasted(split.quoted) if split.quoted else None
    if mail:
        add_quoted(book, _offering(book, mail) if split.uncertain else mail)
    add_thread(book, step.thread, as_notes=step.from_thread)
    request = _with_defaults(book.close(), author).but(changes=())
    bare = request.but(line="", notes=(), left_out=(), context=(), attachments=())
    bare = bare.but(quoted=QuotedMail(text="") if split.quoted else None)
    request = request.but(first_read=bare)
    return carry_over(earlier, request) if earlier else request


def checked_text(text: str) -> str:
    check_length(len(text))
    if "\0" in text or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise UserError("That is not text. Send the notes as plain text.")
    return normalise(text)


def has_request_line(text: str) -> bool:
    """Whether a chat message starts a request of its own, rather than replying to one."""
    items = split_items(normalise(text[:_HEAD]))
    found = read_request_line(items[0].text) if items and not items[0].mark else None
    if not found or not found.line or pattern(r"(?:also|and|make|add)\b").match(items[0].text):
        return False
    if pattern(r"(?:to|for|send (?:it|this) to|@)").match(found.line):
        return bool(found.people) and (
            len(items) > 1 or ("@" in found.line and found.rest.count(" ") > 1)
        )
    if len(items) == 1 and pattern(r"^\w+ (?:it|this) to \S+(?: \S+)?$|\binstead\W*$").search(
        text.strip()
    ):
        return False
    if any(person.field == "to" for person in found.people):
        return True
    asked_for = pattern(r"(?:{make_verb}|turn|summari[sz]e) ").match(found.line)
    return bool(found.kind and (asked_for or len(items) > 1)) and not has("revising", found.line)


def asks_about_thread(text: str) -> bool:
    return has("this_thread", text[:_HEAD].lstrip().partition("\n")[0])


def read_items(book: Notebook, items: list[Item]) -> None:
    if len(items) > 2 * MAX_NOTES:
        check_count(len(items))
    opening = True
    for at, item in enumerate(items):
        closing = at == len(items) - 1 and not item.mark and not book.request.recipients
        if opening and not item.mark and (early := read_request_line(item.text[:_HEAD])):
            # Known first, so that "don't tell Ana" in the same line is understood.
            book.readers = [person.name for person in early.people]
        text = book.sifted(item)
        found = read_request_line(text) if text and (opening or closing) else None
        if found and _may_be_request_line(item, found, opening):
            _take_request_line(book, item, found)
            opening = (
                not (found.rest or found.kind or found.topic)
                and not item.mark
                and found.line[:3].lower() in ("to ", "to:")
            )
        else:
            if at == 0 and len(items) > 1 and items[1].mark == "/":
                item = replace(item, mark="/")
            text = book.without_envelope(item, text)
            book.write(item, text, "notes")
            opening &= not text


def _may_be_request_line(item: Item, found: RequestLine, opening: bool) -> bool:
    """ "Email help@example.com if it breaks" in a list is meant for the reader."""
    if item.heading:
        return False
    addressed = any(person.address for person in found.people)
    if not opening:
        return bool(found.people and found.line) and not (addressed and found.rest)
    if item.mark in ("", "/"):
        return True
    return bool(found.line and found.people) and not (addressed and found.rest)


def _take_request_line(book: Notebook, item: Item, found: RequestLine) -> None:
    request = edits.with_recipients(book.request, found.people)
    for options in found.options:
        request = edits.with_options(request, options)
    sender = checked_address(found.sender) if found.sender else request.sender
    book.request = request.but(line=f"{request.line} {found.line}".strip(), sender=sender)
    line = replace(item, mark="", depth=0)
    if pattern("decline|accept").match(found.kind):
        book.write(line, found.kind, "request_line")
    if any(map(str.isdigit, found.topic)) or len(found.topic.split()) > _LONGEST_TOPIC:
        book.write(line, found.topic, "request_line")
    book.write(
        line, book.without_envelope(line, found.rest), "request_line" if found.line else "notes"
    )


def _offering(book: Notebook, mail: QuotedMail) -> QuotedMail:
    """Addresses that may be part of the paste are offered, not used."""
    request = book.request
    unsure = tuple(person for person in request.recipients if person.address)
    named = tuple(p.but(address="") for p in request.recipients if p.name and p.field == "to")
    book.request = request.but(recipients=named, sender="", send_at=None)
    known = {person.address for person in mail.offered}
    return mail.but(offered=(*mail.offered, *(p for p in unsure if p.address not in known)))


def _with_defaults(request: Request, author: Author) -> Request:
    request = with_chat_format(request)
    known = {person.address.lower() for person in request.recipients}
    standing = [address for address in author.standing_bcc if address.lower() not in known]
    if request.format != "email":
        return request
    copies = (Recipient(address=address, field="bcc") for address in standing)
    return request.but(recipients=(*request.recipients, *copies))


def with_chat_format(request: Request) -> Request:
    to_channel = any(p.name.startswith("#") for p in request.recipients)
    if to_channel and request.options.format in (None, "email"):
        return request.but(options=request.options.but(format="slack"))
    return request
