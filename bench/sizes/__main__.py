"""`make bench-sizes`. A scripted model answers at once, so the figures are all our own.

Each interface gets a new server for each size, and a figure is the median of three requests. On
the command line it is one run, with its start. It fails if a ratio is over the limit.
"""

import argparse
import asyncio
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from bench.interfaces.chats import Chat, Commands
from bench.interfaces.notes import new_case
from bench.interfaces.serving import SERVERS, Served, Settings, usual_settings
from bench.sizes.features import FEATURES, Scene
from bench.sizes.meter import Used
from tests.fakes.model import FakeModel
from tests.fakes.smtp import FakeSmtp

INTERFACES = (*SERVERS, "cli")
TIMES = (1, 10)
MOST_RATIO = 12
ROUNDS = 3

Figures = dict[str, dict[str, list[Used]]]  # by step and interface, for each size


@asynccontextmanager
async def _ready(interface: str, settings: Settings, folder: Path) -> AsyncIterator[Served]:
    if interface == "cli":
        yield Served(lambda: Commands(settings, folder), "", 0)
        return
    async with SERVERS[interface](settings, folder) as served:
        await _warm_up(served.new_chat(), settings["DRAFTGATE_LOCAL_MODELS"] == "on")
        yield served


async def _warm_up(chat: Chat, has_local_models: bool) -> None:
    """Until the local models have loaded, drafts are made without them."""
    for _ in range(20):
        await chat.say(f"new: {new_case(6, Random(0)).notes}")
        await chat.expect("samples are ready", drafts=1)
        if not (has_local_models and "still loading" in chat.text()):
            return
        await asyncio.sleep(1)
    raise AssertionError(chat.text())


async def measure(interface: str, names: Sequence[str], times: int, figures: Figures) -> None:
    with TemporaryDirectory() as folder, FakeSmtp(tls="starttls") as smtp, FakeModel() as model:
        (team := Path(folder, "team")).mkdir()
        settings = usual_settings() | smtp.env | model.env
        settings |= {"DRAFTGATE_FACTS": str(team), "DRAFTGATE_DAILY_MAILS": "5000"}
        rounds = 1 if interface == "cli" else ROUNDS
        async with _ready(interface, settings, Path(folder)) as served:
            for name in names:
                model.reset()
                feature, chat, random = FEATURES[name], served.new_chat(), Random(name)
                scene = Scene(chat, model, smtp, team, served.database_url, rounds, random)
                await feature.walk(scene, feature.usual * times)
                for step, used in scene.used.items():
                    sizes = "/".join(str(feature.usual * each) for each in TIMES)
                    label = ", ".join(filter(None, (name, f"{sizes} {feature.unit}", step)))
                    figures[label][interface].append(Used(*map(median, zip(*used, strict=True))))


def report(figures: Figures, clock: str) -> float:
    """Returns the worst ratio."""
    width, ratios = max(map(len, figures)), []
    checks = usual_settings()["DRAFTGATE_LOCAL_MODELS"]
    print(f"At the usual size / ten times that, and the ratio, with the local models {checks}")
    for title, measured in (("Milliseconds", clock), ("Peak memory, MB", "peak_mb")):
        print(f"\n{title:{width}}{''.join(f'{name:>19}' for name in INTERFACES)}")
        for label, row in figures.items():
            cells = dict.fromkeys(INTERFACES, "")
            for interface, sizes in row.items():
                usual, large = (getattr(used, measured) for used in sizes)
                ratios.append(large / usual)
                cells[interface] = f"{usual:.0f} / {large:.0f} {ratios[-1]:4.1f}"
            print(f"{label:{width}}{''.join(f'{cell:>19}' for cell in cells.values())}".rstrip())
    print(f"\nThe worst ratio is {max(ratios):.1f}, and the limit {MOST_RATIO}.")
    return float(max(ratios))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.sizes", description=__doc__)
    parser.add_argument("--only", choices=FEATURES, action="append")
    parser.add_argument("--through", choices=INTERFACES, action="append")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    figures: Figures = defaultdict(lambda: defaultdict(list))
    for interface in options.through or INTERFACES:
        names = [n for n in options.only or FEATURES if interface in FEATURES[n].interfaces]
        for times in TIMES if names else ():
            print(f"{interface} at {times} times the usual size…", file=sys.stderr)
            asyncio.run(measure(interface, names, times, figures))
    if not figures:
        parser.error("That interface does not have that feature.")
    sys.exit(report(figures, "cpu_ms" if options.cpu else "ms") > MOST_RATIO)


if __name__ == "__main__":
    main()
