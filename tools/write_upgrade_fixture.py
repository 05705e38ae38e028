"""Writes a database as this version leaves it, for later versions to open in their tests.

    scripts/with-postgres python -m tools.write_upgrade_fixture tests/bot/runtime/releases/VERSION

That gives VERSION.sqlite.sql.gz and VERSION.postgres.sql.gz. Run it with each release's code.
Each thread is named for what it holds, and its mail goes to THREAD@example.com.
"""

import asyncio
import gzip
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from adapters.events import File
from adapters.ports import ChannelError
from bot.runtime.sending import Sending
from pipeline.request import ThreadMessage
from pipeline.run import Pipeline
from tests.fakes.channel import COLLEAGUE, member, start_plain
from tests.fakes.databases import fresh_postgres
from tests.fakes.model import FakeModel, gate, question
from tests.fakes.office import until
from tests.fakes.smtp import FakeSmtp

QUOTED = """
On Mon, 1 Mar 2027 at 09:12, Ana Ruiz <ana@example.com> wrote:
> Have the samples left yet? And who is the carrier?"""
THREAD = (
    ThreadMessage(speaker="Oskar Lind", text="40 marzipan samples have shipped"),
    ThreadMessage(speaker="Ines Roth", text="the crates hold 12 each", link="https://chat.test/2"),
)
FIRST_NOTES = {
    **dict.fromkeys(("sent", "open", "approved", "edited", "followed", "second"), ""),
    **dict.fromkeys(("discarded", "undelivered", "sending", "revising"), ""),
    "asking": "- the invoice comes to TBD",
    "answered": "- the invoice comes to TBD",
    "scheduled": "send on 4 May 2090 at 9am",
    "left-out": "- private: our floor is $3,800\n- note to self: buy milk",
    "corrected": "- the tasting is at 3pm, actually 4pm\n- the fee is $900",
    "nested": "\nDelivery:\n- two crates\n  - one holds almond\n  - one holds walnut",
    "quoted": QUOTED,
}
REPLIES = {
    "answered": "$700",
    "corrected": "change $900 to $950",
    "second": "ask Oskar to approve",
    "discarded": "discard",
}


def notes(name, more=""):
    return f"Email {name}@example.com an update\n- 40 marzipan samples have shipped\n{more}"


async def with_a_model(settings):
    with FakeModel() as model:
        app, chat = await start_plain(settings | model.env)
        await chat.say("profile", "set my signature to Mira at Marzipan Works")
        await chat.say("model-draft", notes("model-draft", "- the fee is $900"))
        await app.idle()
        model.script("gate", gate(questions=[question("Which day is the tasting?")]))
        await chat.say("model-asking", notes("model-asking", "- there will be a tasting"))
        await app.idle()
        model.reset()
        with patch.object(Pipeline, "advance", side_effect=RuntimeError):
            await chat.say("stalled", notes("stalled"))
            await app.idle()
        await app.stop()


async def at_rest(app, chat, smtp):
    """Every phase that waits for a person or a time."""
    for thread, more in FIRST_NOTES.items():
        await chat.say(thread, notes(thread, more))
    leaflet = File(name="leaflet.pdf", media_type="application/pdf", content=b"%PDF-1.4 \0\xff")
    await chat.say("attached", notes("attached"), files=(leaflet,))
    await chat.say("summary", "Email summary@example.com a summary of this thread", thread=THREAD)
    await chat.say("refused", "- one more note\n" * 1300)
    await app.idle()
    for thread, reply in REPLIES.items():
        await chat.say(thread, reply)
    edit = (await chat.card("edited")).buttons[0].action.but(verb="edit", argument="")
    body = "Hello,\n\n40 marzipan samples have shipped. Mind the wasps.\n\nMira"
    await chat.submit("edited", edit, subject="Samples", body=body)
    await app.idle()
    smtp.refuse["undelivered@example.com"] = "550 No such user"
    for thread in ("sent", "followed", "scheduled", "second", "undelivered"):
        await chat.click(thread, "Approve")
    await app.idle()
    follow_up = (await chat.card("open")).buttons[0].action
    sent = await app.view.transcript("plain:mira", "plain:followed")
    follow_up = follow_up.but(verb="follow_up", conversation=sent.conversation, argument="")
    await chat.submit("followed", follow_up, text="the carrier is Northline")
    await chat.say("offering", "the boxes are blue", loose=True)
    await chat.say("checked", "check\n40 samples\n---\nWe shipped 50 samples.")
    await app.idle()


async def under_way(app, chat):
    """Jobs that never end, cards that are not shown, and events that nobody decides."""
    started = []

    async def endless(*_, **__):
        started.append(True)
        await asyncio.Event().wait()

    with patch.object(chat, "show", side_effect=ChannelError("Down.", passing=True)):
        await chat.say("unshown", "help", by=COLLEAGUE)
        await app.idle()
        with (
            patch.object(chat, "show", side_effect=lambda _, __, replaces: replaces or "shown"),
            patch.object(Pipeline, "advance", endless),
            patch.object(Pipeline, "check", endless),
            patch.object(Sending, "attempt", endless),
        ):
            await chat.say("drafting", notes("drafting"))
            await chat.say("revising", "change 40 to 45")
            await chat.say("checking", "check\n40 samples\n---\nWe shipped 40 samples.")
            await chat.click("sending", "Approve")
            await until(lambda: len(started) == 4)
            chat.show = endless
            await chat.say("unperformed", notes("unperformed"))
            await until(lambda: len(started) == 5)
            await app.services.engine.drain(0)
            await chat.say("unread", notes("unread"))
            await chat.click("approved", "Approve")
            many = (member(f"Person{number}") for number in range(9))
            await asyncio.gather(*(chat.say(each.name, "help", by=each) for each in many))
            await app.stop()


async def converse(url):
    with FakeSmtp() as smtp:
        settings = smtp.env | {
            "DATABASE_URL": url,
            "DRAFTGATE_MODEL": "none",
            "DRAFTGATE_LOCAL_MODELS": "off",
            "DRAFTGATE_UNDO_SECONDS": "0",
            "DRAFTGATE_DRAIN_SECONDS": "0",
        }
        with patch("bot.conversation.messages.MAX_MESSAGES_A_MINUTE", 100):
            await with_a_model(settings)
            app, chat = await start_plain(settings)
            await at_rest(app, chat, smtp)
            await under_way(app, chat)


def sqlite_dump():
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(converse(f"sqlite:///{folder}/draftgate.db"))
        with closing(sqlite3.connect(f"{folder}/draftgate.db")) as database:
            return list(database.iterdump())


def postgres_dump():
    """As plain statements, without comments or psql's own commands."""
    with fresh_postgres() as url:
        asyncio.run(converse(url))
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    return [line for line in dump.split("\n") if line and not line.startswith(("--", "\\"))]


if __name__ == "__main__":
    for kind, dump in (("sqlite", sqlite_dump), ("postgres", postgres_dump)):
        statements = "\n".join(dump()) + "\n"
        Path(f"{sys.argv[1]}.{kind}.sql.gz").write_bytes(gzip.compress(statements.encode()))
