"""The questions that code alone can find."""

from collections.abc import Mapping

from pipeline.author import Author
from pipeline.gate.clauses import mentions
from pipeline.gate.dates import find_date_conflicts, find_unknown_zone
from pipeline.gate.gaps import find_unmet_needs, find_unstated, no_facts
from pipeline.gate.placeholders import find_placeholders
from pipeline.gate.totals import find_wrong_totals
from pipeline.gate.two_values import find_two_values
from pipeline.notes.edits import clock
from pipeline.notes.substance import says_something
from pipeline.request import Question, Request
from pipeline.style.message_types import MessageType


def find_questions(
    request: Request, author: Author, types: Mapping[str, MessageType]
) -> list[Question]:
    """Those marked `guess` are rules of thumb; the rest are certain."""
    author = clock(request, author)
    if not says_something(request):
        return [*find_unstated(request, author)][:1] or [no_facts(request)]
    found = mentions(request, author)
    placeholders = list(find_placeholders(request))
    questions = [
        *find_date_conflicts(found, author),
        *find_wrong_totals(found),
        *find_two_values(request, found),
        *placeholders,
        *find_unknown_zone(request, found, author),
    ]
    # A stand-in usually is the missing fact. If it is not, the gap shows once it is filled.
    gaps = (
        []
        if placeholders
        else [*find_unstated(request, author), *find_unmet_needs(request, types, author)]
    )
    settled = [answered.question for answered in request.answered]
    for gap in gaps:
        if not any(
            other.kind in ("gap", "placeholder") and set(other.wants[:2]) & set(gap.wants[:2])
            for other in (*questions, *settled)
        ):
            questions.append(gap)
    keys = {question.key for question in settled}
    return list({q.key: q for q in questions if q.key not in keys}.values())
