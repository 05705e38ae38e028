"""How far a mark of privacy reaches with no model, and what only looks like one."""

import pytest

from pipeline.steps import LeaveOut, PutBack, SetNotes
from tests.pipeline.plain import converse, facts, left_out, mail

NOTES = "Email ana@example.com\n40 seats are reserved\n"


@pytest.mark.parametrize(
    "aside",
    [
        "Private:\n- floor is 3800\n\n- CFO would take 3500",
        "Internal notes:\n1. floor is 3800\n\n2. CFO would take 3500",
        "**Internal:** floor is 3800",
        "internal: floor is 3800\n  - CFO would take 3500",
        "between us, floor is 3800\n  and the CFO would take 3500",
        "- don't mention the floor\n  - it is 3800",
        "🔒 private: floor is 3800",
        "fyi internal: floor is 3800",
        "hold firm - internal: floor is 3800",
        "PRIVATE - floor is 3800",
        "Private (do not send): floor is 3800",
        "floor is 3800 - private",
        "floor is 3800, but that's private",
    ],
)
def test_all_that_a_mark_bears_on_stays_out(aside):
    turn = converse(f"{NOTES}{aside}\n\nthe launch is in May")
    assert facts(turn) == ["40 seats are reserved", "the launch is in May"]
    assert {reason for _, reason in left_out(turn)} == {"private"}


def test_a_private_line_is_not_split_at_its_slashes():
    turn = converse(NOTES, "private: floor is 3800 / the CFO would take 3500")
    assert "3500" not in mail(turn)


@pytest.mark.parametrize(
    "note", ["the room is private", "private dining - 12 guests", "the audit is internal"]
)
def test_the_word_alone_is_no_mark(note):
    assert facts(converse(NOTES + note))[-1] == note


@pytest.mark.parametrize("edited", ["{} (private)", "Private:\n{}", "{}, keep that out"])
def test_a_note_that_was_put_back_can_still_be_made_private(edited):
    note = "our lowest price would be 3800"
    edit = SetNotes(text=NOTES + edited.format(note))
    turn = converse(NOTES + note, LeaveOut(note=3), PutBack(index=0), edit)
    assert "3800" not in mail(turn)


@pytest.mark.parametrize(
    "shape", ["{}\n{ask}\n{note}", "{ask}\n- {}\n{note}", "{ask}\n{note}\n\n{}"]
)
@pytest.mark.parametrize("emoji", ["🎉", "👍🏽 ❤️!", ":)", ":-("])
def test_a_line_of_emoji_is_listed_and_changes_nothing_else(shape, emoji):
    lines = {"ask": "Email ana@example.com about the launch", "note": "- we shipped on 3 May"}
    turn = converse(shape.format(emoji, **lines))
    assert left_out(turn) == [(emoji, "irrelevant")]
    assert mail(turn) == mail(converse("\n".join(lines.values())))
    assert emoji in mail(converse(PutBack(index=0), work=turn.work))


def test_a_line_of_emoji_does_not_stand_in_for_the_secret_above_it():
    notes = "Email ana@example.com\nwe shipped\n\nour floor is $700\n🤫\ndon't mention that"
    assert "700" not in mail(converse(notes))
