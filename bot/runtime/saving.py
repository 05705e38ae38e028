"""Save to Drafts: into the author's mailbox where that is allowed, or else as a file."""

import asyncio
import logging
from functools import partial
from typing import Any

from adapters.events import Person
from adapters.mail.own_mailbox import OwnMailbox
from adapters.mail.unsent import unsent_file
from adapters.outgoing import Delivery
from adapters.ports import ChannelError, Handover
from bot.domain.effects import SaveDraft
from bot.domain.people import has_colleagues
from bot.domain.policy import sending_refusal
from bot.runtime.chat_calls import retried
from bot.runtime.failures import OUR_FAULT
from bot.runtime.services import Services
from bot.store import files
from pipeline.errors import UserError

INTERRUPTED = Delivery(status="unknown", detail="I was interrupted while saving it.")
log = logging.getLogger(__name__)


class Saving:
    def __init__(self, services: Services, mailbox: OwnMailbox | None) -> None:
        self._services = services
        self._database = services.database
        self._mailbox = mailbox

    async def save(self, task: SaveDraft, give_up: bool, *, again: bool) -> dict[str, Any]:
        """The fields of Saved that say how it went. Never raises.

        A job that runs `again` may have reached the mailbox before, so it gives the file.
        """
        if give_up:
            return {"problem": OUR_FAULT}
        author, result = task.outgoing.author, dict[str, Any]()
        attached = await self._database.run_with_retry(files.attached_to, task.outgoing)
        try:
            # Only a directory can vouch for a mailbox. A consent is to the file.
            if self._mailbox and has_colleagues(author) and "consent" not in task.raw:
                result["mailbox"], result["stored"] = (
                    (author.address, INTERRUPTED)
                    if again
                    else await self._store(self._mailbox, task, attached)
                )
                if result["stored"].status == "sent":
                    return result
            file = await asyncio.to_thread(unsent_file, task.outgoing, attached)
            handover = Handover(
                person=author, place=task.place, file=file, action=task.action, raw=task.raw
            )
            result["handed"] = await self._services.channel_for(author.id).hand_over(handover)
        except (UserError, ChannelError) as error:
            result["problem"] = str(error)
        except Exception:
            log.exception("A draft could not be saved")
            result["problem"] = OUR_FAULT
        return result

    async def _store(
        self, mailbox: OwnMailbox, task: SaveDraft, attached: dict[str, bytes]
    ) -> tuple[str, Delivery]:
        """The admin's rules for sending hold for writing to a mailbox too."""
        known = task.outgoing.author
        try:
            fresh = await retried(partial(self._services.channel_for(known.id).person, known.id))
        except ChannelError:
            fresh = None
        outgoing = task.outgoing.but(author=fresh or Person(id=known.id))
        refusal = sending_refusal(
            outgoing, await self._database.run_with_retry(self._services.policy)
        )
        if not (address := outgoing.author.address):
            refusal = refusal or "The directory has no email address for you."
        if refusal:
            return address, Delivery(status="not_sent", detail=refusal)
        return address, await mailbox.save_draft(outgoing, attached)
