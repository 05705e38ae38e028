from datetime import UTC

import pytest

from pipeline.gate.answers import apply_answers, apply_reply, draft_without
from pipeline.gate.questions import merge_questions
from pipeline.notes import resolve_recipients
from pipeline.request import Contact, Question
from tests.pipeline.plain import MIRA, converse, draft, people, read, texts

TWO_GAPS = "to tomas@example.com\n- the fee is TBD\n- payment is due ???"


def test_not_sure_answers_nothing_and_offers_two_ways_out():
    request, (due,) = converse(TWO_GAPS, "480 EUR", "not sure")
    assert texts(request) == ["the fee is 480 EUR", "payment is due ???"]
    left_out, unsettled = (apply_answers(request, [due], {due.key: c}, MIRA) for c in due.choices)
    assert (texts(left_out.request), left_out.questions) == (["the fee is 480 EUR"], ())
    assert "not settled" in texts(unsettled.request)[1]


@pytest.mark.parametrize(
    "reply",
    [
        "March 26, 480 EUR",
        "1. 480 EUR\n2. March 26",
        "480 EUR and March 26 (between us, he never pays)",
    ],
)
def test_one_reply_answers_several_questions(reply):
    request, asked = converse(TWO_GAPS, reply)
    assert (texts(request), asked) == (["the fee is 480 EUR", "payment is due March 26"], ())


@pytest.mark.parametrize("reply", ["yes", "shorter", "cc ines@example.com"])
def test_a_reply_about_something_else_leaves_the_question_open(reply):
    assert len(converse("tell Ana the fee is TBD", reply)[1]) == 1


@pytest.mark.parametrize("reply", ["12%", "the first one", "not 18, 12", "18% was a typo"])
def test_the_right_value_replaces_the_other(reply):
    request, asked = converse("tell Al\n- we give 12% off\n- the 18% discount ends soon", reply)
    assert (texts(request), asked) == (["we give 12% off", "the 12% discount ends soon"], ())


def test_correcting_a_part_leaves_the_total():
    request, asked = converse("tell Al\n- hall $200\n- band $100\n- total $350", "the band is $150")
    assert (texts(request), asked) == (["hall $200", "band $150", "total $350"], ())


def test_correcting_one_of_two_dates_leaves_the_other():
    request, _ = converse(
        "tell Al\n- check in April 14\n- check out April 12", "check out is April 16"
    )
    assert texts(request) == ["check in April 14", "check out April 16"]


def test_drafting_without_invents_nothing_and_asks_no_more():
    request, asked = converse("tell Al the trip is March 24, cost is ???")
    progress = draft_without(request, asked)
    assert (texts(progress.request), progress.questions) == (["the trip is March 24"], ())
    assert merge_questions(asked, asked, progress.request) == ()


def test_an_unknown_zone_is_asked_for_and_then_decides_what_tomorrow_is():
    unknown = MIRA.but(timezone=None, now=MIRA.now.astimezone(UTC))
    assert [q.kind for q in converse("tell Al call tomorrow at 9am", author=unknown)[1]] == [
        "timezone"
    ]
    request, asked = converse("tell Al call tomorrow at 9am", "Los Angeles", author=unknown)
    assert asked == ()
    assert "Wednesday, March 10" in draft(request, unknown).body


async def test_which_of_two_contacts():
    async def find(name):
        return [
            Contact(name=f"Noor {last}", address=f"{last}@example.com")
            for last in ("haddad", "berg")
        ]

    request, asked = await resolve_recipients(read("tell Noor it is signed"), find)
    assert apply_reply(request, asked, "Noor", MIRA).questions == tuple(asked)
    assert people(apply_reply(request, asked, "Berg", MIRA).request) == [("to", "berg@example.com")]


def test_a_models_question_is_merged_once_and_answered_like_any_other():
    request, asked = converse("tell Al the fee is TBD")
    twin = Question(key="m1", kind="placeholder", text="What is the fee?", note_ids=(1,))
    room = Question(key="m2", kind="gap", text="Which room?", topic="the room")
    merged = merge_questions(asked, [room, twin], request)
    assert merged == (*asked, room)
    progress = apply_answers(request, merged, {"m2": "Juniper"}, MIRA)
    assert (texts(progress.request)[-1], progress.questions) == ("the room is Juniper", asked)
