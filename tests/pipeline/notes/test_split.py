import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.notes.read import read_request
from pipeline.run import build_pipeline
from pipeline.steps import SetNotes
from tests.pipeline.style.making import MIRA

PIECES = [
    "- ",
    "1. ",
    "\n",
    "\n\n",
    "  ",
    "40 seats. ",
    "it's $4,200 ",
    "No. 5 ",
    "é",
    "?",
    "\t",
    "a / b c",
]


def notes(text):
    return [note.text for note in read_request(SetNotes(text=text), MIRA).typed]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_every_letter_and_figure_is_in_a_note_or_its_mark_in_order(text):
    typed = read_request(SetNotes(text=f"x {text}"), MIRA).typed
    kept = "".join(note.before + note.text for note in typed)
    assert "".join(filter(str.isalnum, kept)) == "".join(filter(str.isalnum, f"x {text}"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 41k. want 47. ok?", ["on 41k.", "want 47.", "ok?"]),
        ("- -5% on last year\n-5 degrees tonight", ["-5% on last year", "-5 degrees tonight"]),
        ("- the lift is\n  out of order", ["the lift is out of order"]),
        ("run this:\n```\nls. cd a\n\n- b\n```", ["run this:", "```\nls. cd a\n\n- b\n```"]),
        ("item\tqty\nNo. 5 nails. Long\t2", ["item\tqty", "No. 5 nails. Long\t2"]),
        ("40 seats / $20 / month / signed by Ana", ["40 seats", "$20 / month", "signed by Ana"]),
    ],
)
def test_notes_are_split_by_shape_and_kept_as_typed(text, expected):
    assert notes(text) == expected


FILLERS = [
    "-",
    '"',
    "'",
    "TBD ",
    "> ",
    "a. ",
    "@",
    "a@",
    "(",
    "*",
    " / ",
    "private: ",
    "cc ",
    "1",
    "`",
]


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.usefixtures("uncollected")
async def test_ten_times_a_filler_costs_about_ten_times_the_work(filler, monkeypatch):
    monkeypatch.setenv("DRAFTGATE_MODEL", "none")
    monkeypatch.setenv("DRAFTGATE_LOCAL_MODELS", "off")
    pipeline = build_pipeline(wait_for_models=True)

    async def cost(size):
        text = f"Email ana@example.com\n- the price is $900 {filler * (size // len(filler))}"
        started = time.process_time()
        await pipeline.advance(None, SetNotes(text=text), MIRA)
        return time.process_time() - started

    await cost(100)
    small, large = await cost(1_900), await cost(19_000)
    # Processor time, with room to spare: quadratic work is a hundred times as much.
    assert large < 30 * max(small, 0.03)
