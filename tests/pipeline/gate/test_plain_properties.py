"""What holds for any notes and any replies."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.gate.plain.source import read_source
from pipeline.notes.amend import amend
from pipeline.request import Request
from pipeline.steps import DraftWithout, PutBack, Reply
from tests.pipeline.plain import MIRA, converse

WORDS = (
    'tell|ask|Ana|him|he|to|cc|/|-|•|(|)|[|]|,|.|;|:|"|`|>|#|TBD|???|$40|40|3pm|12%|total|not|sorry|'
    "actually|\n|\n- |a@example.com|March 12|Friday|don't say that|don't mention|between us"
    "|AI: say|"
    "From:|é見|~~|change|remove|send|chairs|add that|put back|private:"
)
SOUP = st.lists(st.sampled_from(WORDS.split("|")), max_size=20).map(" ".join)
LINES = [
    "40 chairs at $900", "the fee is TBD", "we meet Friday 11 March", "ask her to sign",
    "between us, the floor is $700", "don't mention the chairs", "she is cross", "send Friday",
    "it starts 10am", "it starts at 1pm", "the price is ~~$5~~ $6", "bcc bo@example.com",
]  # fmt: skip
REPLIES = [
    "change 40 to 14", "change the price to $950", "950 EUR, not 900", "remove the chairs", "$480",
    "put back the chairs", "add that parking is free", "that's right", "not sure", "Leave it out",
    "Keep it as typed", "10am", "make it 3 sentences", "cc Ines", "we meet in May", "private: no",
]  # fmt: skip
LISTS = st.lists(st.sampled_from(LINES), min_size=1, max_size=5, unique=True)
NOTES = LISTS.map(lambda lines: "\n- ".join(["Email Ana <ana@example.com>", *lines])) | SOUP
STEPS = st.one_of(
    (st.sampled_from(REPLIES) | SOUP).map(lambda text: Reply(text=text)),
    st.sampled_from([DraftWithout(), PutBack(index=0)]),
)


@settings(max_examples=120)
@given(NOTES | st.text(max_size=60), st.lists(STEPS, max_size=4))
def test_no_reply_changes_a_note_except_through_a_recorded_amendment(notes, steps):
    work = converse(notes).work
    for step in steps if work else ():
        was, work = work.request, converse(step, work=work).work
        request = work.request
        assert request.amendments[: len(was.amendments)] == was.amendments
        assert [n.text for n in request.typed[: len(was.typed)]] == [n.text for n in was.typed]
        replayed = amend(Request(written_at=request.written_at), *request.amendments)
        assert (replayed.typed, replayed.recipients) == (request.typed, request.recipients)


@settings(max_examples=120)
@given(NOTES)
def test_every_fact_is_cited_and_no_other_note(notes):
    work = converse(notes).work
    if work and work.checked:
        cited = {id_ for sentence in work.checked.draft.sentences for id_ in sentence.cites}
        assert cited == {note.id for note in work.request.facts}


@settings(max_examples=60)
@given(SOUP)
def test_any_text_can_be_a_source(text):
    typed = " ".join(note.text for note in read_source(text, MIRA).typed)
    assert all(word in typed for word in text.split() if word.isalpha())


@pytest.mark.parametrize(
    "run", ["-", '"', "TBD ", "?", "~", "[", "a@b.co, ", "$1 ", "don't mention ", "Ana and ", "x"]
)
@pytest.mark.usefixtures("uncollected")
def test_long_runs_take_little_time(run):
    text = run * (19_000 // len(run))
    converse("tell Ana the fee is TBD", "change a to b")
    started = time.process_time()
    converse(f"tell Ana {text} it ships")
    converse("tell Ana the fee is TBD", f"{text} no")
    assert time.process_time() - started < 5
