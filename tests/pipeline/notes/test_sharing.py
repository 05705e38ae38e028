from hypothesis import given
from hypothesis import strategies as st

from pipeline.note import Note, Part
from pipeline.notes.amend import add_note, amend, marks
from pipeline.notes.sharing import shared
from pipeline.request import Request
from pipeline.steps import Share

TEXTS = st.lists(st.sampled_from(["40", "14", " ", ", ", "chairs", "$"]), min_size=1).map("".join)


def request_of(*texts):
    notes = tuple(Note(id=at, text=text) for at, text in enumerate(texts, 1))
    return Request(written_at="2027-03-08T09:00Z", typed=notes)


def passed(was, now, to, **details):
    return shared(to, Share(was=was.typed, now=now.typed, **details))


@given(TEXTS, TEXTS, TEXTS)
def test_any_correction_arrives_whole_and_only_once(typed, theirs, corrected):
    def amended(text):
        request = request_of(typed)
        return request.but(typed=(request.typed[0].but(parts=(Part(text=text),)),))

    was, now = request_of(typed), amended(corrected)
    result = passed(was, now, amended(theirs))
    assert result.typed[0].amended == (theirs if corrected == typed else corrected)
    assert result.typed[0].text == typed and passed(was, now, result) == result


def test_a_secret_leaves_every_draft_and_comes_back_to_one():
    open_ = request_of("it is $900, we could take $700")
    hidden = amend(open_, *marks(open_.typed[0], "we could take $700", "private", later=True))
    other = passed(open_, hidden, open_, corrections_only=True)
    assert [note.text for note in other.notes] == ["it is $900"]
    assert passed(hidden, open_, other) == other


def test_a_wish_stays_behind_and_a_fact_gets_a_number_of_its_own():
    was = request_of("it is $900")
    other = add_note(was, "shorter", "reply", "context")
    assert passed(was, add_note(was, "warmer", "reply", "context"), other) == other
    result = passed(was, add_note(was, "parking is free", "reply"), other)
    assert [(note.id, note.text) for note in result.facts[1:]] == [(3, "parking is free")]
