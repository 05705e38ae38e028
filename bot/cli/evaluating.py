"""The files, progress and printed tables of `draftgate eval`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.cli.common import read_input, writing_to
from bot.domain.phrases import reply_in
from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.evaluation.cases import BUNDLED, DEFAULT_SETS, bundled_text, read_cases
from pipeline.evaluation.journal import Journal
from pipeline.evaluation.judge import Judge
from pipeline.evaluation.judge_calibration import Labelled, calibrate_judge
from pipeline.evaluation.metrics import METRICS
from pipeline.evaluation.privacy import shareable
from pipeline.evaluation.records import STRATEGIES, Estimate, Results
from pipeline.evaluation.report import headline, render_report, shown
from pipeline.evaluation.runner import Runner, is_complete, models_of, setup_of
from pipeline.evaluation.summary import marked, summarise
from pipeline.jsonl import read_all
from pipeline.models.settings import ModelSettings
from pipeline.run import Pipeline, build_pipeline
from pipeline.text.plural import count

T = TypeVar("T")


def run(
    source: str | None,
    out: Path,
    author: Author,
    *,
    repeats: int,
    jobs: int,
    judged: bool,
    compare: Path | None,
    include_private: bool = False,
) -> Results:
    cases, bad_rows = read_cases(source or "The bundled sets", _cases_text(source))
    for row in bad_rows:
        typer.echo(f"Skipped {row.error}", err=True)
    other = _read_results(compare) if compare else None
    with writing_to(out):
        out.mkdir(parents=True, exist_ok=True)
    pipeline = build_pipeline(wait_for_models=True)
    setup = setup_of(pipeline)
    with writing_to(out):
        journal = Journal(out / "unfinished.jsonl", setup)
        judge = Judge(pipeline.settings) if judged and pipeline.models else None
        runner = Runner(pipeline, judge, author, reply_in, journal, _progress)
        running = runner.run(cases, repeats, jobs)
        try:
            outcomes = asyncio.run(_closing(running, pipeline, judge))
        except KeyboardInterrupt:
            typer.echo("Stopped. Run the same command again to resume.", err=True)
            raise
        models = models_of(pipeline)
        results = summarise(cases, outcomes, bad_rows, models, setup, judged=bool(judge))
        if not include_private:
            results = shareable(results)
            other = other and shareable(other, hidden=results.withheld)
        (out / "results.json").write_text(results.model_dump_json(indent=1), "utf-8")
        (out / "report.html").write_text(render_report(results, other), "utf-8")
        if unfinished := [outcome for outcome in outcomes if not is_complete(outcome)]:
            failed = count(len(unfinished), "outcome")
            typer.echo(
                f"The model failed on {failed}. Run this again to retry those. Until then "
                f"{journal.path} holds every note, private ones too.",
                err=True,
            )
        else:
            journal.discard()
    _print_summary(results)
    if include_private:
        typer.echo("Both files hold every note, private ones too.", err=True)
    elif results.withheld:
        some = count(len(results.withheld), "case")
        typer.echo(f"Text is withheld for {some}; --include-private adds it.", err=True)
    typer.echo(f"Report: {out / 'report.html'}", err=True)
    return results


def measure_judge(source: str | None, out: Path, author: Author, jobs: int) -> None:
    text = read_input(source, batch=True) if source else bundled_text("verify")
    drafts = read_all(source or "The bundled drafts", text, Labelled)
    judge = Judge(ModelSettings.load())
    with writing_to(out):
        out.mkdir(parents=True, exist_ok=True)
        with _progress(len(drafts)) as tick:
            found = asyncio.run(_closing(calibrate_judge(judge, drafts, author, jobs, tick), judge))
        (out / "judge.json").write_text(found.model_dump_json(indent=1), "utf-8")
    figures = {
        "Judge": found.graded[0].judgement.model,
        "Drafts graded": f"{len(drafts) - found.missing} of {len(drafts)}",
        "Faults caught": as_percent(found.caught),
        "Faithful drafts flagged": as_percent(found.false_alarms),
        "Balanced accuracy": _as_decimal(found.balanced_accuracy),
        "AUC": _as_decimal(found.auc),
    }
    typer.echo("\n".join(f"{label:<26}{figure}" for label, figure in figures.items()))


def as_percent(share: Estimate | None) -> str:
    if share is None:
        return "not run"
    return f"{share.value:.0%} of {share.cases} (95% interval {share.low:.0%} to {share.high:.0%})"


async def _closing(work: Awaitable[T], *clients: Pipeline | Judge | None) -> T:
    try:
        return await work
    finally:
        for client in filter(None, clients):
            await client.aclose()


def _as_decimal(value: float | None) -> str:
    return "not run" if value is None else f"{value:.2f}"


def _cases_text(source: str | None) -> str:
    if source is None:
        return "".join(map(bundled_text, DEFAULT_SETS))
    if source in BUNDLED and not Path(source).is_file():
        return bundled_text(source)
    return read_input(source, batch=True)


def _read_results(path: Path) -> Results:
    file = path / "results.json" if path.is_dir() else path
    try:
        return marked(Results.model_validate_json(read_input(file, batch=True)))
    except ValidationError:
        raise UserError(f"--compare: {file} is not the results.json of an evaluation.") from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal; in a log, a line for each tenth."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task("Evaluating", total=total)

        def tick() -> None:
            bar.advance(task)
            done = int(bar.tasks[0].completed)
            if bar.disable and done * 10 // total > (done - 1) * 10 // total:
                typer.echo(f"{done} of {total} done", err=True)

        yield tick


def _print_summary(results: Results) -> None:
    typer.echo("\n".join(headline(results)))
    baseline = "the plain prompt" if results.models else "the notes as typed, unchecked"
    typer.echo(f"\nBaseline is {baseline}; Gated is draftgate.")
    typer.echo(f"{'':<28}{'Baseline':>10}{'Gated':>10}")
    for name, metric in METRICS.items():
        values = [results.summary[strategy][name] for strategy in STRATEGIES]
        if all(value is None for value in values):
            continue
        cells = ("not run" if value is None else shown(value, metric) for value in values)
        typer.echo(f"{metric.label:<28}" + "".join(f"{cell:>10}" for cell in cells))
