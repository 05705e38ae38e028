"""Plays the recorded example in a terminal."""

from adapters.ports import Transcript
from adapters.terminal.preview import live_preview
from adapters.terminal.screen import Screen
from bot.recorded_example import play, recording
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels


async def play_in_terminal() -> None:
    screen, local, seen = Screen(), LocalModels(), list[Transcript]()
    screen.say(
        "\nA recording. A model wrote these replies earlier, and the checks run now. "
        "Nothing can be sent.\n",
        "yellow",
    )
    screen.say(f"{recording().notes}\n", "")
    if local.enabled and local.downloaded:  # an example is not worth the wait for a download
        local.load()
    with live_preview(screen.console) as show:
        await play(FactChecker(local), seen.append, show)
    for post in seen[-1].posts:
        if post.card:
            screen.show(post.card, None, post.id)
    screen.say(
        "That was a recording, and nothing was sent. Commands like those work in draftgate chat.\n"
        "With a key, run draftgate init again."
    )
