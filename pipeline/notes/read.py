"""A person's first message as a request. Nothing here decides what any of it means."""

from collections.abc import Sequence

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.limits import MAX_CHARACTERS, MAX_NOTES
from pipeline.note import Note, Origin, Part, Use
from pipeline.notes.amend import amend, marks, next_id, whole
from pipeline.notes.files import with_new_files
from pipeline.notes.forms import command_in, private_lines
from pipeline.notes.mail_files import read_mail
from pipeline.notes.pasted import Pasted, find_pasted
from pipeline.notes.request_line import has_request_line, is_request, read_request_line
from pipeline.notes.split import (
    PRIVATE_LABEL,
    Line,
    normalise,
    sentences_of,
    split_lines,
    wordless_lines,
)
from pipeline.request import Add, Amendment, QuotedMail, Readdress, Request, ThreadMessage
from pipeline.steps import SetNotes
from pipeline.text.wordlists import pattern


def read_request(step: SetNotes, author: Author, has_table: bool = False) -> Request:
    text = checked_text(step.text)
    has_more = step.files or step.mail or step.from_thread or has_table
    if not any(map(str.isalnum, text)) and not has_more:
        raise UserError("The notes are empty. Say who the message is for and what it should say.")
    request = Request(written_at=author.now, options=step.options, attachments=step.attachments)
    request = with_text(request.but(follows=step.follows), text, author, "notes")
    if step.mail:
        request = with_mail(request, read_mail("The attached mail", step.mail, author))
    return _with_thread(with_new_files(request, step.files), step.thread)


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            f"That is {len(text):,} characters; the limit is {MAX_CHARACTERS:,} a request."
        )
    if "\0" in text or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise UserError("That is not text. Send the notes as plain text.")
    return normalise(text)


def with_text(
    request: Request, text: str, author: Author, origin: Origin, question: str = ""
) -> Request:
    """Adds a message's notes, sets pasted mail apart, and carries out the exact forms."""
    later, rows = origin != "notes", text.split("\n")
    pasted = _with_labels(rows, find_pasted(rows, author))
    theirs = pasted.header | pasted.body
    lines = split_lines(rows, theirs)
    if sum(line.number not in theirs for line in lines) > MAX_NOTES:
        raise UserError(f"That is more than the limit of {MAX_NOTES} notes a request. Split it up.")
    private, id_ = set(private_lines(lines)), next_id(request)
    paste_starts = min(theirs, default=len(rows) + len(lines))
    amendments: list[Amendment] = []
    for at, line in enumerate(lines):
        if line.number in theirs and at not in private:
            shape = "header" * (line.number in pasted.header) or "unsure" * (
                line.number in pasted.unsure
            )
            found: list[Amendment] = [_others(id_, line, "quoted", later, shape=shape)]
        else:
            note = Note(
                id=id_, text=line.text, before=line.before, origin=origin, question=question
            )
            found = _own(note, line, private=at in private, obey=line.number < paste_starts)
        amendments += [each.but(later=later) for each in found]
        id_ += sum(isinstance(each, Add) for each in found)
    if lines and (signs := " ".join(wordless_lines(rows, theirs))):
        note = Note(id=id_, text=signs, before="\n\n", origin=origin, question=question)
        amendments += [
            each.but(later=later) for each in (Add(note=note), whole(note, "irrelevant"))
        ]
    request = amend(request, *amendments)
    return with_mail(request, pasted.mail, later=later) if pasted.mail else request


