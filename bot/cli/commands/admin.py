"""Commands that read or switch the store. They work beside a running server."""

import csv
import json
import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AUDIT_COLUMNS = (
    *("at", "author", "author_address", "conversation", "version", "approvals"),
    *("recipients", "sha256", "status", "accepted", "test"),
)


def stats(
    days: Annotated[int, typer.Option(min=1, max=36_500, help="How far back to count.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Count requests and their outcomes, tokens a draft, and the rules that fired most."""
    from bot.store import reports
    from bot.store.opening import open_existing

    with open_existing() as connection:
        counts = reports.stats(connection, datetime.now(UTC) - timedelta(days=days))
    if as_json:
        typer.echo(json.dumps(counts))
        return
    rules = counts.pop("rules")
    period = f"The last {days} days" if days > 1 else "The last day"
    for title, figures in ((period, counts), ("Rules that fired most", rules)):
        if figures:
            typer.echo(title)
        for name, count in figures.items():
            typer.echo(f"  {name.replace('_', ' '):<26}{count:>8,}")


def export(
    person: Annotated[str, typer.Argument(metavar="PERSON", help="An address or a user id.")],
) -> None:
    """Print all that is stored about a person, as JSON."""
    from pydantic_core import to_json

    from bot.store import reports
    from bot.store.opening import open_existing

    with open_existing() as connection:
        data = reports.export(connection, person.strip())
    typer.echo(to_json(data, indent=2, bytes_mode="base64"))


def audit(
    person: Annotated[str, typer.Option(help="Only this author: an address or a user id.")] = "",
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="From this day on, in UTC.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print who approved which version, for whom and when, as CSV."""
    from bot.store import reports
    from bot.store.opening import open_existing

    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        table = csv.DictWriter(spool, AUDIT_COLUMNS, lineterminator="\n")
        if not as_json:
            table.writeheader()
        with open_existing() as connection:
            start = since and since.replace(tzinfo=UTC)
            for record in reports.approvals(connection, start, person.strip()):
                if as_json:
                    print(json.dumps(record), file=spool)
                else:
                    table.writerow({name: _cell(value) for name, value in record.items()})
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout)


def pause() -> None:
    """Stop all sending, on every replica. Drafting goes on."""
    from bot.store import memory
    from bot.store.opening import open_existing

    with open_existing() as connection:
        memory.set_paused(connection, True)
    typer.echo("Sending is paused. `draftgate resume` allows it again.")


def resume() -> None:
    """Allow sending again. What was refused meanwhile is not sent by itself."""
    from bot.settings import Settings
    from bot.store import memory
    from bot.store.opening import open_existing

    with open_existing() as connection:
        memory.set_paused(connection, False)
    if Settings.load().draftgate_paused:
        typer.echo("Sending stays paused until DRAFTGATE_PAUSED is unset as well.")
    else:
        typer.echo("Sending is allowed.")


def _cell(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, list):
        parts = (" ".join(filter(None, v.values())) if isinstance(v, dict) else v for v in value)
        value = " | ".join(parts)
    text = " ".join(str(value).replace(";", ",").split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def register(app: typer.Typer) -> None:
    for command in (stats, export, audit, pause, resume):
        app.command(rich_help_panel="For admins")(command)
