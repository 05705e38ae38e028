"""`draftgate serve` and `draftgate chat`: the two ways to run the bot."""

import gc
import signal
from contextlib import suppress

import typer


def serve() -> None:
    """Run the bot for Slack and Teams, or as a web chat where neither is set up.

    It listens on HOST and PORT. Settings come from the environment, or from .env in this folder.
    """
    import asyncio

    gc.disable()  # until `tune`: importing makes no garbage, and looking for some slows the start
    from bot.runtime.logs import log_as_json
    from bot.settings import Settings

    log_as_json(Settings.load().draftgate_log_level)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve())


def chat() -> None:
    """Draft, revise and approve messages in this terminal."""
    import asyncio

    from bot.runtime.logs import log_as_json

    log_as_json("error")
    with suppress(KeyboardInterrupt):
        asyncio.run(_chat())


async def _serve() -> None:
    import asyncio

    from bot.runtime.tuning import tune
    from bot.wiring import build_app

    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait
        loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    async with build_app() as app:
        channels = app.services.channels
        if address := getattr(channels.get("web"), "address", ""):
            typer.echo(f"The web chat is at {address}")
        else:
            typer.echo(f"Serving {' and '.join(map(str.title, channels))} at {app.url}")
        await tune()
        await stop.wait()


async def _chat() -> None:
    from adapters.terminal.channel import TerminalChannel
    from bot.wiring import build_app

    app = build_app(serve=False, channels=lambda app: [TerminalChannel(app.inbox, app.view)])
    async with app:
        terminal = app.services.channels["terminal"]
        assert isinstance(terminal, TerminalChannel)
        await terminal.run(app.idle)


def register(app: typer.Typer) -> None:
    app.command()(serve)
    app.command()(chat)
