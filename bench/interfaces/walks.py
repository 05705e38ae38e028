"""A walk through each interface's features, timed from the action to what the person sees."""

import asyncio
from collections.abc import Awaitable
from html import unescape
from time import perf_counter
from typing import Any, TypeVar

from bench.interfaces.chats import Commands, PlatformChat, WebChat, until
from bench.interfaces.notes import Case
from tests.drivers.web import WebThread

Result = TypeVar("Result")

ADDED = "\n\nSee you soon."


class Stopwatch:
    def __init__(self) -> None:
        self.times: dict[str, float] = {}
        self._began = 0.0

    async def start(self, action: Awaitable[Result]) -> Result:
        await asyncio.sleep(0.05)  # so that the last step's tidying up is not charged to this one
        self._began = perf_counter()
        return await action

    async def note(self, name: str, outcome: Awaitable[Result]) -> Result:
        result = await outcome
        self.stop(name)
        return result

    def stop(self, name: str) -> None:
        self.times[name] = (perf_counter() - self._began) * 1000


async def walk_chat(chat: PlatformChat, case: Case) -> dict[str, float]:
    """Slack or Teams, through its driver."""
    watch, driver, person = Stopwatch(), chat.driver, chat.person

    def seen(said: Any, words: str, button: str = "") -> Awaitable[Any]:
        def last_card() -> Any:
            cards = driver.cards(said)
            shown = any(words in card.text for card in cards)
            return shown and (not button or button in cards[-1].buttons) and cards[-1]

        return until(last_card)

    said = await watch.start(driver.say(case.notes, by=person))
    await watch.note("first_response", seen(said, ""))
    await watch.note("draft", seen(said, "Draft 1", "Approve and send"))
    await watch.start(driver.say(case.revision, by=person, after=said))
    card = await watch.note("revise", seen(said, "Draft 2 ·", "Approve and send"))
    assert await watch.start(driver.click(card, "Sources", by=person))
    watch.stop("sources")
    form = await driver.click(card, "Edit", by=person)
    label, text = list(form.inputs.items())[-1]
    await watch.start(driver.submit(form, {label: text + ADDED}, by=person))
    card = await watch.note("edit", until(lambda: _newest(driver, person, "Draft 3 ·")))
    await watch.start(driver.click(card, "Approve", by=person))
    await watch.note("approve", until(lambda: _any(driver, person, "Sent\n")))
    await watch.start(driver.say(f"check\n{case.notes}\n---\n{case.prose}", by=person))
    await watch.note("check", until(lambda: _any(driver, person, " found\n")))
    said = await watch.start(driver.say(case.with_gap, by=person))
    await watch.note("question", seen(said, "before I write"))
    return watch.times


def _any(driver: Any, person: Any, words: str) -> bool:
    return any(words in card.text for card in driver.private(person))


def _newest(driver: Any, person: Any, title: str) -> Any:
    live = [card for card in driver.private(person) if "Approve and send" in card.buttons]
    return _any(driver, person, title) and live and live[-1]


async def walk_web(chat: WebChat, case: Case) -> dict[str, float]:
    http, url = chat.http, chat.url
    watch, thread = Stopwatch(), WebThread(http, url)

    async def fetch(method: str, address: str, **given: Any) -> str:
        async with http.request(method, address, headers={"Origin": url}, **given) as response:
            response.raise_for_status()
            return str(await response.text())

    def dialog(label: str) -> Awaitable[str]:
        return fetch("GET", f"{url}/dialog", params={"action": thread.action(label)})

    await watch.start(thread.say(case.notes))
    await watch.note("first_response", thread.wait_for('class="card '))
    await watch.note("draft", thread.wait_for('data-action="approve|'))
    await watch.start(thread.say(case.revision))
    await watch.note("revise", thread.wait_for("<h2>Draft 2 "))
    await watch.start(dialog("Sources"))
    watch.stop("sources")
    body = unescape((await dialog("Edit")).split("</textarea>")[0].rpartition(">\n")[2])
    edit = {"action": thread.action("Edit"), "value.body": body + ADDED, "value.subject": "Orders"}
    await watch.start(fetch("POST", f"{thread.url}/clicks", data=edit))
    await watch.note("edit", thread.wait_for("<h2>Draft 3 "))
    await watch.start(thread.click("Approve"))
    await watch.note("approve", thread.wait_for("<h2>Sent<"))
    await watch.start(
        fetch("POST", f"{url}/check", data={"notes": case.notes, "draft": case.prose})
    )
    watch.stop("check")
    thread = WebThread(http, url)
    await watch.start(thread.say(case.with_gap))
    await watch.note("question", thread.wait_for("card question"))
    return watch.times


async def walk_commands(commands: Commands, case: Case) -> dict[str, float]:
    """Each figure includes starting Python."""
    for name, text in (("notes", case.notes), ("gap", case.with_gap), ("prose", case.prose)):
        commands.put(name, text.encode())
    runs = {
        "question": ("draft", "gap"),
        "draft": ("draft", "notes"),
        "revise": ("draft", "notes", "--answer", case.revision),
        "check": ("check", "notes", "prose"),
    }
    return {name: await timed(commands.run(*words)) for name, words in runs.items()}


async def timed(action: Awaitable[object]) -> float:
    began = perf_counter()
    await action
    return (perf_counter() - began) * 1000
