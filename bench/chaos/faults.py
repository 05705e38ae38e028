"""What goes wrong."""

import asyncio
import os
import random
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from tests.fakes.model import FakeModel, Fault
from tests.fakes.office import Office, until
from tests.fakes.process import Server

SLACK_METHODS = ("chat.postMessage", "chat.update", "users.info")


async def control_database(*arguments: str) -> None:
    program = os.environ["DRAFTGATE_TEST_PG_CTL"]
    if await (await asyncio.create_subprocess_exec(program, *arguments)).wait():
        raise RuntimeError(f"{program} failed")


class Faults:
    def __init__(self, office: Office, model: FakeModel, dice: random.Random, total: int) -> None:
        self.counts: Counter[str] = Counter()
        self.finished = 0
        self._office, self._model, self._dice, self._total = office, model, dice, total
        self._hold_a_mail, self._holding = False, False
        model.latency = lambda call: 0.1
        self._take_mail, office.smtp.handle_DATA = office.smtp.handle_DATA, self._slow_data

    @asynccontextmanager
    async def raging(self) -> AsyncIterator[None]:
        """Afterwards both replicas and the database are up."""
        mischief = [self._kills(), self._kills_while_sending(), self._network()]
        mischief += map(self._supervise, self._office.servers)
        tasks = [asyncio.create_task(each) for each in mischief]
        restart = asyncio.create_task(self._restart_database())
        try:
            yield
            await restart
        finally:
            for task in (*tasks, restart):
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome
        self._office.smtp.hang_up, self._hold_a_mail = None, False
        self._office.slack.recover()
        self._model.reset()
        for server in self._office.servers:
            if not server.is_serving:
                server.kill()
                await server.start()

    async def _supervise(self, server: Server) -> None:
        """Sometimes late enough that the other replica has taken over."""
        while True:
            await until(lambda: not server.is_running, None)
            await asyncio.sleep(self._dice.choice((0, 0, 5)))
            with suppress(RuntimeError):  # it does not start while the database is down
                await server.start()

    async def _kills(self) -> None:
        while True:
            await until(lambda: all(server.is_serving for server in self._office.servers), None)
            await asyncio.sleep(self._dice.uniform(1, 10))
            self._dice.choice(self._office.servers).kill()
            self.counts["kill -9"] += 1

    async def _kills_while_sending(self) -> None:
        """The worst moment: the mail server has a message, and has not said so yet."""
        for share in (0, 0.6):
            await until(lambda share=share: self.finished >= self._total * share, None)
            self._hold_a_mail = True
            await until(lambda: self._holding, None)
            for server in self._office.servers:
                server.kill()
            self._holding = False
            self.counts["kill -9 of both while sending"] += 1

    async def _slow_data(self, *arguments: Any) -> Any:
        reply = await self._take_mail(*arguments)
        if self._hold_a_mail:
            self._hold_a_mail, self._holding = False, True
            await asyncio.sleep(30)
        await asyncio.sleep(0.2)
        return reply

    async def _restart_database(self) -> None:
        await until(lambda: self.finished >= self._total * 0.3, None)
        for arguments in (("stop", "-m", "immediate"), ("start",)):
            await control_database(*arguments)
            await asyncio.sleep(2)
        self.counts["database crash"] += 1

    async def _network(self) -> None:
        """Paced by the traffic, so that a slow machine gets the same share of faults."""
        dice, office = self._dice, self._office
        while True:
            due = office.slack.calls.total() + dice.randint(3, 12)
            await until(lambda due=due: office.slack.calls.total() >= due, None)
            service = dice.choice(("Slack", "Slack", "Slack", "model", "model", "mail"))
            if service == "Slack":
                fault = dice.choice((429, 429, 503, "drop", "drop_after"))
                office.slack.fail(dice.choice(SLACK_METHODS), *[fault] * dice.choice((1, 1, 5)))
            elif service == "model":
                fault = dice.choice((429, "hang_up"))
                self._model.script(
                    dice.choice(("gate", "write")), Fault(fault, 0), times=dice.choice((1, 3))
                )
            else:
                fault = office.smtp.hang_up = dice.choice(("before_data", "after_data"))
                await asyncio.sleep(0.3)
                office.smtp.hang_up = None
            self.counts[f"{service} {fault}"] += 1
