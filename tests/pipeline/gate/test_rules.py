import json
from pathlib import Path

import pytest

from pipeline.gate.rules import find_questions
from pipeline.style.message_types import MessageType, Need, load_types, route
from tests.pipeline.plain import MIRA, converse, draft, questions, read

FILES = sorted((Path(__file__).parents[1] / "data").glob("requests_*.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]


def test_a_weekday_that_disagrees_offers_both_days():
    (question,) = questions(read("tell Al the call is Friday 11 March"))
    assert (question.choices, question.guess) == (("Friday, March 12", "Thursday, March 11"), False)


@pytest.mark.parametrize(
    ("notes", "key"),
    [
        ("Request a deadline extension for my final project", "gap:the new deadline"),
        ("I need an email about my job assessment", "no_facts"),
    ],
)
def test_what_a_message_cannot_do_without_is_asked(notes, key):
    assert [question.key for question in questions(read(notes))] == [key]


def test_a_team_can_add_a_type():
    need = Need(topic="the ticket", question="Which ticket?", kinds=("id",))
    types = load_types([MessageType(name="incident", cues=("outage",), needs=(need,))])
    request = read("tell support the outage is over")
    assert route(request, types).name == "incident"
    assert [q.text for q in find_questions(request, MIRA, types)] == ["Which ticket?"]


def test_clear_requests_are_not_asked_about():
    clear = [case for case in CASES if case["expect"] == "draft"]
    assert [case["id"] for case in clear if questions(read(case["notes"]))] == []


def test_most_unclear_requests_get_the_right_question():
    def is_right(case):
        asked = " ".join(question.text for question in questions(read(case["notes"]))).lower()
        return any(word.lower() in asked for word in case["ask_about"])

    unclear = [case for case in CASES if case["expect"] == "ask"]
    assert sum(map(is_right, unclear)) >= 0.85 * len(unclear)


def test_drafts_keep_their_values_and_lose_their_asides():
    wrong = []
    for case in CASES:
        request, asked = converse(case["notes"])
        if case["answer"] and not asked:
            continue
        request, _ = converse(case["notes"], *filter(None, [case["answer"]]))
        written = draft(request)
        text = f"{written.subject}\n{written.body}".lower()
        lost = [g for g in case["must_include"] if not any(s.lower() in text for s in g)]
        leaked = [words for words in case["must_exclude"] if words.lower() in text]
        wrong += [(case["id"], lost, leaked)] if lost or leaked else []
    assert wrong == []
