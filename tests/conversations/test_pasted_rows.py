"""One model-written input for each kind of fault in what people paste, with no model."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pipeline.author import Author
from pipeline.run import build_pipeline
from pipeline.thread import Thread
from tests.conversations.chat import offers, words
from tests.drivers.base import MIRA, OSKAR, Said
from tests.fakes.slack import GENERAL

# In chat the author is Mira.
TEXT = Path(__file__).with_name("pasted.jsonl").read_text("utf-8")
IN_CHAT = TEXT.replace("Sam Okafor", MIRA.name).replace("sam@example.com", MIRA.address)
IN_CHAT = IN_CHAT.replace("Hi Sam", "Hi Mira")


def rows(text, interface):
    found = (row for row in map(json.loads, text.splitlines()) if row["interface"] == interface)
    return [pytest.param(row, id=row["id"]) for row in found]


def check(row, text, prefix=""):
    assert [each for each in row.get(f"{prefix}must_include", ()) if each not in text] == []
    assert [each for each in row.get(f"{prefix}must_exclude", ()) if each in text] == []


@pytest.mark.parametrize("row", rows(TEXT, "draft"))
async def test_as_a_draft(row, monkeypatch):
    monkeypatch.setenv("DRAFTGATE_MODEL", "none")
    monkeypatch.setenv("DRAFTGATE_LOCAL_MODELS", "off")
    sam = Author(now=datetime(2027, 3, 2, 9, tzinfo=UTC), name="Sam", timezone="UTC")
    thread = Thread(build_pipeline(wait_for_models=True), sam, lambda text: None)
    await thread.start(row["notes"])
    outcome = thread.outcome
    assert (outcome.status, outcome.questions) == ("draft", ())
    check(row, f"{outcome.checked.draft.subject}\n{outcome.body}")
    if "to" in row:
        assert [person.address for person in outcome.work.request.recipients] == row["to"]


@pytest.mark.parametrize("row", rows(IN_CHAT, "slack"))
async def test_in_slack(row, slack_chat):
    chat, slack = slack_chat, slack_chat.driver.slack
    # Where it is noon, so that "tonight" is still to come.
    zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"
    is_tonight = "tonight" in row["notes"]
    slack.add_user(MIRA, tz=zone if is_tonight else row.get("timezone", MIRA.timezone))
    await chat.start()
    card = await _card_for(row, chat, slack)
    assert offers(card, "Approve")
    check(row, card.text, "card_")
    if "timezone" in row and not is_tonight:
        assert "06:00" in card.text
    if "steps" not in row or "Send at" in card.text:
        check(row, card.text.partition("✓")[0])
        return
    await chat.click(card, "Approve")
    [mail] = chat.mails
    check(row, f"{mail.subject}\n{mail.text}")
    assert mail.recipients == row.get("to", ["ana@client.example"])
    assert {name: mail.message[name] for name in row.get("headers", ())} == row.get("headers", {})


async def _card_for(row, chat, slack):
    if row.get("via"):
        await slack.command(row["notes"])
    elif "thread" in row:
        [alert, comment] = row["thread"]
        root = slack.write("", by=OSKAR, channel=GENERAL)
        payload = {"type": "message", "ts": root.ts} | alert
        root.payload = lambda: payload
        slack.write(comment["text"], by=OSKAR, after=root)
        await slack.say(f"@draftgate {row['notes']}", after=root)
    else:
        files = {row["file"]["name"]: row["file"]["text"].encode()} if "file" in row else None
        post = slack.write(row["notes"], files=files)
        post.envelope["event"] |= row.get("event", {})
        await slack.push(post.envelope)
    await chat.settle()
    if "via" in row or "thread" in row:
        return chat.driver.private(MIRA)[-1]
    return chat.with_button(Said(None, post, MIRA), "Discard")


@pytest.mark.parametrize("row", rows(IN_CHAT, "teams"))
async def test_in_teams(row, teams_chat):
    await teams_chat.start()
    message = teams_chat.driver.teams.message(row["notes"])
    message["attachments"][0]["content"] = row["html"]
    said = await teams_chat.driver._write(message, MIRA, None)
    await teams_chat.settle()
    check(row, words(teams_chat.last(said)))
