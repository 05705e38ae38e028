"""`draftgate eval`: does draftgate help, on these cases and this model?"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import Sender, Today, author_from


def evaluate(
    cases: Annotated[
        str | None,
        typer.Argument(
            metavar="CASES",
            help="A JSON Lines file, - for standard input, or a bundled set: requests, replies, "
            "core, hard or gate. Default: core, hard and gate.",
        ),
    ] = None,
    *,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where report.html and results.json go.")
    ] = Path("evaluation"),
    repeat: Annotated[int, typer.Option(min=1, help="Run each case this many times.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, help="How many cases to run at once.")] = 4,
    judge: Annotated[
        bool, typer.Option(help="Have a model judge the drafts, and ask each checker twice.")
    ] = True,
    compare: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Show an earlier run beside this one.")
    ] = None,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[METRIC=]N", help="Exit with 1 below this. Default metric: gate_accuracy."
        ),
    ] = None,
    fail_over: Annotated[
        list[str] | None, typer.Option(metavar="METRIC=N", help="Exit with 1 above this.")
    ] = None,
    calibrate_judge: Annotated[
        bool,
        typer.Option(
            "--calibrate-judge", help="Instead, measure the judge: CASES are labelled drafts."
        ),
    ] = False,
    include_private: Annotated[
        bool,
        typer.Option("--include-private", help="Put private and left-out notes in both files too."),
    ] = False,
    today: Today = None,
    sender: Sender = None,
) -> None:
    """Compare draftgate with a plain prompt to the same model, and write a report."""
    from bot.cli import evaluating
    from pipeline.errors import UserError
    from pipeline.evaluation.summary import Bound

    author = author_from(today, sender)
    bounds = [Bound.parse(text, is_floor=True) for text in fail_under or ()]
    bounds += [Bound.parse(text, is_floor=False) for text in fail_over or ()]
    if calibrate_judge:
        if bounds or compare:
            raise UserError("--calibrate-judge takes no --compare, --fail-under or --fail-over.")
        evaluating.measure_judge(cases, out, author, jobs)
        return
    results = evaluating.run(
        cases,
        out,
        author,
        repeats=repeat,
        jobs=jobs,
        judged=judge,
        compare=compare,
        include_private=include_private,
    )
    breaches = [breach for bound in bounds if (breach := bound.breach(results))]
    if bounds and results.errors:
        breaches.append("Some rows could not be read, so the bounds were not tested on every case.")
    if breaches:
        typer.echo("\n".join(breaches), err=True)
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
