"""Runs a job and puts its answer in the inbox. Every job is answered, once."""

import asyncio
import logging
from datetime import UTC, datetime
from typing import Any, assert_never

import sqlalchemy as sa

from bot.domain.effects import Advance, CheckText, FindPeople, SaveDraft, Schedule, Send
from bot.domain.events import Delivered, Drafted, Due, Event, Found, Saved, TextChecked
from bot.runtime.drafting import Drafting
from bot.runtime.previews import previewing
from bot.runtime.saving import Saving
from bot.runtime.sending import Sending, first_attempt
from bot.runtime.services import Services
from bot.runtime.unreadable import put_aside
from bot.store import audit, inbox, jobs, turns
from bot.store.set_aside import UnreadableRowError
from bot.store.tasks import Job, RenderLater
from pipeline.work import Turn

# Work that was cut short this often may be what ends the process.
MOST_STARTS = 6
log = logging.getLogger(__name__)


class Jobs:
    def __init__(
        self, services: Services, drafting: Drafting, sending: Sending, saving: Saving
    ) -> None:
        self._services = services
        self._database = services.database
        self._drafting = drafting
        self._sending = sending
        self._saving = saving

    async def run(self, job_id: str) -> None:
        try:
            started = await self._database.run_with_retry(jobs.start, job_id)
        except UnreadableRowError as error:
            await put_aside(self._services, error)
            return
        if started:
            job, starts = started
            await self._run(job, starts)
            self._services.engine.wake("events")

    async def _run(self, job: Job, starts: int) -> None:
        answer: Event
        give_up = starts > MOST_STARTS
        match task := job.task:
            case Advance():
                preview = previewing(self._services, job, task.place, restarted=starts > 1)
                async with preview as feed:
                    turn = await self._drafting.advance(job.conversation, task, give_up, feed)
                    feed.end()
                    await self._database.run_with_retry(self._answer_with_turn, job, task, turn)
                    self._services.engine.wake("events")
                return
            case RenderLater():
                await _sleep_until(task.at)
                await self._database.run_with_retry(self._render_again, job, task)
                return
            case Schedule():
                await _sleep_until(task.event.at)
                await self._services.uptime.caught_up()
                answer = task.event
            case Send():
                is_old = job.since is None or job.since < await self._services.uptime.since()
                if is_old and await self._database.run_with_retry(self._report_missed, job, task):
                    return
                delivery = await self._sending.attempt(job, task, give_up, is_old=is_old)
                answer = Delivered(
                    **_about(job), serial=task.serial, delivery=delivery, test=task.test
                )
            case SaveDraft():
                result = await self._saving.save(task, give_up, again=starts > 1)
                answer = Saved(**_about(job), version=task.action.version, **result)
            case CheckText():
                result = await self._drafting.check(job.owner, task, give_up)
                answer = TextChecked(
                    **_about(job), card_id=task.card_id, place=task.place, **result
                )
            case FindPeople():
                people = await self._drafting.find_people(task)
                answer = Found(**_about(job), serial=task.serial, query=task.query, people=people)
            case _:
                assert_never(task)
        await self._database.run_with_retry(self._answer, job, answer)

    def _answer(self, connection: sa.Connection, job: Job, answer: Event) -> bool:
        if is_ours := jobs.close(connection, job.id):
            self._services.post(connection, job.owner, answer)
        return is_ours

    def _report_missed(self, connection: sa.Connection, job: Job, send: Send) -> bool:
        """A send from before the bot was down is not tried. One on record has its outcome."""
        if not jobs.is_open(connection, job.id):
            return True
        if send.test or audit.is_claimed(connection, first_attempt(send)):
            return False
        return self._answer(connection, job, Due(**_about(job), serial=send.serial))

    def _answer_with_turn(
        self, connection: sa.Connection, job: Job, task: Advance, turn: Turn
    ) -> None:
        answer = Drafted(**_about(job), serial=task.serial, turn=turn.but(trace=()))
        if self._answer(connection, job, answer):
            turns.record(connection, job.owner, job.conversation, turn)

    def _render_again(self, connection: sa.Connection, job: Job, task: RenderLater) -> None:
        if jobs.close(connection, job.id):
            inbox.add_task(connection, f"job:{job.id}", job.owner, job.conversation, task.render)
            self._services.engine.announce(connection, job.owner)


def _about(job: Job) -> dict[str, Any]:
    return {
        "key": f"job:{job.id}",
        "at": datetime.now(UTC),
        "owner": job.owner,
        "conversation": job.conversation,
    }


async def _sleep_until(moment: datetime) -> None:
    while (left := (moment - datetime.now(UTC)).total_seconds()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(left)
