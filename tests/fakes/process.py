"""A real `draftgate serve`, to be stopped, killed and started again on the same port."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]
IMPORT_PATH = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
SERVE = (sys.executable, "-c", "from bot.cli.app import main; main()", "serve")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`async with Server(environment, folder) as server:`; `server.output` is all it printed."""

    def __init__(self, environment, folder):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            "PORT": str(self.port),
            "PYTHONPATH": IMPORT_PATH,
            "XDG_STATE_HOME": str(Path(folder, "state")),
            **environment,
        }
        self.process, self.is_serving = None, False
        self.command, self._folder = SERVE, Path(folder)
        self._log = self._folder / f"server-{self.port}.log"

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        self.kill()

    @property
    def output(self):
        return self._log.read_text()

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def spawn(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=os.environ | self.environment,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self, patience=90):
        self.spawn()
        deadline = time.monotonic() + patience
        while not await asyncio.to_thread(self._answers):
            if not self.is_running or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output[-3000:]}")
            await asyncio.sleep(0.02)
        self.is_serving = True

    def kill(self):
        self.is_serving = False
        if self.process:
            self.process.kill()
            self.process.wait()

    async def stop(self):
        """Sends SIGTERM, and returns the exit code."""
        self.process.send_signal(signal.SIGTERM)
        return await asyncio.to_thread(self.process.wait, 60)

    def _answers(self):
        try:
            with DIRECT.open(f"{self.url}/healthz", timeout=5):
                return True
        except OSError:
            return False
