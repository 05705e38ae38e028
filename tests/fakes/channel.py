"""The smallest channel: one member, and threads that are known by name."""

from datetime import UTC, datetime
from uuid import uuid4

from adapters.events import Click, Message, Person, Place
from adapters.ports import Channel
from tests.fakes.bot import start_bot

AUTHOR = Person(
    id="plain:mira", name="Mira Voss", address="mira@example.com", timezone="UTC", standing="member"
)


class PlainChannel(Channel):
    name = "plain"

    def __init__(self, app):
        self._app = app

    async def show(self, place, card, replaces):
        return replaces or uuid4().hex

    async def show_ephemeral(self, person, place, card):
        pass

    async def open_private(self, person, card):
        return Place(thread="plain:direct"), uuid4().hex

    async def person(self, person_id):
        return AUTHOR

    async def say(self, thread, text):
        await self._app.inbox.submit(Message(**_event(thread), message_id=uuid4().hex, text=text))

    async def card(self, thread):
        """The latest one, as it stands."""
        transcript = await self._app.view.transcript(AUTHOR.id, f"plain:{thread}")
        return [post.card for post in transcript.posts if post.card][-1]

    async def click(self, thread, label):
        buttons = (await self.card(thread)).buttons
        (action,) = [button.action for button in buttons if button.label.startswith(label)]
        await self._app.inbox.submit(Click(**_event(thread), action=action))


async def start_plain(environment):
    """Returns the running App and its one channel."""
    app = await start_bot(environment, channels=lambda app: [PlainChannel(app)])
    return app, app.services.channels["plain"]


def _event(thread):
    place = Place(thread=f"plain:{thread}")
    return {"key": uuid4().hex, "at": datetime.now(UTC), "actor": AUTHOR, "place": place}
