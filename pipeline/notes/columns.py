"""A table's columns as notes, so that each can be cited, left out and put back like any other."""

import re

from pipeline.errors import UserError
from pipeline.note import Note, Part
from pipeline.notes.amend import amend, marks, next_id
from pipeline.notes.table import address_in
from pipeline.request import Add, Readdress, Request
from pipeline.table import FIELD, Merge, field
from pipeline.text.wordlists import is_a

_ROW = r"[^\s,@]{1,64}@[^\s,]*[^\s,.]|\d{1,6}"
_SKIP = re.compile(
    r"(?i)(?:skip|drop|remove|leave out) (?:rows? |(?=\S+@))"
    rf"(?P<rows>(?:{_ROW})(?:(?:, ?|,? and )(?:row )?(?:{_ROW}))*)\.?"
)


def with_merge(request: Request, merge: Merge) -> Request:
    """A column that an earlier table had too stays as the author left it."""
    fields = [field(header) for header in merge.table.headers]
    had = {n.text: n for n in request.typed if n.origin == "column" and not n.words("command")}
    gone = (note for text, note in had.items() if text not in fields)
    new = ((at, text) for at, text in enumerate(fields) if text not in had)
    notes = (
        Note(
            id=id_,
            text=text,
            origin="column",
            parts=(Part(text=text, use="private" if at in merge.private else "context"),),
        )
        for id_, (at, text) in enumerate(new, next_id(request))
    )
    dropped = (mark for note in gone for mark in marks(note, "", "command"))
    return amend(request, *dropped, *(Add(note=note) for note in notes)).but(merge=merge)


def usable_columns(request: Request) -> dict[int, Note]:
    """By their place in the table. One that is left out, even in part, is not among them."""
    whole = {n.amended: n for n in request.typed if n.origin == "column"}
    headers = request.merge.table.headers if request.merge else ()
    notes = ((at, whole.get(field(header))) for at, header in enumerate(headers))
    return {at: n for at, n in notes if n and n.words("fact", "context") == n.amended}


def is_field(request: Request, words: str) -> bool:
    found = FIELD.fullmatch(words)
    return bool(request.merge and found and request.merge.table.column(found[1]) is not None)


def name_column(request: Request) -> int | None:
    """The one whose header says that it holds the reader's name."""
    headers = request.merge.table.headers if request.merge else ()
    kinds = ("first_name_header", "name_header")
    usable = usable_columns(request)
    return next((at for kind in kinds for at in usable if is_a(kind, headers[at])), None)


def with_rows_skipped(request: Request, text: str) -> Request | None:
    """None unless the text is just `skip row 3` or `skip bo@example.com`."""
    merge, form = request.merge, _SKIP.fullmatch(text.strip())
    if merge is None or form is None:
        return None
    cells = merge.table.cells(merge.address)
    known = [(str(at), address_in(cell).casefold()) for at, cell in enumerate(cells, 1)]
    skipped = set(merge.skipped)
    for name in re.findall(_ROW, form["rows"].casefold()):
        if not (found := {int(names[0]) for names in known if name in names}):
            copied = any(person.address.casefold() == name for person in request.recipients)
            if copied:
                return None
            raise UserError(f"The table has no row {'for ' * ('@' in name)}{name}.")
        skipped |= found
    return request.but(merge=merge.but(skipped=tuple(sorted(skipped))))


def without_unaddressed(request: Request) -> Request:
    """Words such as "each customer" name the table's rows, and nobody to look up."""
    nobody = (p for p in request.recipients if request.merge and p.field == "to" and not p.address)
    return amend(request, Readdress(remove=tuple(nobody)))
