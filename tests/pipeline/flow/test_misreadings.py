"""A model's reading that fits the schema and is wrong breaks no promise."""

import json

import pytest

from tests.fakes.model import PASS, gate, letter, quotes, reading, withhold

QUOTE = """Email Ana <ana@example.com> about the quote
- 40 seats are reserved at $40 each
- the launch is on Friday"""
SECRET = "\n- we could go down to 3.8k\n- the CFO is desperate to close this quarter"


def shown_to_writer(model):
    return json.dumps(model.calls_to("write", "rework")[-1].given, ensure_ascii=False)


def facts(thread):
    return [note.text for note in thread.work.request.facts]


def people(thread):
    return [(each.field, each.address) for each in thread.work.request.recipients]


@pytest.mark.parametrize("note", [0, 3, 4, 99])
async def test_a_misquoted_secret_is_withheld_whichever_note_is_named(thread, model, note):
    words = "we can go down to 3.8k … CFO desperate to close this quarter"
    model.script("gate", gate(withhold=[withhold(note, words)]))

    await thread.notes(QUOTE + SECRET)

    assert "40 seats" in thread.body
    assert not any(word in shown_to_writer(model) + thread.body for word in ("3.8k", "CFO"))


@pytest.mark.parametrize("words", ["it cost us $300", "our cost"])
async def test_a_misquoted_aside_in_a_reply_is_left_out(thread, model, words):
    await thread.notes(QUOTE)
    model.script("reply", reading(add=["free parking"], omit=[withhold(0, words)]))

    await thread.reply("parking is free. it costs us $300, which she need not hear")

    assert "$300" not in thread.body
    assert any("$300" in text for text, _ in thread.left_out)


async def test_a_misquoted_fact_does_not_bring_back_what_the_reply_removes(thread, model):
    await thread.notes(QUOTE + "\n- the Acme lawsuit is settled")
    model.script("reply", reading(add=["free parking"], omit=[withhold(4)]))

    await thread.reply("parking is free. nothing on the Acme lawsuit please")

    assert "lawsuit" not in shown_to_writer(model)
    assert "parking is free." in facts(thread)


async def test_a_subject_is_not_taken_from_withheld_words(thread, model):
    subject = [{"name": "subject", "value": "go down to 3.8k"}]
    model.script("gate", gate(withhold=[withhold(4)], settings=subject))

    await thread.notes(QUOTE + SECRET)

    assert "3.8k" not in shown_to_writer(model) + thread.checked.draft.subject


async def test_a_subject_is_not_taken_from_an_aside_in_a_reply(thread, model):
    await thread.notes(QUOTE)
    subject = [{"name": "subject", "value": "our floor is 3.8k"}]
    model.script("reply", reading(omit=[withhold(0, "our floor is 3.8k")], settings=subject))

    await thread.reply("fyi our floor is 3.8k")

    assert "3.8k" not in thread.checked.draft.subject


async def test_a_correction_leaves_the_same_figure_of_another_kind_alone(thread, model):
    await thread.notes(QUOTE)
    model.script("reply", reading(replace=[{"note": 2, "old": "40", "new": "14"}]))

    await thread.reply("it's 14 seats")

    assert "$40 each" in facts(thread)[0]
    assert "14 seats" in shown_to_writer(model)


async def test_a_send_time_does_not_excuse_the_same_words_in_a_fact(thread, model):
    friday = {"words": "Friday", "time": "2027-03-12T09:00", "zone": ""}
    model.script("gate", gate(send_at=friday))
    await thread.notes(QUOTE + "\n- send it Friday")
    assert "the launch is on Friday" in facts(thread)

    model.script("gate", gate())
    model.script("reply", reading(send_at=friday))
    thread.work = None
    await thread.notes(QUOTE)
    await thread.reply("hold it until Friday")

    assert thread.work.request.send_at.day == 12
    assert "the launch is on Friday" in facts(thread)


async def test_a_misquoted_send_time_is_asked_about(thread, model):
    monday = {"words": "Monday at 9", "time": "2027-03-15T09:00", "zone": ""}
    model.script("gate", gate(send_at=monday))

    turn = await thread.notes(QUOTE + "\n- send mon 9am")

    assert [question.key for question in turn.work.questions] == ["send_at"]


async def test_a_change_is_not_lost_beside_a_go_ahead(thread, model):
    await thread.notes(QUOTE)
    change = {"note": 3, "old": "Friday", "new": "Monday"}
    model.script("reply", reading(action="approve", replace=[change]))

    turn = await thread.reply("launch is Monday, otherwise good, send it")

    assert (turn.status, turn.command) == ("draft", None)
    assert "Monday" in thread.body


async def test_a_namesake_does_not_turn_a_bcc_into_the_reader(thread):
    await thread.notes("Email Ana\nbcc: ana@ours.example\n- 40 seats are reserved")

    assert ("bcc", "ana@ours.example") in people(thread)


async def test_the_end_of_an_address_is_no_recipient(thread, model):
    model.script(
        "gate", gate(recipients=[{"field": "to", "name": "", "address": "brien@x.example"}])
    )
    model.script("write", letter("Hello,\n\n40 seats are reserved. [n2]"))

    await thread.notes("Email o'brien@x.example\n- 40 seats are reserved")

    assert people(thread) == []


async def test_a_standing_bcc_can_be_moved_to_cc(thread):
    thread.author = thread.author.but(standing_bcc=("crm@ours.example",))
    await thread.notes(QUOTE)

    await thread.reply("cc crm@ours.example")

    assert ("cc", "crm@ours.example") in people(thread)


@pytest.mark.parametrize(
    ("secrets", "reply", "wish", "is_back"),
    [
        (1, "shorter", ["shorter"], False),
        (1, "put the private note back", [], True),
        (2, "put back the floor", [], True),
        (2, "put back the rival", [], False),
        (2, "put the private note back", [], False),
    ],
)
async def test_a_sealed_note_is_not_put_back_on_a_guess(
    thread, model, secrets, reply, wish, is_back
):
    lines = ["private: our floor is $3,800", "private: the rival is Acme"][:secrets]
    await thread.notes("\n".join([QUOTE, *lines]))
    model.script("reply", reading(wish=wish, put_back=quotes(4)))

    turn = await thread.reply(reply)

    assert ("$3,800" in thread.body, "Put back" in turn.message) == (is_back, not is_back)


async def test_the_writer_is_not_shown_the_name_of_a_bcc(thread, model):
    hidden = {"field": "bcc", "name": "Joanna Pike", "address": "jp@ours.example"}
    model.script("gate", gate(context=quotes(1, 4), recipients=[hidden]))

    await thread.notes(QUOTE + "\nquietly copy Joanna Pike jp@ours.example")

    assert "Joanna" not in shown_to_writer(model)


async def test_a_missing_note_is_not_found_in_the_greeting(thread, model):
    model.script("write", letter("Hi Ana,\n\n40 seats are reserved. [n2]\n\nBest,"))
    model.script("fact_review", PASS | {"cleared": [{"doubt": 1, "quote": "Hi Ana"}]})

    await thread.notes("Email Ana <ana@example.com>\n- 40 seats are reserved\n- parking is free")

    assert thread.checked.background == ("parking is free",)
    assert "Every note is in" not in [check.label for check in thread.checked.checks]
