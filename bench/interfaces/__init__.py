"""How long each feature takes through Slack, Teams, the web chat and the command line.

A real `draftgate serve` on SQLite talks to the loopback fakes with no language model, so the time
is all our own. Each figure is a median, after one walk that warms the server up.
"""

import asyncio
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from bench.interfaces.chats import Commands, until
from bench.interfaces.notes import Case, new_case
from bench.interfaces.serving import SERVERS, teams, usual_settings
from bench.interfaces.walks import timed, walk_chat, walk_commands, walk_web
from tests.fakes.model import FakeModel
from tests.fakes.smtp import FakeSmtp

SIZES = (6, 60)
ROUNDS = 3
INTERFACES = ("slack", "teams", "web", "cli")
FEATURES = ("first_response", "question", "draft", "revise", "edit", "sources", "approve", "check")
SLOW_MODEL_REQUESTS = 20


class Run:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self.figures: dict[str, float] = {}
        self._folder = folder
        self._settings = settings
        self._random = Random(10)

    async def servers(self) -> None:
        for interface, serving in SERVERS.items():
            walk = walk_web if interface == "web" else walk_chat
            async with serving(self._settings, self._folder) as served:
                self.figures[f"{interface}_start_ms"] = served.start_ms
                await walk(served.new_chat(), self._case(SIZES[0]))
                for size in SIZES:
                    walks = [await walk(served.new_chat(), self._case(size)) for _ in range(ROUNDS)]
                    for name in FEATURES:
                        took = median(one[name] for one in walks)
                        self.figures[f"{interface}_{name}_{size}_ms"] = took

    async def teams_with_a_slow_model(self) -> None:
        with FakeModel(latency=lambda call: 60) as model:
            async with teams(self._settings | model.env, self._folder) as served:
                waits = []
                for _ in range(SLOW_MODEL_REQUESTS + 1):
                    waits.append(await timed(served.new_chat().say(self._case(6).notes)))
                    await until(lambda: model.calls)
        self.figures["teams_ack_median_ms"] = median(waits[1:])
        self.figures["teams_ack_worst_ms"] = max(waits[1:])

    async def commands(self) -> None:
        commands = Commands(self._settings, self._folder)
        self.figures["help_ms"] = median([await timed(commands.run("--help")) for _ in range(5)])
        for size in SIZES:
            times = await walk_commands(commands, self._case(size))
            self.figures |= {f"cli_{name}_{size}_ms": took for name, took in times.items()}

    def _case(self, size: int) -> Case:
        return new_case(size, self._random)


def measure() -> dict[str, float]:
    settings = usual_settings() | {"DRAFTGATE_MODEL": "none"}
    with TemporaryDirectory() as folder, FakeSmtp() as smtp:
        run = Run(Path(folder), settings | smtp.env)
        for part in (run.servers, run.teams_with_a_slow_model, run.commands):
            asyncio.run(part())
    _report(run.figures, settings["DRAFTGATE_LOCAL_MODELS"])
    return run.figures


def _report(figures: dict[str, float], checks: str) -> None:
    def cell(*keys: str) -> str:
        return f"{' / '.join(f'{figures[key]:.0f}' for key in keys if key in figures):>14}"

    print(f"Milliseconds at 6 / 60 notes, with no language model and the local models {checks}")
    print(f"  {'':16}{''.join(f'{name:>14}' for name in INTERFACES)}")
    for feature in FEATURES:
        cells = (cell(*(f"{name}_{feature}_{size}_ms" for size in SIZES)) for name in INTERFACES)
        print(f"  {feature.replace('_', ' '):16}{''.join(cells)}")
    print(f"  {'start to serving':16}{''.join(cell(f'{name}_start_ms') for name in INTERFACES)}")
    print(f"  --help: {figures['help_ms']:.0f}. The cli figures are single runs, with start-up.")
    print(
        f"  Teams acknowledges in {figures['teams_ack_median_ms']:.0f} while the model hangs "
        f"(worst of {SLOW_MODEL_REQUESTS}: {figures['teams_ack_worst_ms']:.0f})."
    )
