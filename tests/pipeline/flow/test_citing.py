"""Who says where a sentence came from: the checks, the reviewer or the writer."""

import pytest

from pipeline.request import Options, ThreadMessage
from pipeline.steps import Edit, LeaveOut
from tests.fakes.model import PASS, letter, repairs

NOTES = "Email bo@example.com\n- the order ships on March 26\n- gate code 5803"
SHIPS = "Your order ships on March 26."


def cites(thread):
    return {s.text: s.cites for s in thread.checked.draft.sentences if s.role == "body"}


async def test_the_writer_gets_own_notes_as_typed_and_the_checks_cite_them(thread, model):
    model.script("write", letter(f"Hi Bo,\n\nThe gate code is 5803. {SHIPS}\n\nBest,"))

    turn = await thread.notes(NOTES)

    assert {call.given["notes"] for call in model.calls_to("write")} == {NOTES}
    assert (turn.status, cites(thread)) == ("draft", {"The gate code is 5803.": (3,), SHIPS: (2,)})


@pytest.mark.parametrize(
    ("notes", "fields"),
    [
        (f"{NOTES}\n\n> When does it ship?\n> Bo", {}),
        (NOTES, {"thread": (ThreadMessage(speaker="Ana", text="It was packed today."),)}),
        (NOTES, {"options": Options(language="German")}),
        (f"{NOTES}\n- he only reads german", {}),
        ("Schreib an Bo, dass die Bestellung am 26. März kommt und wir uns darauf freuen", {}),
    ],
)
async def test_the_writer_cites_other_sources_and_other_languages(thread, model, notes, fields):
    await thread.notes(notes, **fields)

    assert all("[n1]" in call.given["notes"][0] for call in model.calls_to("write"))
    assert model.calls_to("write")


async def test_a_draft_that_comes_in_another_language_is_written_again_to_cite(start, model):
    german = "Die Bestellung wird am 26. März an Sie verschickt.{} Der Code für das Tor ist 5803.{}"

    def write(call):
        marks = ("", "") if isinstance(call.given["notes"], str) else ("[n2]", "[n3]")
        return letter(german.format(*marks))

    model.script("write", write)
    thread = start(DRAFTGATE_VARIANTS="1")

    await thread.notes(NOTES)

    assert list(cites(thread).values()) == [(2,), (3,)]


async def test_a_total_cites_the_notes_that_it_adds_up(thread, model):
    body = "Hi Bo,\n\nFell ash: 680\nGrind stump: 150\nAltogether: 830\n\nBest,"
    model.script("write", letter(body, "News", working={"830": "680 + 150"}))

    await thread.notes("Email bo@example.com\n- fell ash 680\n- grind stump 150")

    assert cites(thread)["Altogether: 830"] == (2, 3)


async def test_a_result_cites_its_operands_beside_the_note_that_names_it(thread, model):
    back = "You get 1,060 of your deposit back."
    model.script("write", letter(f"Hi Bo,\n\n{back}\n\nBest,", working={"1,060": "1150 - 90"}))

    await thread.notes("Email bo@example.com\n- you get your deposit back\n- 1150 less 90")

    assert cites(thread)[back] == (2, 3)


async def test_the_reviewers_quote_cites_what_the_checks_could_not(thread, model):
    offer = "You get 100% back, so nothing of that fee stays with our firm."
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} {offer}\n\nBest,"))
    model.script("fact_review", PASS | {"cleared": [{"doubt": 1, "quote": "the whole"}]})

    await thread.notes(
        "Email bo@example.com\n- the order ships on March 26\n- refund the whole booking fee"
    )

    assert cites(thread)[offer] == (3,)


async def test_a_quote_of_a_note_that_no_sentence_states_clears_a_paraphrase(thread, model):
    back = "You get 100% back."
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} {back}\n\nBest,"))
    rulings = [{"doubt": 1, "quote": "the whole"}, {"doubt": 2, "quote": "100% back"}]
    model.script("fact_review", PASS | {"cleared": rulings})

    turn = await thread.notes(
        "Email bo@example.com\n- the order ships on March 26\n- refund the whole booking fee"
    )

    assert (turn.status, cites(thread)[back], thread.checked.revisions) == ("draft", (3,), 0)


