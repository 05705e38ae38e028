"""The read-only view that channels are given."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from adapters.cards import Action, Card
from adapters.events import Click, File, Message, Person
from adapters.mail.unsent import unsent_file
from adapters.ports import Search, ThreadSummary, Transcript
from bot.cards.dialogs import dialog_for
from bot.cards.lists import home_card
from bot.cards.notices import GONE
from bot.conversation.intake import take_in
from bot.conversation.personal import profile_problems
from bot.domain.situation import Situation
from bot.domain.state import Profile
from bot.domain.terms import version_to_save
from bot.runtime import situations
from bot.runtime.services import Services
from bot.store import codec, conversations, files, transcripts
from pipeline.errors import UserError


class StoreView:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database

    async def dialog(self, person: str, action: Action) -> Card:
        situation = await self._database.run_urgent(self._situation, person, action.conversation)
        return dialog_for(situation, person, action)

    async def home(self, person: str) -> Card:
        return home_card(await self._database.run(self._situation, person, ""))

    async def follows(self, thread: str) -> bool:
        return await self._database.run_urgent(conversations.exists_in, thread)

    async def threads(self, person: str) -> Sequence[ThreadSummary]:
        return await self._database.run(transcripts.threads, person)

    async def search(self, person: str, search: Search) -> Sequence[ThreadSummary]:
        return await self._database.run(transcripts.search, person, search)

    async def objection(self, event: Message | Click) -> str:
        if isinstance(event, Click):
            is_profile = event.action.verb == "profile"
            return " ".join(profile_problems(event.actor, event.values)) if is_profile else ""
        try:
            await asyncio.to_thread(take_in, event)
        except UserError as error:
            return str(error)
        return ""

    async def transcript(self, person: str, thread: str) -> Transcript:
        return await self._database.run(transcripts.of_thread, person, thread)

    async def unsent_file(self, person: str, action: Action) -> File:
        situation = await self._database.run(self._situation, person, action.conversation)
        found = situation.conversation
        if not (found and found.author.id == person and 1 <= action.version <= found.version):
            raise UserError(GONE)
        outgoing = version_to_save(found, situation.profile, action.version)
        attached = await self._database.run(files.attached_to, outgoing)
        return await asyncio.to_thread(unsent_file, outgoing, attached)

    def _situation(self, connection: sa.Connection, person: str, named: str) -> Situation:
        try:
            conversation = conversations.load(connection, named)
            owner = conversation.author if conversation else Person(id=person)
            return situations.for_person(connection, self._services, owner, conversation)
        except codec.UnreadableError:  # the owner's next event sets it aside
            policy, profile = self._services.policy(connection), Profile(person=Person(id=person))
            return Situation(now=datetime.now(UTC), policy=policy, profile=profile)
