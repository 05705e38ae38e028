"""What the people do. Each story has an order number of its own, by which its mail is known."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tests.drivers.base import OSKAR, User
from tests.fakes.model import notes_of, reading, understood
from tests.fakes.model_server import Call
from tests.fakes.slack import FakeSlack
from tests.fakes.slack.workspace import Post

UNDO_SECONDS = 4
PATIENCE_SECONDS = 240
PLOTS = ("approve", "approve", "revise", "answer", "out of order", "undo", "stranger")
MISSED = "may already have gone"
OUTCOMES = {"Sent": "sent", "Delivery unknown": "unknown"}


@dataclass
class Story:
    slack: FakeSlack
    author: User
    order: int
    plot: str
    dice: random.Random
    ending: str = "stuck"
    approved: str = ""  # the card as it read when the author approved it
    may_send: bool = False
    duplicates: int = 0
    misses: int = 0  # sends that came due while both replicas or the database were down
    echoes: list[asyncio.Task[None]] = field(default_factory=list)
    notes: Post = field(init=False)

    @property
    def recipient(self) -> str:
        return f"buyer{self.order}@example.com"

    async def play(self) -> None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                self.ending = await self._play()
                await asyncio.gather(*self.echoes)
        except TimeoutError:
            self.ending = "stuck"

    async def _play(self) -> str:
        card = await self._final_draft()
        if self.plot == "stranger":
            await self._deliver(self.slack.click_payload(card, "Approve", by=OSKAR))
            return "left open"
        self.approved, self.may_send = card.text, True
        clicks = self.dice.choice((1, 1, 2, 3)) if self.plot != "undo" else 1
        earliest_send = time.monotonic() + UNDO_SECONDS
        approvals = [self._click(card, "Approve") for _ in range(clicks)]
        await asyncio.gather(*map(self._deliver, approvals))
        if self.plot == "undo":
            card = await self._see(lambda post: "Undo" in post.buttons or _is_over(post))
            if "Undo" in card.buttons:
                await self._deliver(self._click(card, "Undo"))
                self.may_send = time.monotonic() >= earliest_send
        last = await self._see(lambda post: _is_over(post) or "Stopped." in post.text)
        while MISSED in last.text and self.plot != "undo":
            last = await self._approve_again(last)
        return _outcome(last) or ("missed" if MISSED in last.text else "undone")

    async def _approve_again(self, card: Post) -> Post:
        """Nothing is restored in these runs, so a mail that had gone would now show as a second."""
        self.misses += 1
        earlier = {post.ts for post in self.slack.replies(self.notes) if MISSED in post.text}
        await self._deliver(self._click(card, "Approve"))
        return await self._see(
            lambda post: bool(_outcome(post)) or (MISSED in post.text and post.ts not in earlier)
        )

    async def _final_draft(self) -> Post:
        """It holds every word that was acknowledged, or the story never gets past it."""
        count = "TBD" if self.plot == "answer" else "40"
        self.notes = self.slack.write(
            f"Email {self.recipient} an update\n- order {self.order} has shipped\n"
            f"- the number of crates is {count}",
            by=self.author,
        )
        wanted = [str(self.order), "crates is 40"]
        if self.plot == "out of order":
            await self._reply("add the gate is unlocked")
            wanted.append("gate is unlocked")
        await self._deliver(self.notes.envelope)
        if self.plot == "answer":
            await self._see(lambda post: "Draft without it" in post.buttons)
            await self._reply("40")
        if self.plot == "revise":
            stale = self._click(await self._draft_with(wanted), "Approve")
            await self._reply("change 40 to 75")
            await self._deliver(stale)
            wanted[1] = "crates is 75"
        return await self._draft_with(wanted)

    async def _draft_with(self, words: list[str]) -> Post:
        def is_it(post: Post) -> bool:
            approvable = any(label.startswith("Approve") for label in post.buttons)
            return approvable and all(word in post.text for word in words)

        return await self._see(is_it)

    async def _see(self, is_it: Callable[[Post], bool]) -> Post:
        """Meanwhile clicks Retry, as a person would."""
        retried = 0.0
        while True:
            for post in reversed(self.slack.replies(self.notes)):
                if is_it(post):
                    return post
                if "Retry" in post.buttons and time.monotonic() - retried > 3:
                    retried = time.monotonic()
                    await self._deliver(self._click(post, "Retry"))
            await asyncio.sleep(0.1)

    def _click(self, card: Post, label: str) -> Any:
        return self.slack.click_payload(card, label, by=self.author)

    async def _reply(self, text: str) -> None:
        await self._deliver(self.slack.write(text, by=self.author, after=self.notes).envelope)

    async def _deliver(self, payload: Any) -> None:
        """Until it is acknowledged, and sometimes again after later events have overtaken it."""
        await self._until_acknowledged(payload, 0)
        if self.dice.random() < 0.3:
            self.duplicates += 1
            echo = self._until_acknowledged(payload, self.dice.uniform(0, 3))
            self.echoes.append(asyncio.create_task(echo))

    async def _until_acknowledged(self, payload: Any, pause: float) -> None:
        await asyncio.sleep(pause)
        while (await self.slack.push(payload)).status != 200:  # noqa: ASYNC110
            await asyncio.sleep(0.2)


def read_reply(call: Call) -> object:
    """The model's part in the plot "answer": the reply fills the blank."""
    blanks = [note for note, text in notes_of(call).items() if "TBD" in text]
    if not (blanks and "open_questions" in call.given):
        return understood(call)
    filled = {"note": blanks[0], "old": "TBD", "new": call.given["reply"]}
    return reading(replace=[filled], settled=[1])


def cast(slack: FakeSlack, count: int, dice: random.Random) -> list[Story]:
    """Each author has two conversations, which share one queue."""
    authors = [
        slack.add_user(User(f"author{n}", f"Author {n}", f"author{n}@example.com"))
        for n in range(count // 2 + 1)
    ]
    return [
        Story(slack, authors[n // 2], 100_000 + n, dice.choice(PLOTS), random.Random(dice.random()))
        for n in range(count)
    ]


def _is_over(post: Post) -> bool:
    return bool(_outcome(post)) or MISSED in post.text


def _outcome(post: Post) -> str:
    return OUTCOMES.get(post.text.partition("\n")[0], "")
