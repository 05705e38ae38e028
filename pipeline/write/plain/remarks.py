"""What the author should look at in a plain draft, since its words were not understood."""

from pipeline.draft import Draft
from pipeline.notes.people import is_group, names_someone
from pipeline.request import Request
from pipeline.text.wordlists import pattern, without_code


def remarks_on(draft: Draft, request: Request) -> tuple[str, ...]:
    own = {note.id for note in request.facts if note.origin not in ("quoted", "thread")}
    said = [s.text for s in draft.sentences if s.role == "body" and not s.own and own & {*s.cites}]
    text = without_code("\n".join(said))
    readers = [person for person in request.recipients if person.field == "to"]
    remarks = []
    third = pattern(r"(?:\S{1,20} )?(?:{he_or_she}|\b(?:his|him|her)\b)(?: \w+)?").search(text)
    alone = len(readers) <= 1 and not any(is_group(person.name) for person in readers)
    if third and alone and not names_someone(text[: third.start()]):
        remarks.append(f'"{third[0]}" may be about the reader, and is as you typed it. Use Edit.')
    if corrected := pattern(r"{correcting},? \S{1,20}(?: \S{1,20})?").search(text):
        remarks.append(f'"{corrected[0]}" may be a correction, and is as you typed it. Use Edit.')
    return tuple(remarks)
