"""The one place where settings become a bot."""

import getpass
import socket
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial

from platformdirs import user_data_path

from adapters.mail.mailer import build_mailer, drafts_mailbox
from adapters.ports import Channel
from adapters.slack.settings import SlackSettings
from adapters.teams.settings import TeamsSettings
from bot import recorded_example
from bot.domain.situation import Policy
from bot.runtime.app import App
from bot.runtime.drafting import Drafting
from bot.runtime.engine import Engine
from bot.runtime.intake import Intake
from bot.runtime.jobs import Jobs
from bot.runtime.saving import Saving
from bot.runtime.sending import Sending
from bot.runtime.services import Services
from bot.runtime.uptime import Uptime
from bot.runtime.view import StoreView
from bot.runtime.witness import Witness
from bot.settings import Settings
from bot.store import allowances
from bot.store.database import Database
from bot.store.inbox import digest
from bot.store.memory import ChannelMemory
from bot.store.opening import alone, open_database
from pipeline.errors import UserError
from pipeline.models.settings import ModelSettings
from pipeline.run import Pipeline, build_pipeline


def build_app(
    *, serve: bool = True, channels: Callable[[App], Sequence[Channel]] | None = None
) -> App:
    """From the environment. Without `serve` it is one person's own bot, which opens no port."""
    settings, pipeline, mailer = Settings.load(), build_pipeline(), build_mailer()
    with ExitStack() as held:
        database = held.enter_context(open_database(settings.database_url))
        group = _join_group(held, database, serve)
        policy = policy_from(settings, pipeline, can_mail=mailer is not None)
        engine, uptime = Engine(database, group), Uptime(database, group)
        services = Services(database, engine, uptime, Witness(database), policy)
        app = App(
            settings=settings,
            services=services,
            pipeline=pipeline,
            inbox=Intake(services),
            view=StoreView(services),
            jobs=Jobs(
                services,
                Drafting(services, pipeline),
                Sending(services, mailer),
                Saving(services, drafts_mailbox(mailer)),
            ),
            listener=held.enter_context(_bind(settings)) if serve else None,
            resources=AsyncExitStack(),
        )
        for channel in (channels or _configured_channels)(app):
            services.channels[channel.name] = channel
        app.resources.enter_context(held.pop_all())
    app.resources.push_async_callback(pipeline.aclose)
    return app


def policy_from(settings: Settings, pipeline: Pipeline, *, can_mail: bool) -> Policy:
    return Policy(
        undo_seconds=settings.draftgate_undo_seconds,
        can_mail=can_mail,
        paused=settings.draftgate_paused,
        pilot=settings.draftgate_pilot,
        allowed_domains=settings.draftgate_allowed_domains,
        own_domains=settings.draftgate_own_domains,
        daily_drafts=settings.draftgate_daily_drafts,
        daily_mails=settings.draftgate_daily_mails,
        approval=pipeline.style.approval,
        lists=pipeline.style.lists,
        senders=pipeline.style.senders,
        style=digest(pipeline.style.model_dump_json()),
        model=pipeline.model_label,
    )


def slack_channel(services: Services) -> Channel | None:
    """A platform's SDK is slow to import, so that waits until it is known to be in use."""
    if not (slack := SlackSettings.load()).configured:
        return None
    from adapters.slack.channel import SlackChannel

    async def take(name: str, a_minute: int) -> bool:
        return await services.database.run(allowances.take, name, a_minute)

    return SlackChannel(slack, Intake(services), StoreView(services), take)


def teams_channel(services: Services, host: str) -> Channel | None:
    (teams := TeamsSettings.load()).check_host(host)
    if not teams.configured:
        return None
    from adapters.teams.channel import TeamsChannel

    memory = ChannelMemory(services.database)
    return TeamsChannel(teams, Intake(services), StoreView(services), memory)


def _configured_channels(app: App) -> list[Channel]:
    host = app.settings.host
    platforms = list(filter(None, [slack_channel(app.services), teams_channel(app.services, host)]))
    if platforms or app.listener is None:
        return platforms
    from adapters.web.channel import WebChannel

    port = app.listener.getsockname()[1]
    add_models = partial(_add_models, app)
    play = partial(recorded_example.play, app.pipeline.checker)
    return [WebChannel(app.inbox, app.view, app.pipeline, add_models, play, host=host, port=port)]


def _add_models(app: App, settings: ModelSettings) -> None:
    app.pipeline.add_models(settings)
    policy = app.services.configured_policy
    app.services.configured_policy = policy.but(model=app.pipeline.model_label)


def _join_group(held: ExitStack, database: Database, serve: bool) -> str:
    """Servers share their work. A terminal's work is its own, since only it can show the cards."""
    if database.file:
        refusal = (
            f"Another draftgate is running on {database}, and SQLite takes one at a time. "
            "Stop that one, or set DATABASE_URL to another file or to PostgreSQL."
        )
        held.enter_context(alone(database.file.with_name(f"{database.file.name}.lock"), refusal))
        return "server" if serve else "chat"
    if serve:
        return "server"
    group = f"chat-{digest(f'{getpass.getuser()}@{socket.gethostname()}')[:12]}"
    lock_file = user_data_path("draftgate") / f"chat-{digest(str(database.url))[:12]}.lock"
    held.enter_context(alone(lock_file, "You have a chat open on this database already."))
    return group


def _bind(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise UserError(
            f"Cannot listen on {settings.host}:{settings.port}: {reason}. Check HOST and PORT."
        ) from None
