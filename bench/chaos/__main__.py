"""python -m bench.chaos --conversations 500 --seed 1"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench.chaos.faults import Faults
from bench.chaos.incidents import INCIDENTS
from bench.chaos.stories import UNDO_SECONDS, Story, cast, read_reply
from bench.chaos.verdict import broken_promises, unfinished_in_store
from tests.fakes.databases import SERVER, fresh_postgres
from tests.fakes.model import FakeModel
from tests.fakes.office import Office, open_office
from tests.fakes.process import ROOT, SERVE

AT_ONCE = 30
# Each takes one safeguard out of the servers, to show that the run can fail.
WITHOUT = {
    "guard": "from bot.store import audit; audit.claim = lambda *_: True",
    "uptime": "from bot.domain.situation import Situation; "
    "Situation.was_down_since = lambda *_: False",
    "restore-check": "from bot.runtime import restores; restores._tell = lambda *_: None",
}


async def run(office: Office, model: FakeModel, options: argparse.Namespace) -> list[str]:
    began, dice = time.monotonic(), random.Random(options.seed)
    for _ in range(2):
        server = office.server(
            **model.env,
            DRAFTGATE_UNDO_SECONDS=str(UNDO_SECONDS),
            DRAFTGATE_TAKEOVER_SECONDS="3",
            DRAFTGATE_LOCAL_MODELS="off",
        )
        if options.patch:
            server.command = (*SERVE[:2], f"{options.patch}; {SERVE[2]}", *SERVE[3:])
    await asyncio.gather(*(server.start() for server in office.servers))
    model.script("reply", read_reply)
    stories = cast(office.slack, options.conversations, dice)
    faults, room = Faults(office, model, dice, len(stories)), asyncio.Semaphore(AT_ONCE)

    async def play(story: Story) -> None:
        async with room:
            await story.play()
        faults.finished += 1

    async with faults.raging():
        await asyncio.gather(*map(play, stories))
    problems = await unfinished_in_store(office)
    problems += broken_promises(stories, office.smtp.mails)
    problems += [f"Slack refused a call: {call}" for call in office.slack.malformed]
    print(f"{len(stories)} conversations, seed {options.seed}, {time.monotonic() - began:.0f} s")
    duplicates = Counter({"duplicated event": sum(story.duplicates for story in stories)})
    _table("Faults", faults.counts + duplicates)
    _table("Stories", Counter(story.plot for story in stories))
    _table("Endings", Counter(story.ending for story in stories))
    print(
        f"{len(office.smtp.mails)} mails, {sum(story.misses for story in stories)} approved again"
    )
    return problems + await _incidents(office, model)


async def _incidents(office: Office, model: FakeModel) -> list[str]:
    problems = []
    for incident in INCIDENTS:
        try:
            found = await incident(office, model)
        except (TimeoutError, AssertionError) as error:
            found = [f"Stuck in {incident.__name__}: {error}"]
        print(f"{incident.__name__}: {'failed' if found else 'passed'}")
        problems += found
    return problems


def _table(title: str, counts: Counter[str]) -> None:
    print(f"{title}: " + ", ".join(f"{name} {count}" for name, count in counts.most_common()))


async def _in_scratch(options: argparse.Namespace) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch, fresh_postgres() as url, FakeModel() as model:
        async with open_office(url, options.logs or scratch) as office:
            return await run(office, model, options)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.chaos")
    parser.add_argument("--conversations", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--logs", type=Path, help="an existing folder for the servers' logs")
    for name, patch in WITHOUT.items():
        parser.add_argument(
            f"--without-{name}", dest="patch", action="store_const", const=patch, help="should fail"
        )
    options = parser.parse_args()
    if SERVER not in os.environ:
        wrapper = str(ROOT / "scripts" / "with-postgres")
        os.execv(wrapper, [wrapper, sys.executable, "-m", "bench.chaos", *sys.argv[1:]])
    problems = asyncio.run(_in_scratch(options))
    print("\n".join(problems) or "Nothing lost, sent twice, sent unapproved, altered or stuck.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
