"""Teams, with real tokens. A personal chat has no threads, so they are told apart by time."""

from contextlib import AsyncExitStack
from dataclasses import replace

from tests.drivers.base import MIRA, Driver, Said, Shown
from tests.fakes.bot import start_bot
from tests.fakes.teams import BOARD, GENERAL, FakeTeams, cards


def shown(post):
    if "attachments" not in post.activity:  # a stream
        return Shown(post.text, (), payload=replace(post))
    fields = {field["label"]: field.get("value", "") for field in cards.inputs(post.card)}
    return Shown(post.text, post.buttons, fields, payload=replace(post))


class TeamsDriver(Driver):
    name = "teams"

    def __init__(self, *, emulator=False):
        self.teams = FakeTeams(emulator=emulator)
        self.app = None
        self._fakes = None
        self._turns = []  # what was last written or clicked in: (when, (chat, first message))

    async def start(self, environment):
        if self._fakes is None:
            self._fakes = AsyncExitStack()
            await self._fakes.enter_async_context(self.teams)
        self.app = await start_bot(self.teams.env | environment)
        self.teams.bot_url = f"{self.app.url}/api/messages"
        # An update of the app makes the team known, as installing it would, but gets no welcome.
        await self._send(
            self.teams.activity("installationUpdate", to=GENERAL, action="add-upgrade")
        )

    async def stop(self):
        app, self.app = self.app, None
        if app:
            await app.stop()

    async def close(self):
        await self.stop()
        if self._fakes:
            await self._fakes.aclose()

    async def say(self, text, *, by=MIRA, after=None, shared=False, files=None):
        to = after.thread[0] if after else GENERAL if shared else None
        return await self._write(self.teams.message(text, by=by, to=to, files=files), by, after)

    async def chatter(self, text, *, by, after=None):
        to = after.thread[0] if after else GENERAL
        return await self._write(self.teams.message(text, by=by, to=to, mention=False), by, after)

    async def edit(self, said, text):
        await self._send(self.teams.edit(said.message, text), said.thread)

    async def draft_from(self, said, *, by=MIRA):
        await self._send(self.teams.message_action(said.message, by=by))

    def cards(self, said):
        posts = self.teams.posts_in(said.thread[0])
        return [shown(post) for post in posts if self._thread_of(post) == said.thread]

    async def click(self, card, label, *, by=MIRA):
        return await self._press(card, label, {}, by)

    async def submit(self, dialog, values, *, by=MIRA):
        await self._press(dialog, dialog.payload.card["actions"][0]["title"], values, by)

    def private(self, user):
        return [shown(post) for post in self.teams.posts_in(self.teams.direct(user))]

    def posted(self, channel):
        room = {"general": GENERAL, "board": BOARD}[channel]
        return [shown(post) for post in self.teams.posts_in(room)]

    async def _write(self, message, by, after):
        thread = after.thread if after else (message["conversation"]["id"], message["id"])
        await self._send(message, thread)
        return Said(thread, message, by)

    async def _press(self, card, label, values, by):
        click = self.teams.click(card.payload, label, values, by=by)
        thread = None if card.payload.id == "window" else self._thread_of(card.payload)
        reply = await self._send(click, thread)
        if reply.body and "task" in reply.body:
            if reply.body["task"]["type"] == "message":
                return Shown(reply.body["task"]["value"], ())
            return shown(self.teams.window(reply, card.payload))
        return None

    async def _send(self, activity, thread=None):
        if thread:
            self._turns.append((self.teams.next_id(), thread))
        reply = await self.teams.send(activity)
        assert reply.status == 200
        return reply

    def _thread_of(self, post):
        earlier = (thread for at, thread in reversed(self._turns) if at < post.id)
        return next((thread for thread in earlier if thread[0] == post.conversation), None)
