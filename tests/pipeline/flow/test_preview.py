import pytest

from pipeline.steps import Reply, SetNotes
from tests.fakes.model import faithful, gate, letter, question, reading, withhold

NOTES = "Email ana@example.com\n- 40 seats are reserved\n- it costs $4,200\n- we would take 3.8k"


@pytest.fixture
def shown(model):
    model.latency = lambda call: len(call.reply) / (4000 if call.role == "gate" else 600)
    return []


async def test_the_first_variant_shows_as_it_is_written_and_without_citations(thread, shown):
    await thread.step(SetNotes(text=NOTES), on_preview=shown.append)

    assert len(shown) > 1
    assert all(shown[-1].startswith(text) and "[" not in text for text in shown)
    assert "40 seats are reserved." in shown[-1]


async def test_nothing_shows_of_a_writer_that_saw_a_withheld_note(thread, model, shown):
    model.latency = lambda call: 0.3 if call.role in ("gate", "fact_review") else 0
    model.script("gate", gate(withhold=[withhold(4)]))
    model.script(
        "write", lambda call: letter("Tainted.\n") if "3.8k" in call.user else faithful(call)
    )

    await thread.step(SetNotes(text=NOTES), on_preview=shown.append)

    assert shown and not any("Tainted" in text for text in shown)


async def test_a_sentence_that_guesses_a_left_out_note_stops_the_preview(thread, model, shown):
    body = "Hello,\n\n40 seats are reserved for you.[n2] We would take $3,800 for them. Thank you."
    model.script("gate", gate(withhold=[withhold(4)]))
    model.script("write", letter(body))

    await thread.step(SetNotes(text=NOTES), on_preview=shown.append)

    assert shown and not any("$3" in text for text in shown)


async def test_nothing_shows_before_a_question_or_an_answer(thread, model, shown):
    model.script("gate", gate(questions=[question("Which plan?")]), times=1)
    await thread.step(SetNotes(text=NOTES), on_preview=shown.append)
    await thread.reply("Business")
    model.script("reply", reading(say="It reads well."))
    await thread.step(Reply(text="is it too curt?"), on_preview=shown.append)

    assert shown == []


async def test_a_revision_shows_too(thread, model, shown):
    await thread.notes(NOTES)

    await thread.step(Reply(text="as a list"), on_preview=shown.append)

    assert "- 40 seats" in shown[-1]
