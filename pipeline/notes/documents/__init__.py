"""Reads PDF, Word, PowerPoint, Excel, CSV, HTML and text files. Each call blocks until it is done.

A file that cannot be read raises a UserError that names it and the cause.
"""

from pipeline.notes.documents.isolation import isolated
from pipeline.notes.documents.kinds import kind_of
from pipeline.notes.documents.tables import Table
from pipeline.notes.documents.worker import run
from pipeline.text.passages import Passage

__all__ = ["Passage", "Table", "read_document", "read_table"]


def read_document(name: str, content: bytes) -> list[Passage]:
    read = run if kind_of(name, content) == "text" else isolated
    return [Passage(*passage) for passage in read("passages", name, content)]


def read_table(name: str, content: bytes) -> Table:
    """The first table of a CSV or Excel file."""
    headers, rows = isolated("table", name, content)
    return Table(tuple(headers), tuple(map(tuple, rows)))
