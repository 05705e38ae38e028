"""How long each feature takes through Slack, Teams, the web chat and the command line.

A real `draftgate serve` on SQLite talks to the loopback fakes with no language model, so the time
is all our own. Each figure is a median, after one walk that warms the server up.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from aiohttp import ClientSession

from bench.interfaces.notes import Case, new_case
from bench.interfaces.walks import run_command, until, walk_chat, walk_commands, walk_web
from pipeline.checks.local.models import LocalModels
from tests.drivers.base import User
from tests.drivers.slack import SlackDriver
from tests.drivers.teams import TeamsDriver
from tests.fakes.model import FakeModel
from tests.fakes.process import Server
from tests.fakes.smtp import FakeSmtp

Walk = Callable[[Case], Awaitable[dict[str, float]]]

SIZES = (6, 60)
ROUNDS = 3
INTERFACES = ("slack", "teams", "web", "cli")
FEATURES = ("first_response", "question", "draft", "revise", "edit", "sources", "approve", "check")
SLOW_MODEL_REQUESTS = 20


class Run:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self.figures: dict[str, float] = {}
        self._folder = folder
        self._settings = settings
        self._random = Random(10)
        self._serial = count()

    async def slack(self) -> None:
        driver = SlackDriver()
        try:
            async with self._serving("slack", driver.slack.env) as server:
                driver.slack.bot_urls = [server.url]
                await self._time(
                    "slack",
                    lambda case: walk_chat(driver, driver.slack.add_user(self._person()), case),
                )
        finally:
            await driver.close()

    async def teams(self) -> None:
        driver = TeamsDriver()
        async with driver.teams as teams, self._serving("teams", teams.env) as server:
            teams.bot_url = f"{server.url}/api/messages"
            await self._time("teams", lambda case: walk_chat(driver, self._colleague(teams), case))

    async def teams_with_a_slow_model(self) -> None:
        with FakeModel(latency=lambda call: 60) as model:
            async with (
                TeamsDriver().teams as teams,
                self._serving("", teams.env | model.env) as server,
            ):
                teams.bot_url = f"{server.url}/api/messages"
                waits = []
                for _ in range(SLOW_MODEL_REQUESTS + 1):
                    message = teams.message(self._case(6).notes, by=self._colleague(teams))
                    began = perf_counter()
                    assert (await teams.send(message)).status == 200
                    waits.append((perf_counter() - began) * 1000)
                    await asyncio.wait_for(until(lambda: model.calls), 30)
        self.figures["teams_ack_median_ms"] = median(waits[1:])
        self.figures["teams_ack_worst_ms"] = max(waits[1:])

    async def web(self) -> None:
        async with self._serving("web", {}) as server, ClientSession() as http:
            await self._time("web", partial(walk_web, http, server.url))

    async def commands(self) -> None:
        helps = [await run_command(self._settings, self._folder, "--help") for _ in range(5)]
        self.figures["help_ms"] = median(helps)
        for size in SIZES:
            times = await walk_commands(self._settings, self._folder, self._case(size))
            self.figures |= {f"cli_{name}_{size}_ms": took for name, took in times.items()}

    async def _time(self, interface: str, walk: Walk) -> None:
        await walk(self._case(SIZES[0]))
        for size in SIZES:
            walks = [await walk(self._case(size)) for _ in range(ROUNDS)]
            for name in FEATURES:
                self.figures[f"{interface}_{name}_{size}_ms"] = median(one[name] for one in walks)

    @asynccontextmanager
    async def _serving(self, interface: str, settings: dict[str, str]) -> AsyncIterator[Any]:
        database = {"DATABASE_URL": f"sqlite:///{self._folder}/{next(self._serial)}.db"}
        began = perf_counter()
        async with Server(self._settings | database | settings, self._folder) as server:
            if interface:
                self.figures[f"{interface}_start_ms"] = (perf_counter() - began) * 1000
            yield server

    def _case(self, size: int) -> Case:
        return new_case(size, self._random)

    def _person(self) -> Any:
        number = next(self._serial)
        return User(f"person{number}", "Sam Okafor", f"sam{number}@example.com")

    def _colleague(self, teams: Any) -> Any:
        teams.directory[person := self._person()] = {}
        return person


def measure() -> dict[str, float]:
    models = LocalModels()
    checks = "on" if models.enabled and models.downloaded else "off"
    settings = {
        "DRAFTGATE_MODEL": "none",
        "DRAFTGATE_UNDO_SECONDS": "0",
        "DRAFTGATE_LOCAL_MODELS": checks,
    }
    with TemporaryDirectory() as folder, FakeSmtp() as smtp:
        run = Run(Path(folder), settings | smtp.env)
        for part in (run.slack, run.teams, run.teams_with_a_slow_model, run.web, run.commands):
            asyncio.run(part())
    _report(run.figures, checks)
    return run.figures


def _report(figures: dict[str, float], checks: str) -> None:
    def cell(*keys: str) -> str:
        return f"{' / '.join(f'{figures[key]:.0f}' for key in keys if key in figures):>14}"

    print(f"Milliseconds at 6 / 60 notes, with no language model and the local models {checks}")
    print(f"  {'':16}{''.join(f'{name:>14}' for name in INTERFACES)}")
    for feature in FEATURES:
        cells = (cell(*(f"{name}_{feature}_{size}_ms" for size in SIZES)) for name in INTERFACES)
        print(f"  {feature.replace('_', ' '):16}{''.join(cells)}")
    print(f"  {'start to serving':16}{''.join(cell(f'{name}_start_ms') for name in INTERFACES)}")
    print(f"  --help: {figures['help_ms']:.0f}. The cli figures are single runs, with start-up.")
    print(
        f"  Teams acknowledges in {figures['teams_ack_median_ms']:.0f} while the model hangs "
        f"(worst of {SLOW_MODEL_REQUESTS}: {figures['teams_ack_worst_ms']:.0f})."
    )