def _with_labels(rows: Sequence[str], pasted: Pasted) -> Pasted:
    """What the author's own forms add to the shape: "Her mail:" above a bare body, and a request
    line below a mail that has no notes above it."""
    filled = [at for at, row in enumerate(rows) if row.strip()]
    if not pasted.mail:
        label = next((at for at in filled[1:-1] if pattern("{quoting}:").fullmatch(rows[at])), None)
        below = frozenset(at for at in filled if label and at > label)
        return Pasted(frozenset({label}), below, below, QuotedMail()) if label else pasted
    own = [at for at in filled if at not in pasted.header | pasted.body]
    if pasted.header and not own:
        # A footer may stand between them: "This email is confidential".
        starts = (at for at in sorted(pasted.unsure) if at - 1 not in pasted.unsure)
        for start in starts:
            if _names_task_or_reader(rows[start]) and has_request_line("\n".join(rows[start:])):
                theirs = frozenset(
                    at for at in pasted.body if at < start or at not in pasted.unsure
                )
                return pasted._replace(body=theirs, unsure=pasted.unsure & theirs)
    # "Begin forwarded message:" is no request line, if one follows the mail.
    leads_in = len(own) > 1 and own[0] == filled[0] and filled[1] in pasted.header
    if leads_in and rows[own[0]].endswith(":") and is_request(rows[own[1]]):
        header = pasted.header if is_request(rows[own[0]]) else pasted.header | {own[0]}
        return pasted._replace(header=header)
    return pasted


def _names_task_or_reader(row: str) -> bool:
    line = read_request_line(row)
    return bool(line and (line.verb or line.people))


def own_lines(text: str, author: Author) -> str:
    """The text without pasted mail and private lines."""
    request = with_text(Request(written_at=author.now), text, author, "reply")
    return "".join(note.before + note.text for note in request.facts).strip()


def with_mail(request: Request, mail: QuotedMail, *, later: bool = False) -> Request:
    text = normalise(mail.text)[:MAX_CHARACTERS].split("\n")
    lines = split_lines(text, frozenset(range(len(text))))
    notes = (
        _others(id_, line, "quoted", later) for id_, line in enumerate(lines, next_id(request))
    )
    request = amend(request, *notes, Readdress(offer=mail.offered, later=later))
    return request.but(quoted=mail.but(text=""))


def _own(note: Note, line: Line, *, private: bool, obey: bool) -> list[Amendment]:
    if private:
        use: Use = "command" if PRIVATE_LABEL.fullmatch(line.text) else "private"
        return [Add(note=note.but(sealed=True)), whole(note, use)]
    if line.text.startswith("<!--") and line.text.endswith("-->"):
        return [Add(note=note), whole(note, "irrelevant")]
    if obey and (command := command_in(line.text, listed=bool(note.mark))):
        return [Add(note=note), whole(note, "command"), command]
    amendments: list[Amendment] = []
    sealed = False
    for id_, sentence in enumerate(sentences_of(line), note.id):
        sealed |= bool(PRIVATE_LABEL.match(sentence.text))
        each = note.but(id=id_, text=sentence.text, before=sentence.before, sealed=sealed)
        amendments += [Add(note=each), *(marks(each, "", "private") if sealed else ())]
    return amendments


def _others(id_: int, line: Line, origin: Origin, later: bool, **source: str) -> Add:
    parts = (Part(text=line.text, use="pasted"),)
    note = Note(id=id_, text=line.text, before=line.before, origin=origin, parts=parts)
    return Add(note=note.but(**source), later=later)


def _with_thread(request: Request, thread: Sequence[ThreadMessage]) -> Request:
    said = (
        (line, {"speaker": message.speaker, "link": message.link})
        for message in latest_in(thread)
        for line in split_lines(normalise(message.text).split("\n"))
    )
    numbered = enumerate(said, next_id(request))
    return amend(
        request, *(_others(id_, line, "thread", False, **by) for id_, (line, by) in numbered)
    )


def latest_in(thread: Sequence[ThreadMessage]) -> list[ThreadMessage]:
    """As many messages as fit the limits of a request."""
    room, kept = MAX_CHARACTERS, []
    for message in reversed(thread[-MAX_NOTES:]):
        if (room := room - len(message.text)) >= 0:
            kept.append(message)
    return kept[::-1]
