"""`draftgate check`: anyone's draft against its notes. And the models that it needs."""

from typing import Annotated

import typer

from bot.cli.common import Jobs, Sender, Today, author_from, read_input
from pipeline.errors import UserError


def check(
    notes: Annotated[
        str | None, typer.Argument(metavar="NOTES", help="The notes, or - for standard input.")
    ] = None,
    draft: Annotated[
        str | None, typer.Argument(metavar="DRAFT", help="The draft, or - for standard input.")
    ] = None,
    jsonl: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A batch: rows of {id, source, text}, one a line."),
    ] = None,
    no_coverage: Annotated[
        bool, typer.Option("--no-coverage", help="The text need not use every note.")
    ] = False,
    jobs: Jobs = 4,
    today: Today = None,
    sender: Sender = None,
) -> None:
    """Check anyone's draft against notes. Exits with 1 on a fault, 3 if a check could not run."""
    import asyncio

    from bot.cli.checks import check_batch, check_one

    author = author_from(today, sender)
    if jsonl is not None and notes is None:
        checking = check_batch(
            read_input(jsonl, batch=True), author, jobs, coverage=not no_coverage
        )
    elif jsonl is not None or notes is None or draft is None:
        raise UserError("Give a file of notes and a file with the draft, or --jsonl FILE.")
    elif notes == draft == "-":
        raise UserError("Only one of the notes and the draft can come from standard input.")
    else:
        texts = read_input(notes), read_input(draft)
        checking = check_one(*texts, author, coverage=not no_coverage)
    raise typer.Exit(asyncio.run(checking))


def download_models() -> None:
    """Fetch the fact-check models now, and print the folder that holds them."""
    from pipeline.checks.local.models import LocalModels, LocalModelSettings

    models = LocalModels(
        LocalModelSettings.load().model_copy(update={"draftgate_local_models": "on"})
    )
    models.load()
    typer.echo(models.folder.parent)


def register(app: typer.Typer) -> None:
    app.command()(check)
    app.command()(download_models)
