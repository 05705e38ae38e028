import pytest

from pipeline.gate.rules import propose_questions
from pipeline.notes.read import read_request
from pipeline.steps import SetNotes
from pipeline.style.message_types import MessageType, Need, load_types
from tests.pipeline.plain import MIRA


def proposed(notes, *types):
    """From the notes as they were typed, which is how a model's gate is shown them."""
    return propose_questions(read_request(SetNotes(text=notes), MIRA), MIRA, load_types(types))


@pytest.mark.parametrize(
    ("notes", "kind", "words"),
    [
        ("write to Dmitri about the thing", "no_facts", "What should"),
        ("msg for Al\n- the usual\n- next steps etc", "no_facts", "What should"),
        ("tell Al\n- deadline TBD", "placeholder", "What date"),
        ("tell Al we meet on [DATE]", "placeholder", "[DATE]"),
        ("tell Al it costs $XX", "placeholder", "What amount"),
        ("tell Al the room is ???", "placeholder", "???"),
        ("tell Al the call is Friday 11 March", "contradiction", "Friday 12 March or Thursday 11"),
        ("tell Al it is due 31 April", "contradiction", "31 April"),
        ("tell Al 30 lunches: 14 chicken, 12 veggie, 9 fish", "contradiction", "35"),
        ("tell Al\n- hall $200\n- band $100\n- total $350", "contradiction", "$300"),
        ("tell Al\n- starts 10am\n- it starts at 1pm", "contradiction", "10am or 1pm"),
        ("tell Al\n- we billed $4,150\n- please pay $4,510", "contradiction", "$4,150 or $4,510"),
        ("tell Al\n- order 17 costs $90\n- order 17 costs $45", "contradiction", "$90 or $45"),
        ("Request a deadline extension for my final project", "gap", "deadline"),
        ("invite Al to the kickoff", "gap", "When"),
        ("tell Al the call moved\n- tell him the new time", "gap", "When"),
    ],
)
def test_a_rule_proposes_one_question(notes, kind, words):
    (question,) = proposed(notes)
    assert question.kind == kind
    assert words in question.text


@pytest.mark.parametrize(
    "notes",
    [
        "- self-reviews are due March 19\n- manager reviews are due March 26",
        "- tickets cost $20 for adults\n- tickets cost $10 for children",
        "- invoice 1042 is due 3 May\n- invoice 1043 is due 9 May",
        "- INV-204 amount $900\n- and INV-205 amount $450",
        "- amount $900 (invoice #1042)\n- amount $450 (invoice #1043)",
        "Invoice 1042\n- amount $900\nInvoice 1043\n- amount $450",
        "- invoice 1042 is $4,150 and invoice 1043 is $4,510",
        "- Monday: starts 9am\n- Tuesday: starts 10am",
        "- hall $200\n- band $100\n- total $300\n- parking is $5",
        "- hall $200\n- band $100\n- total $330 with tax",
        "- run `export KEY=TBD` and see [the docs](https://example.com/xx)",
        "- [x] order size XXL, really??",
        "- our reference is TBD-0327",
        "- it is due 29 February 2028",
        "> the fee is TBD\n\n- what is the fee?",
    ],
)
def test_what_only_looks_wrong_is_not_asked_about(notes):
    assert proposed(f"tell Al\n{notes}") == []


def test_a_team_can_add_a_type():
    need = Need(topic="the ticket", question="Which ticket?", kinds=("id",))
    incident = MessageType(name="incident", cues=("outage",), needs=(need,))
    assert [q.text for q in proposed("tell support the outage is over", incident)] == [
        need.question
    ]
    assert proposed("tell support the outage INC-12 is over", incident) == []
