"""`draftgate draft`: notes in, a question or a checked draft out. It never sends."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.common import Jobs, Sender, Today, author_from, read_input

_WRITING = "How to write it (words in the notes win over these)"


def _choice(flag: str, choices: str) -> object:
    """Listed in its help, as the column of types would cut the words in two."""
    return typer.Option(
        flag, metavar="NAME", help=choices, case_sensitive=False, rich_help_panel=_WRITING
    )


def draft(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="The notes, or - for standard input.")
    ] = None,
    jsonl: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A batch: rows of {id, notes, answers?}, one a line."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Your next reply: an answer or a change. Repeatable."),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="PATH", help="A document or mail to draw on. Repeatable."),
    ] = None,
    jobs: Jobs = 4,
    today: Today = None,
    sender: Sender = None,
    format_: Annotated[
        Literal["email", "slack", "teams", "whatsapp", "sms"] | None,
        _choice("--format", "email, slack, teams, whatsapp or sms."),
    ] = None,
    tone: Annotated[
        str | None,
        typer.Option(help="formal, friendly, firm, or your own words.", rich_help_panel=_WRITING),
    ] = None,
    preset: Annotated[
        Literal["professional", "friendly", "persuasive", "creative"] | None,
        _choice("--preset", "professional, friendly, persuasive or creative."),
    ] = None,
    size: Annotated[
        Literal["small", "medium", "large"] | None,
        _choice("--size", "small, medium or large."),
    ] = None,
    audience: Annotated[
        str | None, typer.Option(help="Who reads it.", rich_help_panel=_WRITING)
    ] = None,
    purpose: Annotated[
        str | None, typer.Option(help="What it should achieve.", rich_help_panel=_WRITING)
    ] = None,
    subject: Annotated[
        bool | None, typer.Option(help="With or without a subject.", rich_help_panel=_WRITING)
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="By default, that of the notes.", rich_help_panel=_WRITING)
    ] = None,
    variants: Annotated[
        int | None,
        typer.Option(min=1, max=5, help="How many to choose among.", rich_help_panel=_WRITING),
    ] = None,
) -> None:
    """Print the question that the notes raise, or a checked draft. Never sends."""
    import asyncio

    from bot.cli.drafts import draft_batch, draft_one
    from pipeline.errors import UserError
    from pipeline.request import Options

    options = Options(
        format=format_,
        tone=tone,
        preset=preset,
        size=size,
        audience=audience,
        purpose=purpose,
        subject=subject,
        language=language,
        variants=variants,
    )
    author = author_from(today, sender)
    if jsonl is not None and file is None:
        if files:
            raise UserError("--file goes with one file of notes, not with --jsonl.")
        if answer:
            raise UserError("With --jsonl, give each row its own `answers` instead of --answer.")
        asyncio.run(draft_batch(read_input(jsonl, batch=True), options, author, jobs))
    elif file is not None and jsonl is None:
        raise typer.Exit(
            asyncio.run(draft_one(file, files or [], answer or [], options, author, as_json))
        )
    else:
        raise UserError("Give one file of notes (- for standard input), or --jsonl FILE.")


def register(app: typer.Typer) -> None:
    app.command()(draft)
