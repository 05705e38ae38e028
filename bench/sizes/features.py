"""Each feature as a person uses it. A step that does not bring what was asked for stops the run."""

import json
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from bench.interfaces.chats import Chat, Commands, Files, until
from bench.interfaces.notes import new_case
from bench.scale.filling import add_earlier_mail
from bench.sizes import inputs
from bench.sizes.inputs import Fact
from bench.sizes.meter import Used, metered
from tests.fakes.model import faithful, file_uses, gate, letter


@dataclass
class Scene:
    chat: Chat
    model: Any
    smtp: Any
    team_folder: Path
    database_url: str  # empty on the command line, which stores and sends nothing
    rounds: int
    random: Random
    used: dict[str, list[Used]] = field(default_factory=lambda: defaultdict(list))

    def step(self, name: str = "") -> AbstractContextManager[None]:
        return metered(self.used[name])

    def facts(self) -> list[Fact]:
        return [inputs.new_fact(self.random) for _ in range(self.rounds)]

    async def say(self, notes: str, files: Files | None = None) -> None:
        # In a chat with no threads, notes beside an open draft would be taken for a reply.
        await self.chat.say("new: " * bool(self.database_url) + notes, files)

    async def draft(self, fact: Fact, notes: str = "", files: Files | None = None) -> None:
        self.model.script("write", partial(_citing, fact))
        await self.say(notes or fact.request, files)
        await self.chat.expect(fact.text, drafts=1)


def _citing(fact: Fact, call: Any) -> Any:
    """The scripted writer can state the fact only if a source that it is shown holds it."""
    source = re.search(rf"\[n(\d+)\][^\[]*{re.escape(fact.text)}", call.user)
    said = fact.text if fact.text in call.user else "I was not shown the fact."
    said += f"[n2,{source[1]}]" if source else ""  # notes that are given as typed have no ids
    return letter(f"Hello,\n\n{said}\n\nBest,", "The warranty")


async def from_file(
    name: str, make: Callable[[int, Fact, Random], bytes], scene: Scene, size: int
) -> None:
    scene.model.script("files", file_uses("read"))
    for fact in scene.facts():
        files = {name: make(size, fact, scene.random)}
        with scene.step():
            await scene.draft(fact, files=files)


async def pasted_mail(scene: Scene, mails: int) -> None:
    for fact in scene.facts():
        notes = f"{fact.request}\n\n{inputs.mail_thread(mails, fact, scene.random)}"
        with scene.step():
            await scene.draft(fact, notes)


async def one_each(scene: Scene, rows: int) -> None:
    template = "Hi {{Name}},\n\nYour price is {{Price}} from 1 May.[n2]\n\nBest,"
    scene.model.script("table", {"use": "each", "words": "each of them", "private": []})
    scene.model.script("write", letter(template))
    for _ in range(scene.rounds):
        prices = [f"${price}" for price in scene.random.sample(range(100, 1000), rows)]
        table = "".join(f"\nPat{n},p{n}@example.org,{price}" for n, price in enumerate(prices))
        ask = "Write to each of them\n- from 1 May your price is {{Price}}\nName,Email,Price"
        with scene.step("to the card"):
            await scene.say(ask + table)
            await scene.chat.expect(f"Your price is {prices[0]}", drafts=1)
        if not scene.database_url:
            await scene.chat.expect(f"Your price is {prices[-1]}")
            continue
        (mails := scene.smtp.mails).clear()
        with scene.step("to the last mail"):
            await scene.chat.click("Approve")
            await until(lambda: len(scene.smtp.mails) == rows)
        await scene.chat.expect(f"{rows} of {rows}")
        assert all(price in mail.text for price, mail in zip(prices, mails, strict=True))


async def team_documents(spread: bool, scene: Scene, passages: int) -> None:
    """The first request after the folder has changed waits for it to be read."""
    first, *later = facts = [inputs.new_fact(scene.random), *scene.facts()]
    texts = inputs.passages(passages, facts, scene.random)
    for at, text in enumerate(texts if spread else ["\n\n".join(texts)]):
        (scene.team_folder / f"orders-{at}.md").write_text(text, encoding="utf-8")
    with scene.step("just changed"):
        await scene.draft(first)
    for fact in later if scene.database_url else ():
        with scene.step("read before"):
            await scene.draft(fact)
    for path in scene.team_folder.iterdir():
        path.unlink()


