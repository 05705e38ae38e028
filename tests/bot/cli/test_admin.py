"""The admin's commands, beside a running bot."""

import csv
import hashlib
import io
import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.commands import admin
from pipeline.errors import UserError
from tests.drivers.base import OSKAR
from tests.fakes.model import FakeModel
from tests.fakes.office import NOTES, open_office


def run(*arguments):
    commands = typer.Typer()
    admin.register(commands)
    return CliRunner().invoke(commands, arguments, catch_exceptions=False).stdout


@pytest.fixture
async def office(database_url, tmp_path):
    async with open_office(database_url, tmp_path) as office:
        await office.start()
        yield office


async def approve(office, notes):
    await office.app.idle()
    await office.slack.click(office.slack.replies(notes)[-1], "Approve")
    await office.app.idle()


async def test_stats_gives_the_tokens_of_a_draft(office):
    with FakeModel() as model:
        await office.start(**model.env)
        for name in ("tomas", "ines"):
            await office.draft(NOTES.replace("tomas", name))
    counts = json.loads(run("stats", "--json"))
    assert counts["tokens_in_per_draft"] == round(sum(c.tokens_in for c in model.calls) / 2) > 0
    assert counts["tokens_out_per_draft"] == round(sum(c.tokens_out for c in model.calls) / 2)


async def test_stats_audit_and_export_tell_what_happened(office):
    say = office.slack.say
    await approve(office, await say(NOTES))
    revised, _ = await office.draft(NOTES.replace("tomas", "=ines"))
    await say("change 40 to 45", after=revised)
    await approve(office, revised)
    await say("Email ana@example.com about the nougat\n- the invoice comes to TBD", by=OSKAR)
    await office.app.idle()

    counts = json.loads(run("stats", "--json"))
    expected = {"requests": 3, "asked": 1, "approved_unchanged": 1, "revised": 1, "sent": 2}
    assert {name: counts[name] for name in expected} == expected
    assert "approved unchanged" in run("stats")

    first, second = csv.DictReader(io.StringIO(run("audit")))
    mail = office.smtp.mails[0]
    assert first["sha256"] == hashlib.sha256(f"{mail.subject}\n\n{mail.text}".encode()).hexdigest()
    assert (first["recipients"], first["status"]) == ("to tomas@example.com", "sent")
    assert "mira@example.com" in first["approvals"]
    assert (second["version"], second["accepted"]) == ("2", "'=ines@example.com")
    assert run("audit", "--json", "--person", OSKAR.address) == ""
    assert run("audit", "--json", "--since", "2999-01-01") == ""

    exported = run("export", "Mira@example.com")
    assert len(json.loads(exported)["conversations"]) == len(json.loads(exported)["audit"]) == 2
    assert "marzipan" in exported
    assert "nougat" not in exported
    assert "nougat" in run("export", "U0OSKAR")
    for nobody in ("nobody@example.com", "", "%"):
        with pytest.raises(UserError, match="Nothing is stored"):
            run("export", nobody)


async def test_pause_stops_sending_until_resume(office):
    notes, _ = await office.draft()
    card = office.slack.replies(notes)[-1]
    run("pause")
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "paused")
    assert office.smtp.mails == []
    run("resume")
    await office.slack.click(card, "Approve")
    await office.slack.wait_for(notes, "Sent")


def test_a_missing_database_is_not_made(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/typo.db")
    with pytest.raises(UserError, match="DATABASE_URL"):
        run("pause")
    assert not (tmp_path / "typo.db").exists()
