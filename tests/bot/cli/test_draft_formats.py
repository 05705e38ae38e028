from contextlib import aclosing

import pytest

from bot.cli.drafts import Case, as_row, converse
from pipeline.author import local_author
from pipeline.request import Options
from pipeline.run import build_pipeline
from tests.fakes.model import FakeModel, gate


async def drafts(notes, *answers):
    async with aclosing(build_pipeline(wait_for_models=True, drafts_only=True)) as pipeline:
        case = Case(notes=f"{notes}\n- 40 chairs are reserved\n- it costs $900", answers=answers)
        row = as_row(await converse(pipeline, case, Options(), local_author(None, "Sam")))
    return {each["format"]: each for each in (row, *row.get("further_drafts", ()))}


@pytest.mark.parametrize(
    ("line", "formats"),
    [
        ("Tell Ana about the order as an email and a text", ["email", "sms"]),
        ("Write a Slack post and an email to Ana", ["slack", "email"]),
        ("Tell Ana it ships, as an email, a Teams message and a text", ["email", "teams", "sms"]),
        ("Email Ana\nformat: WhatsApp and SMS", ["whatsapp", "sms"]),
        ("Email Ana that we got an email and a text from the bank", ["email"]),
        ("Text Ana", ["sms"]),
    ],
)
async def test_the_documented_words_choose_the_formats(line, formats):
    assert list(await drafts(line)) == formats


async def test_answers_correct_all_and_can_name_one():
    found = await drafts(
        "Email Ana, as an email and a text", "in the text, change 40 to 14", "the text: remove $900"
    )
    assert all("14 chairs" in each["draft"]["body"] for each in found.values())
    assert ["$900" in each["draft"]["body"] for each in found.values()] == [True, False]


async def test_one_gate_call_gives_each_format_its_readers(monkeypatch):
    with FakeModel() as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        people = [{"field": "to", "name": name, "address": ""} for name in ("Ana", "Bo")]
        settings = [{"name": "format", "value": each} for each in ("email", "sms: Bo")]
        asked = []
        model.script(
            "gate",
            lambda call: asked.append(call) or gate(recipients=people, settings=settings)(call),
        )
        found = await drafts("Email Ana and text Bo")
    readers = {name: [p["name"] for p in each["recipients"]] for name, each in found.items()}
    assert (readers, len(asked)) == ({"email": ["Ana"], "sms": ["Bo"]}, 1)
