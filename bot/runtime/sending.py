"""One attempt to send: the admin's rules as they stand now, the send guard, the transport."""

import logging
import time
import uuid
from functools import partial

import sqlalchemy as sa

from adapters.events import Person
from adapters.outgoing import Delivery, Outgoing
from adapters.ports import ChannelError, Mailer
from bot.cards.outcome import with_count
from bot.domain.effects import Each, Send
from bot.domain.policy import by_chat, may_approve, sending_refusal
from bot.domain.rows import mail_for, overall, row_id
from bot.runtime.chat_calls import retried
from bot.runtime.failures import OUR_FAULT
from bot.runtime.services import Services
from bot.store import audit, files, jobs, origin, posts
from bot.store.tasks import Job
from pipeline.write.rows import Row

MOST_FAILURES = 3  # of the mail server, one after another, before the other rows are spared
COUNT_SECONDS = 3  # between updates of the card, which the chats limit
WAS_DOWN = Delivery(
    status="not_sent",
    detail="I went down before its turn. If a backup was restored since, it may have gone.",
)
RESTORED = Delivery(status="unknown", detail="A backup was restored, and it may have gone since.")
log = logging.getLogger(__name__)


class Sending:
    def __init__(self, services: Services, mailer: Mailer | None) -> None:
        self._services = services
        self._database = services.database
        self._mailer = mailer

    async def attempt(
        self, job: Job, send: Send, give_up: bool, *, is_old: bool = False
    ) -> Delivery:
        """A job that `is_old` began before the bot was down."""
        outgoing, refusal = (send.outgoing, OUR_FAULT) if give_up else await self._vetted(send)
        attached = await self._database.run_with_retry(files.attached_to, outgoing)
        if any(attachment.sha256 not in attached for attachment in outgoing.attachments):
            refusal = refusal or "An attachment is no longer stored. Attach it again."
        if send.each:
            held = await self._after_downtime(job) if is_old else _not_sent(refusal)
            return await self._each(job, send.but(outgoing=outgoing), send.each, attached, held)
        return await self._once(job, send, outgoing, attached, _not_sent(refusal))

    async def _after_downtime(self, job: Job) -> Delivery:
        """What holds for the rows that have no record."""
        restored_at = await self._database.run_with_retry(origin.restored_at)
        is_copy = restored_at and (job.since is None or job.since < restored_at)
        return RESTORED if is_copy else WAS_DOWN

    async def _each(
        self, job: Job, send: Send, each: Each, attached: dict[str, bytes], held: Delivery | None
    ) -> Delivery:
        """Each row has its own claim, so a second run sends only what the first never began."""
        rows: dict[str, Delivery] = {}
        failures, counted_at = 0, time.monotonic()
        for to in each.rows:
            if rows and not held and time.monotonic() - counted_at >= COUNT_SECONDS:
                await self._database.run_with_retry(self._show_count, job, len(rows))
                self._services.engine.wake("events")
                counted_at = time.monotonic()
            row = Row(to.number, to.address, each.table.rows[to.number - 1], "")
            mail = mail_for(row, each.table, send.outgoing).but(skip=to.skip)
            policy = await self._database.run_with_retry(self._services.policy)
            why = held or _not_sent(sending_refusal(mail, policy))
            delivery = await self._once(job, send.but(outgoing=mail), mail, attached, why)
            rows[row.key] = delivery
            failures = 0 if why or delivery.accepted or delivery.refused else failures + 1
            if failures == MOST_FAILURES:
                held = _not_sent(
                    f"Not tried, as the {failures} before it failed. {delivery.detail}"
                )
        reached = tuple(key for key, delivery in rows.items() if delivery.accepted)
        return overall(rows.values()).but(accepted=reached, rows=rows)

    def _show_count(self, connection: sa.Connection, job: Job, done: int) -> None:
        show = posts.status_card(connection, job.owner, job.conversation)
        if show and jobs.is_open(connection, job.id):
            counted = show.but(card=with_count(show.card, done))
            self._services.show(connection, job.owner, job.conversation, counted)

    async def _once(
        self,
        job: Job,
        send: Send,
        outgoing: Outgoing,
        attached: dict[str, bytes],
        held: Delivery | None,
    ) -> Delivery:
        # Also a refusal needs the claim: an earlier run may have sent it before the rules changed.
        token = uuid.uuid4().hex
        if await self._database.run_with_retry(_claim, job, send, token):
            delivery = held or await self._hand_over(outgoing, attached)
            await self._database.run_with_retry(audit.record_outcome, outgoing.id, token, delivery)
        else:
            delivery = await self._database.run_with_retry(audit.outcome, outgoing.id)
        self._services.metrics.sends.labels(delivery.status).inc()
        log.info(
            "Tried to send", extra={"conversation": job.conversation, "status": delivery.status}
        )
        return delivery

    async def _vetted(self, send: Send) -> tuple[Outgoing, str]:
        """The message with its author as the directory has them now, and why it may not go."""
        outgoing = send.outgoing
        seconds = [
            given.person for given in send.approvals if given.person.id != outgoing.author.id
        ]
        try:
            outgoing = outgoing.but(author=await self._afresh(outgoing.author))
            approvers = [await self._afresh(person) for person in seconds]
        except ChannelError as error:
            return outgoing, f"I could not check the account in the directory. {error}"
        policy = await self._database.run_with_retry(self._services.policy)
        if not all(may_approve(approver, policy) for approver in approvers):
            return outgoing, "The second approver may no longer approve messages."
        return outgoing, sending_refusal(outgoing, policy)

    async def _afresh(self, known: Person) -> Person:
        fresh = await retried(partial(self._services.channel_for(known.id).person, known.id))
        if fresh is None:
            return known.but(standing="deactivated")
        return fresh.but(name=fresh.name or known.name)

    async def _hand_over(self, outgoing: Outgoing, attached: dict[str, bytes]) -> Delivery:
        try:
            if by_chat(outgoing):
                return await self._services.channel_for(outgoing.author.id).deliver(outgoing)
            if self._mailer is None:
                return Delivery(status="not_sent", detail="No mail server is set up.")
            return await self._mailer.send(outgoing, attached)
        except Exception:
            log.exception("A transport failed")
            return audit.INTERRUPTED


def first_attempt(send: Send) -> str:
    return row_id(send.outgoing, send.each.rows[0].number) if send.each else send.outgoing.id


def _claim(connection: sa.Connection, job: Job, send: Send, token: str) -> bool:
    """A job that is gone was cancelled by its owner's erasure."""
    return jobs.is_open(connection, job.id) and audit.claim(
        connection, job.conversation, send, token
    )


def _not_sent(reason: str) -> Delivery | None:
    return Delivery(status="not_sent", detail=reason) if reason else None
