"""The smallest channel: a few members, and threads that are known by name."""

from datetime import UTC, datetime
from uuid import uuid4

from adapters.events import Click, Message, Person, Place
from adapters.ports import Channel
from pipeline.request import Contact
from tests.fakes.bot import start_bot


def member(name):
    first = name.split()[0].lower()
    address = f"{first}@example.com"
    return Person(
        id=f"plain:{first}", name=name, address=address, timezone="UTC", standing="member"
    )


AUTHOR, COLLEAGUE = member("Mira Voss"), member("Oskar Lind")


class PlainChannel(Channel):
    name = "plain"

    def __init__(self, app):
        self._app = app
        self.told = []  # the ephemeral cards, and those that opened a direct chat

    async def show(self, place, card, replaces):
        return replaces or uuid4().hex

    async def show_ephemeral(self, person, place, card):
        self.told.append(card)

    async def open_private(self, person, card):
        self.told.append(card)
        return Place(thread="plain:direct"), uuid4().hex

    async def person(self, person_id):
        return COLLEAGUE if person_id == COLLEAGUE.id else AUTHOR

    async def find_contacts(self, asker, place, query):
        known = Contact(name=COLLEAGUE.name, address=COLLEAGUE.address, chat=COLLEAGUE.id)
        return [known] if query.casefold() in known.label.casefold() else []

    async def say(self, name, text, by=AUTHOR, **more):
        message = Message(**_event(name, by), message_id=uuid4().hex, text=text, **more)
        await self._app.inbox.submit(message)

    async def card(self, thread, owner=AUTHOR):
        """The latest one, as it stands."""
        transcript = await self._app.view.transcript(owner.id, f"plain:{thread}")
        return [post.card for post in transcript.posts if post.card][-1]

    async def click(self, thread, label, by=AUTHOR):
        buttons = (await self.card(thread)).buttons
        (action,) = [button.action for button in buttons if button.label.startswith(label)]
        await self.submit(thread, action, by)

    async def submit(self, thread, action, by=AUTHOR, **values):
        await self._app.inbox.submit(Click(**_event(thread, by), action=action, values=values))


async def start_plain(environment):
    """Returns the running App and its one channel."""
    app = await start_bot(environment, channels=lambda app: [PlainChannel(app)])
    return app, app.services.channels["plain"]


def _event(thread, actor):
    place = Place(thread=f"plain:{thread}")
    return {"key": uuid4().hex, "at": datetime.now(UTC), "actor": actor, "place": place}
