"""`draftgate init`."""

import sys
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from pipeline.models.setup import Question


def init() -> None:
    """Set up a model: try an API key or an Ollama address, and save it to .env."""
    import asyncio

    from pipeline.models.setup import ENV_FILE, Question, set_up

    typer.echo(
        "Paste an API key from Anthropic, OpenAI, OpenRouter, Gemini or NVIDIA,\n"
        "or the address of Ollama, such as localhost:11434. What you type is not shown.\n"
        "No key? Press Enter to play a recorded example."
    )
    key = typer.prompt("Key or address", "", show_default=False, hide_input=sys.stdin.isatty())
    if not key.strip():
        from bot.cli.playback import play_in_terminal

        asyncio.run(play_in_terminal())
        return
    answers = {"key": key}
    while isinstance(outcome := asyncio.run(set_up(answers)), Question):
        answers[outcome.name] = _ask(outcome)
    typer.echo(
        f"{outcome.model_for('writer')} answers. Saved to {ENV_FILE.absolute()}, which only you "
        "can read.\nNext, in this folder: draftgate serve"
    )


def _ask(question: "Question") -> str:
    numbered = {str(number): choice for number, choice in enumerate(question.choices, 1)}
    for number, choice in numbered.items():
        typer.echo(f"{number:>4}  {choice}")
    answer: str = typer.prompt(question.text, prompt_suffix=" ").strip()
    return numbered.get(answer, answer)


def register(app: typer.Typer) -> None:
    app.command()(init)
