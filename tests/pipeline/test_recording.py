"""Recorded replies: how they are found again."""

import json
from datetime import date

from pipeline.recording import Purpose, RecordedCall, Recording, Replay

ALL, KEPT = (json.dumps({"notes": [notes]}) for notes in ("[n1] a [n2] secret", "[n1] a"))


def replay(*calls):
    recorded = tuple(
        RecordedCall(purpose=Purpose.of(role, user), round=round_, model="m", reply=reply)
        for role, user, round_, reply in calls
    )
    request = Recording(id="1", notes="a", today=date(2027, 3, 8), sender="Sam", calls=recorded)
    return Replay(request)


def test_a_reply_is_found_by_round_whatever_else_the_call_was_told():
    run = replay(("FactReview", KEPT, 1, "second"), ("FactReview", KEPT, 0, "first"))
    reworded = json.dumps({"notes": ["[n1] a"], "brief": ["Be kind."]})
    assert [run.reply("FactReview", user) for user in (KEPT, reworded)] == ["first", "second"]
    assert not run.missing
    assert run.reply("FactReview", KEPT) is None and run.missing


def test_a_writer_with_no_reply_is_missing_unless_it_was_dropped():
    run = replay(("Letter", KEPT, 0, "later"))
    assert run.reply("Letter", ALL) == "later" and run.missing
    assert run.reply("Letter", KEPT) == "later" and not run.missing


def test_a_writer_that_started_again_on_the_same_notes_was_dropped_too():
    run = replay(("Letter", KEPT, 1, "later"))
    assert run.reply("Letter", KEPT) == "later" and run.missing
    assert run.reply("Letter", KEPT) == "later" and not run.missing
