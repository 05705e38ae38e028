import pytest

from pipeline.thread import Thread
from pipeline.work import History
from tests.fakes.model import gate, reading

NOTES = "The wifi is down at 7.\nThis is for all@example.com, #general and 07700 900456."


def formats(*values):
    return [{"name": "format", "value": value} for value in values]


def readers(work):
    return [person.label for person in work.request.recipients]


async def test_a_channel_or_a_number_given_for_a_format_is_its_recipient(thread, model):
    settings = formats("email", "slack: #general, #random", "sms: 07700 900456")
    everyone = {"field": "to", "name": "", "address": "all@example.com"}
    model.script("gate", gate(settings=settings, recipients=[everyone]))
    turn = await thread.notes(NOTES)
    found = [readers(work) for work in (turn.work, *turn.siblings)]
    assert found == [["all@example.com"], ["#general"], ["07700 900456"]]


@pytest.mark.parametrize(
    ("context", "expected"),
    [("one for #sales", ["#sales"]), ("one for", []), ("one for #sales, unlike #ops", [])],
)
async def test_a_post_goes_to_the_one_channel_that_it_is_for(thread, model, context, expected):
    about = [{"note": 2, "words": context}]
    model.script("gate", gate(settings=formats("slack"), recipients=[], context=about))
    await thread.notes("The wifi is down at 7.\nThat is one for #sales, unlike #ops last time.")
    assert readers(thread.work) == expected


async def test_a_reply_for_one_of_several_drafts_is_read_knowing_of_the_others(thread, model):
    await thread.notes("Text Ana\n- the wifi is down at 7")
    await thread.reply("drop the text, just the email", History(siblings=("email",)))
    [call] = [call for call in model.calls if call.role == "reply"]
    assert call.given["other_drafts"] == ["email"] and "discard it" in call.system


async def test_a_number_or_a_channel_given_as_an_address_is_no_bad_address(thread, model):
    people = [
        {"field": "to", "name": "Kim", "address": "07700 900456"},
        {"field": "to", "name": "", "address": "#general"},
    ]
    model.script("gate", gate(settings=formats("slack", "whatsapp: Kim"), recipients=people))
    turn = await thread.notes(f"{NOTES} That number is Kim's.")
    assert [readers(work) for work in (turn.work, *turn.siblings)] == [
        ["#general"],
        ["07700 900456"],
    ]


async def test_a_script_reads_a_reply_for_a_further_draft_knowing_of_the_first(thread, model):
    model.script("gate", gate(settings=formats("email", "sms")))
    model.script("reply", reading(about=["sms"]))
    script = Thread(thread.pipeline, thread.author, lambda _: None)
    await script.start(NOTES)
    await script.reply("drop the text, just the email")
    seen = [call.given["other_drafts"] for call in model.calls if call.role == "reply"]
    assert seen == [["sms"], ["email"]]


async def test_each_number_stays_with_the_format_of_its_owner(thread, model):
    numbers = {"Kim": "07700 900456", "Bo": "07700 900999"}
    people = [{"field": "to", "name": name, "address": at} for name, at in numbers.items()]
    model.script("gate", gate(settings=formats("whatsapp: Kim", "sms: Bo"), recipients=people))
    turn = await thread.notes(f"{NOTES} That number is Kim's, and Bo has 07700 900999.")
    assert [readers(work) for work in (turn.work, *turn.siblings)] == [
        [n] for n in numbers.values()
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [("#sales", []), ("#sales-leads", ["#sales-leads"])],
)
async def test_the_start_of_a_channels_name_is_another_channel(thread, model, given, expected):
    model.script("gate", gate(settings=formats(f"slack: {given}"), recipients=[]))
    await thread.notes("The wifi is down at 7.\nThat is one for #sales-leads.")
    assert readers(thread.work) == expected


async def test_a_channel_is_added_beside_one_whose_name_starts_the_same(thread, model):
    first = {"field": "to", "name": "#sales-leads", "address": ""}
    model.script("gate", gate(settings=formats("slack: #sales-leads, #sales"), recipients=[first]))
    await thread.notes("The wifi is down at 7.\nThat is one for #sales-leads and #sales.")
    assert readers(thread.work) == ["#sales-leads", "#sales"]