async def test_a_quote_that_nothing_ties_to_a_sentence_counts_once_a_repair_cites_it(thread, model):
    follows = "The parcel then leaves our warehouse."
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} {follows}\n\nBest,"))
    model.script("fact_review", PASS | {"cleared": [{"doubt": 1, "quote": "order ships"}]})
    model.script("revise", repairs({3: f"{follows}[n2]"}))

    turn = await thread.notes("Email bo@example.com\n- the order ships on March 26")

    assert (turn.status, cites(thread)[follows], thread.checked.revisions) == ("draft", (2,), 1)


async def test_a_paraphrase_of_a_note_that_was_taken_out_reaches_no_writer(thread, model):
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} Thanks for bearing with us.\n\nBest,"))
    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- she waited ages")

    await thread.step(LeaveOut(note=3))

    shown = model.calls_to("rework")[0].given["draft"]["body"]
    assert SHIPS in shown and "bearing" not in shown


async def test_a_sentence_that_goes_on_from_a_note_leaves_with_it(thread, model):
    away = "My dad died. Thank you for your patience."
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS}\n\n{away}\n\nI hope this helps.\n\nBest,"))
    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- my dad died")

    await thread.step(LeaveOut(note=3))

    shown = model.calls_to("rework")[0].given["draft"]["body"]
    assert "helps" in shown and "patience" not in shown


@pytest.mark.local_models
async def test_a_loose_paraphrase_leaves_with_its_note_even_after_an_edit(start, model):
    thread = start(DRAFTGATE_LOCAL_MODELS="on")
    loose = "Things are difficult for us financially at the moment."
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} {loose}\n\nBest,"))
    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- cash is tight")
    assert cites(thread)[loose] == (3,)
    await thread.step(Edit(subject="News", body=thread.body.replace("at the moment", "now")))

    await thread.step(LeaveOut(note=3))

    assert "financially" not in thread.body


async def test_an_edit_takes_the_place_of_its_sentence_in_a_fresh_draft(thread, model):
    def write(call):
        marks = ("", "") if isinstance(call.given["notes"], str) else ("[n2]", "[n3]")
        return letter(f"Hi Bo,\n\n{SHIPS}{marks[0]} The gate code is 5803.{marks[1]}\n\nBest,")

    model.script("write", write)
    await thread.notes(NOTES)
    await thread.step(Edit(subject="News", body=thread.body.replace("5803", "7711")))

    await thread.notes(f"{NOTES}\n- thanks")

    assert f"{SHIPS} The gate code is 7711." in thread.body and "5803" not in thread.body


async def test_a_repair_may_work_a_missing_value_into_an_uncited_sentence(thread, model):
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} Could you settle it in advance?\n\nBest,"))
    model.script("revise", repairs({3: "Could you pay the $400 upfront?[n3]"}))

    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- pay upfront, $400")

    assert "$400" in thread.body and "settle" not in thread.body


async def test_a_footer_in_another_language_does_not_hide_a_dropped_note(start, model):
    footer = (
        "Diese E-Mail ist vertraulich und nur für den Empfänger bestimmt. Wenn Sie nicht der "
        "Empfänger sind, löschen Sie sie bitte und informieren Sie uns."
    )
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS}\n\nBest,"))
    thread = start(f'footer = "{footer}"')

    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- use the side door")

    assert thread.state_of("coverage") == "failed"


async def test_an_email_that_ends_by_naming_its_author_is_still_signed(thread, model):
    model.script("write", letter(f"Hi Bo,\n\n{SHIPS} Ask for Mira.") | {"sign": "Mira"})

    await thread.notes("Email bo@example.com\n- the order ships on March 26\n- ask for Mira")

    assert thread.body.endswith("Ask for Mira.\n\nMira")


async def test_a_name_at_the_end_of_the_last_line_is_not_signed_again(thread, model):
    model.script("write", letter(f"{SHIPS} Cheers Mira") | {"sign": "Mira"})

    await thread.notes("- the order ships on March 26", options=Options(format="sms"))

    assert thread.body == f"{SHIPS} Cheers Mira"
