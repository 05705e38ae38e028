import pytest

from pipeline.work import History
from tests.fakes.model import gate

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
