"""The jobs that wait on the pipeline or on a directory. None of them raises."""

import asyncio
import logging
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from adapters.events import Person, Place, channel_of
from adapters.ports import ChannelError
from bot.domain.contacts import choose_contacts, matching
from bot.domain.effects import Advance, CheckText, FindPeople
from bot.runtime import earlier_mail
from bot.runtime.chat_calls import best_effort, retried
from bot.runtime.failures import OUR_FAULT
from bot.runtime.previews import Feed
from bot.runtime.services import Services
from bot.store import files
from pipeline.errors import UserError
from pipeline.gate.plain.source import read_source
from pipeline.notes.recipients import own_words
from pipeline.request import Contact
from pipeline.run import Pipeline
from pipeline.steps import SetNotes
from pipeline.trace import step_span
from pipeline.work import History, Turn

DIRECTORY_SECONDS = 3
MOST_PEOPLE = 10
INTERRUPTED = "I was interrupted several times while working on this."
log = logging.getLogger(__name__)


class Drafting:
    def __init__(self, services: Services, pipeline: Pipeline) -> None:
        self._services = services
        self._pipeline = pipeline
        self._background: set[asyncio.Task[Any]] = set()

    async def advance(self, conversation: str, task: Advance, give_up: bool, feed: Feed) -> Turn:
        began = time.monotonic()
        turn = Turn(status="failed", work=task.work, message=INTERRUPTED if give_up else OUR_FAULT)
        try:
            if not give_up:
                turn = await self._pipeline.advance(
                    task.work,
                    task.step,
                    task.author,
                    history=await self._history(task),
                    own_words=task.own_words,
                    find_contacts=partial(self._contacts, task),
                    find_file=partial(self._file, task.asker.id),
                    on_stage=partial(self._announce_stage, task.place, feed),
                    on_preview=feed.hear if task.place.audience == "private" else None,
                    person=task.asker.id,
                )
        except Exception:
            log.exception("The pipeline failed", extra={"conversation": conversation})
            self._services.metrics.faults.labels("pipeline").inc()
        self._note(conversation, turn, time.monotonic() - began)
        return turn.but(trace=(step_span(task.step), *turn.trace))

    async def check(self, person: str, task: CheckText, give_up: bool) -> dict[str, Any]:
        """The fields of TextChecked that say how it went."""
        if give_up:
            return {"problem": INTERRUPTED}
        try:
            report = await self._pipeline.check(task.source, task.text, task.author, person=person)
            notes = read_source(task.source, task.author).notes
        except UserError as error:
            return {"problem": str(error)}
        except Exception:
            log.exception("A check failed")
            return {"problem": OUR_FAULT}
        return {"report": report, "notes": notes}

    async def find_people(self, task: FindPeople) -> tuple[Person, ...]:
        try:
            return await retried(partial(self._people, task))
        except ChannelError as error:
            log.warning("The directory did not answer: %s", error)
            return ()

    async def _people(self, task: FindPeople) -> tuple[Person, ...]:
        channel = self._services.channel_for(task.asker.id)
        ids = [task.query]
        if channel_of(task.query) != channel_of(task.asker.id) or ":" not in task.query:
            contacts = await channel.find_contacts(task.asker, task.place, task.query)
            ids = [contact.chat for contact in contacts if contact.chat][:MOST_PEOPLE]
        return tuple(filter(None, await asyncio.gather(*map(channel.person, ids))))

    async def _history(self, task: Advance) -> History:
        if isinstance(task.step, SetNotes):
            words, follows = task.step.text, task.step.follows
        elif task.work and task.work.unread:  # the notes waited for a question about a file
            words, follows = own_words(task.work.request), task.work.request.follows
        else:
            return task.history
        run = self._services.database.run_with_retry
        return task.history.but(
            mail=await run(earlier_mail.for_notes, task.asker.id, words, follows)
        )

    async def _file(self, owner: str, digest: str) -> bytes | None:
        return await self._services.database.run_with_retry(files.content_of, owner, digest)

    async def _contacts(self, task: Advance, query: str) -> list[Contact]:
        directory: Sequence[Contact] = ()
        if not matching(query, task.named):
            try:
                channel = self._services.channel_for(task.asker.id)
                async with asyncio.timeout(DIRECTORY_SECONDS):
                    directory = await channel.find_contacts(task.asker, task.place, query)
            except Exception:
                log.warning("The directory did not answer", exc_info=True)
        return choose_contacts(query, task.named, task.earlier, directory)

    def _announce_stage(self, place: Place, feed: Feed, stage: str) -> None:
        feed.begin(stage)
        told = asyncio.create_task(
            best_effort(lambda: self._services.channel_for(place.thread).progress(place, stage))
        )
        self._background.add(told)
        told.add_done_callback(self._background.discard)

    def _note(self, conversation: str, turn: Turn, seconds: float) -> None:
        metrics = self._services.metrics
        metrics.turns.labels(turn.status).inc()
        metrics.turn_seconds.observe(seconds)
        metrics.tokens.labels("in").inc(sum(span.tokens_in for span in turn.trace))
        metrics.tokens.labels("out").inc(sum(span.tokens_out for span in turn.trace))
        facts = {"conversation": conversation, "status": turn.status, "ms": round(seconds * 1000)}
        log.info("Ran the pipeline", extra=facts)
