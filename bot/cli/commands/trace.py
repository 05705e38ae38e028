"""`draftgate trace`: what each stage did with a stored request."""

from pathlib import Path
from typing import Annotated

import typer


def trace(
    request: Annotated[
        str, typer.Argument(metavar="[ID]", help="A request's id, or the start of one.")
    ] = "",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the trace player to one HTML file.")
    ] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Put left-out notes and Bcc in the file too.")
    ] = False,
) -> None:
    """Show what each stage did with a request. With no ID, list the latest requests."""
    from adapters.terminal.trace import print_requests, print_runs
    from adapters.web.trace import runs_of
    from adapters.web.trace_file import may_hold_private_words, trace_file
    from bot.store import transcripts
    from bot.store.opening import open_existing
    from pipeline.errors import UserError

    if html and not request:
        raise UserError("--html needs a request's id. `draftgate trace` lists them.")
    with open_existing() as connection:
        if not request:
            print_requests(transcripts.threads(connection))
            return
        transcript = transcripts.by_id(connection, request)
    runs = runs_of(transcript.traces, transcript.versions)
    if not any(run.steps for run in runs):
        raise UserError(f"No stage has run for {transcript.conversation} yet.")
    if html is None:
        print_runs(runs)
        return
    try:
        html.write_text(trace_file(transcript, include_private=include_private), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {html}: {error.strerror}.") from None
    holds = "It holds the notes and the drafts."
    if include_private:
        holds = "It holds the notes, those left out too."
    elif may_hold_private_words(transcript):
        holds = "Its steps have no text, as some may be private; --include-private adds it."
    typer.echo(f"Wrote {html}. {holds}", err=True)


def register(app: typer.Typer) -> None:
    app.command()(trace)
