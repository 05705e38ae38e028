"""A draft as a file that a mail program opens for sending."""

import re
from collections.abc import Mapping

from adapters.events import File
from adapters.mail.message import without_envelope
from adapters.outgoing import Outgoing

NOBODY = "nobody@draftgate.invalid"


def unsent_file(outgoing: Outgoing, files: Mapping[str, bytes]) -> File:
    """Raises UserError for what cannot be mailed."""
    message = without_envelope(outgoing, files, outgoing.author.address or NOBODY)
    # The mail program fills these in when it sends.
    del message["Date"], message["Message-ID"]
    if not (outgoing.sender or outgoing.author.address):
        del message["From"]
    message["X-Unsent"] = "1"
    name = "-".join(re.findall(r"[^\W_]+", outgoing.subject))[:50].rstrip("-")
    content = message.as_bytes()
    return File(
        name=f"draft-{name}.eml" if name else "draft.eml",
        media_type="message/rfc822",
        size=len(content),
        content=content,
    )
