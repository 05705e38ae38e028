"""Tries each configured service, and says which setting to fix."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple

from adapters.mail.mailer import build_mailer, drafts_mailbox
from adapters.ports import Channel, ChannelError
from bot.domain.situation import Policy
from bot.runtime.engine import Engine
from bot.runtime.services import Services
from bot.runtime.uptime import Uptime
from bot.runtime.witness import Witness
from bot.settings import Settings
from bot.store import memory
from bot.store.database import Database
from bot.store.opening import open_database
from bot.wiring import slack_channel, teams_channel
from pipeline.checks.local.models import LocalModels
from pipeline.errors import UserError
from pipeline.memory.team import TeamFacts
from pipeline.models.probe import probe_models
from pipeline.models.settings import ModelSettings
from pipeline.style.guide import load_style
from pipeline.style.scores import load_weights
from pipeline.text.plural import count

PATIENCE_SECONDS = 45


class Result(NamedTuple):
    service: str
    state: Literal["ok", "off", "failed"]
    detail: str


class NotInUse(Exception):
    """Nothing is wrong. The message says what is missed, and how to get it."""


async def examine(mailbox: str = "") -> list[Result]:
    settings = Settings.load()
    probes: dict[str, Callable[[], Awaitable[str]]] = {
        "Database": partial(asyncio.to_thread, _database, settings),
        "Style": partial(asyncio.to_thread, _style),
        "Team facts": partial(asyncio.to_thread, _team_facts),
        "Model": _model,
        "Fact checks": partial(asyncio.to_thread, _local_models),
        "Slack": partial(_channel, slack_channel, "SLACK_BOT_TOKEN"),
        "Teams": partial(_channel, partial(teams_channel, host=settings.host), "MICROSOFT_APP_ID"),
        "Mail": _mail,
        "Drafts": partial(_drafts, mailbox),
    }
    return await asyncio.gather(*(_try(service, probe) for service, probe in probes.items()))


async def _try(service: str, probe: Callable[[], Awaitable[str]]) -> Result:
    try:
        return Result(service, "ok", await asyncio.wait_for(probe(), PATIENCE_SECONDS))
    except NotInUse as reason:
        return Result(service, "off", str(reason))
    except (UserError, ChannelError) as error:
        return Result(service, "failed", str(error))
    except TimeoutError:
        return Result(service, "failed", f"No answer in {PATIENCE_SECONDS} seconds.")


def _database(settings: Settings) -> str:
    with open_database(settings.database_url) as database:
        if settings.draftgate_paused:
            return f"{database}. Sending is paused by DRAFTGATE_PAUSED."
        if database.call(memory.is_paused):
            return f"{database}. Sending is paused until `draftgate resume`."
        return str(database)


def _style() -> str:
    load_style()
    load_weights()
    return "The style guide and the weights are valid."


def _team_facts() -> str:
    if (team := TeamFacts.from_settings(LocalModels())) is None:
        raise NotInUse("DRAFTGATE_FACTS is not set.")
    passages, problems = team.survey()
    summary = f"{count(passages, 'passage')} in {team.folder}"
    if problems:
        raise UserError("\n".join([f"DRAFTGATE_FACTS: {summary}. Not read:", *problems]))
    return summary


async def _model() -> str:
    if not (probes := await probe_models(ModelSettings.load())):
        raise NotInUse("Drafts use your own words. `draftgate init` adds a model.")
    summary = "\n".join(f"{probe.name}: {probe.detail}" for probe in probes)
    if not all(probe.ok for probe in probes):
        raise UserError(summary)
    return summary


def _local_models() -> str:
    models = LocalModels()
    if not models.enabled:
        raise NotInUse("Values and words only, because DRAFTGATE_LOCAL_MODELS is off.")
    if not models.downloaded:
        raise NotInUse("The models download at first use, or now with `draftgate download-models`.")
    models.load()
    return f"The local models load from {models.folder}"


async def _channel(build: Callable[[Services], Channel | None], setting: str) -> str:
    # A probe stores nothing, so this database is never opened and cannot be what fails.
    with closing(Database("sqlite:///unused")) as database:
        engine, uptime = Engine(database, "doctor"), Uptime(database, "doctor")
        channel = build(Services(database, engine, uptime, Witness(database), Policy()))
        if channel is None:
            raise NotInUse(f"{setting} is not set.")
        try:
            return await channel.probe()
        finally:
            await channel.stop()


async def _mail() -> str:
    if (mailer := build_mailer()) is None:
        raise NotInUse("Approve hands the text back. Set SMTP_URL and MAIL_FROM to send.")
    return await mailer.probe()


async def _drafts(address: str) -> str:
    if (mailbox := drafts_mailbox(build_mailer())) is None:
        raise NotInUse("Save to Drafts gives a file, as DRAFTGATE_SAVE_TO_MAILBOX is off.")
    if not address:
        raise NotInUse("Switched on, but not tried. `--mailbox ADDRESS` saves a test draft there.")
    return await mailbox.probe_drafts(address)
