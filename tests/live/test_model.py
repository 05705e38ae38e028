import json
import subprocess
import sys
from contextlib import aclosing

import pytest
from pydantic import BaseModel

from pipeline.models.probe import probe_models
from pipeline.models.roles import build_models
from pipeline.models.settings import BASE_URLS, ROLES, ModelSettings

pytestmark = pytest.mark.live

NOTES = """Email Tomas Berg <tomas@example.com> about the renewal
- the renewal is {price} for 12 months
- between us, we could go down to $10,500"""


class Poem(BaseModel):
    lines: list[str]


@pytest.fixture(autouse=True)
def settings(use):
    use("DRAFTGATE_MODEL", *(f"DRAFTGATE_{role.upper()}_MODEL" for role in ROLES))
    use("DRAFTGATE_EFFORT", "DRAFTGATE_MAX_TOKENS", *map(str.upper, BASE_URLS))
    if not (loaded := ModelSettings.load()).model_for("writer"):
        pytest.skip("No model is set: run `draftgate init`.")
    return loaded


def draft(notes, *answers):
    row = json.dumps({"id": "live", "notes": notes, "answers": answers})
    command = [sys.executable, "-c", "from bot.cli.app import main; main()"]
    printed = subprocess.check_output([*command, "draft", "--jsonl", "-"], input=row, text=True)
    return json.loads(printed)


async def test_each_model_answers(settings):
    assert [probe.detail for probe in await probe_models(settings) if not probe.ok] == []


async def test_a_reply_streams_and_its_tokens_are_counted(settings):
    seen = []
    async with aclosing(build_models(settings)) as models:
        reply = await models.writer.ask("Write a poem.", "Twelve lines.", Poem, on_text=seen.append)

    assert reply.value.lines
    assert len(seen) > 1
    assert min(reply.tokens_in, reply.tokens_out) > 0


def test_a_blank_is_asked_about():
    assert draft(NOTES.format(price="TBD"))["questions"]


def test_a_draft_has_the_answer_and_not_the_aside():
    result = draft(NOTES.format(price="TBD"), "$12,000")

    assert result["draft"], result
    assert "12,000" in result["draft"]["body"]
    assert "10,500" not in json.dumps(result["draft"])
    assert [one["address"] for one in result["recipients"]] == ["tomas@example.com"]
