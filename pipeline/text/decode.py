"""A file's bytes as text."""

from charset_normalizer import from_bytes

from pipeline.errors import UserError
from pipeline.limits import MAX_FILE_BYTES

# What editors save. A short note gives too little to tell any more code pages apart,
# and any bytes at all can be read as the last, so it never wins over Unicode.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(name: str, content: bytes, *, batch: bool = False) -> str:
    """A batch holds many requests, so the limit on one file does not apply to it."""
    if len(content) > MAX_FILE_BYTES and not batch:
        raise UserError(f"{name} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB a file.")
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if best is None or "\0" in str(best):
        raise UserError(f"{name} is not a text file. Save it as UTF-8 text (.txt or .md).")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")
