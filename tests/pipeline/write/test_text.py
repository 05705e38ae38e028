from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.draft import Sentence
from pipeline.note import Note
from pipeline.request import Request
from pipeline.text.quotes import contains, swap
from pipeline.text.sentences import parse_draft
from pipeline.write.citations import read_cited
from pipeline.write.own import read_edit

REQUEST = Request(
    written_at=datetime(2027, 3, 9, tzinfo=UTC),
    typed=(Note(id=1, text="one"), Note(id=2, text="two"), Note(id=3, text="see rack [n7]")),
)
PIECES = ["Hi Ana,", "It ships.", " ", "\n", "\n\n", "- ", "[n1]", " [n2,3]", "[1]", "Best,", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
quick = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("It ships. [n1] It is red. [n2, n1]", [("It ships.", (1,)), ("It is red.", (1, 2))]),
        ("It ships [n1]. Thank you.", [("It ships.", (1,)), ("Thank you.", ())]),
        ("It ships.[n1][n2] It is red. [n9]", [("It ships.", (1, 2)), ("It is red.", ())]),
        ("Use room B. [n1] It is red. [n2]", [("Use room B.", (1,)), ("It is red.", (2,))]),
        (
            "It ships. [n1-3] It is red. [N1; n2]",
            [("It ships.", (1, 2, 3)), ("It is red.", (1, 2))],
        ),
        ("It ships (n1). It is red. [note 2]", [("It ships.", (1,)), ("It is red.", (2,))]),
        ("Repeat from \\* to end.[n1]", [("Repeat from * to end.", (1,))]),
        ("Wear a mask (N95). 【n1】", [("Wear a mask (N95).", (1,))]),
        ("It ships. [n1]\\n\\nIt is red. [n2]", [("It ships.", (1,)), ("It is red.", (2,))]),
        ("See rack [n7] and [1]. [n3]", [("See rack [n7] and [1].", (3,))]),
    ],
)
def test_marks_become_the_citations_of_their_sentences(body, expected):
    assert [(s.text, s.cites) for s in read_cited(body, "", REQUEST).sentences] == expected


@quick
@given(texts)
def test_reading_marks_removes_them_and_nothing_else(text):
    bare = text.replace("[n1]", "").replace("[n2,3]", "")
    assert "".join(read_cited(text, "", REQUEST).body.split()) == "".join(bare.split())


@quick
@given(texts, texts)
def test_an_edit_is_exactly_what_was_typed(shown, typed):
    assert read_edit(parse_draft(shown), "", typed).body == typed


def test_only_whole_words_and_numbers_are_swapped():
    assert (
        swap("40 chairs, 140 cups, $1.40, 40.5 kg", "40", "14")
        == "14 chairs, 140 cups, $1.40, 40.5 kg"
    )
    assert swap("140 40 40", "40 40", "80") == "140 80"
    assert contains("net 30, don’t say  26k", "Don't say 26k")


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (0, "It ships. It is red.\n\n- one\n- two"),
        (1, "Hi,\n\nIt is red.\n\n- one\n- two"),
        (3, "Hi,\n\nIt ships. It is red.\n\n- two"),
    ],
)
def test_removing_a_sentence_keeps_the_layout(index, expected):
    draft = parse_draft("Hi,\n\nIt ships. It is red.\n\n- one\n- two")
    assert draft.replacing(index).body == expected


def test_an_added_sentence_stays_between_greeting_and_closing():
    draft, new = parse_draft("Hi,\n\n- one\n\nBest,\nSam"), Sentence(text="two")
    assert draft.adding(99, new).body == "Hi,\n\n- one\n- two\n\nBest,\nSam"
    assert draft.adding(-1, new).body == "Hi,\n\ntwo\n\n- one\n\nBest,\nSam"
