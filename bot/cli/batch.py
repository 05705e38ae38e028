"""Works through the rows of a batch side by side, and prints the results in their order."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from pipeline.jsonl import BadRow, Row

R = TypeVar("R", bound=Row[Any] | BadRow)


async def print_rows(
    rows: Sequence[R], run: Callable[[R], Awaitable[dict[str, Any]]], jobs: int
) -> None:
    free = asyncio.Semaphore(jobs)
    # Results that go to the terminal are their own progress, and a bar would write over them.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=Console(stderr=True),
        disable=hidden,
        transient=True,
        redirect_stdout=False,
    ) as progress:
        bar = progress.add_task("Rows", total=len(rows))

        async def one(row: R) -> dict[str, Any]:
            async with free:
                result = await run(row)
            progress.advance(bar)
            return {"id": row.id} | result

        for task in [asyncio.create_task(one(row)) for row in rows]:
            typer.echo(json.dumps(await task, ensure_ascii=False))
