"""A real `draftgate serve` on SQLite, behind the loopback fakes of one interface."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

from aiohttp import ClientSession

from bench.interfaces.chats import SlackChat, TeamsChat, WebChat
from pipeline.checks.local.models import LocalModels
from tests.drivers.base import User
from tests.drivers.slack import SlackDriver
from tests.drivers.teams import TeamsDriver
from tests.fakes.process import Server

Settings = dict[str, str]
_serial = count()


@dataclass(frozen=True)
class Served:
    new_chat: Callable[[], Any]  # with a new person, where the interface has several
    database_url: str
    start_ms: float


def usual_settings() -> Settings:
    models = LocalModels()
    return {
        "DRAFTGATE_UNDO_SECONDS": "0",
        "DRAFTGATE_LOCAL_MODELS": "on" if models.enabled and models.downloaded else "off",
        "PYTHONDONTWRITEBYTECODE": "",  # an installed copy does not compile itself at each start
    }


@asynccontextmanager
async def slack(settings: Settings, folder: Path) -> AsyncIterator[Served]:
    driver = SlackDriver()
    try:
        async with _serving(settings | driver.slack.env, folder) as (url, *facts):
            driver.slack.bot_urls = [url]
            yield Served(lambda: SlackChat(driver, driver.slack.add_user(_person())), *facts)
    finally:
        await driver.close()


@asynccontextmanager
async def teams(settings: Settings, folder: Path) -> AsyncIterator[Served]:
    def new_chat() -> TeamsChat:
        driver.teams.directory[person := _person()] = {}
        return TeamsChat(driver, person)

    driver = TeamsDriver()
    async with driver.teams, _serving(settings | driver.teams.env, folder) as (url, *facts):
        driver.teams.bot_url = f"{url}/api/messages"
        yield Served(new_chat, *facts)


@asynccontextmanager
async def web(settings: Settings, folder: Path) -> AsyncIterator[Served]:
    async with _serving(settings, folder) as (url, *facts), ClientSession() as http:
        yield Served(lambda: WebChat(http, url), *facts)


SERVERS = {"slack": slack, "teams": teams, "web": web}


@asynccontextmanager
async def _serving(settings: Settings, folder: Path) -> AsyncIterator[Any]:
    database_url = f"sqlite:///{folder}/{next(_serial)}.db"
    began = perf_counter()
    async with Server(settings | {"DATABASE_URL": database_url}, folder) as server:
        yield server.url, database_url, (perf_counter() - began) * 1000


def _person() -> Any:
    number = next(_serial)
    return User(f"person{number}", "Sam Okafor", f"sam{number}@example.com")
