"""A reply that changes who the message goes to."""

from pipeline.notes import edits
from pipeline.notes.lexicon import literal, pattern
from pipeline.notes.notes import Notebook
from pipeline.notes.people import is_among, read_people


def readdressed(book: Notebook, text: str) -> bool:
    """As in "send it to Ana instead", "add Ines to cc", "remove Tom" and "her email is …"."""
    request = book.request
    dropping = pattern(
        r"(?:remove|drop|take|no|(?:don'?t|do not) (?:send (?:it )?to|copy"
        r"|(?=b?cc)))(?: the)? ?(?:(?P<field>b?cc)(?: |$))?(?P<who>.*?)(?: (?:from"
        r"|off)(?: the)?(?: (?:b?cc|to|recipients|list|e-?mail))?)?"
    ).fullmatch(text)
    if dropping and (dropping["field"] or dropping["who"]):
        who = literal(dropping["who"] or "@")
        gone = [
            p
            for p in request.recipients
            if who.match(p.name)
            or who.match(p.address)
            or (not dropping["who"] and p.field == dropping["field"].lower())
        ]
        book.request = request.but(recipients=tuple(p for p in request.recipients if p not in gone))
        return bool(gone)
    lead = pattern(
        r"(?:(?P<add>add|include|also (?:send (?:it |this )?)?to|move|put)"
        r"|(?:actually,? )?(?:send|address|e-?mail)(?: it| this)? to|to:?"
        r"|change (?:the )?(?:recipient|to|address) to"
        r"|(?P<theirs>(?:his|her|their|the|\w+'s) (?:e-?mail(?: address)?"
        r"|address) is|it'?s|use)) |(?=\S+@\S+$)"
    ).match(text)
    found = lead and read_people(text, lead.end())
    tail = found and pattern(
        r"(?: (?:to|as|in|on)(?: the| a)? (?P<field>b?cc|to|recipients?))?(?P<too> too"
        r"| as well)?(?: instead(?: of (?P<old>.+))?)?"
    ).fullmatch(text, found.end)
    if not lead or not found or not tail:
        return False
    addressed = all(p.address for p in found.people)
    if not addressed and (
        lead["theirs"] or (lead["add"] and not tail["field"] and "to" not in lead[0])
    ):
        return False
    field = (tail["field"] or "to").lower()
    people = [p.but(field=field if field in ("cc", "bcc") else "to") for p in found.people]  # type: ignore[arg-type]
    lacking = [p for p in request.recipients if p.field == "to" and not (p.address or p.chat)]
    completes = addressed and lacking and "instead" not in tail[0]
    current = [p for p in request.recipients if p.field == field]
    if len(current) == len(people) == 1 and not addressed and edits.is_same(current[0], people[0]):
        return True  # It already goes to them, at an address that a bare name must not erase.
    if not (lead["add"] or tail["too"] or completes):
        replaced = [
            p
            for p in request.recipients
            if (is_among(tail["old"], [p]) if tail["old"] else p.field == "to")
        ]
        if lead["theirs"] and len(replaced) == len(people) == 1:
            people = [replaced[0].but(address=people[0].address, chat="")]
        request = request.but(recipients=tuple(p for p in request.recipients if p not in replaced))
    book.request = edits.with_recipients(request, people)
    return True
