"""A driver with the waiting done: each action returns once the bot has finished with it."""

import asyncio
from pathlib import Path

from tests.drivers.base import MIRA

NOTES = "Email tomas@example.com about the order\n- 40 chairs are reserved\n- the total is 900 EUR"


class Chat:
    def __init__(self, driver, smtp, model, database_url):
        self.driver, self.smtp, self.model = driver, smtp, model
        self._settings = smtp.env | {"DATABASE_URL": database_url, "DRAFTGATE_UNDO_SECONDS": "0"}

    @property
    def mails(self):
        return self.smtp.mails

    async def start(self, *, model=False, style="", **settings):
        self._settings |= settings | (self.model.env if model else {})
        if style:
            self._settings["DRAFTGATE_STYLE"] = _saved(style)
        await self.driver.start(self._settings)

    async def restart(self, **settings):
        await self.driver.stop()
        await self.start(**settings)

    async def settle(self, *, timers=False):
        await self.driver.app.idle(timers=timers)

    async def say(self, text, **details):
        said = await self.driver.say(text, **details)
        await self.settle()
        return said

    async def reply(self, said, text, **details):
        await self.say(text, after=said, **details)
        return self.last(said)

    async def edit(self, said, text):
        await self.driver.edit(said, text)
        await self.settle()
        return self.last(said)

    async def click(self, card, label, *, by=MIRA):
        dialog = await self.driver.click(card, label, by=by)
        await self.settle()
        return dialog

    async def fill(self, card, label, values, *, by=MIRA):
        await self.driver.submit(await self.click(card, label, by=by), values, by=by)
        await self.settle()

    async def approve(self, said):
        await self.click(self.with_button(said, "Approve"), "Approve")
        return self.last(said)

    async def until(self, said, label):
        """The card with that button, which a timer is about to bring."""
        for _ in range(200):
            if any(offers(card, label) for card in self.driver.cards(said)):
                break
            await asyncio.sleep(0.1)
        await self.settle()
        return self.with_button(said, label)

    def last(self, said):
        return self.driver.cards(said)[-1]

    def with_button(self, said, label):
        return [card for card in self.driver.cards(said) if offers(card, label)][-1]

    def thread_text(self, said):
        return "\n".join(map(words, self.driver.cards(said)))

    def private_text(self, user):
        return "\n".join(map(words, self.driver.private(user)))


def offers(card, label):
    return any(button.startswith(label) for button in card.buttons)


def words(card):
    """The card's text without the line breaks and frames of a narrow screen."""
    return " ".join(card.text.replace("│", " ").replace("▎", " ").split())


def _saved(style):
    path = Path("style.toml").absolute()
    path.write_text(style)
    return str(path)
