"""What a reply does, given how a model read it."""

import pytest

from pipeline.steps import LeaveOut, PutBack
from pipeline.work import Command, History
from tests.fakes.model import faithful, gate, letter, notes_of, question, reading, withhold

SEATS = """Email Ana <ana@exmaple.com> about the quote
- 40 seats are reserved
- the launch is on March 12
- we could go down to 3.8k"""


@pytest.fixture
async def drafted(thread, model):
    model.script("gate", gate(withhold=[withhold(4)]))
    await thread.notes(SEATS)
    model.calls.clear()
    return thread


def facts(thread):
    return [note.text for note in thread.work.request.facts]


async def test_a_wish_with_a_number_changes_no_fact_and_lasts(drafted, model):
    before = facts(drafted)

    await drafted.reply("make it 3 sentences")
    await drafted.reply("sound like me")

    assert facts(drafted) == before
    wishes = list(notes_of(model.calls_to("rework")[-1], "later").values())
    assert wishes == ["make it 3 sentences", "sound like me"]


async def test_the_rewrite_for_a_wish_does_not_wait_for_the_reading(drafted, model):
    model.latency = lambda call: 0.3 if call.role == "reply" else 0

    await drafted.reply("warmer")

    (rework,), (read,) = model.calls_to("rework"), model.calls_to("reply")
    assert rework.started < read.finished


async def test_a_question_is_answered_in_private_and_changes_nothing(drafted, model):
    before = drafted.work
    model.script("reply", reading(say="It read as your lowest price."))

    turn = await drafted.reply("why is the 3.8k not in?")

    assert (turn.status, turn.message, turn.private) == (
        "answered",
        "It read as your lowest price.",
        True,
    )
    assert (drafted.work.request, drafted.checked) == (before.request, before.checked)
    assert model.calls_to("rework") == []


async def test_offered_subjects_are_checked_for_leaks_and_can_be_picked(drafted, model):
    model.script("reply", reading(subjects=["Your seats", "Down to 3.8k", "Launch day"]))
    assert (
        await drafted.reply("give me 3 subject lines")
    ).message == "1. Your seats\n2. Launch day"
    body = drafted.body

    model.script("reply", reading(settings=[{"name": "subject", "value": "Launch day"}]))
    await drafted.reply("the second")

    assert drafted.checked.draft.text == ("Launch day", body)


async def test_a_subject_that_nobody_gave_is_not_taken(drafted, model):
    model.script("reply", reading(settings=[{"name": "subject", "value": "Down to 3.8k"}]))

    assert (await drafted.reply("hm")).status == "unchanged"


async def test_a_correction_keeps_the_note_as_it_was_typed(drafted, model):
    model.script("reply", reading(replace=[{"note": 2, "old": "40", "new": "14"}]))

    await drafted.reply("it was 14, sorry")

    assert "14 seats" in drafted.body
    assert drafted.work.request.note(2).text == "40 seats are reserved"


async def test_two_values_can_change_places(thread, model):
    await thread.notes("Email ana@example.com\n- the price goes from $24 to $29")
    swaps = [{"note": 2, "old": "24", "new": "29"}, {"note": 2, "old": "29", "new": "24"}]
    model.script("reply", reading(replace=swaps))

    await thread.reply("other way round, 29 to 24")

    assert facts(thread) == ["the price goes from $29 to $24"]


async def test_a_value_that_the_reply_lacks_never_enters_a_note(drafted, model):
    model.script("reply", reading(replace=[{"note": 3, "old": "March 12", "new": "March 19"}]))

    await drafted.reply("push it back a week")

    assert facts(drafted)[1:] == ["the launch is on March 12", "push it back a week"]


async def test_a_wish_that_repeats_a_secret_does_not_reach_the_writer(drafted, model):
    await drafted.reply("do not hint that we could go down to 3.8k")

    assert not any("3.8k" in call.user for call in model.calls_to("rework", "write", "fact_review"))


async def test_words_quoted_across_a_gap_go_without_the_rest_of_their_note(thread, model):
    model.script("gate", gate(withhold=[withhold(2, "2271 no sorry", "superseded")]))
    await thread.notes(
        "Email Ana\n- start in room six the code is 2271 no sorry 5803 lunch is free"
    )
    model.script("reply", reading(omit=[withhold(2, "the code is … 5803", "removed")]))

    await thread.reply("take the code out")

    assert "room six" in thread.body and "lunch is free" in thread.body
    assert "5803" not in thread.body


