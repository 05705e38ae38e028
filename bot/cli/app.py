"""The `draftgate` command. Commands import their machinery when run, so `--help` is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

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
    help="Turn rough notes into a checked draft, and send only what you approve.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
for module in (init, serve, draft, check, trace, evaluate, calibrate, doctor, teams_package, admin):
    module.register(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"draftgate {version('draftgate')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None: ...


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows cannot take "✓" otherwise
    if sys.argv[1:2] in (["draft"], ["check"]):
        # A fifth of a short run went into searching the libraries' objects for garbage.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        app()
    except UserError as error:
        typer.echo(f"draftgate: {error}", err=True)
        raise SystemExit(2) from None
