"""One mail a row: code fills the template, and says which rows cannot be sent. No model is used."""

import re
from dataclasses import dataclass

from pipeline.draft import Draft, Sentence
from pipeline.errors import UserError
from pipeline.notes.addresses import checked_address
from pipeline.notes.table import address_in
from pipeline.table import FIELD, Cells, Merge, Table
from pipeline.text.markup import plain_text
from pipeline.text.wordlists import is_a, pattern

_STAND_IN = r"{blank}|\?+|#(?:N/A|[A-Z/0]+[!?])|null|undefined|(?-i:NaN)|\{\{.*\}\}"
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_MOST_NAME_WORDS = 4
_MAY_BE_MARKUP = re.compile(r"[*_~`|\[\]]|^[#>]")
_WEB_ADDRESS = re.compile(r"https?://[^\s*`|\[\]()]+(?<![_~])")


@dataclass(frozen=True)
class Row:
    number: int  # from 1, below the header
    address: str  # as it was typed, where it is not valid
    cells: Cells
    problem: str  # why it is not sent

    @property
    def key(self) -> str:
        return self.address.casefold()

    @property
    def label(self) -> str:
        return f"Row {self.number}" + f" ({self.address[:80]})" * bool(self.address)


def used_columns(table: Table, template: Draft) -> list[int]:
    named = (table.column(name) for text in template.text for name in FIELD.findall(text))
    return sorted({column for column in named if column is not None})


def checked_rows(merge: Merge, template: Draft) -> list[Row]:
    """Of several good rows with one address, the first is sent."""
    table, used = merge.table, used_columns(merge.table, template)
    first_with: dict[str, int] = {}
    rows = []
    for number, cells in enumerate(table.rows, 1):
        is_even = len(cells) == len(table.headers)
        typed = cells[merge.address] if is_even else next(filter(address_in, cells), "")
        address = _valid(typed)
        if number in merge.skipped:
            problem = "the author took it out"
        elif not is_even:
            problem = f"the header has {len(table.headers)} cells and this row {len(cells)}"
        elif not address:
            problem = "that is not one valid address" if typed else "it has no address"
        else:
            problem = next(filter(None, (_lack(table.headers[at], cells[at]) for at in used)), "")
        if not problem and (first := first_with.setdefault(address.casefold(), number)) != number:
            problem = f"a duplicate of row {first}'s address"
        rows.append(Row(number, address or typed, cells, problem))
    return rows


def filled(table: Table, template: Draft, row: Row) -> Draft:
    """Where a cell would be read as Markdown, that one mail is plain text."""

    def cell(found: re.Match[str]) -> str:
        column = table.column(found[1])
        if column is None:
            return found[0]
        value = row.cells[column]
        return _first_name(value) if table.asks_first_name(found[1]) else value

    body, markdown = FIELD.sub(cell, template.body), template.markdown
    cells = (row.cells[at] for at in used_columns(table, template))
    if markdown and any(_MAY_BE_MARKUP.search(c) and not _WEB_ADDRESS.fullmatch(c) for c in cells):
        plain = FIELD.sub(cell, plain_text(template.body))
        if plain_text(body) != plain:
            body, markdown = plain, False
    return Draft(
        subject=FIELD.sub(cell, template.subject),
        sentences=(Sentence(text=body, before=""),),
        markdown=markdown,
    )


def _first_name(name: str) -> str:
    """The whole cell, unless it is plainly one person's name with a first name in it."""
    family, comma, given = name.partition(", ")
    words = (given if comma and " " not in family and not given.isupper() else name).split()
    if not (words and all(map(_NAME_WORD.fullmatch, words))) or len(words) > _MOST_NAME_WORDS:
        return name
    first = words[0]
    is_formal = len(first) < 2 or (len(first) == 2 and first.isupper() and not name.isupper())
    if is_formal or is_a("title", first.lower()) or any(is_a("no_person", word) for word in words):
        return name
    return first.title() if name.islower() or name.isupper() else first


def _valid(cell: str) -> str:
    try:
        return checked_address(address_in(cell))
    except UserError:
        return ""


def _lack(header: str, cell: str) -> str:
    if not cell:
        return f"{header} is empty"
    return f"{header} is “{cell[:40]}”" if pattern(_STAND_IN).fullmatch(cell) else ""
