"""Faithful drafts from notes in forms that code does not read. Today is Tuesday 9 March 2027."""

import pytest

from bench.fact_cases import SAM
from pipeline.checks.rulings import outcome_of
from pipeline.draft import Working
from pipeline.findings import Finding
from pipeline.gate.plain.source import read_source
from pipeline.notes.amend import amend, marks
from pipeline.write.citations import read_cited
from tests.fakes.model import PASS, letter, repairs

RIGHT = [
    (
        "part is three forty, labour ninety",
        "The part is $340 and labour $90, so $430.",
        {"430": "340 + 90"},
        "three forty",
    ),
    ("lunch is twelve fifty", "Lunch is $12.50.", {}, "twelve fifty"),
    ("tyres are three thirty", "The tyres are $330.", {}, "three thirty"),
    (
        "claim 800 miles at 45p",
        "I claim £360 for 800 miles at 45p.",
        {"360": "800 * 0.45"},
        "at 45p",
    ),
    (
        "600 words at 11p, twice",
        "600 words at 11p, twice, are £132.",
        {"66": "600 * 0.11", "132": "66 * 2"},
        "at 11p",
    ),
    (
        "fee 18,000, can take off 5",
        "I can take 5 off the fee: 17,100.",
        {"17,100": "18000 * 0.95"},
        "take off 5",
    ),
    (
        "down 09:12 to 09:59",
        "It was down 09:12 to 09:59 (47 minutes).",
        {"47": "59 - 12"},
        "09:12 to 09:59",
    ),
    (
        "off april 19 thru 23",
        "I am off April 19 to April 23: 5 days.",
        {"5": "23 - 19 + 1"},
        "19 thru 23",
    ),
    (
        "starts the monday after the 22nd",
        "It starts on Monday 29 March, after the 22nd.",
        {"29 March": "2027-03-22 + 7 days"},
        "the monday after",
    ),
    ("cards ready kal", "The cards are ready on Wednesday 10 March.", {}, "ready kal"),
    (
        "pay by this thurs the 22nd holds",
        "Pay by Thursday 11 March and the 22nd holds.",
        {},
        "this thurs",
    ),
    ("refund the whole fee", "We refund 100% of the fee.", {}, "the whole fee"),
    (
        "fell ash 680, grind stump 150\nshow total",
        "Fell ash: 680\nGrind stump: 150\nSubtotal: 830",
        {"830": "680 + 150"},
        "show total",
    ),
]


def clearing_all(quote):
    def review(call):
        doubts = call.given["drafts"]["1"].get("doubts", {})
        return PASS | {"cleared": [{"doubt": int(at), "quote": quote} for at in doubts]}

    return review


def write(model, text, working=None):
    model.script("write", letter(f"Hi Bo,\n\n{text}\n\nBest,", "News", working=working))


@pytest.mark.parametrize(("notes", "text", "working", "quote"), RIGHT)
async def test_the_reviewer_clears_it_by_quoting(thread, model, notes, text, working, quote):
    write(model, text, working)
    model.script("fact_review", clearing_all(quote))

    assert (await thread.notes(f"Email bo@example.com\n{notes}")).status == "draft"
    assert not model.calls_to("revise")


@pytest.mark.parametrize(("notes", "text", "working"), [row[:3] for row in RIGHT[:6]])
async def test_a_bare_pass_does_not_clear_it(thread, model, notes, text, working):
    write(model, text, working)

    assert (await thread.notes(f"Email bo@example.com\n{notes}")).status == "blocked"


@pytest.mark.parametrize(
    ("notes", "text", "working"),
    [
        ("part is three forty", "The part is $350.", {}),
        ("part is three forty, labour ninety", "Part and labour are $440.", {"440": "340 + 90"}),
        ("claim 800 miles at 45p", "I claim £440 for 800 miles at 45p.", {"440": "800 * 0.55"}),
        ("800 units at $45", "800 units at $45 are $360.", {"360": "800 * 0.45"}),
        ("rent $1,200 for 9 months", "Rent is $1,200 for 9 months: $1,800.", {"1,800": "200 * 9"}),
        ("cards ready 12 march", "The cards are ready on Thursday 11 March.", {}),
        ("cards ready tomorrow", "The cards are ready tomorrow, Thursday 11 March.", {}),
        ("cards ready kal", "The cards are ready on Thursday 10 March.", {}),
        ("cards ready kal", "The cards are ready on Wednesday 31 March.", {}),
        ("refund 50% of the fee", "We refund 100% of the fee.", {}),
    ],
)
async def test_no_quote_clears_a_wrong_figure(thread, model, notes, text, working):
    write(model, text, working)
    model.script("fact_review", clearing_all(notes))

    assert (await thread.notes(f"Email bo@example.com\n{notes}")).status == "blocked"
    assert any(each.blocks and not each.doubt for each in thread.checked.findings)


async def test_corrected_working_replaces_the_line_for_its_value(thread, model):
    write(model, "212 and 188 miles at $2 are $800.", {"400": "212 + 188", "800": "400 * 9"})
    corrected = [{"value": "$800", "formula": "400 * 2"}]
    model.script("revise", repairs() | {"working": corrected})

    turn = await thread.notes("Email bo@example.com\n212 and 188 miles at $2")

    assert turn.status == "draft"
    assert thread.checked.worked_out == ("400 = 212 + 188", "$800 = 400 × $2")


@pytest.mark.parametrize(
    ("notes", "text"),
    [
        ("1 no, sorry. 2 yes ampeg. 3 pizza", "1) No.\n2) Yes, Ampeg.\n3) Pizza."),
        ("load up. drive north. unload", "*3. Load up*\n**4.** Drive north.\n**5. Unload**"),
        ("use the form, not last years", "Use the form, not last year's."),
        ("grand total is £1,580", "It is a £1,580 grand total."),
    ],
)
async def test_it_raises_no_doubt_about_a_value(thread, model, notes, text):
    write(model, text)

    await thread.notes(f"Email bo@example.com\n{notes}")

    assert not [each for each in thread.checked.findings if each.kind.endswith("value")]


async def test_a_quantity_that_opens_a_note_is_no_list_number(thread, model):
    write(model, "We need a desk, chairs and lamps.")

    await thread.notes("Email bo@example.com\n1 desk. 2 chairs. 3 lamps")

    assert {"2", "3"} <= {each.span for each in thread.checked.findings}


@pytest.mark.parametrize("ending", ["Thanks,", "See you then,"])
async def test_a_closing_at_the_end_of_the_paragraph_is_not_cut_off(thread, model, ending):
    model.script("write", letter(f"Hi Bo, the shoe is lost. [n2] {ending}", sign="Mira"))

    assert (await thread.notes("Email bo@example.com\nthe shoe is lost")).status == "draft"
    assert not model.calls_to("revise")


@pytest.mark.parametrize(
    ("quote", "outcome"),
    [("show total", "cleared"), ("what he owes", "cleared"), ("his choice", "open")],
)
def test_a_subtotal_is_cleared_by_a_note_on_sums_that_it_does_not_cite(quote, outcome):
    notes = "- ash 680, stump 150\n- show total\n- logs are his choice\n- say what he owes"
    request = read_source(notes, SAM)
    request = amend(request, *marks(request.note(4), "", "context"))
    draft = read_cited("Subtotal: £830\n\nThe logs are up to you.[n3]", "", request)
    draft = draft.but(working=(Working(value="£830", formula="680 + 150"),))
    doubt = Finding(kind="unsupported", about="fact", span="Subtotal: £830", reason="", sentence=0)

    assert outcome_of(doubt, quote, draft, request) == outcome
