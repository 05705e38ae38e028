"""What a file is: by its first bytes where they tell, since names are often wrong."""

from io import BytesIO
from pathlib import PurePath
from typing import Literal
from zipfile import BadZipFile, ZipFile

from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES, MAX_UNPACKED_BYTES
from pipeline.text.decode import decode_text

Kind = Literal["pdf", "word", "slides", "sheets", "csv", "html", "text"]

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how Office files began before 2007, and locked ones still do
DAMAGED = "it is damaged, or is not what its name says. Save it again."
LOCKED = "it has a password. Save a copy without one."
_FOLDERS: dict[str, Kind] = {"word": "word", "ppt": "slides", "xl": "sheets"}
_TEXTS: dict[str, Kind] = {
    ".csv": "csv", ".tsv": "csv", ".html": "html", ".htm": "html", ".txt": "text", ".text": "text",
    ".md": "text", ".markdown": "text", ".log": "text", ".json": "text",
}  # fmt: skip


class Unreadable(UserError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"I cannot read {name}: {cause}")
        self.cause = cause


def check_size(name: str, content: bytes) -> None:
    if not content:
        raise Unreadable(name, "it is empty.")
    if len(content) > MAX_ATTACHMENT_BYTES:
        raise Unreadable(name, f"it is over the limit of {MAX_ATTACHMENT_BYTES // 1_000_000} MB.")


def text_of(name: str, content: bytes) -> str:
    try:
        return decode_text(name, content, batch=True)
    except UserError:
        raise Unreadable(name, "it is not text. Save it as UTF-8.") from None


def kind_of(name: str, content: bytes) -> Kind:
    check_size(name, content)
    suffix = PurePath(name).suffix.lower()
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        return "pdf"
    if content.startswith(b"PK\3\4") and (kind := _office_kind(name, content)):
        return kind
    if content.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable(name, LOCKED)
        raise Unreadable(name, "it is in an old Office format. Save it as .docx, .xlsx or .pptx.")
    if content.startswith(b"\x78\x9f\x3e\x22"):
        raise Unreadable(name, "it is Outlook's winmail.dat wrapping. Ask for the files in it.")
    if suffix in _TEXTS:
        return _TEXTS[suffix]
    if suffix in (".pdf", ".docx", ".xlsx", ".pptx"):
        raise Unreadable(name, DAMAGED)
    raise Unreadable(name, "I read PDF, .docx, .pptx, .xlsx, CSV, HTML and text files.")


def _office_kind(name: str, content: bytes) -> Kind | None:
    try:
        parts = ZipFile(BytesIO(content)).infolist()
    except (BadZipFile, ValueError, NotImplementedError):
        raise Unreadable(name, DAMAGED) from None
    # zipfile never unpacks more than a part declares.
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 1_000_000
        raise Unreadable(name, f"unpacked, it is over the limit of {limit} MB.")
    folders = {part.filename.partition("/")[0] for part in parts}
    return next((kind for folder, kind in _FOLDERS.items() if folder in folders), None)