async def saved_facts(scene: Scene, count: int) -> None:
    facts = scene.facts()
    texts = [*inputs.sentences(count - len(facts), scene.random), *(fact.text for fact in facts)]
    await scene.chat.say("remember:" + "".join(f"\n- {text}" for text in texts))
    await scene.chat.expect("my facts")
    for fact in facts:
        with scene.step():
            await scene.draft(fact)
    await scene.chat.say("forget all my facts")
    await scene.chat.expect("Forgotten")


async def earlier_mail(scene: Scene, mails: int) -> None:
    fact = inputs.new_fact(scene.random)
    await scene.draft(fact, f"Email Ivan Petrov <ivan@example.com>\n- {fact.text}")
    scene.smtp.mails.clear()
    await scene.chat.click("Approve")
    await scene.chat.expect("Sent")
    add_earlier_mail(scene.database_url, inputs.sentences(mails - 1, scene.random))
    scene.model.script("gate", gate(earlier={"use": "follow_up", "mails": [1]}))
    for _ in range(scene.rounds):
        with scene.step():
            await scene.draft(fact, "Email Ivan\n- repeat the warranty from what I sent")


async def formats(scene: Scene, notes: int) -> None:
    wanted = [{"name": "format", "value": each} for each in ("email", "slack", "whatsapp")]
    scene.model.script("gate", gate(settings=wanted))
    scene.model.script("write", partial(faithful, between="\n"))
    for _ in range(scene.rounds):
        case = new_case(notes, scene.random)
        with scene.step():
            await scene.say(case.notes.replace("\n", ", as an email, for Slack and WhatsApp\n", 1))
            await scene.chat.expect(case.lines[0][1:], drafts=len(wanted))


async def save_to_drafts(scene: Scene, notes: int) -> None:
    for _ in range(scene.rounds):
        case, attached = new_case(notes, scene.random), scene.random.randbytes(notes * 100_000)
        await scene.say(f"{case.notes}\nattach plan.zip", {"plan.zip": attached})
        await scene.chat.expect(case.lines[0][1:], drafts=1)
        with scene.step():
            saved = await scene.chat.save()
        mail = message_from_bytes(saved, policy=policy.default)
        assert [part.get_content() for part in mail.iter_attachments()] == [attached]


async def batch(command: str, scene: Scene, rows: int) -> None:
    def lines() -> Iterator[str]:
        for at in range(rows):
            case = new_case(6, scene.random)
            source = "\n".join(case.lines)
            yield json.dumps({"id": at, "notes": case.notes, "source": source, "text": case.prose})

    assert isinstance(scene.chat, Commands)
    given = "\n".join(lines())
    with scene.step():
        output = await scene.chat.run(command, "--jsonl", "-", given=given)
    results = [json.loads(row) for row in output.splitlines()]
    failed = [row for row in results if not (row.get("ok") or row.get("status") == "draft")]
    assert len(results) == rows and not failed, failed[:1]


@dataclass(frozen=True)
class Feature:
    walk: Callable[[Scene, int], Awaitable[None]]
    usual: int
    unit: str
    interfaces: tuple[str, ...] = ("slack", "teams", "web", "cli")


CHATS = ("slack", "teams", "web")
FEATURES = {
    "pdf": Feature(partial(from_file, "orders.pdf", inputs.pdf), 20, "pages"),
    "word": Feature(partial(from_file, "orders.docx", inputs.word_file), 20, "pages"),
    "workbook": Feature(partial(from_file, "orders.xlsx", inputs.workbook), 500, "rows"),
    "pasted-mail": Feature(pasted_mail, 3, "mails"),
    "one-each": Feature(one_each, 50, "rows"),
    "formats": Feature(formats, 6, "notes"),
    "save-to-drafts": Feature(save_to_drafts, 6, "notes", CHATS),
    "saved-facts": Feature(saved_facts, 5, "facts", CHATS),
    "earlier-mail": Feature(earlier_mail, 30, "mails", CHATS),
    "team-file": Feature(partial(team_documents, False), 500, "passages"),
    "team-files": Feature(partial(team_documents, True), 500, "files"),
    "draft-jsonl": Feature(partial(batch, "draft"), 20, "rows", ("cli",)),
    "check-jsonl": Feature(partial(batch, "check"), 20, "rows", ("cli",)),
}
