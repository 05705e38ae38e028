"""`draftgate doctor`."""

import textwrap
from typing import Annotated

import typer

COLOURS = {"ok": "green", "off": "yellow", "failed": "red"}


def doctor(
    mailbox: Annotated[
        str, typer.Option(help="Try Save to Drafts there, with a test draft that is then deleted.")
    ] = "",
) -> None:
    """Try each configured service, and name the setting to fix. Sends nothing."""
    import asyncio

    from bot.doctor import examine
    from bot.runtime.logs import log_as_json

    log_as_json("error")
    results = asyncio.run(examine(mailbox))
    for service, state, detail in results:
        mark = typer.style(f"{state:<8}", fg=COLOURS[state])
        typer.echo(f"{mark}{service:<13}{textwrap.indent(detail, ' ' * 21).lstrip()}")
    if any(result.state == "failed" for result in results):
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command()(doctor)
