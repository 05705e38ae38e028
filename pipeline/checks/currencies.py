"""A currency that the writer put on a bare amount. It may well be right, so it is only named."""

from collections.abc import Iterator

from pipeline.checks.texts import Texts
from pipeline.table import FIELD
from pipeline.values.numbers import currencies_in
from pipeline.values.value import same_unit


def assumed_currencies(texts: Texts) -> tuple[str, ...]:
    """A line for the card, for each currency of the draft that no source shows."""
    written = dict(_written(texts))
    shown = {code for text in _sources(texts) for code in currencies_in(text)} if written else ()
    why = "your notes name another currency" if shown else "your notes name no currency"
    return tuple(
        f"{spelling} ({why})"
        for code, spelling in written.items()
        if not any(same_unit(code, each) for each in shown)
    )


def _written(texts: Texts) -> Iterator[tuple[str, str]]:
    for passage in texts.written:
        if texts.draft.is_own(passage.place) or texts.role(passage) == "signature":
            continue
        for value in passage.values:
            if value.kind == "money" and value.unit:
                yield value.unit, currencies_in(value.text).get(value.unit, value.unit)
        if FIELD.search(passage.text):  # the amount is in a cell
            yield from currencies_in(passage.text).items()


def _sources(texts: Texts) -> Iterator[str]:
    request = texts.sources.request
    yield from (note.amended for note in request.typed)
    yield from (request.subject, request.quoted.subject if request.quoted else "")
    if request.merge:
        table = request.merge.table
        yield from (cell for at in range(len(table.headers)) for cell in table.examples(at))
