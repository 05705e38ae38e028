from datetime import UTC

import pytest

from pipeline.request import Contact
from pipeline.steps import Answer, DraftWithout
from tests.pipeline.plain import MIRA, asked, converse, facts, left_out, letter, mail, people

TWO_BLANKS = "to tomas@example.com\n- the fee is TBD\n- payment is due ???"


@pytest.mark.parametrize(
    ("note", "answer", "said"),
    [
        ("deadline TBD", "March 5", "Deadline March 5."),
        ("deadline TBD", "she needs it by March 5", "Deadline: she needs it by March 5."),
        ("the salary is $XX,XXX", "94,500", "The salary is $94,500."),
        ("the salary is $XX,XXX", "the salary is $94,500", "The salary is $94,500."),
        ("it runs TBD–TBD UTC", "02:00 to 04:00 UTC", "It runs 02:00 to 04:00 UTC."),
        ("we won the <CLIENT NAME> deal", "it's Acme", "We won the Acme deal."),
        ("room TBD at 3pm", "we are upstairs", "- Room (see below) at 3pm\n- We are upstairs"),
        ("keynote speaker TBA", "that's right", "Keynote speaker TBA."),
        ("the call is Friday 11 March", "it's right as it is", "The call is Friday 11 March."),
        ("the call is Friday 11 March", "the 12th", "The call is Friday 12 March."),
        ("the call is Friday 11 March", "Thursday", "The call is Thursday 11 March."),
        ("it is due February 30", "March 2", "It is due March 2."),
    ],
)
def test_an_answer_goes_where_it_belongs(note, answer, said):
    assert letter(converse(f"tell Ana\n- {note}", answer)) == said


def test_a_missing_value_is_labelled_and_a_sentence_stays_as_typed():
    notes = "tell Ana we give an extension"
    assert letter(converse(notes, "March 19")).endswith("\n\nNew deadline: March 19.")
    assert letter(converse(notes, "you have until May 3")).endswith("\n\nYou have until May 3.")


def test_not_sure_answers_nothing_and_offers_two_ways_out():
    turn = converse(TWO_BLANKS, "480 EUR", "not sure")
    (due,) = turn.work.questions
    without, unsettled = (
        converse(Answer(answers={due.key: choice}), work=turn.work) for choice in due.choices
    )
    assert letter(without) == "The fee is 480 EUR."
    assert "due not settled" in mail(unsettled)


@pytest.mark.parametrize(
    "reply",
    [
        "March 26, 480 EUR",
        "1. 480 EUR\n2. March 26",
        "480 EUR and March 26. Between us, he never pays",
    ],
)
def test_one_reply_answers_several_questions(reply):
    turn = converse(TWO_BLANKS, reply)
    assert (facts(turn), asked(turn)) == (["the fee is 480 EUR", "payment is due March 26"], [])


@pytest.mark.parametrize(
    "reply", ["yes", "shorter", "cc ines@example.com", "why?", "$40, but don't mention that"]
)
def test_a_reply_that_is_no_answer_leaves_the_question_open(reply):
    turn = converse("tell Ana the fee is TBD", reply)
    assert (len(asked(turn)), facts(turn)) == (1, ["the fee is TBD"])


@pytest.mark.parametrize("reply", ["10am", "the first one", "not 1pm, 10am", "1pm was a typo"])
def test_the_right_value_replaces_the_other(reply):
    turn = converse("tell Al\n- it starts 10am\n- it starts at 1pm sharp", reply)
    assert (facts(turn), asked(turn)) == (["it starts 10am", "it starts at 10am sharp"], [])


@pytest.mark.parametrize(
    ("reply", "band", "total"),
    [("the band is $150", 150, 350), ("300", 100, 300), ("the total is $300", 100, 300)],
)
def test_a_total_or_one_of_its_items_is_corrected(reply, band, total):
    turn = converse("tell Al\n- hall $200\n- band $100\n- total $350", reply)
    assert (facts(turn), asked(turn)) == (["hall $200", f"band ${band}", f"total ${total}"], [])


def test_drafting_without_invents_nothing_and_lists_the_note():
    turn = converse("tell Al\n- the trip is March 24\n- cost is ???", DraftWithout())
    assert letter(turn) == "The trip is March 24."
    assert left_out(turn) == [("cost is ???", "unsettled")]


def test_with_nothing_to_say_the_answer_is_read_as_the_notes():
    turn = converse("can you draft a reply\n- the usual", "tell Farid the panel is on")
    assert (letter(turn), people(turn)) == ("The panel is on.", [("to", "Farid")])
    assert converse("write to Al about the thing", DraftWithout()).work.checked is None


@pytest.mark.parametrize(
    ("when", "hour"), [("Monday 9am", 16), ("Monday 9am EST", 13), ("in 2 hours", 5)]
)
def test_an_unknown_zone_is_asked_for_and_moves_only_a_local_time(when, hour):
    unknown = MIRA.but(timezone=None, now=MIRA.now.astimezone(UTC))
    notes = f"tell Al we call tomorrow\nsend {when}"
    assert [q.kind for q in converse(notes, author=unknown).work.questions] == ["timezone"]
    turn = converse(notes, "Los Angeles", author=unknown)
    assert (asked(turn), turn.work.request.send_at.astimezone(UTC).hour) == ([], hour)


@pytest.mark.parametrize(
    ("reply", "to"),
    [("Berg", "berg@example.com"), ("the first", "haddad@example.com"), ("Noor", "Noor")],
)
def test_which_of_two_contacts(reply, to):
    async def find(name):
        lasts = ("Haddad", "Berg")
        return [Contact(name=f"Noor {n}", address=f"{n.lower()}@example.com") for n in lasts]

    turn = converse("tell Noor it is signed", reply, find_contacts=find)
    assert (people(turn), len(asked(turn))) == ([("to", to)], int(to == "Noor"))
