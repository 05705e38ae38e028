"""The `draftgate` command. Commands import their machinery when run, so `--help` is quick."""

import io
import sys

import typer

from bot.cli.commands import (
    admin,
    calibrate,
    check,
    doctor,
    draft,
    init,
    serve,
    teams_package,
    trace,
)
from bot.cli.commands import eval as evaluate
from pipeline.errors import UserError

app = typer.Typer(
    help="Turn bullet notes into a checked draft, and send only what you approve.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (init, serve, draft, check, trace, evaluate, calibrate, doctor, teams_package, admin):
    module.register(app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows cannot take "✓" otherwise
    try:
        app()
    except UserError as error:
        typer.echo(f"draftgate: {error}", err=True)
        raise SystemExit(2) from None
