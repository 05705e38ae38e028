import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from pipeline.models.base import ModelError
from pipeline.models.schemas import parse_reply
from pipeline.models.settings import Endpoint


class Item(BaseModel):
    title: str = Field(json_schema_extra={"maxLength": 5})
    notes: list[int]


class Plan(BaseModel):
    verdict: Literal["PASS", "FAIL"]
    items: list[Item] = Field(json_schema_extra={"maxItems": 1})
    spare: list[Item]
    best: Item = Field(description="The best one.")
    when: str | None = Field(json_schema_extra={"maxLength": 40})
    body: str = Field(json_schema_extra={"maxLength": 5000})


SPARSE = {"verdict": "PASS", "items": [{"title": "far too long"}, {"notes": None}], "best": {}}


@pytest.mark.parametrize(
    ("provider", "bounded"),
    [("anthropic", False), ("openrouter", False), ("ollama", True), ("openai", True)],
)
async def test_bounds_go_only_to_a_server_of_ones_own(connect, server, provider, bounded):
    server.script("Plan", SPARSE)

    await connect(provider).writer.ask("A test.", "?", Plan)

    (call,) = server.calls
    sent = json.dumps(call.schema)
    assert ("max" in sent) == bounded
    assert all((f": {bound}" in sent) == bounded for bound in (1, 5, 40))
    assert "max" not in call.system
    assert sent.count('"title": "') == 1
    assert "title" in call.schema["properties"]["best"]["properties"]


@pytest.mark.parametrize(
    ("url", "own"),
    [
        ("https://api.openai.com/v1", False),
        ("https://acme.openai.azure.com/openai/v1", False),
        ("http://llama:8080/v1", True),
        ("http://192.168.1.9:8080/v1", True),
    ],
)
def test_a_server_of_ones_own_is_told_by_its_address(url, own):
    assert Endpoint("openai", "m", url, None).is_self_hosted == own


def test_what_is_skipped_is_empty_and_what_is_long_is_kept():
    plan = parse_reply(json.dumps(SPARSE), Plan)

    assert plan.items == [Item(title="far too long", notes=[]), Item(title="", notes=[])]
    assert (plan.spare, plan.when, plan.body) == ([], None, "")


@pytest.mark.parametrize(
    ("text", "shape"), [('{"best": {}}', Plan), ("{}", Item), ('{"a": 1}', Item), ("[]", Item)]
)
def test_no_verdict_or_no_answer_at_all_is_not_filled_in(text, shape):
    with pytest.raises(ModelError):
        parse_reply(text, shape)
