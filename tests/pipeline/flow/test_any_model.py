"""Whatever a model answers, a step ends in a turn."""

import os
import random

import pytest

from pipeline.evaluation.cases import bundled_text, read_cases
from pipeline.steps import Confirm, DraftWithout, Polish, PutBack, RemoveSentence, Reply, SetNotes
from tests.fakes.model import DEFAULTS

NOTES = [
    "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open",
    "counteroffer to Ruben: $21,000 for the year\nprivate: our ceiling is 26k",
    "release note for v2.14.0\n* CSV export on reports page\n* dropped Safari 15 support",
]
WORDS = [
    "",
    " ",
    "PASS",
    "FAIL",
    "[n1]",
    "[n99]",
    "$900",
    "\n\n- ",
    "Hi Ana,",
    "Best,",
    "é\0",
    "(*",
]


def anything(schema, definitions, dice):
    if "$ref" in schema:
        return anything(definitions[schema["$ref"].rpartition("/")[2]], definitions, dice)
    if "anyOf" in schema:
        return anything(dice.choice(schema["anyOf"]), definitions, dice)
    if "enum" in schema:
        return dice.choice(schema["enum"])
    match schema["type"]:
        case "object":
            return {k: anything(v, definitions, dice) for k, v in schema["properties"].items()}
        case "array":
            return [anything(schema["items"], definitions, dice) for _ in range(dice.randrange(3))]
        case "integer":
            return dice.choice([-5, -1, 0, 1, 1, 2, 2, 3, 4, 99])
        case "string":
            return " ".join(dice.choices(WORDS, k=dice.randrange(5)))
    return None


@pytest.mark.parametrize("seed", range(12))
async def test_replies_that_only_fit_the_schema_never_crash_a_step(start, model, seed):
    dice = random.Random(seed)
    for role in dice.sample(sorted(DEFAULTS), k=8):
        model.script(role, lambda call: anything(call.schema, call.schema.get("$defs"), dice))
    thread = start(DRAFTGATE_JUDGE="1", DRAFTGATE_DEBATE="1")
    steps = [DraftWithout(), Confirm(finding=0), Reply(text="warmer, $900 Hi Ana,"), Polish()]

    for step in [SetNotes(text=dice.choice(NOTES)), *steps, RemoveSentence(sentence=1)]:
        turn = await thread.step(step)
        assert turn.status in ("question", "draft", "blocked", "command") or turn.message
        assert turn.status != "draft" or "26k" not in thread.body


@pytest.mark.real_model
async def test_a_small_real_model_ends_the_core_cases_in_a_question_or_a_draft(start):
    ends = {}
    for case in read_cases("core", bundled_text("core"))[0]:
        thread = start(
            DRAFTGATE_MODEL="openai:local",
            OPENAI_BASE_URL=os.environ["TEST_MODEL_URL"],
            DRAFTGATE_VARIANTS="1",
            DRAFTGATE_MODEL_CONCURRENCY="1",
            DRAFTGATE_MODEL_TIMEOUT="900",
            DRAFTGATE_DRAFT_TIMEOUT="3000",
        )
        turn = await thread.notes(case.notes)
        ends[case.id] = turn.status
        if turn.status == "question" and not {"draft", "blocked"} & set(ends.values()):
            # A model this small tends to withhold every note, so the author puts them back.
            for _ in turn.work.request.left_out:
                await thread.step(PutBack(index=0))
            if thread.work.questions:
                await thread.step(DraftWithout())
            if checked := thread.work.checked:
                ends[case.id] = "blocked" if checked.blocked else "draft"
        print(case.id, turn.status, ends[case.id], turn.message, flush=True)

    assert sum(end in ("question", "draft", "blocked") for end in ends.values()) >= 8
    assert {"draft", "blocked"} & set(ends.values())
