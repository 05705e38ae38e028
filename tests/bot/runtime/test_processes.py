"""Real `draftgate serve` processes that are killed, stopped and run side by side."""

import asyncio
import json
import signal

import pytest

from tests.fakes.model import FakeModel, Fault
from tests.fakes.office import NOTES, until


def stall_after_data(smtp):
    """The server keeps the mail and then never answers."""
    take = smtp.handle_DATA

    async def stall(server, session, envelope):
        await take(server, session, envelope)
        await asyncio.sleep(60)

    smtp.handle_DATA = stall


async def test_a_kill_loses_no_draft_and_no_waiting_send(office):
    slack = office.slack
    with FakeModel() as model:
        server = office.server(
            DRAFTGATE_UNDO_SECONDS="12", DRAFTGATE_TAKEOVER_SECONDS="1", **model.env
        )
        await server.start()
        approved, card = await office.draft()
        model.script("gate", Fault("hang"), times=1)
        drafting = await slack.say(NOTES.replace("marzipan", "nougat"))
        await until(lambda: len(model.calls_to("gate")) == 2)
        await slack.click(card, "Approve")
        server.kill()
        await server.start()
        assert "nougat" in (await slack.wait_for(drafting, "Approve")).text
        await slack.wait_for(approved, "Sent")
    assert len(slack.replies(drafting)) == len(office.smtp.mails) == 1


async def test_a_kill_while_sending_ends_as_unknown(office):
    stall_after_data(office.smtp)
    server = office.server()
    await server.start()
    notes, card = await office.draft()
    await office.slack.click(card, "Approve")
    await until(lambda: office.smtp.mails)
    server.kill()
    # Paused, to show that a refusal cannot turn "may have arrived" into "not sent".
    await office.start(DRAFTGATE_TAKEOVER_SECONDS="1", DRAFTGATE_PAUSED="true")
    await office.slack.wait_for(notes, "may have arrived")
    assert len(office.smtp.mails) == 1


async def test_sigterm_lets_a_running_draft_finish(sqlite_office):
    office = sqlite_office
    with FakeModel(latency=lambda call: 0.3) as model:
        server = office.server(**model.env)
        await server.start()
        notes = await office.slack.say(NOTES)
        await until(lambda: model.calls)
        assert await server.stop() == 0
    assert "marzipan" in (await office.slack.wait_for(notes, "Approve", seconds=1)).text
    logs = [
        json.loads(line) for line in server.output.splitlines() if not line.startswith("Serving")
    ]
    assert any(line.get("phase") == "review" and line["conversation"] for line in logs)
    assert not any(word in server.output for word in ("marzipan", "tomas", "xoxb", "test-key"))


async def test_a_second_process_on_sqlite_is_refused(sqlite_office):
    await sqlite_office.start()
    with pytest.raises(RuntimeError, match="Another draftgate is running"):
        await sqlite_office.server().start()


@pytest.mark.postgres
async def test_two_replicas_start_together_and_send_one_mail_for_two_clicks(postgres_office):
    office, slack = postgres_office, postgres_office.slack
    servers = office.server(), office.server()
    await asyncio.gather(*(server.start() for server in servers))
    notes, card = await office.draft()
    clicks = [slack.click_payload(card, "Approve") for _ in servers]
    await asyncio.gather(*map(slack.push, clicks))
    await slack.wait_for(notes, "Sent")
    assert '"level": "error"' not in servers[0].output + servers[1].output
    assert await asyncio.gather(*(server.stop() for server in servers)) == [0, 0]
    assert len(office.smtp.mails) == 1


@pytest.mark.postgres
@pytest.mark.parametrize("end", ["kill", "freeze"])
async def test_a_replica_takes_over_from_one_that_died(postgres_office, end, caplog):
    office = postgres_office
    with FakeModel() as model:
        model.script("gate", Fault("hang"))
        settings = model.env | {"DRAFTGATE_TAKEOVER_SECONDS": "3"}
        doomed = office.server(**settings)
        await doomed.start()
        notes = await office.slack.say(NOTES)
        await until(lambda: model.calls)
        await office.start(**settings)
        await asyncio.sleep(4)
        assert "Taking over" not in caplog.text
        doomed.process.send_signal(signal.SIGKILL if end == "kill" else signal.SIGSTOP)
        model.reset()
        await office.slack.wait_for(notes, "Approve", seconds=60)
    assert "Taking over" in caplog.text
    assert len(office.slack.replies(notes)) == 1
