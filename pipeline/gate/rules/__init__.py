"""Rules that propose questions. None of them changes a note."""

from collections.abc import Mapping

from pipeline.author import Author
from pipeline.gate.rules.blanks import ask_blanks
from pipeline.gate.rules.dates import ask_dates
from pipeline.gate.rules.mentions import mentions_in
from pipeline.gate.rules.needs import ask_needs, ask_what_to_say
from pipeline.gate.rules.totals import ask_totals
from pipeline.gate.rules.two_values import ask_two_values
from pipeline.request import Question, Request
from pipeline.style.message_types import MessageType

MOST_QUESTIONS = 6


def propose_questions(
    request: Request, author: Author, types: Mapping[str, MessageType]
) -> list[Question]:
    """The most important first."""
    author, settled = request.clock(author), request.settled
    nothing = ask_what_to_say(request)
    if nothing and not (nothing.key in settled and request.facts):
        return [nothing]
    notes = [note for each in request.typed if (note := each.kept("fact", "context"))]
    mentions = mentions_in(notes, author)
    blanks = list(ask_blanks(request, notes))
    found = [
        *ask_dates(notes, mentions),
        *ask_totals(mentions),
        *ask_two_values(mentions),
        # A blank usually is the missing fact. With a table, any column may hold it.
        *(blanks if blanks or request.merge else ask_needs(request, author, types)),
    ]
    distinct = {question.key: question for question in found if question.key not in settled}
    return list(distinct.values())[:MOST_QUESTIONS]