async def test_an_aside_in_a_reply_is_left_out(drafted, model):
    model.script("reply", reading(add=["parking is free"], omit=[withhold(0, "she is broke")]))

    await drafted.reply("say parking is free, she is broke")

    assert "Parking is free" in drafted.body
    assert ("she is broke", "private") in drafted.left_out
    assert "broke" not in model.calls_to("rework")[-1].user


async def test_a_note_is_put_back_by_a_reply_or_a_click_and_left_out_again(drafted, model):
    await drafted.step(PutBack(index=0))
    assert ("3.8k" in drafted.body, drafted.left_out) == (True, [])
    assert model.calls_to("rework")[-1].given["must_say"] == "n4"

    await drafted.step(LeaveOut(note=4))
    assert "3.8k" not in drafted.body + model.calls_to("rework")[-1].user

    model.script("reply", reading(put_back=[{"note": 4, "words": ""}]))
    await drafted.reply("tell her the lower price after all")
    assert "3.8k" in drafted.body


async def test_an_exact_change_of_address_needs_no_model(drafted, model):
    await drafted.reply("change ana@exmaple.com to ana@example.com")

    assert [to.label for to in drafted.work.request.recipients] == ["Ana <ana@example.com>"]
    assert model.calls == []


@pytest.mark.parametrize(
    ("said", "address"),
    [("typo, it is example.com", "ana@example.com"), ("there is a typo", None)],
)
async def test_half_an_address_is_corrected_only_in_the_authors_words(
    drafted, model, said, address
):
    people = [("remove", "ana@exmaple.com"), ("to", "ana@example.com")]
    model.script(
        "reply", reading(recipients=[{"field": f, "name": "", "address": a} for f, a in people])
    )

    await drafted.reply(said)

    assert [to.address for to in drafted.work.request.recipients] == [address] * bool(address)


async def test_a_mistyped_address_is_offered(drafted, model):
    copy = {"field": "cc", "name": "", "address": "tilda@example.com"}
    model.script("reply", reading(recipients=[copy], say="I read the comma as a dot."))

    await drafted.reply("copy our surveyor in, tilda@example,com")

    request = drafted.work.request
    assert (len(request.recipients), request.offered[0].address) == (1, "tilda@example.com")


async def test_a_new_request_leaves_the_open_one_as_it_was(drafted, model):
    before, text = drafted.work, "ok next, tell Bob that his raise is $5,000"
    model.script("reply", reading(action="new"))

    turn = await drafted.reply(text)

    assert (turn.command, drafted.work) == (Command(name="new", argument=text), before)


async def test_a_message_that_has_gone_can_only_be_talked_about(drafted, model):
    history = History(status="Sent on Tuesday.", closed=True)
    assert (await drafted.reply("warmer", history=history)).status == "unchanged"

    model.script("reply", lambda call: reading(say=call.given["status"]))
    assert (await drafted.reply("did it go?", history=history)).message == "Sent on Tuesday."
    assert model.calls_to("rework") == []


async def test_a_question_that_reveals_a_secret_is_marked_private(thread, model):
    asked = [question("Is it really down to 3.8k?"), question("Which plan?")]
    model.script("gate", gate(withhold=[withhold(4)], questions=asked))

    await thread.notes(SEATS)

    assert [each.private for each in thread.work.questions] == [True, False]


@pytest.mark.parametrize(
    ("sign", "ending"),
    [
        ("Mira Voss\nPartner", "Mira Voss\nPartner"),
        ("Mira Voss\nChief Executive", "Mira Voss\nSales"),  # which nobody said
        ("", "\n\nBest"),
    ],
)
async def test_the_author_can_change_the_sign_off_by_asking(drafted, model, sign, ending):
    drafted.author = drafted.author.but(signature="Mira Voss\nSales")
    model.script("rework", lambda call: letter(faithful(call)["body"], sign=sign))

    await drafted.reply("sign it as Partner")

    assert drafted.body.endswith(ending)


async def test_an_edit_of_the_first_message_keeps_what_replies_changed(drafted, model):
    await drafted.reply("change 40 to 14")
    await drafted.reply("cc ines@example.com")
    await drafted.reply("add that parking is free")
    await drafted.step(PutBack(index=0))

    await drafted.notes(SEATS.replace("March 12", "March 15"))

    assert all(words in drafted.body for words in ("14 seats", "March 15", "Parking", "3.8k"))
    assert len(drafted.work.request.recipients) == 2
